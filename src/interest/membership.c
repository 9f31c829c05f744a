// Decides which objects are in an observer's set. For most, that is being in range. The answer for a pair is computed
// again, from its band, its override and its linked group, whenever one of those may have changed.
#include "interest/pass.h"

#include "base/top_k.h"

/// An object that was within the observer's limit counts as being at this fraction of its distance.
#define ADMITTED_DISTANCE_FACTOR 0.9f

// ---- Finding the pairs to resolve ----

static void log_unresolved_lanes(heed_pass* pass, uint32_t subscription, uint64_t lanes) {
    const heed_blocks* blocks = &pass->interest->blocks;
    uint32_t block = pass->scan.columns.blocks[subscription];
    for (lanes &= lanes != 0 ? blocks->headers[block].live_lanes : 0; lanes != 0;) {
        uint32_t pair = subscription * HEED_LANE_COUNT + heed_pop_lowest_bit(&lanes);
        if (!heed_pair_columns_is_pair_empty(&pass->scan.columns, pair) ||
            heed_blocks_is_always_visible(blocks, block)) {
            heed_pass_log_pair(pass, pair, HEED_PAIR_UNRESOLVED);
        }
    }
}

/// HEED_NONE if the override's object has been removed.
static uint32_t get_override_location(const heed_interest* interest, const heed_override* item) {
    uint32_t location = interest->objects.locations[item->id.slot];
    bool is_live = location != HEED_NONE && interest->blocks.records[location].id.generation == item->id.generation;
    return is_live ? location : HEED_NONE;
}

static heed_result log_pending_overrides(heed_pass* pass) {
    const heed_observer_state* observer = pass->observer;
    const heed_override* items = observer->overrides.items;
    for (uint32_t i = 0; i < observer->overrides.count; i++) {
        uint32_t location = get_override_location(pass->interest, &items[i]), pair;
        if ((items[i].is_pending || observer->must_resolve_all) && location != HEED_NONE) {
            HEED_TRY(heed_pass_require_pair(pass, location, &pair));
            heed_pass_log_pair(pass, pair, HEED_PAIR_UNRESOLVED);
        }
    }
    return HEED_OK;
}

// ---- The limit ----

/// Gives the hidden objects a distance that keeps them out of the ranking.
static void exclude_hidden_pairs(heed_pass* pass) {
    const heed_override* items = pass->observer->overrides.items;
    for (uint32_t i = 0; i < pass->observer->overrides.count; i++) {
        uint32_t location = items[i].is_hidden ? get_override_location(pass->interest, &items[i]) : HEED_NONE;
        uint32_t pair = location != HEED_NONE ? heed_pass_find_pair(pass, location) : HEED_NONE;
        if (pair != HEED_NONE) {
            pass->scan.distances[pair] = HEED_UNREACHABLE;
        }
    }
}

static void admit_nearest_pairs(heed_pass* pass) {
    const heed_pair_columns columns = pass->scan.columns;
    const float* distances = pass->scan.distances;
    uint64_t* keys = pass->workspace->keys;
    uint32_t count = 0, pair_count = pass->observer->subscriptions.count * HEED_LANE_COUNT;
    exclude_hidden_pairs(pass);
    for (uint32_t pair = 0; pair < pair_count; pair++) {
        // The lowest bit of the rank settles ties for the pairs that are admitted.
        bool is_admitted = (columns.states[pair] & HEED_PAIR_ADMITTED) != 0;
        float distance = distances[pair] * (is_admitted ? ADMITTED_DISTANCE_FACTOR : 1);
        keys[count] = heed_make_sort_key(2 * heed_float_to_rank(distance) + !is_admitted, pair);
        count += (heed_state_band(columns.bands[pair]) != HEED_BEYOND) & (distances[pair] < HEED_UNREACHABLE);
    }
    uint32_t admitted_count = heed_min(count, pass->observer->max_objects);
    // The split may keep a few keys too many. A heap of the complemented ranks gives up the farthest.
    heed_key_heap nearest = {keys, heed_top_k_split(keys, count, admitted_count)};
    for (uint32_t i = 0; i < nearest.count; i++) {
        keys[i] ^= (uint64_t)UINT32_MAX << 32;
    }
    heed_key_heap_build(&nearest);
    while (nearest.count > admitted_count) {
        uint64_t farthest = heed_key_heap_pop(&nearest);
        keys[nearest.count] = farthest;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t pair = (uint32_t)keys[i];
        if ((i < admitted_count) != ((columns.states[pair] & HEED_PAIR_ADMITTED) != 0)) {
            heed_pass_log_pair(pass, pair, HEED_PAIR_UNRESOLVED);
            columns.states[pair] ^= HEED_PAIR_ADMITTED;
        }
    }
}

// ---- Resolving ----

/// Whether the object would be in the set without its links.
HEED_INLINE bool is_relevant_alone(const heed_pass* pass, uint32_t pair, uint32_t location, heed_override item) {
    const heed_pair_columns* columns = &pass->scan.columns;
    const heed_blocks* blocks = &pass->interest->blocks;
    bool is_admitted = pass->observer->max_objects == 0 || (columns->states[pair] & HEED_PAIR_ADMITTED) != 0;
    bool is_in_range = heed_state_band(columns->bands[pair]) != HEED_BEYOND;
    if ((is_in_range & is_admitted) | item.is_pinned | item.is_hidden) {
        return !item.is_hidden;
    }
    return heed_blocks_is_always_visible(blocks, location / HEED_LANE_COUNT) &&
           (heed_blocks_get_layers(blocks, location) & columns->layers[pair / HEED_LANE_COUNT]) != 0;
}

/// The pair must be logged.
HEED_INLINE void set_pair_membership(heed_pass* pass, uint32_t pair, bool is_member, heed_override item) {
    const heed_pair_columns* columns = &pass->scan.columns;
    uint32_t band = heed_state_band(columns->bands[pair]);
    uint32_t state = columns->states[pair] & ~(HEED_PAIR_UNRESOLVED | HEED_PAIR_WEIGHTED);
    if (pass->observer->max_objects == 0 || band == HEED_BEYOND || item.is_hidden) {
        state &= ~HEED_PAIR_ADMITTED;
    }
    if (!is_member) {
        state &= HEED_PAIR_LOGGED | HEED_PAIR_ADMITTED;
    } else if (!heed_state_is_visible(columns->bands[pair])) {
        state |= HEED_PAIR_ARRIVAL | ((heed_interest_get_time(pass->interest) - 1) & HEED_PAIR_TIME);
        heed_pass_activate_subscription(pass, pair / HEED_LANE_COUNT);
    }
    columns->states[pair] = state | (is_member && item.next_weight != 1 ? HEED_PAIR_WEIGHTED : 0);
    columns->bands[pair] = (heed_state)(band | (is_member ? HEED_STATE_VISIBLE : 0));
}

static heed_result resolve_linked_group(heed_pass* pass, uint32_t first) {
    const heed_links* links = &pass->interest->links;
    const uint32_t* locations = pass->interest->objects.locations;
    bool is_relevant = false;
    for (uint32_t slot = first; slot != HEED_NONE && !is_relevant; slot = heed_links_get_next(links, slot)) {
        uint32_t location = locations[slot], pair = heed_pass_find_pair(pass, location);
        is_relevant =
            pair != HEED_NONE && is_relevant_alone(pass, pair, location, heed_pass_get_override(pass, location));
    }
    for (uint32_t slot = first; slot != HEED_NONE; slot = heed_links_get_next(links, slot)) {
        uint32_t location = locations[slot], pair = heed_pass_find_pair(pass, location);
        if (is_relevant) {
            HEED_TRY(heed_pass_require_pair(pass, location, &pair));
        }
        if (pair != HEED_NONE) {
            heed_override item = heed_pass_get_override(pass, location);
            heed_pass_log_pair(pass, pair, 0);
            set_pair_membership(pass, pair, is_relevant && !item.is_hidden, item);
        }
    }
    return HEED_OK;
}

heed_result heed_pass_resolve_membership(heed_pass* pass) {
    const heed_interest* interest = pass->interest;
    const heed_observer_state* observer = pass->observer;
    for (uint32_t i = 0; i < pass->selection.flagged.count; i++) {
        uint32_t subscription = pass->selection.flagged.items[i];
        uint32_t status = interest->blocks.statuses[pass->scan.columns.blocks[subscription]];
        log_unresolved_lanes(pass, subscription, heed_status_get_lanes(status, HEED_STATUS_UNRESOLVED));
    }
    for (uint32_t subscription = 0; observer->must_resolve_all && subscription < observer->subscriptions.count;
         subscription++) {
        log_unresolved_lanes(pass, subscription, HEED_ALL_LANES);
    }
    if (observer->max_objects != 0) {
        admit_nearest_pairs(pass);
    }
    if (observer->has_pending_overrides || observer->must_resolve_all) {
        HEED_TRY(log_pending_overrides(pass));
    }
    for (uint32_t i = 0; i < pass->logged_count; i++) {
        heed_pair_change change = pass->workspace->undo_log[i];
        if ((pass->scan.columns.states[change.pair] & HEED_PAIR_UNRESOLVED) == 0) {
            continue;
        }
        uint32_t slot = heed_blocks_get_slot(&interest->blocks, change.location);
        if (heed_links_has(&interest->links, slot)) {
            HEED_TRY(resolve_linked_group(pass, heed_links_get_first(&interest->links, slot)));
        } else {
            heed_override item = heed_pass_get_override(pass, change.location);
            set_pair_membership(pass, change.pair, is_relevant_alone(pass, change.pair, change.location, item), item);
        }
    }
    return HEED_OK;
}
