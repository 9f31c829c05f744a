// Shapes, a lane to each. The file that includes this has chosen an instruction set.
#pragma once

#include "geometry/dvec3.h"
#include "heed/cull.h"
#include "simd/wide.h"

typedef struct wide_sphere {
    wide3 center;
    wide_float radius;
} wide_sphere;

typedef struct wide_box {
    wide3 min, max;
} wide_box;

HEED_INLINE wide3 wide3_splat(heed_vec3 v) {
    return (wide3){wide_splat(v.x), wide_splat(v.y), wide_splat(v.z)};
}

/// Reads from arrays of eight, one for each axis.
HEED_INLINE wide3 wide3_read(const float (*axes)[8], size_t lane) {
    return (wide3){wide_read(axes[0] + lane), wide_read(axes[1] + lane), wide_read(axes[2] + lane)};
}

HEED_INLINE wide_sphere wide_load_sphere(const char* address, size_t stride) {
    wide_float columns[4];
    wide_load_rows(address, stride, columns);
    return (wide_sphere){{columns[0], columns[1], columns[2]}, columns[3]};
}

HEED_INLINE wide_box wide_load_box(const char* address, size_t stride) {
    wide_float columns[6];
    wide_load_sixes(address, stride, columns);
    return (wide_box){{columns[0], columns[1], columns[2]}, {columns[3], columns[4], columns[5]}};
}

HEED_INLINE wide_float wide_plane_distance(const heed_plane* plane, wide3 point) {
    return wide_add(wide_add(wide_scale(point.x, plane->normal.x), wide_scale(point.y, plane->normal.y)),
                    wide_offset(wide_scale(point.z, plane->normal.z), plane->offset));
}

/// False for a NaN too.
HEED_INLINE wide_mask wide_box_is_ordered(wide_box box) {
    return wide_and(wide_and(wide_less_equal(box.min.x, box.max.x), wide_less_equal(box.min.y, box.max.y)),
                    wide_less_equal(box.min.z, box.max.z));
}

HEED_INLINE wide_mask wide_boxes_touch(wide_box a, wide_box b) {
    return wide_and(wide_box_is_ordered((wide_box){a.min, b.max}), wide_box_is_ordered((wide_box){b.min, a.max}));
}

HEED_INLINE wide_float wide_gap(wide_float min, wide_float max) {
    return wide_max(wide_max(min, wide_negate(max)), wide_splat(0));
}

/// The distance from the origin to the nearest point of the box.
HEED_INLINE wide_float wide_box_gap(wide_box box) {
    return wide3_length(
        (wide3){wide_gap(box.min.x, box.max.x), wide_gap(box.min.y, box.max.y), wide_gap(box.min.z, box.max.z)});
}

// ---- On the ground ----

typedef struct wide2 {
    wide_float u, v;
} wide2;

/// Leaves out a heed_axis.
HEED_INLINE wide2 wide3_flatten(wide3 point, uint32_t axis) {
    return (wide2){axis == HEED_AXIS_X ? point.y : point.x, axis == HEED_AXIS_Z ? point.y : point.z};
}

HEED_INLINE wide_float wide2_dot(wide2 a, wide2 b) {
    return wide_add(wide_mul(a.u, b.u), wide_mul(a.v, b.v));
}

HEED_INLINE wide_float wide2_length(wide2 point) {
    return wide_sqrt(wide2_dot(point, point));
}

HEED_INLINE wide_float wide_box_ground_gap(wide_box box, uint32_t axis) {
    wide2 min = wide3_flatten(box.min, axis), max = wide3_flatten(box.max, axis);
    return wide2_length((wide2){wide_gap(min.u, max.u), wide_gap(min.v, max.v)});
}
