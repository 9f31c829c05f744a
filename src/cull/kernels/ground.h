// For views that ignore an axis: replaces a measured tile's distances by those on the ground. Part of body.h.
#pragma once

#include "cull/kernels/transforms.h"

/// Bounds that could not be tested in space stay so.
HEED_INLINE void replace_distance(cull_tile* t, size_t i, wide_float distance) {
    t->distance[i] = wide_nan_where(wide_either_is_nan(t->distance[i], t->distance[i]), distance);
}

/// The gap along one direction from the origin to an oriented box that has been projected on the ground. It is never
/// more than their distance.
HEED_INLINE wide_float compute_ground_gap(wide2 direction, wide2 center, const wide2 half_axes[3]) {
    wide_float extent = wide3_size((wide3){wide2_dot(direction, half_axes[0]), wide2_dot(direction, half_axes[1]),
                                           wide2_dot(direction, half_axes[2])});
    return wide_div(wide_sub(wide_abs(wide2_dot(direction, center)), extent),
                    wide_sqrt(wide_offset(wide2_dot(direction, direction), FLT_MIN)));
}

/// An oriented box projects to a hexagon. Its nearest point is its nearest corner, or else lies on an edge, along that
/// edge's normal.
HEED_INLINE wide_float compute_obb_ground_gap(const wide_obb* obb, uint32_t axis) {
    wide2 center = wide3_flatten(obb->center, axis), half_axes[3];
    for (int a = 0; a < 3; a++) {
        half_axes[a] = wide3_flatten(obb->half_axes[a], axis);
    }
    wide2 nearest = center;
    wide_float min_value = wide_splat(INFINITY);
    HEED_UNROLL
    for (int signs = 0; signs < 8; signs++) {
        wide2 corner = center;
        HEED_UNROLL
        for (int a = 0; a < 3; a++) {
            corner = signs >> a & 1 ? (wide2){wide_add(corner.u, half_axes[a].u), wide_add(corner.v, half_axes[a].v)}
                                    : (wide2){wide_sub(corner.u, half_axes[a].u), wide_sub(corner.v, half_axes[a].v)};
        }
        wide_float square = wide2_dot(corner, corner);
        wide_mask is_nearer = wide_less(square, min_value);
        nearest = (wide2){wide_select(is_nearer, corner.u, nearest.u), wide_select(is_nearer, corner.v, nearest.v)};
        min_value = wide_select(is_nearer, square, min_value);
    }
    wide_float gap = compute_ground_gap(nearest, center, half_axes);
    for (int a = 0; a < 3; a++) {
        gap =
            wide_max(gap, compute_ground_gap((wide2){half_axes[a].v, wide_negate(half_axes[a].u)}, center, half_axes));
    }
    return gap;
}

static HEED_NOINLINE void measure_on_ground(const heed_classifier* classifier, const heed_batch* batch,
                                            cull_tile* restrict t) {
    uint32_t axis = classifier->ignored_axis;
    wide3 reference = wide3_splat(classifier->reference);
    size_t count = t->count, stride = batch->stride;
    if (batch->shape == HEED_SHAPE_SPHERE && batch->transforms == NULL) {
        const char* bounds = batch->bounds + t->first * stride;
        for (size_t i = 0; i < count; i++, bounds += LANES * stride) {
            wide_sphere sphere = stride == sizeof(heed_sphere) ? load_sphere(bounds, sizeof(heed_sphere), reference)
                                                               : load_sphere(bounds, stride, reference);
            wide_float length = wide2_length(wide3_flatten(sphere.center, axis));
            replace_distance(t, i, wide_sub(length, wide_add(sphere.radius, wide_scale(length, HEED_SLACK))));
        }
    } else if (batch->shape == HEED_SHAPE_SPHERE) {
        for (size_t i = 0; i < count; i++) {
            replace_distance(t, i, wide_sub(wide2_length(wide3_flatten(t->points[0][i], axis)), t->extent[i]));
        }
    } else if (batch->transforms == NULL) {
        for (size_t i = 0; i < count; i++) {
            wide_float gap = wide_box_ground_gap((wide_box){t->points[0][i], t->points[1][i]}, axis);
            replace_distance(t, i, box_distance(gap));
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            wide_float slack;
            wide_obb obb = load_obb(classifier, batch, t->first + i * LANES, &slack);
            t->distance[i] = wide_sub(compute_obb_ground_gap(&obb, axis), slack);
        }
    }
}
