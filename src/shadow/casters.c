#include "shadow/casters.h"

#include "geometry/separation.h"

heed_caster_tester heed_make_caster_tester(const heed_light_source* light, heed_shadow_receiver* receivers,
                                           heed_kernel kernel, uint32_t job) {
    return (heed_caster_tester){light, receivers, heed_get_caster_sweeper(kernel), job,
                                heed_convert_limit_to_units(light->occlusion_limit)};
}

/// Returns the first of the light's receivers from `receiver` on, or null.
static heed_shadow_receiver* find_receiver(const heed_caster_tester* tester, heed_shadow_receiver* receiver) {
    while (receiver != NULL && !receiver->is_default && (receiver->tags & tester->light->receiver_tags) == 0) {
        receiver = receiver->next;
    }
    return receiver;
}

/// `bounds` were gathered from `lanes`. Returns those that the receiver's depth buffer hides.
static uint64_t find_occluded_in_receiver(heed_caster_tester* tester, heed_shadow_receiver* receiver,
                                          const heed_bounds_block* bounds, uint64_t lanes) {
    heed_occlusion_tester occlusion = heed_make_occlusion_tester(receiver->depth_buffer, receiver->margin);
    occlusion.credit = tester->credit;
    uint64_t hidden = heed_find_occluded_bounds(&occlusion, bounds, lanes);
    tester->credit = occlusion.credit;
    if (hidden != 0 && tester->job != HEED_NONE) {
        heed_occlusion_counts_add(&receiver->job_counts[tester->job], occlusion.counts);
    }
    return hidden;
}

// ---- Whole views ----

/// Makes one of the classifier's planes relative to the light, and moves it outward by the slack.
static dplane translate_plane_to_light(const heed_classifier* classifier, uint32_t index,
                                       const heed_light_source* light) {
    dvec3 normal = dvec3_from_float(classifier->planes[index].normal), position = dvec3_from_float(light->vector);
    dvec3 offset = dvec3_sub(position, dvec3_from_float(classifier->reference));
    double slack = 2 * HEED_SLACK * (dvec3_size(offset) + light->range);
    return (dplane){normal, dvec3_dot(normal, offset) + classifier->planes[index].offset - slack};
}

static bool is_lit_volume_outside(const heed_light_source* light, const heed_classifier* classifier,
                                  const heed_classifier* receiver, double radius) {
    dplane planes[HEED_MAX_PLANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < receiver->plane_count; i++) {
        planes[count++] = translate_plane_to_light(receiver, i, light);
    }
    // A hard shadow stays between the view's sides. A soft one may leave them, and any may pass its far plane.
    for (uint32_t i = 0; i < classifier->plane_count && count < HEED_MAX_PLANES && light->softness == 0; i++) {
        if (classifier->plane_sources[i] >= HEED_SIDE_LEFT) {
            planes[count++] = translate_plane_to_light(classifier, i, light);
        }
    }
    return heed_is_sphere_separated(planes, count, radius);
}

static bool is_light_range_occluded(heed_caster_tester* tester, heed_shadow_receiver* receiver, double radius) {
    heed_sphere sphere = {tester->light->vector, heed_round_up(radius)};
    heed_bounds_block bounds;
    heed_gather_objects(&(heed_batch){.shape = HEED_SHAPE_SPHERE, .bounds = (const char*)&sphere}, 0, 1, &bounds);
    bounds.kind = HEED_BOUNDS_OF_LEAVES;
    return find_occluded_in_receiver(tester, receiver, &bounds, 1) != 0;
}

bool heed_is_light_view_unseen(heed_caster_tester* tester, const heed_classifier* classifier) {
    const heed_light_source* light = tester->light;
    heed_shadow_receiver* receiver = find_receiver(tester, tester->receivers);
    bool is_unseen = receiver != NULL && !light->is_directional && light->range < 1 / HEED_MIN_DEPTH;
    double radius = light->range + HEED_CASTER_WORLD_SLACK * dvec3_size(dvec3_from_float(light->vector));
    for (; receiver != NULL && is_unseen; receiver = find_receiver(tester, receiver->next)) {
        is_unseen = is_lit_volume_outside(light, classifier, receiver->classifier, radius) ||
                    (receiver->depth_buffer != NULL && is_light_range_occluded(tester, receiver, radius));
    }
    return is_unseen;
}

// ---- Casters ----

/// Keeps only the entries that have a bit in `kept`.
static void compact_volumes(heed_bounds_block* volumes, uint64_t kept) {
    size_t field_count = heed_shape_size(volumes->shape) / sizeof(float);
    for (volumes->count = 0; kept != 0; volumes->count++) {
        uint32_t index = heed_pop_lowest_bit(&kept);
        for (size_t field = 0; field < field_count; field++) {
            volumes->columns.values[field][volumes->count] = volumes->columns.values[field][index];
            volumes->ends.values[field][volumes->count] = volumes->ends.values[field][index];
        }
    }
}

/// `bounds` were gathered from `lanes`, and are overwritten. Returns the lanes whose shadows the receiver does not see.
static uint64_t find_unseen_shadows(heed_caster_tester* tester, heed_shadow_receiver* receiver,
                                    heed_bounds_block* bounds, uint64_t lanes) {
    heed_swept_lanes swept = tester->sweep(tester->light, receiver->classifier, bounds);
    uint64_t unseen = swept.outside;
    if (receiver->depth_buffer != NULL && swept.inside != 0) {
        compact_volumes(bounds, swept.inside);
        unseen |= find_occluded_in_receiver(tester, receiver, bounds, swept.inside);
    }
    return heed_scatter_bits(unseen, lanes);
}

uint32_t heed_find_dropped_regions(heed_caster_tester* tester, const heed_boxes8* boxes, uint32_t lanes,
                                   bool are_leaves) {
    uint32_t dropped = 0;
    for (heed_shadow_receiver* receiver = find_receiver(tester, tester->receivers); receiver != NULL && lanes != 0;
         receiver = find_receiver(tester, receiver->next)) {
        heed_bounds_block bounds;
        heed_gather_regions(boxes, lanes, are_leaves, &bounds);
        dropped = lanes = (uint32_t)find_unseen_shadows(tester, receiver, &bounds, lanes);
    }
    return dropped;
}

uint64_t heed_find_dropped_casters(heed_caster_tester* tester, heed_shape shape, const char* bounds, uint64_t lanes) {
    heed_batch batch = {.shape = shape, .bounds = bounds, .stride = heed_shape_size(shape)};
    uint64_t dropped = 0;
    for (heed_shadow_receiver* receiver = find_receiver(tester, tester->receivers); receiver != NULL && lanes != 0;
         receiver = find_receiver(tester, receiver->next)) {
        heed_bounds_block casters;
        heed_gather_objects(&batch, 0, lanes, &casters);
        dropped = lanes = find_unseen_shadows(tester, receiver, &casters, lanes);
    }
    return dropped;
}
