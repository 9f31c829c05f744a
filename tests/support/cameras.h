// Random cameras of every kind, each with its double-precision reference.
// Nothing here uses heed's own arithmetic, or any trigonometry.
#pragma once

#include "heed/heed.h"
#include "support/random.h"

typedef struct point {
    double x, y, z;
} point;

static inline point to_point(heed_vec3 v) {
    return (point){v.x, v.y, v.z};
}

static inline heed_vec3 point_to_float(point p) {
    return (heed_vec3){(float)p.x, (float)p.y, (float)p.z};
}

/// a + b * factor
static inline point add_scaled(point a, point b, double factor) {
    return (point){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline double dot(point a, point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double norm(point p) {
    return sqrt(dot(p, p));
}

static inline double get_distance(point a, point b) {
    return norm(add_scaled(a, b, -1));
}

point random_direction(rng* r);

typedef enum camera_style {
    STYLE_LENS,
    STYLE_OFF_CENTRE_LENS,
    STYLE_XNA,
    STYLE_UNITY,
    STYLE_VULKAN,
    STYLE_LEFT_HANDED,
    STYLE_REVERSED,
    STYLE_INFINITE,
    STYLE_INFINITE_REVERSED,
    STYLE_OFF_CENTRE,
    STYLE_OBLIQUE,
    STYLE_ORTHOGRAPHIC,
    STYLE_PLANES,
    STYLE_COUNT,
} camera_style;

typedef struct reference_plane {
    point normal;
    double offset;
} reference_plane;

typedef struct test_camera {
    camera_style style;
    heed_view view;
    point eye, right, up, forward;
    /// Tangents, or lengths when orthographic.
    double left_edge, right_edge, bottom_edge, top_edge;
    double near_distance, far_distance;
    /// In heed_frustum_side order. An infinite far plane has an offset of -INFINITY.
    reference_plane planes[6];
} test_camera;

/// Sets `planes` and `view` from the other fields. `r` chooses what the style leaves open, such as the depth range.
void complete_camera(rng* r, test_camera* c);

/// A camera about `position_scale` from the origin, that sees about `view_distance` far.
test_camera random_camera(rng* r, camera_style style, double position_scale, double view_distance);

/// A point that the camera sees, most often on the frustum's surface.
point random_visible_point(rng* r, const test_camera* camera);

static inline double get_plane_distance(reference_plane plane, point p) {
    return dot(plane.normal, p) + plane.offset;
}

/// At the origin, looking down -Z over 90 degrees, from 1 to 100.
heed_view make_simple_view(void);

double distance_to_box(point p, heed_box box);
