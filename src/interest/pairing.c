// Keeps an observer's subscriptions on the blocks that it needs, and each of its pairs in the lane of its object.
//
// An observer searches the whole grid only when it has moved past a margin, and otherwise only the new blocks. So every
// block that is within reach of its anchor has a subscription with its layers.
#include "interest/pass.h"

static uint32_t find_block_subscription(heed_pass* pass, uint32_t block) {
    uint32_t *block_subscriptions = pass->workspace->block_subscriptions, count = pass->observer->subscriptions.count;
    const uint32_t* blocks = pass->scan.columns.blocks;
    if (!pass->has_block_subscriptions) {
        HEED_UNROLL
        for (uint32_t subscription = 0; subscription < count; subscription++) {
            block_subscriptions[blocks[subscription]] = subscription;
        }
        pass->has_block_subscriptions = true;
    }
    uint32_t subscription = block_subscriptions[block];
    return subscription < count && blocks[subscription] == block ? subscription : HEED_NONE;
}

/// Adds an inactive subscription with no layers and empty pairs.
static heed_result add_block_subscription(heed_pass* pass, uint32_t block, uint32_t* added) {
    heed_observer_state* observer = pass->observer;
    HEED_REQUIRE(observer->subscriptions.count < observer->subscriptions.capacity, HEED_ERROR_OUT_OF_MEMORY);
    *added = pass->workspace->block_subscriptions[block] = observer->subscriptions.count++;
    heed_pair_columns subscription = heed_pair_columns_skip(&pass->scan.columns, *added);
    *subscription.blocks = block;
    *subscription.layers = 0;
    *subscription.tolerances = HEED_HUGE;
    memset(subscription.bands, HEED_BEYOND, HEED_LANE_COUNT * sizeof *subscription.bands);
    memset(subscription.states, 0, HEED_LANE_COUNT * sizeof *subscription.states);
    return HEED_OK;
}

static bool is_subscription_needed(const heed_pair_columns* columns, size_t subscription) {
    uint64_t bands;
    memcpy(&bands, columns->bands + subscription * HEED_LANE_COUNT, sizeof bands);
    return (columns->layers[subscription] != 0) | (bands != HEED_BEYOND * 0x0101010101010101u);
}

static void prune_unneeded_subscriptions(heed_pass* pass) {
    heed_observer_state* observer = pass->observer;
    const heed_pair_columns* columns = &pass->scan.columns;
    uint32_t count = observer->subscriptions.count;
    for (uint32_t subscription = count; subscription-- > 0;) {
        if (!is_subscription_needed(columns, subscription)) {
            heed_pair_columns_copy(heed_pair_columns_skip(columns, subscription),
                                   heed_pair_columns_skip(columns, --count), 1);
            observer->subscriptions.linked_count = heed_min(observer->subscriptions.linked_count, subscription);
        }
    }
    observer->subscriptions.count = count;
    observer->must_prune = false;
}

heed_result heed_pass_update_subscriptions(heed_pass* pass) {
    heed_observer_state* observer = pass->observer;
    const heed_grid* grid = &pass->interest->grid;
    const heed_pair_columns* columns = &pass->scan.columns;
    if (observer->must_prune) {
        prune_unneeded_subscriptions(pass);
    }
    // In a full search, `layers` collects the new layers of the subscriptions, and those that are not found keep 0.
    uint32_t *layers = columns->layers, *blocks = pass->workspace->indices;
    if (observer->must_search) {
        layers = pass->selection.active.items;
        memset(layers, 0, observer->subscriptions.capacity * sizeof *layers);
    }
    heed_viewpoint anchor = observer->viewpoint;
    anchor.position = observer->anchor;
    uint32_t count = heed_grid_search(grid, observer->must_search ? &grid->entries : &grid->new_entries, &anchor,
                                      heed_ranges_get_max_distance(&pass->interest->ranges), blocks,
                                      observer->layers != 0 ? observer->subscriptions.capacity + 1 : 0);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t subscription = find_block_subscription(pass, blocks[i]);
        if (subscription == HEED_NONE) {
            HEED_TRY(add_block_subscription(pass, blocks[i], &subscription));
        }
        layers[subscription] = observer->layers;
    }
    if (observer->must_search) {
        for (uint32_t subscription = 0; subscription < observer->subscriptions.count; subscription++) {
            columns->tolerances[subscription] =
                columns->layers[subscription] == layers[subscription] ? columns->tolerances[subscription] : 0;
            columns->layers[subscription] = layers[subscription];
        }
        observer->must_prune = count < observer->subscriptions.count;
    }
    return HEED_OK;
}

uint32_t heed_pass_find_pair(heed_pass* pass, uint32_t location) {
    uint32_t subscription = find_block_subscription(pass, location / HEED_LANE_COUNT);
    return subscription != HEED_NONE ? subscription * HEED_LANE_COUNT + location % HEED_LANE_COUNT : HEED_NONE;
}

heed_result heed_pass_require_pair(heed_pass* pass, uint32_t location, uint32_t* pair) {
    uint32_t subscription = find_block_subscription(pass, location / HEED_LANE_COUNT);
    if (subscription == HEED_NONE) {
        HEED_TRY(add_block_subscription(pass, location / HEED_LANE_COUNT, &subscription));
        heed_pass_activate_subscription(pass, subscription);
        pass->selection.flagged.items[pass->selection.flagged.count++] = subscription;
        pass->observer->must_prune = true;
    }
    *pair = subscription * HEED_LANE_COUNT + location % HEED_LANE_COUNT;
    return HEED_OK;
}

static heed_result follow_vacated_pair(heed_pass* pass, uint32_t pair) {
    const heed_interest* interest = pass->interest;
    const heed_pair_columns* columns = &pass->scan.columns;
    const heed_blocks* blocks = &interest->blocks;
    // The object's record is up to date in its old lane, unless an update has failed since it left.
    uint32_t source = heed_pair_columns_get_location(columns, pair), location = blocks->destinations[source];
    while (interest->is_unfinished && location != HEED_NONE && !heed_blocks_is_live(blocks, source)) {
        source = location;
        location = heed_blocks_is_live(blocks, source) ? source : blocks->destinations[source];
    }
    uint32_t destination = HEED_NONE;
    if (location != HEED_NONE) {
        destination = heed_pass_find_pair(pass, location);
        // Without a subscription it is out of range, and only a link or a pin can keep it in the set.
        if (destination == HEED_NONE && (heed_pass_get_override(pass, source).is_pinned ||
                                         heed_links_has(&interest->links, heed_blocks_get_slot(blocks, source)))) {
            HEED_TRY(heed_pass_require_pair(pass, location, &destination));
        }
    }
    if (destination != HEED_NONE) {
        HEED_ASSERT(heed_pair_columns_is_pair_empty(columns, destination));
        columns->bands[destination] = columns->bands[pair];
        columns->states[destination] = columns->states[pair];
        columns->states[pair] = 0;
    } else {
        heed_pass_log_pair(pass, pair, 0);
        heed_pair_change* change = &pass->workspace->undo_log[pass->logged_count - 1];
        change->is_removed = location == HEED_NONE;
        change->location = source;
        columns->states[pair] = HEED_PAIR_LOGGED;
    }
    columns->bands[pair] = HEED_BEYOND;
    return HEED_OK;
}

heed_result heed_pass_follow_objects(heed_pass* pass) {
    const heed_blocks* blocks = &pass->interest->blocks;
    const heed_pair_columns* columns = &pass->scan.columns;
    uint32_t *pairs = pass->workspace->indices, count = 0;
    bool has_retired_blocks = false;
    for (uint32_t i = 0; i < pass->selection.flagged.count; i++) {
        uint32_t subscription = pass->selection.flagged.items[i], block = columns->blocks[subscription];
        for (uint64_t lanes = heed_status_get_lanes(blocks->statuses[block], HEED_STATUS_VACATED); lanes != 0;) {
            pairs[count] = subscription * HEED_LANE_COUNT + heed_pop_lowest_bit(&lanes);
            count += !heed_pair_columns_is_pair_empty(columns, pairs[count]);
        }
        HEED_PREFETCH(&blocks->destinations[block * HEED_LANE_COUNT]);
        HEED_PREFETCH(blocks->items[block].slots);
        // The next pass drops this subscription before it reads the block, which may have been reused by then.
        if (heed_blocks_is_retired(blocks, block)) {
            columns->layers[subscription] = 0;
            columns->tolerances[subscription] = HEED_HUGE;
            has_retired_blocks = pass->observer->must_prune = true;
        }
    }
    if (has_retired_blocks) {
        heed_index_list* active = &pass->selection.active;
        uint32_t kept_count = 0;
        for (uint32_t i = 0; i < active->count; i++) {
            active->items[kept_count] = active->items[i];
            kept_count += columns->tolerances[active->items[i]] == 0;
        }
        active->count = kept_count;
    }
    for (uint32_t i = 0; i < count; i++) {
        HEED_TRY(follow_vacated_pair(pass, pairs[i]));
    }
    return HEED_OK;
}
