#include "world/bounds.h"

#include "base/try.h"
#include "heed/world.h"
#include "simd/native.h"

#include <float.h>

_Static_assert(LANES <= 4, "One object's bounds fill a wide value");

/// Tests one object's bounds, with its floats spread across the lanes. They are valid if every lane of the result is
/// set.
HEED_INLINE wide_mask validate_bounds_lanes(heed_shape shape, const char* bounds) {
    static const float minimums[2][4] = {{-FLT_MAX, -FLT_MAX, -FLT_MAX, 0}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}};
    wide_mask valid = wide_everywhere(true);
    HEED_UNROLL
    for (size_t i = 0; i < 4; i += LANES) {
        wide_float low = wide_read(bounds + i * sizeof(float)), high = low;
        if (shape == HEED_SHAPE_BOX) {
            float max[4];
            memcpy(max, bounds + offsetof(heed_box, max), sizeof(heed_vec3));
            max[3] = max[0];
            high = wide_read(max + i);
            valid = wide_and(valid, wide_less_equal(low, high));
        }
        valid = wide_and(valid, wide_less_equal(wide_read(minimums[shape] + i), low));
        valid = wide_and(valid, wide_less_equal(high, wide_splat(FLT_MAX)));
    }
    return valid;
}

HEED_INLINE bool are_all_lanes_set(wide_mask mask) {
    return wide_bits(mask) == heed_low_bits(LANES);
}

heed_result heed_check_bounds(heed_shape shape, const void* bounds) {
    if (are_all_lanes_set(validate_bounds_lanes(shape, bounds))) {
        return HEED_OK;
    }
    for (size_t offset = 0; offset < heed_shape_size(shape); offset += sizeof(float)) {
        float value;
        memcpy(&value, (const char*)bounds + offset, sizeof value);
        HEED_REQUIRE(isfinite(value), HEED_ERROR_NOT_FINITE);
    }
    return HEED_ERROR_INVERTED_BOUNDS;
}

heed_result heed_check_all_bounds(const heed_kernels* kernels, heed_shape shape, const char* bounds, uint32_t count,
                                  size_t stride) {
    uint32_t block_count = count / HEED_BLOCK;
    bool are_blocks_valid = block_count > 0 && kernels->are_valid(shape, bounds, stride, block_count);
    for (uint32_t i = are_blocks_valid ? block_count * HEED_BLOCK : 0; i < count; i++) {
        HEED_TRY(heed_check_bounds(shape, bounds + i * stride));
    }
    return HEED_OK;
}

static uint32_t find_invalid_bounds(heed_shape shape, const char* bounds, uint32_t count, size_t stride) {
    if (bounds == NULL || count > HEED_MAX_OBJECTS || heed_check_stride(stride, heed_shape_size(shape)) != HEED_OK) {
        return count;
    }
    uint32_t index = 0;
    while (index < count && heed_check_bounds(shape, bounds + index * stride) == HEED_OK) {
        index++;
    }
    return index;
}

uint32_t heed_find_invalid_sphere(const heed_sphere* spheres, uint32_t count, size_t stride) {
    return find_invalid_bounds(HEED_SHAPE_SPHERE, (const char*)spheres, count, stride);
}

uint32_t heed_find_invalid_box(const heed_box* boxes, uint32_t count, size_t stride) {
    return find_invalid_bounds(HEED_SHAPE_BOX, (const char*)boxes, count, stride);
}
