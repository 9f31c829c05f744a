// The data that a world stores for one view.
#pragma once

#include "base/workers.h"
#include "shadow/casters.h"
#include "world/changes/change_set.h"
#include "world/changes/events.h"
#include "world/changes/view_filter.h"
#include "world/draws/level_cache.h"

/// Decides when a view's safe distances expire. See heed_safe_distance.
typedef struct heed_safe_distance_tracker {
    /// How far the reference point and the thresholds have moved in all, accumulated over updates.
    /// Setting it to infinity makes the next update drop all safe distances and start again from 0.
    double displacement;
    /// Above 0 while the view counts as zooming, which means that its safe distances allow for moving thresholds. It
    /// counts down in each update in which the thresholds stay still.
    uint32_t zooming_updates;
    /// The minimum rate at which safe distances assume that an object nears a threshold, per unit of displacement.
    /// Travel changes a scaled distance by the object's scale, which may be 0. A moving threshold gains on every object
    /// at a rate of 1, so this is 1 while the view is zooming.
    float min_rate;
} heed_safe_distance_tracker;

/// The view's part in the last update's broad phase. See update/broad_phase.h.
typedef struct heed_view_broad_phase {
    /// If not set, the view tests every block outside the trees.
    bool is_active;
    /// Whether it was active in the update before too, with the same common state and the same state table.
    bool is_cache_valid;
    heed_state common_state;
    uint32_t state_table;
} heed_view_broad_phase;

/// An occluding view's tests during an update. See update/view_occlusion.h.
typedef struct heed_view_occlusion {
    /// The plan uses this one, and each job a copy.
    heed_occlusion_tester tester;
    /// The credit that the plan may not spend.
    int64_t withheld_credit;
    heed_occlusion_counts job_counts[HEED_MAX_JOBS];
} heed_view_occlusion;

/// A shadow view's tests during an update. See update/view_shadows.h.
typedef struct heed_view_shadow {
    heed_light_source light;
    /// The plan uses this one, and each job a copy.
    heed_caster_tester tester;
    /// The credit that the plan may not spend, and the credit for each block.
    int64_t withheld_credit, block_credit;
    /// Set if no receiver sees anything that the view lights.
    bool is_unseen;
} heed_view_shadow;

typedef struct heed_view_record {
    /// The view as the last update saw it, which is what the change sets read. Only the id is set sooner. It must be
    /// the first field, for heed_view_record_from_snapshot.
    heed_view_snapshot snapshot;
    /// The index of its state table in each store.
    uint32_t state_table;
    /// The view as the caller last set it.
    heed_view view;
    /// As of the last update.
    heed_classifier classifier;
    heed_view_filter change_filter;
    /// Set during an update in which the view starts to count, or its counts or tags change.
    bool has_new_role;
    heed_safe_distance_tracker safe_distances;
    heed_level_tracker level_tracker;
    heed_view_broad_phase broad_phase;
    /// Whether the last update used the depth buffer, and whether it used a light.
    bool is_occluding, has_light;
    /// Set if the view, its depth buffer or, with a light, a receiver is not what the last plan had. It is complete
    /// only for the views that occlusion or lights concern, and only once the update has prepared the views.
    bool has_changed;
    /// The planned leaves that may have visible members.
    uint32_t planned_leaf_count;
    heed_depth_buffer depth_buffer;
    heed_view_occlusion occlusion;
    heed_view_shadow shadow;
    heed_shadow_receiver receiver;
    heed_event_list events;
} heed_view_record;

static inline const heed_view_record* heed_view_record_from_snapshot(const heed_view_snapshot* view) {
    return (const heed_view_record*)view;
}

/// Whether the view may hide objects that are within its planes, so that nothing can be proved to stay visible.
static inline bool heed_view_record_hides_within_planes(const heed_view_record* record) {
    return record->is_occluding || record->has_light;
}

/// A safe distance shows only that bands stay the same, so a leaf may use one only if the frustum class alone decides
/// whether its members are visible.
static inline bool heed_view_record_can_use_safe_distance(const heed_view_record* record,
                                                          heed_frustum_class frustum_class) {
    return frustum_class == HEED_OUTSIDE ||
           (frustum_class == HEED_INSIDE && !heed_view_record_hides_within_planes(record));
}
