// Where bounds fall on screen. A footprint is the rectangle round them, with their range of inverse depths.
#pragma once

#include "occlusion/kernels/parts.h"

typedef struct wide_footprint {
    wide_float low[2], high[2];
    wide_float nearest, farthest;
    /// Bounds have no footprint if they reach the camera's own plane.
    wide_mask exists;
} wide_footprint;

/// A row's value at a box's min corner, and its steps from there along each axis.
typedef struct row_steps {
    wide_float start;
    wide3 steps;
} row_steps;

HEED_INLINE row_steps make_row_steps(const heed_plane* row, wide3 corner, wide3 size) {
    return (row_steps){
        wide_plane_distance(row, corner),
        {wide_scale(size.x, row->normal.x), wide_scale(size.y, row->normal.y), wide_scale(size.z, row->normal.z)}};
}

HEED_INLINE wide_float evaluate_corner(const row_steps* row, int corner) {
    wide_float value = corner & 1 ? wide_add(row->start, row->steps.x) : row->start;
    value = corner & 2 ? wide_add(value, row->steps.y) : value;
    return corner & 4 ? wide_add(value, row->steps.z) : value;
}

HEED_INLINE wide_float sum_positive_parts(wide3 v) {
    wide_float zero = wide_splat(0);
    return wide3_sum((wide3){wide_max(v.x, zero), wide_max(v.y, zero), wide_max(v.z, zero)});
}

/// `corner` is the box's min, relative to the projector's origin.
HEED_INLINE wide_footprint project_box(const heed_projector* projector, wide3 corner, wide3 size) {
    row_steps x = make_row_steps(&projector->rows[HEED_ROW_X], corner, size);
    row_steps y = make_row_steps(&projector->rows[HEED_ROW_Y], corner, size);
    row_steps w = make_row_steps(&projector->rows[HEED_ROW_W], corner, size);
    wide_float min_w = wide_splat(INFINITY), lowest = wide_splat(-INFINITY);
    wide_footprint footprint = {.low = {min_w, min_w}, .high = {lowest, lowest}, .nearest = lowest, .farthest = min_w};
    HEED_UNROLL
    for (int i = 0; i < 8; i++) {
        wide_float depth = evaluate_corner(&w, i), inverse = wide_invert(depth);
        wide_float positions[2] = {wide_mul(evaluate_corner(&x, i), inverse),
                                   wide_mul(evaluate_corner(&y, i), inverse)};
        min_w = wide_min(min_w, depth);
        footprint.nearest = wide_max(footprint.nearest, inverse);
        footprint.farthest = wide_min(footprint.farthest, inverse);
        HEED_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            footprint.low[axis] = wide_min(footprint.low[axis], positions[axis]);
            footprint.high[axis] = wide_max(footprint.high[axis], positions[axis]);
        }
    }
    if (!projector->has_perspective) {
        row_steps near_row = make_row_steps(&projector->rows[HEED_ROW_NEAR], corner, size);
        footprint.nearest = wide_add(near_row.start, sum_positive_parts(near_row.steps));
        footprint.farthest = wide_sub(footprint.nearest, wide3_size(near_row.steps));
    }
    wide_float extent = wide_add(wide3_size(corner), wide3_size(size));
    footprint.exists = wide_and(wide_below(extent, 1 / HEED_MIN_DEPTH), wide_above(min_w, HEED_MIN_DEPTH));
    return footprint;
}

HEED_INLINE wide_float convert_tangent_to_pixels(const heed_screen_axis* axis, wide_float tangent) {
    return wide_offset(wide_scale(tangent, axis->focal_length), axis->shift);
}

/// `center` is relative to the projector's origin.
HEED_INLINE wide_footprint project_sphere(const heed_projector* projector, const heed_screen_axis axes[2], wide3 center,
                                          wide_float radius) {
    wide_footprint footprint;
    footprint.exists = wide_below(wide_add(wide3_size(center), radius), 1 / HEED_MIN_DEPTH);
    if (!projector->has_perspective) {
        wide_float inverse_depth = wide_plane_distance(&projector->rows[HEED_ROW_NEAR], center);
        footprint.nearest = wide_add(inverse_depth, radius);
        footprint.farthest = wide_sub(inverse_depth, radius);
        for (int axis = 0; axis < 2; axis++) {
            wide_float across = wide_plane_distance(&axes[axis].across, center);
            footprint.low[axis] = wide_scale(wide_sub(across, radius), axes[axis].focal_length);
            footprint.high[axis] = wide_scale(wide_add(across, radius), axes[axis].focal_length);
        }
        return footprint;
    }
    wide_float w = wide_plane_distance(&projector->rows[HEED_ROW_W], center);
    wide_float min_w = wide_sub(w, radius), max_w = wide_add(w, radius);
    // Closer than this, the tangents from the eye are too sensitive to rounding.
    footprint.exists =
        wide_and(footprint.exists, wide_greater(min_w, wide_offset(wide_scale(radius, 0.01f), HEED_MIN_DEPTH)));
    wide_float power = wide_mul(min_w, max_w), inverse = wide_invert(power);
    footprint.nearest = wide_mul(max_w, inverse);
    footprint.farthest = wide_mul(min_w, inverse);
    HEED_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        wide_float across = wide_plane_distance(&axes[axis].across, center), middle = wide_mul(across, w);
        wide_float spread = wide_mul(radius, wide_sqrt(wide_add(wide_mul(across, across), wide_abs(power))));
        footprint.low[axis] = convert_tangent_to_pixels(&axes[axis], wide_mul(wide_sub(middle, spread), inverse));
        footprint.high[axis] = convert_tangent_to_pixels(&axes[axis], wide_mul(wide_add(middle, spread), inverse));
    }
    return footprint;
}
