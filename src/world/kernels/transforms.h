// Turns local bounds and transforms into world bounds. Each .c file in this directory compiles it.
#pragma once

#include "cull/kernels/wide_transforms.h"
#include "world/kernel.h"

_Static_assert(HEED_TRANSFORM_WIDTH % LANES == 0, "A batch is a whole number of wide values");

/// Exceeds whatever underflows, and is large enough that its own products do not.
#define UNDERFLOW_MARGIN 1e-18f

enum {
    /// How many objects ahead to prefetch.
    TRANSFORM_LOOKAHEAD = 64
};

/// The inverse of wide_load_rows on packed rows. With at most eight lanes that is a transposition, and so its own
/// inverse.
HEED_INLINE void store_packed_rows(void* address, wide_float a, wide_float b, wide_float c, wide_float d) {
    wide_float columns[4] = {a, b, c, d}, rows[4];
    wide_load_rows((const char*)columns, 4 * sizeof(float), rows);
    HEED_UNROLL
    for (size_t i = 0; i < 4; i++) {
        wide_write((char*)address + i * LANES * sizeof(float), rows[i]);
    }
}

/// Writes the results, and returns a value that is finite only where they are.
HEED_INLINE wide_float transform_spheres(const wide_transform* transform, wide_sphere local, char* results) {
    wide3 center = transform_point(transform, local.center);
    wide_float slack = wide_offset(compute_transform_slack(transform, wide3_abs(local.center)), UNDERFLOW_MARGIN);
    wide_float radius = wide_add(wide_mul(wide_abs(local.radius), compute_transform_max_scale(transform)), slack);
    store_packed_rows(results, center.x, center.y, center.z, radius);
    return wide_add(wide3_sum(center), radius);
}

/// As transform_spheres.
HEED_INLINE wide_float transform_boxes(const wide_transform* transform, wide_box local, char* results) {
    wide3 local_center = wide3_scale(wide3_add(local.min, local.max), wide_splat(0.5f));
    wide3 half = wide3_scale(wide3_sub(local.max, local.min), wide_splat(0.5f));
    // A local coordinate is rounded 11 times at most, and the translation 3 times. The margins allow for 16 and 4.
    wide3 tiny = wide3_splat((heed_vec3){UNDERFLOW_MARGIN, UNDERFLOW_MARGIN, UNDERFLOW_MARGIN});
    wide3 margin = wide3_scale(wide3_add(wide3_abs(local_center), half), wide_splat(HEED_SLACK / 2));
    wide_transform magnitudes = {
        {wide3_abs(transform->axes[0]), wide3_abs(transform->axes[1]), wide3_abs(transform->axes[2])},
        wide3_add(wide3_scale(wide3_abs(transform->translation), wide_splat(HEED_SLACK / 8)), tiny)};
    wide3 extent = transform_point(&magnitudes, wide3_add(half, wide3_add(margin, tiny)));
    extent.x = wide_nan_where(wide_not(wide_box_is_ordered(local)), extent.x);
    wide3 center = transform_point(transform, local_center);
    wide3 min = wide3_sub(center, extent), max = wide3_add(center, extent);

    float fronts[LANES][4], backs[LANES][4];
    store_packed_rows(fronts, min.x, min.y, min.z, max.x);
    store_packed_rows(backs, min.z, max.x, max.y, max.z);
    HEED_UNROLL
    for (size_t i = 0; i < LANES; i++) {
        memcpy(results + i * sizeof(heed_box), fronts[i], sizeof fronts[i]);
        memcpy(results + i * sizeof(heed_box) + 2 * sizeof(float), backs[i], sizeof backs[i]);
    }
    return wide3_sum(wide3_sub(max, min));
}

/// Prefetches LANES elements, TRANSFORM_LOOKAHEAD ahead. The address is an integer because it may lie beyond the array.
HEED_INLINE void prefetch_elements(const char* elements, size_t stride, size_t size) {
    HEED_UNROLL
    for (size_t i = 0; i < LANES; i += 64 / size) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        HEED_PREFETCH((const void*)((uintptr_t)elements + (TRANSFORM_LOOKAHEAD + i) * stride));
    }
}

HEED_INLINE bool transform_shapes(heed_transform_batch batch, heed_shape shape, size_t stride,
                                  size_t transform_stride) {
    wide_mask is_finite = wide_everywhere(true);
    for (size_t i = 0; i < batch.count; i += LANES) {
        const char *bounds = batch.bounds + i * stride, *transforms = batch.transforms + i * transform_stride;
        char* results = batch.results + i * heed_shape_size(shape);
        prefetch_elements(transforms, transform_stride, sizeof(heed_mat4));
        prefetch_elements(bounds, stride, heed_shape_size(shape));
        prefetch_elements(results, heed_shape_size(shape), heed_shape_size(shape));
        wide_transform transform = load_transform(transforms, transform_stride);
        wide_float sum = shape == HEED_SHAPE_SPHERE
                             ? transform_spheres(&transform, wide_load_sphere(bounds, stride), results)
                             : transform_boxes(&transform, wide_load_box(bounds, stride), results);
        is_finite = wide_and(is_finite, wide_below(wide_abs(sum), INFINITY));
    }
    return wide_bits(is_finite) == heed_low_bits(LANES);
}

static bool transform_bounds(const heed_transform_batch* batch) {
    // Packed arrays are the usual case, and constant strides make their loads cheaper.
    bool is_packed = batch->stride == heed_shape_size(batch->shape) && batch->transform_stride == sizeof(heed_mat4);
    if (batch->shape == HEED_SHAPE_SPHERE) {
        return is_packed ? transform_shapes(*batch, HEED_SHAPE_SPHERE, sizeof(heed_sphere), sizeof(heed_mat4))
                         : transform_shapes(*batch, HEED_SHAPE_SPHERE, batch->stride, batch->transform_stride);
    }
    return is_packed ? transform_shapes(*batch, HEED_SHAPE_BOX, sizeof(heed_box), sizeof(heed_mat4))
                     : transform_shapes(*batch, HEED_SHAPE_BOX, batch->stride, batch->transform_stride);
}
