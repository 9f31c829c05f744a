#include "world/update/prepare.h"

#include "geometry/dvec3.h"
#include "world/update/view_occlusion.h"
#include "world/update/view_shadows.h"

/// A safe distance's expiry is a float, which is too coarse beyond this displacement, so the tracker then restarts at
/// 0.
#define MAX_TRACKED_DISPLACEMENT 0x1p14

enum {
    /// A view counts as zooming for this many updates after its thresholds last moved.
    ZOOMING_UPDATES = 64
};

/// The farthest that any threshold has moved, or infinity if the bands differ in more than that.
static double measure_zoom(const heed_classifier* a, const heed_classifier* b) {
    if (a->threshold_count != b->threshold_count || a->layers != b->layers || a->hidden_band != b->hidden_band ||
        a->ignored_axis != b->ignored_axis) {
        return INFINITY;
    }
    double farthest = 0;
    for (uint32_t i = 0; i < a->threshold_count; i++) {
        // A threshold that stays infinite gives a NaN, which is passed over.
        double inner = fabs((double)a->inner[i] - b->inner[i]), outer = fabs((double)a->outer[i] - b->outer[i]);
        farthest = inner > farthest ? inner : farthest;
        farthest = outer > farthest ? outer : farthest;
    }
    return farthest;
}

static double measure_reference_displacement(const heed_classifier* from, const heed_classifier* to) {
    dvec3 start = dvec3_from_float(from->reference);
    double in_space = dvec3_length(dvec3_sub(dvec3_from_float(to->reference), start));
    // The slack comes from the step in space, even if an axis is ignored. So a climb that is large enough to overflow
    // lengths also drops all safe distances.
    double slack = 4 * HEED_SLACK * in_space;
    if (to->ignored_axis == HEED_AXIS_NONE) {
        return in_space + slack;
    }
    heed_vec3 end = heed_align_on_axis(to->reference, from->reference, to->ignored_axis);
    return dvec3_length(dvec3_sub(dvec3_from_float(end), start)) + slack;
}

static void prepare_view(heed_world* world, heed_view_record* record) {
    heed_safe_distance_tracker* tracker = &record->safe_distances;
    record->planned_leaf_count = 0;
    heed_classifier old;
    memcpy(&old, &record->classifier, sizeof old);
    HEED_ASSERT_OK(heed_make_classifier(&record->view, &world->bands, &record->classifier));
    // The classifier is rewritten in place, so its padding and unused entries compare equal.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    if (heed_view_record_hides_within_planes(record) && memcmp(&old, &record->classifier, sizeof old) != 0) {
        record->has_changed = true;
        heed_occlusion_history_require_retests(&record->depth_buffer.history);
    }
    tracker->displacement += measure_reference_displacement(&old, &record->classifier);
    double zoom = measure_zoom(&old, &record->classifier);
    if (zoom > 0) {
        // Safe distances that were measured before the zoom began do not allow for it, so they are dropped.
        tracker->displacement += tracker->zooming_updates > 0 ? zoom * (1 + HEED_SLACK) : INFINITY;
        tracker->zooming_updates = zoom < INFINITY ? ZOOMING_UPDATES : 0;
    } else if (tracker->zooming_updates > 0) {
        tracker->zooming_updates--;
    }
    tracker->min_rate = tracker->zooming_updates > 0 ? 1 : FLT_MIN;
    if (tracker->displacement > MAX_TRACKED_DISPLACEMENT) {
        tracker->displacement = 0;
        for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
            heed_store* store = &world->stores[shape];
            if (store->block_capacity > store->free_blocks.count + store->tested_blocks.count) {
                memset(store->state_tables.items[record->state_table].safe_distances, 0,
                       store->block_capacity * sizeof(heed_safe_distance));
            }
        }
    }
}

/// The view's heed_counts, less those for which it lacks the data.
static uint32_t get_effective_counts(const heed_view_record* record) {
    uint32_t counts = record->view.counts;
    if (!record->classifier.has_volume) {
        counts &= HEED_COUNTS_DISTANCE;
    }
    if (!record->classifier.has_reference) {
        counts &= HEED_COUNTS_VISIBILITY;
    }
    return counts;
}

/// Whether the view's counts, or while it counts its tags, differ from those in its snapshot.
static bool has_view_role_changed(const heed_view_record* record) {
    uint32_t counts = get_effective_counts(record);
    return counts != record->snapshot.counts ||
           (counts != HEED_COUNTS_NONE && record->view.tags != record->snapshot.tags);
}

/// Marks the objects in range of each view that has been removed or whose role has changed. The counting views must
/// still be those of the last update.
static void publish_ended_view_roles(heed_world* world) {
    const heed_view_set* views = &world->views;
    for (uint32_t i = 0; i < views->count + views->removed_count; i++) {
        const heed_view_record* record = views->items[i];
        if (i >= views->count || has_view_role_changed(record)) {
            world->changes.counting_views.revision++;
            if (record->snapshot.counts != HEED_COUNTS_NONE) {
                heed_change_registry_mark_view(&world->changes, world->stores, &record->snapshot);
            }
        }
    }
}

static void update_view_snapshot(heed_world* world, heed_view_record* record) {
    const heed_view* view = &record->view;
    heed_view_snapshot* snapshot = &record->snapshot;
    const heed_classifier* classifier = &record->classifier;
    uint32_t counts = get_effective_counts(record);
    world->combination.must_combine_all |= counts != snapshot->counts;
    record->has_new_role = counts != HEED_COUNTS_NONE && has_view_role_changed(record);
    *snapshot = (heed_view_snapshot){
        snapshot->id,      counts, view->tags, view->layers, classifier->reference, view->distance_scale,
        view->ignore_axis, NULL};
}

void heed_world_prepare_views(heed_world* world) {
    for (uint32_t i = 0; i < world->views.count; i++) {
        prepare_view(world, world->views.items[i]);
    }
    heed_world_begin_occlusion(world);
    publish_ended_view_roles(world);
    while (world->views.removed_count > 0) {
        heed_view_set_release_last_removed(&world->views, world->stores);
    }
    heed_counting_views* counting_views = &world->changes.counting_views;
    counting_views->count = 0;
    world->combination.counts = HEED_COUNTS_NONE;
    for (uint32_t i = 0; i < world->views.count; i++) {
        heed_view_record* record = world->views.items[i];
        update_view_snapshot(world, record);
        if (record->snapshot.counts != HEED_COUNTS_NONE) {
            counting_views->items[counting_views->count++] = &record->snapshot;
            world->combination.counts |= record->snapshot.counts;
        }
    }
    heed_world_begin_shadows(world);
    bool is_sole = counting_views->count == 1 && world->combination.counts == HEED_COUNTS_BOTH;
    world->combination.sole_view = is_sole ? heed_view_record_from_snapshot(counting_views->items[0]) : NULL;
    counting_views->view_count = counting_views->count;
    heed_change_registry_list_observers(&world->changes);
    for (uint32_t i = 0; i < world->views.count; i++) {
        heed_view_record* record = world->views.items[i];
        record->change_filter = heed_view_filter_make(world->changes.first, counting_views, &record->snapshot);
    }
}
