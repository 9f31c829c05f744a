// A world's views, and the state table that each has in each store.
#pragma once

#include "world/view_record.h"

typedef struct heed_view_set {
    /// items[i] has state table i + 1. The first `count` are the current views. The next `removed_count` counted in the
    /// last update and have been removed since. They are retained because the change sets may still read their states.
    uint32_t count, removed_count;
    heed_view_record* items[HEED_MAX_STATE_TABLES - 1];
    heed_view_record* by_slot[HEED_MAX_VIEWS];
    uint32_t generations[HEED_MAX_VIEWS];
    /// The last update's receivers. Null if it had no lights, or after a shift or the removal of a view.
    heed_shadow_receiver* first_receiver;
} heed_view_set;

static inline bool heed_is_null_view(heed_view_id id) {
    return id.slot == HEED_COMBINED.slot && id.generation == HEED_COMBINED.generation;
}

/// Returns null unless `id` is a current view.
static inline heed_view_record* heed_view_set_find(const heed_view_set* views, heed_view_id id) {
    heed_view_record* record = id.slot < HEED_MAX_VIEWS ? views->by_slot[id.slot] : NULL;
    return record != NULL && record->snapshot.id.generation == id.generation ? record : NULL;
}

/// Checks a full-sized view, as an update would use it.
heed_result heed_check_world_view(const heed_view* view, const heed_band_table* bands);

/// Adds a validated view, with a state table in each store. With `has_events`, it reserves an event for each slot. On
/// failure, nothing changes.
heed_result heed_view_set_add(heed_view_set* views, heed_store stores[HEED_SHAPE_COUNT], const heed_view* view,
                              bool has_events, heed_view_id* id);

/// Invalidates the view's id. If the view counted in the last update, its record and states are retained until
/// heed_view_set_release_last_removed.
void heed_view_set_remove(heed_view_set* views, heed_store stores[HEED_SHAPE_COUNT], heed_view_record* record);

/// Frees items[count + removed_count - 1]. `removed_count` must be above 0.
void heed_view_set_release_last_removed(heed_view_set* views, heed_store stores[HEED_SHAPE_COUNT]);
