// A pass is one observer's part of an update. It may run on any thread, writes only what the observer owns, and never
// allocates. A step returns HEED_ERROR_OUT_OF_MEMORY if the observer's range of subscriptions is full. The logged
// changes are then undone, and the pass can be repeated once the range has grown.
#pragma once

#include "interest/interest.h"

typedef struct heed_pass {
    const heed_interest* interest;
    heed_observer_state* observer;
    heed_workspace* workspace;
    heed_scan scan;
    heed_scan_lists selection;
    uint32_t logged_count;
    /// Whether the workspace's `block_subscriptions` has all of the observer's subscriptions.
    bool has_block_subscriptions;
} heed_pass;

/// Updates an observer's pairs and its ranked list. The workspace's `changes` must have capacity for all of its pairs.
/// `next_slot` is the observer that this thread will update next, or HEED_NONE.
heed_result heed_pass_run(const heed_interest* interest, uint32_t slot, uint32_t next_slot, heed_workspace* workspace);

/// Saves a pair's band and state unless that has been done, and adds `flags` to its state.
static inline void heed_pass_log_pair(heed_pass* pass, uint32_t pair, uint32_t flags) {
    const heed_pair_columns* columns = &pass->scan.columns;
    uint32_t state = columns->states[pair];
    if ((state & HEED_PAIR_LOGGED) == 0) {
        pass->workspace->undo_log[pass->logged_count++] =
            (heed_pair_change){.pair = pair,
                               .location = heed_pair_columns_get_location(columns, pair),
                               .previous_state = state,
                               .previous_band = columns->bands[pair]};
    }
    columns->states[pair] = state | HEED_PAIR_LOGGED | flags;
}

static inline void heed_undo_pair_changes(const heed_pair_columns* columns, const heed_pair_change* changes,
                                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        columns->bands[changes[i].pair] = changes[i].previous_band;
        columns->states[changes[i].pair] = changes[i].previous_state;
    }
}

/// Adds a subscription to the active ones, unless it is one of them.
static inline void heed_pass_activate_subscription(heed_pass* pass, uint32_t subscription) {
    if (pass->scan.columns.tolerances[subscription] > 0) {
        pass->scan.columns.tolerances[subscription] = 0;
        pass->selection.active.items[pass->selection.active.count++] = subscription;
    }
}

/// The observer's override for the object at `location`.
HEED_INLINE heed_override heed_pass_get_override(const heed_pass* pass, uint32_t location) {
    return heed_overrides_get(&pass->observer->overrides, heed_blocks_get_slot(pass->scan.blocks, location),
                              &pass->scan.blocks->records[location].id);
}

// ---- pairing.c ----

/// Drops the subscriptions that are not needed, and adds those that have come into reach.
heed_result heed_pass_update_subscriptions(heed_pass* pass);

/// Returns the observer's pair with the object at `location`, or HEED_NONE if it does not subscribe to that block.
uint32_t heed_pass_find_pair(heed_pass* pass, uint32_t location);

/// The same, but adds an active subscription if there is none. The subscriptions must have been selected.
heed_result heed_pass_require_pair(heed_pass* pass, uint32_t location, uint32_t* pair);

/// Moves the pairs in vacated lanes to their objects' new lanes, or ends them.
heed_result heed_pass_follow_objects(heed_pass* pass);

// ---- membership.c ----

/// Decides which objects are in the set, once the bands are known.
heed_result heed_pass_resolve_membership(heed_pass* pass);
