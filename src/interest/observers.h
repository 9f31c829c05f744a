// The observers, and what an update needs to know of each before it scans their subscriptions.
#pragma once

#include "base/slots.h"
#include "interest/overrides.h"
#include "interest/ranking.h"

typedef enum heed_observer_phase {
    HEED_OBSERVER_FREE,
    HEED_OBSERVER_PRESENT,
    /// It has been removed, and the next update reports that its set leaves.
    HEED_OBSERVER_LEAVING,
    /// The last update reported that its set leaves. The next one frees its slot.
    HEED_OBSERVER_GONE,
} heed_observer_phase;

/// How far the current update has got with an observer.
typedef enum heed_observer_progress {
    HEED_OBSERVER_WAITING,
    /// Its range of subscriptions has to grow, which only the calling thread can do.
    HEED_OBSERVER_FULL,
    HEED_OBSERVER_UPDATED,
} heed_observer_progress;

typedef struct heed_observer_state {
    heed_observer settings;
    /// The settings as of the last update.
    heed_viewpoint viewpoint;
    uint32_t layers, max_objects;
    /// Where it last searched the grid, and at least how far it has moved since the update before.
    heed_vec3 anchor;
    float displacement;
    heed_subscription_range subscriptions;
    /// How many of its subscriptions were active in the last update.
    uint32_t active_count;
    /// Its parts of a workspace's `changes` and of the events.
    uint32_t first_change, change_count, first_event, event_count;
    uint8_t workspace;
    uint8_t phase;    ///< A heed_observer_phase.
    uint8_t progress; ///< A heed_observer_progress.
    /// What its next update has to do besides scanning: search the whole grid, drop the subscriptions that it does not
    /// need, decide every pair's membership again, and apply overrides.
    bool must_search, must_prune, must_resolve_all, has_pending_overrides;
    /// Whether it has ever had a weight, and whether it counted for the budgets in the last update.
    bool has_weights, is_counting;
    /// Its heed_override items, sorted by slot.
    heed_list overrides;
    heed_send_queue queue;
} heed_observer_state;

typedef struct heed_observers {
    heed_slots slots;
    /// How many are present.
    uint32_t count;
    /// By slot. `ranked lists` is null until a payload is set.
    heed_observer_state* items;
    heed_ranked_list* ranked_lists;
    /// A heed_cell_entry for each slot. Observers are updated in this order, so that neighbours share cached blocks.
    heed_list order;
    /// How many searches there have been since that was sorted.
    uint32_t search_count;
} heed_observers;

static inline uint32_t heed_observers_get_ordered_slot(const heed_observers* observers, uint32_t index) {
    return ((const heed_cell_entry*)observers->order.items)[index].index;
}

heed_result heed_observers_reserve(heed_observers* observers, heed_tracked_allocator* allocator, uint32_t capacity);
void heed_observers_release(heed_observers* observers, heed_tracked_allocator* allocator);

/// Frees the slots of the observers that have gone, and brings the others' viewpoints and order up to date.
void heed_observers_prepare(heed_interest* interest);

void heed_observers_shift(heed_observers* observers, heed_vec3 offset);
