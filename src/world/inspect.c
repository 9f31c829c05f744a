// Stats and explanations. They are computed on demand, so that updates pay nothing for them.
#include "base/sized.h"
#include "geometry/dvec3.h"
#include "occlusion/sight_line.h"
#include "world/world.h"

heed_result heed_world_read_stats(const heed_world* world, heed_world_stats* stats) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(HEED_CHECK_SIZED(stats));
    heed_world_stats result = world->last_update;
    result.kernel = world->kernels->name;
    result.bytes = world->allocator.bytes;
    result.object_count = heed_world_count_objects(world);
    result.resting_count = world->stores[HEED_SHAPE_SPHERE].resting_count + world->stores[HEED_SHAPE_BOX].resting_count;
    result.slot_count = world->slots.count;
    result.view_count = world->views.count;
    return HEED_WRITE_SIZED(stats, result);
}

/// The classification comes from the kernel itself, so that it cannot differ from an update's.
static heed_batch reclassify_block(const heed_store* store, uint32_t state_table, uint32_t block,
                                   const heed_classifier* classifier, heed_state states[HEED_BLOCK],
                                   heed_block_masks* masks) {
    heed_batch batch = heed_store_make_batch(store, &store->state_tables.items[state_table], block, 1);
    batch.current = states;
    batch.masks = masks;
    store->def.kernels->classify_blocks(classifier, &batch);
    return batch;
}

static void accumulate_view_stats(const heed_store* store, const heed_view_record* record, uint32_t block,
                                  heed_view_stats* stats) {
    const heed_classifier* classifier = &record->classifier;
    const heed_state* states = store->state_tables.items[record->state_table].states + block * HEED_BLOCK;
    uint64_t live = store->blocks[block].live;
    uint64_t hidden = live & store->def.kernels->match(states, heed_visibility_filter(HEED_HIDDEN));
    uint64_t last =
        live & store->def.kernels->match(states, heed_exact_filter((heed_state)classifier->threshold_count));
    uint64_t by_layer = 0;
    bool all_match = heed_properties_all_match_layers(&store->blocks[block].summary.properties, classifier->layers);
    for (uint64_t rest = all_match ? 0 : last; rest != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&rest);
        by_layer |= (store->layers[block * HEED_BLOCK + lane] & classifier->layers) == 0 ? heed_bit(lane) : 0;
    }
    uint64_t by_rule = classifier->hidden_band == classifier->threshold_count ? last : by_layer;
    uint32_t by_occlusion = 0;
    if (heed_view_record_hides_within_planes(record) && hidden != 0) {
        heed_state unoccluded[HEED_BLOCK];
        heed_block_masks masks;
        reclassify_block(store, record->state_table, block, classifier, unoccluded, &masks);
        by_occlusion = heed_count_bits(masks.visible & hidden & ~by_rule);
    }
    stats->visible_count +=
        heed_count_bits(live & store->def.kernels->match(states, heed_visibility_filter(HEED_VISIBLE)));
    stats->culled_by_layer += heed_count_bits(by_layer);
    stats->culled_by_distance += heed_count_bits(by_rule & ~by_layer);
    stats->culled_by_planes += heed_count_bits(hidden & ~by_rule) - by_occlusion;
    stats->culled_by_occlusion += by_occlusion;
}

heed_result heed_world_read_view_stats(const heed_world* world, heed_view_id view, heed_view_stats* stats) {
    heed_view_record* record;
    HEED_TRY(heed_world_find_view_record(world, view, &record));
    HEED_TRY(HEED_CHECK_SIZED(stats));
    heed_view_stats result = {.event_count = record->events.count};
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        for (uint32_t block = 0; block < world->stores[shape].block_capacity; block++) {
            accumulate_view_stats(&world->stores[shape], record, block, &result);
        }
    }
    return HEED_WRITE_SIZED(stats, result);
}

const char* heed_cause_text(heed_cause cause) {
    static const char* const texts[] = {
        [HEED_CAUSE_IN_VIEW] = "it is within the view",
        [HEED_CAUSE_NO_PLANES] = "the view has neither camera nor planes",
        [HEED_CAUSE_ALWAYS_VISIBLE] = "it is flagged as always visible",
        [HEED_CAUSE_LAYER] = "the view sees none of its layers",
        [HEED_CAUSE_BEYOND_LAST_BAND] = "it is beyond the last threshold",
        [HEED_CAUSE_PLANE] = "it is outside a plane",
        [HEED_CAUSE_OCCLUDED] = "it is behind occluders",
        [HEED_CAUSE_CORNER] = "it is off an edge or a corner of the view",
        [HEED_CAUSE_SHADOW_UNSEEN] = "no receiver sees its shadow",
    };
    return (size_t)cause < sizeof texts / sizeof texts[0] ? texts[cause] : "unknown cause";
}

typedef struct object_classification {
    heed_state state;
    heed_reason reason;
} object_classification;

static object_classification classify_single_object(heed_object_ref object, uint32_t state_table,
                                                    const heed_classifier* classifier) {
    heed_state states[HEED_BLOCK];
    uint8_t reasons[HEED_BLOCK];
    heed_block_masks masks;
    heed_batch batch = heed_store_make_batch(object.store, &object.store->state_tables.items[state_table],
                                             object.index / HEED_BLOCK, 1);
    batch.current = states;
    batch.masks = &masks;
    batch.reasons = reasons;
    object.store->def.kernels->classify_blocks(classifier, &batch);
    return (object_classification){states[object.index % HEED_BLOCK], reasons[object.index % HEED_BLOCK]};
}

static bool has_current_depth_buffer(const heed_view_record* record) {
    return record->is_occluding && heed_depth_buffer_is_for(&record->depth_buffer, &record->view);
}

static bool is_object_occluded(heed_object_ref object, const heed_view_record* record,
                               const heed_classifier* classifier) {
    if (!has_current_depth_buffer(record)) {
        return false;
    }
    heed_state states[HEED_BLOCK];
    heed_block_masks masks;
    heed_batch batch =
        reclassify_block(object.store, record->state_table, object.index / HEED_BLOCK, classifier, states, &masks);
    masks.visible &= heed_bit(object.index);
    heed_occlusion_tester tester = heed_make_occlusion_tester(&record->depth_buffer, record->view.margin);
    heed_hide_occluded(&tester, &batch);
    return tester.counts.hidden_count > 0;
}

/// For an object that the view's planes keep. It is tested against the last update's receivers.
static bool is_object_dropped(const heed_world* world, heed_object_ref object, const heed_view* view,
                              const heed_classifier* classifier) {
    heed_light_source light;
    if (!heed_view_has_light(view)) {
        return false;
    }
    HEED_ASSERT_OK(heed_make_light_source(view, &light));
    heed_caster_tester tester =
        heed_make_caster_tester(&light, world->views.first_receiver, world->kernels->name, HEED_NONE);
    return heed_is_light_view_unseen(&tester, classifier) ||
           heed_find_dropped_casters(&tester, object.store->shape, heed_store_get_bounds(object.store, object.index),
                                     1) != 0;
}

static heed_occluder_id find_object_occluder(const heed_scene* scene, const heed_view* view, heed_object_ref object) {
    const void* bounds = heed_store_get_bounds(object.store, object.index);
    if (object.store->shape == HEED_SHAPE_BOX) {
        return heed_find_occluder(scene, view, *(const heed_box*)bounds, 0);
    }
    const heed_sphere* sphere = bounds;
    return heed_find_occluder(scene, view, (heed_box){sphere->center, sphere->center}, sphere->radius);
}

static double compute_plane_distance(heed_object_ref object, heed_plane plane, heed_vec3 reference) {
    const void* bounds = heed_store_get_bounds(object.store, object.index);
    heed_sphere nearest;
    if (object.store->shape == HEED_SHAPE_SPHERE) {
        nearest = *(const heed_sphere*)bounds;
    } else {
        const heed_box* box = bounds;
        nearest =
            (heed_sphere){{plane.normal.x < 0 ? box->max.x : box->min.x, plane.normal.y < 0 ? box->max.y : box->min.y,
                           plane.normal.z < 0 ? box->max.z : box->min.z},
                          0};
    }
    dvec3 point = dvec3_sub(dvec3_from_float(nearest.center), dvec3_from_float(reference));
    return dvec3_dot(dvec3_from_float(plane.normal), point) + plane.offset - nearest.radius;
}

static heed_cause convert_reason_to_cause(heed_reason reason, const heed_classifier* classifier) {
    switch (reason) {
    case HEED_REASON_OUTSIDE:
        return HEED_CAUSE_PLANE;
    case HEED_REASON_BEYOND:
        return HEED_CAUSE_BEYOND_LAST_BAND;
    case HEED_REASON_LAYERS:
        return HEED_CAUSE_LAYER;
    case HEED_REASON_ALWAYS_VISIBLE:
        return HEED_CAUSE_ALWAYS_VISIBLE;
    default:
        return classifier->has_volume ? HEED_CAUSE_IN_VIEW : HEED_CAUSE_NO_PLANES;
    }
}

heed_result heed_world_explain(const heed_world* world, heed_view_id view, heed_object_id id,
                               heed_explanation* explanation) {
    heed_view_record* record;
    heed_classifier classifier;
    HEED_TRY(heed_world_find_view_record(world, view, &record));
    HEED_TRY(heed_world_check_ids(world, &id, 1));
    HEED_TRY(HEED_CHECK_SIZED(explanation));
    HEED_TRY(heed_make_classifier(&record->view, &world->bands, &classifier));

    heed_object_ref object = heed_world_locate(world, id);
    heed_vec3 from = heed_object_ref_get_measuring_point(object, classifier.reference, classifier.ignored_axis);
    double distance = classifier.has_reference ? heed_object_ref_compute_distance(object, from) : 0;
    object_classification current = classify_single_object(object, record->state_table, &classifier);
    bool is_occluded = is_object_occluded(object, record, &classifier);
    classifier.has_hysteresis = false;
    heed_explanation result = {
        .cause = is_occluded ? HEED_CAUSE_OCCLUDED : convert_reason_to_cause(current.reason, &classifier),
        .plane = -1,
        .distance = (float)distance,
        .scaled_distance = (float)(distance * record->view.distance_scale * object.store->scales[object.index]),
        .band_without_hysteresis =
            heed_state_band(classify_single_object(object, record->state_table, &classifier).state),
        .state = is_occluded ? (heed_state)heed_state_band(current.state) : current.state,
        .last_state = object.store->state_tables.items[record->state_table].states[object.index],
        .is_resting = (object.store->flags[object.index] & HEED_FLAG_IN_TREE) != 0};
    if (is_occluded && explanation->size > offsetof(heed_explanation, occluder)) {
        result.occluder = find_object_occluder(&world->scene, &record->view, object);
    }
    bool is_in_view = result.cause == HEED_CAUSE_IN_VIEW || result.cause == HEED_CAUSE_NO_PLANES;
    if (is_in_view && is_object_dropped(world, object, &record->view, &classifier)) {
        result.cause = HEED_CAUSE_SHADOW_UNSEEN;
        result.state = (heed_state)heed_state_band(result.state);
    }
    result.is_occlusion_left_out = result.cause == HEED_CAUSE_IN_VIEW && record->view.resolution.width > 0 &&
                                   world->scene.occluder_count > 0 && !has_current_depth_buffer(record);
    if (result.cause == HEED_CAUSE_PLANE && classifier.is_exact) {
        classifier.is_exact = false;
        bool is_outside_one =
            classify_single_object(object, record->state_table, &classifier).reason == HEED_REASON_OUTSIDE;
        result.cause = is_outside_one ? HEED_CAUSE_PLANE : HEED_CAUSE_CORNER;
    }
    for (uint32_t i = 0; i < classifier.plane_count; i++) {
        float outside = (float)compute_plane_distance(object, classifier.planes[i], classifier.reference);
        if (i == 0 || outside > result.plane_distance) {
            result.plane = classifier.plane_sources[i];
            result.plane_distance = outside;
        }
    }
    return HEED_WRITE_SIZED(explanation, result);
}
