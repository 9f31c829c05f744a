// Tests the eight children of a node against their ranges and against many views. A child's slack is several times an
// object's, so the result never disagrees with testing each object. A NaN leaves a child undecided.
#pragma once

#include "detail/kernels/sizes.h"

#define CHILD_SLACK (8 * HEED_SLACK)

enum {
    NODE_WIDTH = HEED_FANOUT / LANES
};

/// Boxes relative to the eye.
typedef struct centered_boxes {
    wide3 center, half;
    wide_float slack;
} centered_boxes;

/// Returns the layers on which each child from `lane` on may have an object that is near enough to be drawn.
HEED_INLINE wide_int load_child_boxes(const heed_draw_context* context, const heed_node_children* children, size_t lane,
                                      centered_boxes* boxes) {
    const heed_detail_camera* camera = &context->camera;
    wide_box box = {wide3_read(children->boxes->sides[0], lane), wide3_read(children->boxes->sides[1], lane)};
    wide_box relative = {wide3_sub(box.min, wide3_splat(camera->eye)), wide3_sub(box.max, wide3_splat(camera->eye))};
    boxes->center = wide3_scale(wide3_add(relative.min, relative.max), wide_splat(0.5f));
    boxes->half = wide3_scale(wide3_sub(relative.max, relative.min), wide_splat(0.5f));
    // Quadrupled, so that it overflows before any member's length can.
    wide3 extent = wide3_scale(wide3_add(wide3_abs(boxes->center), boxes->half), wide_splat(4));
    boxes->slack = wide_scale(wide3_length(extent), CHILD_SLACK / 4);

    wide_float gap = camera->is_orthographic ? wide_splat(1) : wide_sub(wide_box_gap(relative), boxes->slack);
    wide_float range = wide_scale(wide_scale(wide_read(children->size_ranges + lane), camera->factor), 1 + CHILD_SLACK);
    wide_mask is_out = wide_and(wide_greater(gap, range), wide_below(boxes->slack, INFINITY));
    if (context->has_max_distances) {
        wide_float distance = wide_sub(wide_scale(measure_box_distance(camera, box), 1 - CHILD_SLACK), boxes->slack);
        is_out = wide_and(is_out, wide_greater(distance, wide_read(children->max_distances + lane)));
    }
    wide_int layers =
        wide_int_or(wide_int_from_mask(wide_not(is_out)), wide_int_read(children->unlimited_layers + lane));
    return wide_int_and(layers, wide_int_read(children->properties->any_layers + lane));
}

/// Writes the planes that may cut each child, and returns the children that are outside one.
HEED_INLINE wide_mask test_child_planes(const heed_classifier* classifier, uint64_t planes, const centered_boxes* boxes,
                                        uint32_t* child_planes) {
    wide_mask is_outside = wide_everywhere(false);
    wide_int undecided = wide_int_splat((int32_t)planes);
    while (planes != 0) {
        uint32_t index = heed_pop_lowest_bit(&planes);
        const heed_plane* plane = &classifier->planes[index];
        wide_float distance = wide_plane_distance(plane, boxes->center);
        wide_float extent = wide_add(wide3_dot(wide3_abs(wide3_splat(plane->normal)), boxes->half), boxes->slack);
        is_outside = wide_or(is_outside, wide_greater(distance, extent));
        wide_mask is_inside = wide_less(distance, wide_negate(extent));
        undecided = wide_int_and_not(undecided, wide_int_keep(is_inside, wide_int_splat(1 << index)));
    }
    wide_int_write(child_planes, undecided);
    return is_outside;
}

static uint32_t cull_node(const heed_draw_context* context, const heed_node_children* children,
                          const heed_view_test* tests, uint32_t count, heed_child_tests* results) {
    centered_boxes boxes[NODE_WIDTH];
    wide_int layers[NODE_WIDTH];
    wide_mask has_no_override[NODE_WIDTH];
    uint32_t in_range = children->lanes, any_lanes = 0;
    for (size_t i = 0; i < NODE_WIDTH; i++) {
        layers[i] = load_child_boxes(context, children, i * LANES, &boxes[i]);
        in_range &= ~(wide_bits(wide_int_lacks(layers[i], HEED_ALL_LAYERS)) << i * LANES);
        has_no_override[i] =
            wide_int_lacks(wide_widen(children->properties->overrides + i * LANES), HEED_OVERRIDE_ALWAYS_VISIBLE);
    }
    for (uint32_t test = 0; test < count && in_range != 0; test++) {
        const heed_classifier* classifier = &context->classifiers[tests[test].view];
        uint32_t hidden = 0;
        for (size_t i = 0; i < NODE_WIDTH; i++) {
            size_t lane = i * LANES;
            wide_mask is_outside =
                test_child_planes(classifier, tests[test].planes, &boxes[i], results[test].planes + lane);
            wide_mask lacks_layers = wide_int_lacks(layers[i], classifier->layers);
            hidden |= wide_bits(wide_or(wide_and(is_outside, has_no_override[i]), lacks_layers)) << lane;
        }
        results[test].lanes = in_range & ~hidden;
        any_lanes |= results[test].lanes;
    }
    return any_lanes;
}
