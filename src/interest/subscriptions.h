// A subscription ties an observer to a block that it is near, or that holds an object in its set, and stores their
// eight pairs. Each observer's subscriptions are contiguous, in a range of one pool. Each block's subscriptions form a
// linked list.
#pragma once

#include "interest/blocks.h"

/// The columns of some consecutive subscriptions. A pair's index is its subscription's index times 8, plus its lane.
typedef struct heed_pair_columns {
    uint32_t* blocks;
    /// The observer's layers, or 0 if the block is out of its reach.
    uint32_t* layers;
    /// How far the observer can move with no pair changing band, while the block's status stays 0. It is 0 for an
    /// active subscription, which every update scans. A subscription with a pair that is due for a send is active.
    float* tolerances;
    // By pair.
    heed_state* bands;
    uint32_t* states;
} heed_pair_columns;

#define HEED_SUBSCRIPTION_SIZE (3 * sizeof(uint32_t) + HEED_LANE_COUNT * (sizeof(heed_state) + sizeof(uint32_t)))

/// A subscription's entry in its block's list. Links are indices in the pool, where 0 is none.
typedef struct heed_subscription_node {
    /// The block whose list it is in, or 0. It lags behind the subscription's own block until
    /// heed_subscription_pool_link.
    uint32_t block;
    uint32_t observer, next, previous;
} heed_subscription_node;

/// Its capacity is 0, or a power of two from 8 up.
typedef struct heed_subscription_range {
    uint32_t first, count, capacity;
    /// The nodes below `linked_count` are up to date, and those from `node_count` on are in no list.
    uint32_t linked_count, node_count;
} heed_subscription_range;

typedef struct heed_subscription_pool {
    /// HEED_SUBSCRIPTION_SIZE bytes for each subscription. A range has its columns one after another.
    char* memory;
    heed_subscription_node* nodes;
    /// The subscriptions from `count` on have never been in a range.
    uint32_t count, capacity;
    /// The maximum capacity that any range has had.
    uint32_t max_range_capacity;
    /// By the logarithm of a capacity: the first free range, or 0. Its first node's `next` is the next one.
    uint32_t free_ranges[32];
} heed_subscription_pool;

static inline heed_pair_columns heed_subscription_pool_get_columns(const heed_subscription_pool* pool,
                                                                   heed_subscription_range range) {
    uint32_t* words = (uint32_t*)(pool->memory + range.first * HEED_SUBSCRIPTION_SIZE);
    size_t count = range.capacity;
    heed_state* bands = (heed_state*)(words + 3 * count);
    return (heed_pair_columns){words, words + count, (float*)(words + 2 * count), bands,
                               (uint32_t*)(bands + count * HEED_LANE_COUNT)};
}

static inline heed_pair_columns heed_pair_columns_skip(const heed_pair_columns* columns, size_t count) {
    return (heed_pair_columns){columns->blocks + count, columns->layers + count, columns->tolerances + count,
                               columns->bands + count * HEED_LANE_COUNT, columns->states + count * HEED_LANE_COUNT};
}

/// The location of a pair's object.
static inline uint32_t heed_pair_columns_get_location(const heed_pair_columns* columns, uint32_t pair) {
    return columns->blocks[pair / HEED_LANE_COUNT] * HEED_LANE_COUNT + pair % HEED_LANE_COUNT;
}

/// An empty pair is out of range and not in the set.
static inline bool heed_pair_columns_is_pair_empty(const heed_pair_columns* columns, uint32_t pair) {
    return columns->bands[pair] == HEED_BEYOND;
}

/// Returns the pair with the object at `location` among the first `count` subscriptions. Returns HEED_NONE if there is
/// none, or if that is the location.
uint32_t heed_pair_columns_find_pair(const heed_pair_columns* columns, uint32_t count, uint32_t location);

/// Copies `count` subscriptions from the start of `source` to the start of `destination`.
HEED_INLINE void heed_pair_columns_copy(heed_pair_columns destination, heed_pair_columns source, size_t count) {
    memmove(destination.blocks, source.blocks, count * sizeof *source.blocks);
    memmove(destination.layers, source.layers, count * sizeof *source.layers);
    memmove(destination.tolerances, source.tolerances, count * sizeof *source.tolerances);
    memmove(destination.bands, source.bands, count * sizeof *source.bands * HEED_LANE_COUNT);
    memmove(destination.states, source.states, count * sizeof *source.states * HEED_LANE_COUNT);
}

heed_result heed_subscription_pool_reserve(heed_subscription_pool* pool, heed_tracked_allocator* allocator,
                                           uint64_t capacity);

/// Moves a range's subscriptions to a range of another capacity. They are in no list until heed_subscription_pool_link.
heed_result heed_subscription_pool_resize_range(heed_subscription_pool* pool, heed_tracked_allocator* allocator,
                                                heed_blocks* blocks, heed_subscription_range* range, uint32_t capacity);

void heed_subscription_pool_free_range(heed_subscription_pool* pool, heed_blocks* blocks,
                                       heed_subscription_range* range);

/// Brings the blocks' lists up to date with an observer's range.
void heed_subscription_pool_link(heed_subscription_pool* pool, heed_blocks* blocks, heed_subscription_range* range,
                                 uint32_t observer);

/// Loops over the pool's subscriptions on the block of `location`, of which there are none if that is HEED_NONE.
// NOLINTBEGIN(bugprone-macro-parentheses): `subscription` is declared here
#define HEED_FOR_EACH_SUBSCRIPTION(subscription, pool, blocks, location)                                               \
    for (uint32_t subscription = (location) != HEED_NONE ? (blocks)->first_subscriptions[(location) / HEED_LANE_COUNT] \
                                                         : 0;                                                          \
         subscription != 0; subscription = (pool)->nodes[subscription].next)
// NOLINTEND(bugprone-macro-parentheses)
