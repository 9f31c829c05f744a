// Tests of bounds that need no view. Part of body.h.
#pragma once

#include "cull/kernel.h"
#include "cull/kernels/wide_shapes.h"

/// A difference of a value with itself is 0, unless the value is infinite or NaN.
HEED_INLINE wide_float zero_if_finite(wide3 v) {
    return wide3_sum(wide3_sub(v, v));
}

HEED_INLINE bool validate_bounds(heed_shape shape, const char* bounds, size_t stride, size_t count) {
    wide_mask valid = wide_everywhere(true);
    for (size_t i = 0; i < count; i += LANES) {
        if (shape == HEED_SHAPE_SPHERE) {
            wide_sphere sphere = wide_load_sphere(bounds + i * stride, stride);
            wide_float zero = wide_add(zero_if_finite(sphere.center), wide_sub(sphere.radius, sphere.radius));
            valid = wide_and(valid, wide_less_equal(zero, sphere.radius));
        } else {
            wide_box box = wide_load_box(bounds + i * stride, stride);
            wide_mask is_finite = wide_less_equal(zero_if_finite(box.min), zero_if_finite(box.max));
            valid = wide_and(valid, wide_and(is_finite, wide_box_is_ordered(box)));
        }
    }
    return wide_bits(valid) == heed_low_bits(LANES);
}

static bool validate_blocks(heed_shape shape, const char* bounds, size_t stride, uint32_t block_count) {
    size_t count = (size_t)block_count * HEED_BLOCK;
    if (stride != heed_shape_size(shape)) {
        return validate_bounds(shape, bounds, stride, count);
    }
    return shape == HEED_SHAPE_SPHERE ? validate_bounds(HEED_SHAPE_SPHERE, bounds, sizeof(heed_sphere), count)
                                      : validate_bounds(HEED_SHAPE_BOX, bounds, sizeof(heed_box), count);
}

HEED_INLINE wide_box load_bounding_box(heed_shape shape, const char* bounds, size_t index) {
    if (shape == HEED_SHAPE_BOX) {
        return wide_load_box(bounds + index * sizeof(heed_box), sizeof(heed_box));
    }
    wide_sphere sphere = wide_load_sphere(bounds + index * sizeof(heed_sphere), sizeof(heed_sphere));
    wide3 extent = {sphere.radius, sphere.radius, sphere.radius};
    return (wide_box){wide3_sub(sphere.center, extent), wide3_add(sphere.center, extent)};
}

static uint64_t find_overlaps(heed_shape shape, const char* bounds, const heed_box* box) {
    wide_box region = {wide3_splat(box->min), wide3_splat(box->max)};
    uint64_t lanes = 0;
    for (size_t first = 0; first < HEED_BLOCK; first += BYTE_LANES) {
        wide_mask touch[STEP];
        FOR_STEP(i) {
            touch[i] = wide_boxes_touch(load_bounding_box(shape, bounds, first + i * LANES), region);
        }
        lanes |= wide_step_bits(touch) << first;
    }
    return lanes;
}
