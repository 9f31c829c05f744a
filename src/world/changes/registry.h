// The world's side of the change sets: the list of those that are open, and the calls that mark objects in them.
#pragma once

#include "world/changes/change_set.h"
#include "world/view_record.h"

typedef struct heed_change_registry {
    /// The head of the list of open change sets.
    heed_change_set* first;
    /// Incremented when any reader's links change.
    uint64_t link_revision;
    heed_counting_views counting_views;
} heed_change_registry;

/// Slots from `change_set->slot_capacity` on are ignored.
static inline void heed_change_set_mark(heed_change_set* change_set, uint32_t slot) {
    if (slot < change_set->slot_capacity) {
        heed_sparse_add(&change_set->changed, slot);
    }
}

/// The band that a change set's observers give an object, as a view would report it.
static inline uint32_t heed_change_set_get_observed_band(const heed_change_set* source, uint32_t slot) {
    uint32_t band = slot < source->slot_capacity ? source->observers->bands[slot] : HEED_UNMEASURED;
    return band == HEED_UNMEASURED ? 0 : heed_min(band, source->observers->last_band);
}

static inline bool heed_change_set_is_counting(const heed_change_set* change_set) {
    return change_set->observers != NULL && change_set->observers->view.counts != HEED_COUNTS_NONE;
}

/// Marks an object in every change set.
void heed_change_registry_mark_object(const heed_change_registry* registry, uint32_t slot);

/// Marks an object whose layers, distance scale or flags have changed, in the change sets that have observers.
void heed_change_registry_mark_properties(const heed_change_registry* registry, uint32_t slot);

/// Marks an object in each change set whose band limit is above `band`, the minimum of its old and new bands.
void heed_change_registry_mark_band_change(const heed_change_registry* registry, uint32_t slot, uint32_t band);

/// Marks the objects that readers must read again if `view` starts or stops counting. It must be one of
/// `counting_views`. The cost follows the world's blocks and the objects that are marked.
void heed_change_registry_mark_view(const heed_change_registry* registry, const heed_store stores[HEED_SHAPE_COUNT],
                                    const heed_view_snapshot* view);

/// Marks the objects in `lanes` of a block whose ids start at `ids`, in each change set that reads states.
void heed_change_registry_mark_lanes(const heed_change_registry* registry, const heed_object_id* ids, uint64_t lanes);

/// Marks the objects that readers must read again if the observers of `source` start or stop counting.
void heed_change_registry_mark_observers(const heed_change_registry* registry, const heed_change_set* source,
                                         uint32_t slot_count);

/// Implements heed_change_set_add_near.
void heed_change_registry_mark_near(const heed_change_registry* registry, const heed_store stores[HEED_SHAPE_COUNT],
                                    heed_change_set* change_set);

/// Rebuilds the part of `counting_views` that represents observers, and its unions of tags.
void heed_change_registry_list_observers(heed_change_registry* registry);
