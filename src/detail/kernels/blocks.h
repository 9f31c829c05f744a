// Tests one block against its limits and against many views. Part of body.h.
#pragma once

#include "detail/kernels/sizes.h"

/// A block's bounds relative to the eye, as the tests against planes read them.
typedef struct transposed_block {
    /// The min and then the max corners. A sphere has only the first, which is its centre.
    wide3 corners[2][BLOCK_WIDTH];
    wide_float extents[BLOCK_WIDTH];
} transposed_block;

/// Returns the lanes that are within their limits. The outputs are both null or both set, as a constant.
HEED_INLINE uint64_t find_in_range(const heed_draw_context* context, heed_shape shape, const heed_draw_block* block,
                                   heed_block_measurements* measurements, transposed_block* transposed) {
    const heed_detail_camera camera = context->camera;
    static const heed_block_limits no_limits = {0};
    const char* bounds = block->bounds;
    const heed_block_limits* limits = block->limits != NULL ? block->limits : &no_limits;
    const bool with_distance = context->has_max_distances;
    uint64_t out_of_range = 0;
    for (size_t first = 0; first < BLOCK_WIDTH; first += STEP) {
        wide_mask are_out[STEP];
        FOR_STEP(step) {
            size_t i = first + step;
            measured_bounds measured = measure_bounds(&camera, shape, bounds, i, with_distance);
            are_out[step] = wide_less(measured.size, wide_load(limits->min_sizes + i * LANES));
            if (with_distance) {
                wide_float max_distance = wide_load(limits->max_distances + i * LANES);
                are_out[step] = wide_or(are_out[step], wide_greater(measured.distance, max_distance));
            }
            if (transposed != NULL) {
                store_measurements(measurements, i, &measured, with_distance);
                transposed->extents[i] = measured.extent;
                transposed->corners[0][i] = measured.min;
                if (shape == HEED_SHAPE_BOX) {
                    transposed->corners[1][i] = measured.max;
                }
            }
        }
        out_of_range |= wide_step_bits(are_out) << first * LANES;
    }
    return block->limits != NULL ? block->lanes & ~out_of_range : block->lanes;
}

static uint32_t list_in_range(const heed_draw_context* context, const heed_draw_block* block, uint32_t first,
                              uint32_t* indices) {
    uint64_t lanes = block->shape == HEED_SHAPE_SPHERE ? find_in_range(context, HEED_SHAPE_SPHERE, block, NULL, NULL)
                                                       : find_in_range(context, HEED_SHAPE_BOX, block, NULL, NULL);
    uint32_t count = heed_count_bits(lanes);
    wide_list_bits(lanes, count, first, (char*)indices);
    return count;
}

/// Writes how far each object's innermost point is outside any of the planes. There is at least one.
HEED_INLINE void measure_plane_excess(const heed_classifier* classifier, uint64_t planes, heed_shape shape,
                                      const transposed_block* block, wide_float excess[BLOCK_WIDTH]) {
    HEED_UNROLL
    for (size_t i = 0; i < BLOCK_WIDTH; i++) {
        excess[i] = wide_splat(-INFINITY);
    }
    while (planes != 0) {
        const heed_plane plane = classifier->planes[heed_pop_lowest_bit(&planes)];
        const wide3* x = block->corners[shape == HEED_SHAPE_BOX && plane.normal.x < 0];
        const wide3* y = block->corners[shape == HEED_SHAPE_BOX && plane.normal.y < 0];
        const wide3* z = block->corners[shape == HEED_SHAPE_BOX && plane.normal.z < 0];
        HEED_UNROLL
        for (size_t i = 0; i < BLOCK_WIDTH; i++) {
            excess[i] = wide_max(excess[i], wide_plane_distance(&plane, (wide3){x[i].x, y[i].y, z[i].z}));
        }
    }
}

HEED_INLINE uint64_t find_exceeding(const wide_float values[BLOCK_WIDTH], const wide_float limits[BLOCK_WIDTH]) {
    uint64_t lanes = 0;
    HEED_UNROLL
    for (size_t first = 0; first < BLOCK_WIDTH; first += STEP) {
        wide_mask are_greater[STEP];
        FOR_STEP(step) {
            are_greater[step] = wide_greater(values[first + step], limits[first + step]);
        }
        lanes |= wide_step_bits(are_greater) << first * LANES;
    }
    return lanes;
}

/// For an exact view: returns those of `lanes` that lie off an edge or a corner. Only an object whose centre may be
/// outside a plane can.
static HEED_NOINLINE uint64_t find_off_corner(const heed_classifier* classifier, uint64_t planes,
                                              const heed_draw_block* block, const transposed_block* transposed,
                                              uint64_t lanes) {
    wide_float excess[BLOCK_WIDTH], limits[BLOCK_WIDTH];
    measure_plane_excess(classifier, planes, block->shape, transposed, excess);
    for (size_t i = 0; i < BLOCK_WIDTH; i++) {
        wide3 sides = wide3_sub(transposed->corners[block->shape == HEED_SHAPE_BOX][i], transposed->corners[0][i]);
        limits[i] = wide_scale(wide3_sum(sides), -0.5f);
    }
    heed_batch batch = {.shape = block->shape, .bounds = block->bounds, .stride = heed_shape_size(block->shape)};
    uint64_t off_corner = 0;
    for (lanes &= find_exceeding(excess, limits); lanes != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&lanes);
        off_corner |= (uint64_t)heed_is_off_corner(classifier, &batch, lane) << lane;
    }
    return off_corner;
}

HEED_INLINE uint64_t cull_block_inline(const heed_draw_context* context, heed_shape shape, const heed_draw_block* block,
                                       const heed_view_test* tests, uint32_t count,
                                       heed_block_measurements* measurements, uint64_t* visible) {
    transposed_block transposed;
    uint64_t lanes = find_in_range(context, shape, block, measurements, &transposed);
    for (uint32_t i = 0; i < count && lanes != 0; i++) {
        const heed_classifier* classifier = &context->classifiers[tests[i].view];
        uint32_t planes = tests[i].planes;
        visible[i] = lanes;
        if (planes != 0) {
            wide_float excess[BLOCK_WIDTH];
            measure_plane_excess(classifier, planes, shape, &transposed, excess);
            visible[i] &= ~find_exceeding(excess, transposed.extents);
        }
        if (HEED_UNLIKELY(classifier->is_exact) && heed_count_bits(planes) >= 2) {
            visible[i] &= ~find_off_corner(classifier, planes, block, &transposed, visible[i]);
        }
    }
    return lanes;
}

static uint64_t cull_block(const heed_draw_context* context, const heed_draw_block* block, const heed_view_test* tests,
                           uint32_t count, heed_block_measurements* measurements, uint64_t* visible) {
    if (block->shape == HEED_SHAPE_SPHERE) {
        return cull_block_inline(context, HEED_SHAPE_SPHERE, block, tests, count, measurements, visible);
    }
    return cull_block_inline(context, HEED_SHAPE_BOX, block, tests, count, measurements, visible);
}

/// The least lane, or with `is_max` the greatest.
HEED_INLINE float reduce_lanes(wide_float values, bool is_max) {
    float lanes[LANES];
    wide_write(lanes, values);
    float result = lanes[0];
    for (size_t i = 1; i < LANES; i++) {
        result = is_max ? heed_max_float(result, lanes[i]) : heed_min_float(result, lanes[i]);
    }
    return result;
}

static heed_box bound_block(heed_shape shape, const char* bounds) {
    wide3 min = wide3_splat(HEED_NO_BOX.min), max = wide3_splat(HEED_NO_BOX.max);
    for (size_t lane = 0; lane < HEED_BLOCK; lane += LANES) {
        wide_box box;
        if (shape == HEED_SHAPE_SPHERE) {
            wide_sphere sphere = wide_load_sphere(bounds + lane * sizeof(heed_sphere), sizeof(heed_sphere));
            // The padding exceeds the rounding of the sums below.
            wide_float padding = wide_scale(wide_add(wide3_size(sphere.center), sphere.radius), 2 * FLT_EPSILON);
            wide_float radius = wide_add(sphere.radius, padding);
            wide3 half = {radius, radius, radius};
            box = (wide_box){wide3_sub(sphere.center, half), wide3_add(sphere.center, half)};
        } else {
            box = wide_load_box(bounds + lane * sizeof(heed_box), sizeof(heed_box));
        }
        min = (wide3){wide_min(min.x, box.min.x), wide_min(min.y, box.min.y), wide_min(min.z, box.min.z)};
        max = (wide3){wide_max(max.x, box.max.x), wide_max(max.y, box.max.y), wide_max(max.z, box.max.z)};
    }
    return (heed_box){{reduce_lanes(min.x, false), reduce_lanes(min.y, false), reduce_lanes(min.z, false)},
                      {reduce_lanes(max.x, true), reduce_lanes(max.y, true), reduce_lanes(max.z, true)}};
}
