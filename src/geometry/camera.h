// A camera's planes in double precision, which frustums, shadow volumes and views are all made from.
#pragma once

#include "geometry/dvec3.h"

/// As heed_plane, with a unit normal unless it is open.
typedef struct dplane {
    dvec3 normal;
    double offset;
} dplane;

/// An open plane is one that accepts everything.
#define DPLANE_OPEN ((dplane){{0, 0, 0}, -FLT_MAX})

static inline bool dplane_is_open(dplane plane) {
    return plane.offset <= -FLT_MAX;
}

static inline double dplane_distance(dplane plane, dvec3 position) {
    return dvec3_dot(plane.normal, position) + plane.offset;
}

static inline dplane dplane_scale(dplane plane, double factor) {
    return (dplane){dvec3_scale(plane.normal, factor), plane.offset * factor};
}

/// a + b * factor, coefficient by coefficient.
static inline dplane dplane_add_scaled(dplane a, dplane b, double factor) {
    return (dplane){dvec3_add_scaled(a.normal, b.normal, factor), a.offset + b.offset * factor};
}

/// Open if the normal is zero.
static inline dplane dplane_normalize(dplane plane) {
    double length = dvec3_length(plane.normal);
    return length > 0 ? dplane_scale(plane, 1 / length) : DPLANE_OPEN;
}

static inline heed_plane dplane_to_float(dplane plane) {
    plane = dplane_is_open(plane) ? DPLANE_OPEN : plane;
    return (heed_plane){dvec3_to_float(plane.normal), heed_round_down(plane.offset)};
}

/// The plane that evaluates x, y, z or w in clip space.
static inline dplane heed_clip_coordinate(const heed_mat4* matrix, int index) {
    const float* m = matrix->m + index;
    return (dplane){{m[0], m[4], m[8]}, m[12]};
}

/// The point on all three planes. It is not finite if there is no single one.
dvec3 heed_intersect_planes(dplane a, dplane b, dplane c);

/// Converts the caller's planes to doubles, and normalises them. An offset of -INFINITY makes an open plane.
heed_result heed_planes_to_double(const heed_plane* planes, uint32_t count, dplane* converted);

/// In heed_frustum_side order.
heed_result heed_get_camera_planes(const heed_camera* camera, dplane planes[6]);

/// The same, with each side moved outward by a fraction of the screen: `overscan` has those of its width and height.
heed_result heed_get_widened_camera_planes(const heed_camera* camera, const double overscan[2], dplane planes[6]);

/// The eye of a lens or a perspective matrix, or the centre of an orthographic matrix's near plane. It is not finite if
/// the matrix has no such point.
heed_vec3 heed_get_camera_position(const heed_camera* camera);
