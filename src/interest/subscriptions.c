#include "interest/subscriptions.h"

uint32_t heed_pair_columns_find_pair(const heed_pair_columns* columns, uint32_t count, uint32_t location) {
    for (uint32_t subscription = 0; subscription < count; subscription++) {
        if (columns->blocks[subscription] == location / HEED_LANE_COUNT) {
            return subscription * HEED_LANE_COUNT + location % HEED_LANE_COUNT;
        }
    }
    return HEED_NONE;
}

heed_result heed_subscription_pool_reserve(heed_subscription_pool* pool, heed_tracked_allocator* allocator,
                                           uint64_t capacity) {
    HEED_REQUIRE(capacity < HEED_NONE / HEED_LANE_COUNT, HEED_ERROR_OUT_OF_MEMORY);
    HEED_TRY(heed_grow(allocator, &pool->memory, (size_t)capacity, HEED_SUBSCRIPTION_SIZE, 0));
    HEED_TRY(heed_grow(allocator, &pool->nodes, (size_t)capacity, sizeof *pool->nodes, 0));
    pool->capacity = (uint32_t)capacity;
    // No range starts at 0, which ends a list.
    pool->count = heed_max(pool->count, HEED_LANE_COUNT);
    return HEED_OK;
}

heed_result heed_subscription_pool_resize_range(heed_subscription_pool* pool, heed_tracked_allocator* allocator,
                                                heed_blocks* blocks, heed_subscription_range* range,
                                                uint32_t capacity) {
    HEED_ASSERT(capacity >= range->count && capacity >= HEED_LANE_COUNT && heed_count_bits(capacity) == 1);
    uint32_t* first_free = &pool->free_ranges[heed_lowest_bit(capacity)];
    heed_subscription_range resized = {*first_free, range->count, capacity, 0, 0};
    if (resized.first != 0) {
        *first_free = pool->nodes[resized.first].next;
    } else {
        if (pool->count + capacity > pool->capacity) {
            uint32_t pool_capacity = heed_next_capacity(pool->capacity, pool->count + capacity);
            HEED_TRY(heed_subscription_pool_reserve(pool, allocator, pool_capacity));
        }
        resized.first = pool->count;
        pool->count += capacity;
    }
    // The kernels read past the last subscription, so the rest must name a valid block.
    memset(heed_subscription_pool_get_columns(pool, resized).blocks, 0, capacity * sizeof(uint32_t));
    heed_pair_columns_copy(heed_subscription_pool_get_columns(pool, resized),
                           heed_subscription_pool_get_columns(pool, *range), range->count);
    heed_subscription_pool_free_range(pool, blocks, range);
    *range = resized;
    pool->max_range_capacity = heed_max(pool->max_range_capacity, capacity);
    return HEED_OK;
}

void heed_subscription_pool_free_range(heed_subscription_pool* pool, heed_blocks* blocks,
                                       heed_subscription_range* range) {
    if (range->capacity > 0) {
        range->count = range->linked_count = 0;
        heed_subscription_pool_link(pool, blocks, range, 0);
        uint32_t* first_free = &pool->free_ranges[heed_lowest_bit(range->capacity)];
        pool->nodes[range->first].next = *first_free;
        *first_free = range->first;
        *range = (heed_subscription_range){0};
    }
}

/// Moves a subscription from its list, if it is in one, to that of `block`, unless that is 0.
static void relink_subscription(heed_subscription_node* nodes, heed_blocks* blocks, uint32_t subscription,
                                uint32_t block) {
    heed_subscription_node* node = &nodes[subscription];
    if (node->block != 0) {
        uint32_t* link = node->previous != 0 ? &nodes[node->previous].next : &blocks->first_subscriptions[node->block];
        *link = node->next;
        nodes[node->next].previous = node->previous;
    }
    node->block = block;
    if (block != 0) {
        node->next = blocks->first_subscriptions[block];
        node->previous = 0;
        nodes[node->next].previous = subscription;
        blocks->first_subscriptions[block] = subscription;
    }
}

void heed_subscription_pool_link(heed_subscription_pool* pool, heed_blocks* blocks, heed_subscription_range* range,
                                 uint32_t observer) {
    const uint32_t* subscribed_blocks = heed_subscription_pool_get_columns(pool, *range).blocks;
    for (uint32_t i = range->linked_count; i < heed_max(range->count, range->node_count); i++) {
        uint32_t subscription = range->first + i, block = i < range->count ? subscribed_blocks[i] : 0;
        if (pool->nodes[subscription].block != block) {
            pool->nodes[subscription].observer = observer;
            relink_subscription(pool->nodes, blocks, subscription, block);
        }
    }
    range->linked_count = range->node_count = range->count;
}
