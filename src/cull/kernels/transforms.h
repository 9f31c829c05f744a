// Fills a tile from local bounds and a transform each. Part of body.h.
#pragma once

#include "cull/kernels/shapes.h"
#include "cull/kernels/wide_transforms.h"

static HEED_NOINLINE void measure_transformed_spheres(const heed_classifier* classifier, const heed_batch* batch,
                                                      bool is_exact, cull_tile* restrict t) {
    wide3 reference = wide3_splat(classifier->reference);
    for (size_t i = 0; i < t->count; i++) {
        size_t index = t->first + i * LANES;
        wide_sphere local = wide_load_sphere(batch->bounds + index * batch->stride, batch->stride);
        wide_transform transform =
            load_transform(batch->transforms + index * batch->transform_stride, batch->transform_stride);
        wide_float radius = wide_mul(wide_abs(local.radius), compute_transform_max_scale(&transform));
        store_sphere(t, i,
                     (wide_sphere){wide3_sub(transform_point(&transform, local.center), reference),
                                   wide_add(radius, compute_transform_slack(&transform, wide3_abs(local.center)))});
    }
    test_planes(classifier, HEED_UNDECIDED, HEED_SHAPE_SPHERE, is_exact, t);
}

/// An oriented bounding box, which may also be sheared.
typedef struct wide_obb {
    wide3 center;
    wide3 half_axes[3];
} wide_obb;

/// The extent of the box from its centre along `direction`, times that vector's length.
HEED_INLINE wide_float compute_obb_extent(const wide_obb* obb, wide3 direction) {
    return wide3_size((wide3){wide3_dot(direction, obb->half_axes[0]), wide3_dot(direction, obb->half_axes[1]),
                              wide3_dot(direction, obb->half_axes[2])});
}

/// Clamping axis by axis finds the box's nearest point to the origin unless it is sheared. The gap along the direction
/// of that point is then exact, and along any other direction it errs on the near side.
HEED_INLINE wide_float compute_obb_gap(const wide_obb* obb) {
    wide3 nearest = obb->center;
    for (int a = 0; a < 3; a++) {
        wide3 axis = obb->half_axes[a];
        wide_float along = wide_div(wide3_dot(obb->center, axis), wide_offset(wide3_dot(axis, axis), FLT_MIN));
        nearest = wide3_sub(nearest, wide3_scale(axis, wide_clamp(along, -1, 1)));
    }
    return wide_div(wide_sub(wide3_dot(nearest, obb->center), compute_obb_extent(obb, nearest)),
                    wide_sqrt(wide_offset(wide3_dot(nearest, nearest), FLT_MIN)));
}

/// Relative to the reference point. The slack is NaN where the bounds cannot be tested.
HEED_INLINE wide_obb load_obb(const heed_classifier* classifier, const heed_batch* batch, size_t index,
                              wide_float* slack) {
    wide_box box = wide_load_box(batch->bounds + index * batch->stride, batch->stride);
    wide_transform transform =
        load_transform(batch->transforms + index * batch->transform_stride, batch->transform_stride);
    wide3 center = wide3_scale(wide3_add(box.min, box.max), wide_splat(0.5f));
    wide3 half = wide3_scale(wide3_sub(box.max, box.min), wide_splat(0.5f));
    wide_obb obb = {wide3_sub(transform_point(&transform, center), wide3_splat(classifier->reference)),
                    {wide3_scale(transform.axes[0], half.x), wide3_scale(transform.axes[1], half.y),
                     wide3_scale(transform.axes[2], half.z)}};

    wide3 extent = wide3_add(wide3_abs(center), half), sizes = compute_axis_sizes(obb.half_axes);
    wide_float size = wide_add(wide3_sum((wide3){wide3_size(obb.center), sizes.x, sizes.y}), sizes.z);
    // Past this size, the products below could overflow.
    wide_mask is_testable = wide_and(wide_box_is_ordered(box), wide_below(size, 1e18f));
    *slack = wide_nan_where(wide_not(is_testable),
                            wide_add(wide_scale(size, HEED_SLACK), compute_transform_slack(&transform, extent)));
    return obb;
}

static HEED_NOINLINE void measure_transformed_boxes(const heed_classifier* classifier, const heed_batch* batch,
                                                    bool is_exact, cull_tile* restrict t) {
    for (size_t i = 0; i < t->count; i++) {
        wide_float slack, center_excess = wide_splat(-INFINITY);
        wide_obb obb = load_obb(classifier, batch, t->first + i * LANES, &slack);
        wide_mask outside = wide_everywhere(false);
        for (uint32_t p = 0; p < classifier->plane_count; p++) {
            const heed_plane* plane = &classifier->planes[p];
            wide_float radius = compute_obb_extent(&obb, wide3_splat(plane->normal));
            wide_float excess = wide_plane_distance(plane, obb.center);
            outside = wide_or(outside, wide_greater(excess, wide_add(radius, slack)));
            center_excess = is_exact ? wide_max(center_excess, excess) : center_excess;
        }
        t->outside[i] = outside;
        t->distance[i] = classifier->threshold_count > 0 ? wide_sub(compute_obb_gap(&obb), slack) : slack;
        if (is_exact) {
            t->center_excess[i] = center_excess;
        }
    }
}
