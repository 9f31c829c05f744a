// The reference for occlusion: every triangle against a ray, in double precision, with none of heed's arithmetic.
// It reads the camera's own floats, as a GPU would. Pixels run from the top left, and have their centres at halves.
#pragma once

#include "support/cameras.h"

/// In pixels, the narrowest gap that must stay open.
#define MIN_GAP (1.0 / 64)

enum {
    MAX_TRIANGLES = 4096,
    /// In pixels, how far a view sees past each edge of the screen.
    JITTER = 1,
};

/// Screen coordinates times `w`, and what else is linear in a position.
typedef struct clip_point {
    double x, y, w, depth;
    /// Negative inside the near plane.
    double beyond_near;
} clip_point;

typedef struct reference_triangle {
    clip_point corners[3];
    /// Each corner's weight at a point of the screen is its dot product with (x, y, 1).
    point weights[3];
} reference_triangle;

typedef struct screen_rectangle {
    double left, right, top, bottom;
} screen_rectangle;

typedef struct caster {
    heed_resolution resolution;
    /// Positions are taken from here, so that a lens far from the origin loses nothing.
    point origin;
    reference_plane x, y, w, depth, beyond_near, before_far;
    bool is_parallel;
    /// When parallel, the direction towards the viewer.
    point eye;
    uint32_t count;
    reference_triangle triangles[MAX_TRIANGLES];
    /// Each holds all that shows of its triangle, with MIN_GAP to spare.
    screen_rectangle bounds[MAX_TRIANGLES];
} caster;

static inline point cross_product(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline point get_matrix_row(const heed_mat4* m, int index) {
    return (point){m->m[4 * index], m->m[4 * index + 1], m->m[4 * index + 2]};
}

static inline double compute_signed_volume(const heed_mat4* m) {
    return dot(get_matrix_row(m, 0), cross_product(get_matrix_row(m, 1), get_matrix_row(m, 2)));
}

void caster_start(caster* c, const heed_view* view);

/// `side` is 1 if a triangle's front is where cross(b - a, c - a) points before the transform, -1 if it is the other
/// way, and 0 for both. With null `indices`, each three vertices make a triangle.
void caster_add_mesh(caster* c, const heed_vec3* vertices, const uint32_t* indices, uint32_t index_count,
                     const heed_mat4* transform, int side);

void caster_add_box(caster* c, heed_box box, const heed_mat4* transform);

/// The depth of the first triangle on the ray through a point of the screen, or INFINITY.
double caster_depth_at(const caster* c, double x, double y);

/// The distance in pixels, up to MIN_GAP, from a point of the screen to the nearest one with a triangle before `depth`.
/// It is exact, since a sliver may pass between any two rays.
double caster_measure_clearance(const caster* c, double x, double y, double depth);

/// Whether a ray gets to `depth` through a gap that must stay open.
static inline bool caster_reaches_depth(const caster* c, double x, double y, double depth) {
    return caster_measure_clearance(c, x, y, depth) >= MIN_GAP / 2;
}

/// Aims `ray_count` rays at random points of the bounds, most often on their outline, and returns whether one reaches
/// its point. Points that are out of view are skipped, and the others are added to `cast_count`.
bool caster_reaches_object(const caster* c, rng* r, const heed_object* object, uint32_t ray_count,
                           uint64_t* cast_count);

point caster_unproject(const caster* c, double x, double y, double depth);
bool caster_is_between_caps(const caster* c, point p);

/// A point of the screen or within JITTER of it. Half the time it is beside the edge of a triangle, where mistakes are
/// most likely.
void caster_pick_point(const caster* c, rng* r, double* x, double* y);
