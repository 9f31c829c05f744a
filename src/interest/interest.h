// An interest, as its parts.
//
// Any step of an update may run out of memory. The next update can carry on, because these hold at every allocation:
// - Each object is in a block that suits it, or has its slot in the change set, or will be read as moved.
// - The blocks' statuses cover all changes since the last update that succeeded.
// - A pair may have moved to its object's new lane, but is otherwise as that update left it once changes are undone.
#pragma once

#include "interest/events.h"
#include "interest/links.h"
#include "interest/objects.h"
#include "interest/observers.h"
#include "interest/workspace.h"
#include "world/changes/object_reader.h"

struct heed_interest {
    /// It must be the first field, so that its hooks can cast it to the interest. Its `changed` slots are the objects
    /// that need a block, or whose properties have to be read again.
    heed_change_set change_set;
    /// What budgets see of the observers, and the slots whose nearest bands there may be out of date.
    heed_observer_source source;
    heed_sparse_set stale_nearest_bands;

    heed_tracked_allocator allocator;
    heed_interest_def def;
    const heed_pair_kernels* kernels;

    heed_ranges ranges;
    heed_grid grid;
    heed_blocks blocks;
    heed_objects objects;
    heed_links links;
    heed_subscription_pool subscriptions;
    heed_observers observers;
    heed_event_log events;
    heed_workspace workspaces[HEED_MAX_JOBS];

    /// How many updates have begun. The last has succeeded unless `is_unfinished`.
    uint64_t update_count;
    bool is_unfinished;
    heed_interest_stats last_update;
};

static inline heed_result heed_interest_check(const heed_interest* interest) {
    HEED_REQUIRE(interest != NULL, HEED_ERROR_NULL_POINTER);
    return interest->change_set.world != NULL ? HEED_OK : HEED_ERROR_NO_WORLD;
}

static inline heed_result heed_interest_check_ids(const heed_interest* interest, const heed_object_id* ids,
                                                  uint32_t count) {
    HEED_TRY(heed_interest_check(interest));
    return heed_change_set_check_ids(&interest->change_set, ids, count);
}

static inline heed_result heed_interest_check_observer(const heed_interest* interest, heed_observer_id id) {
    HEED_TRY(heed_interest_check(interest));
    bool is_present = heed_slots_has(&interest->observers.slots, (heed_id){id.slot, id.generation});
    return is_present ? HEED_OK : HEED_ERROR_NO_SUCH_OBSERVER;
}

/// Sets cannot be read after an update that failed.
static inline heed_result heed_interest_check_finished(const heed_interest* interest) {
    return interest->is_unfinished ? HEED_ERROR_OUT_OF_MEMORY : HEED_OK;
}

/// Checks an array of `count` values, as a bulk call takes it.
static inline heed_result heed_check_strided(const void* values, uint32_t count, size_t stride, size_t value_size) {
    HEED_REQUIRE(values != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    return heed_check_stride(stride, value_size);
}

/// HEED_NONE unless the slot's object is in a block.
static inline uint32_t heed_interest_get_location(const heed_interest* interest, uint32_t slot) {
    return slot < interest->change_set.slot_capacity ? interest->objects.locations[slot] : HEED_NONE;
}

static inline heed_pair_columns heed_interest_get_columns(const heed_interest* interest,
                                                          const heed_observer_state* observer) {
    return heed_subscription_pool_get_columns(&interest->subscriptions, observer->subscriptions);
}

/// The observer that has one of the pool's subscriptions.
static inline const heed_observer_state* heed_interest_get_subscriber(const heed_interest* interest,
                                                                      uint32_t subscription) {
    return &interest->observers.items[interest->subscriptions.nodes[subscription].observer];
}

/// The band of that subscription's pair with the object at `location`.
static inline heed_state heed_interest_get_band(const heed_interest* interest, uint32_t subscription,
                                                uint32_t location) {
    const heed_observer_state* observer = heed_interest_get_subscriber(interest, subscription);
    uint32_t pair = (subscription - observer->subscriptions.first) * HEED_LANE_COUNT + location % HEED_LANE_COUNT;
    return heed_interest_get_columns(interest, observer).bands[pair];
}

/// The current update's number, as a pair's state holds it.
static inline uint32_t heed_interest_get_time(const heed_interest* interest) {
    return (uint32_t)interest->update_count & HEED_PAIR_TIME;
}

/// The number that the game is given for a pair's band. An object that is not in the set counts as out of range.
static inline uint8_t heed_interest_report_band(const heed_interest* interest, heed_state band) {
    uint32_t member_band = band ^ (uint32_t)HEED_STATE_VISIBLE;
    return (uint8_t)(member_band < HEED_BEYOND ? member_band : interest->source.last_band);
}

static inline bool heed_interest_is_event(const heed_interest* interest, const heed_pair_change* change) {
    uint32_t previous_band = heed_interest_report_band(interest, change->previous_band);
    uint32_t band = heed_interest_report_band(interest, change->band);
    return ((previous_band ^ band) | ((change->previous_band ^ change->band) & (uint32_t)HEED_STATE_VISIBLE)) != 0;
}

/// The observer's `change_count` changes in the current update.
static inline const heed_pair_change* heed_interest_get_changes(const heed_interest* interest,
                                                                const heed_observer_state* observer) {
    const heed_pair_change* changes = interest->workspaces[observer->workspace].changes.items;
    return observer->change_count > 0 ? changes + observer->first_change : NULL;
}
