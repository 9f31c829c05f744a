// Measures sizes on screen and draw distances. Part of body.h.
#pragma once

#include "cull/kernels/wide_shapes.h"

enum {
    BLOCK_WIDTH = HEED_BLOCK / LANES
};

/// Bounds relative to the eye, and their measurements.
typedef struct measured_bounds {
    /// A box's corners, or a sphere's centre twice.
    wide3 min, max;
    /// How far outside a plane the innermost point may be: the slack, plus a sphere's radius.
    wide_float extent;
    wide_float size, distance;
} measured_bounds;

HEED_INLINE wide_float compute_size(const heed_detail_camera* camera, wide_float radius, wide_float eye_distance) {
    wide_float span = wide_scale(radius, camera->factor);
    wide_float size = camera->is_orthographic ? span : wide_div(span, eye_distance);
    // A distance that has overflowed says nothing about the size.
    return wide_nan_where(wide_not(wide_below(eye_distance, INFINITY)), size);
}

HEED_INLINE measured_bounds measure_spheres(const heed_detail_camera* camera, const char* bounds, bool with_distance) {
    wide_sphere sphere = wide_load_sphere(bounds, sizeof(heed_sphere));
    wide3 center = wide3_sub(sphere.center, wide3_splat(camera->eye));
    wide_float radius = wide_abs(sphere.radius), length = wide3_length(center);
    measured_bounds result = {center, center, wide_add(radius, wide_scale(length, HEED_SLACK)),
                              compute_size(camera, radius, length), wide_splat(0)};
    if (with_distance) {
        if (!camera->is_reference_at_eye) {
            wide3 offset = wide3_sub(sphere.center, wide3_splat(camera->reference));
            length = camera->ignored_axis == HEED_AXIS_NONE ? wide3_length(offset)
                                                            : wide2_length(wide3_flatten(offset, camera->ignored_axis));
        }
        wide_float distance = wide_sub(length, wide_add(radius, wide_scale(length, HEED_SLACK)));
        result.distance = wide_nan_where(wide_either_is_nan(result.size, result.size), distance);
    }
    return result;
}

/// The distance from the reference point to the nearest point of each box, rounded down. It is 0 if it overflows.
HEED_INLINE wide_float measure_box_distance(const heed_detail_camera* camera, wide_box box) {
    wide3 reference = wide3_splat(camera->reference);
    box = (wide_box){wide3_sub(box.min, reference), wide3_sub(box.max, reference)};
    wide_float gap =
        camera->ignored_axis == HEED_AXIS_NONE ? wide_box_gap(box) : wide_box_ground_gap(box, camera->ignored_axis);
    return wide_scale(wide_keep(wide_below(gap, INFINITY), gap), 1 - HEED_SLACK);
}

HEED_INLINE measured_bounds measure_boxes(const heed_detail_camera* camera, const char* bounds, bool with_distance) {
    wide_box box = wide_load_box(bounds, sizeof(heed_box));
    wide3 eye = wide3_splat(camera->eye), min = wide3_sub(box.min, eye), max = wide3_sub(box.max, eye);
    // Both lengths are doubled, so only an orthographic size needs halving.
    wide_float diameter = wide3_length(wide3_sub(box.max, box.min)), length = wide3_length(wide3_add(min, max));
    wide_float size = compute_size(camera, camera->is_orthographic ? wide_scale(diameter, 0.5f) : diameter, length);
    measured_bounds result = {min, max, wide_scale(wide_add(length, diameter), HEED_SLACK),
                              wide_nan_where(wide_not(wide_box_is_ordered(box)), size), wide_splat(0)};
    if (with_distance) {
        result.distance = wide_nan_where(wide_either_is_nan(result.size, size), measure_box_distance(camera, box));
    }
    return result;
}

/// Measures wide value `index` of a block.
HEED_INLINE measured_bounds measure_bounds(const heed_detail_camera* camera, heed_shape shape, const char* bounds,
                                           size_t index, bool with_distance) {
    if (shape == HEED_SHAPE_SPHERE) {
        return measure_spheres(camera, bounds + index * LANES * sizeof(heed_sphere), with_distance);
    }
    return measure_boxes(camera, bounds + index * LANES * sizeof(heed_box), with_distance);
}

HEED_INLINE void store_measurements(heed_block_measurements* measurements, size_t index, const measured_bounds* bounds,
                                    bool with_distance) {
    wide_store(measurements->sizes + index * LANES, bounds->size);
    if (with_distance) {
        wide_store(measurements->distances + index * LANES, bounds->distance);
    }
}

HEED_INLINE void measure_block_inline(const heed_draw_context* context, heed_shape shape, const char* bounds,
                                      heed_block_measurements* measurements) {
    const heed_detail_camera camera = context->camera;
    const bool with_distance = context->has_max_distances;
    for (size_t i = 0; i < BLOCK_WIDTH; i++) {
        measured_bounds measured = measure_bounds(&camera, shape, bounds, i, with_distance);
        store_measurements(measurements, i, &measured, with_distance);
    }
}

static void measure_block(const heed_draw_context* context, heed_shape shape, const char* bounds,
                          heed_block_measurements* measurements) {
    if (shape == HEED_SHAPE_SPHERE) {
        measure_block_inline(context, HEED_SHAPE_SPHERE, bounds, measurements);
    } else {
        measure_block_inline(context, HEED_SHAPE_BOX, bounds, measurements);
    }
}
