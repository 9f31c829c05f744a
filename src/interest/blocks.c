#include "interest/blocks.h"

heed_result heed_blocks_reserve(heed_blocks* blocks, heed_tracked_allocator* allocator, uint32_t capacity) {
    HEED_REQUIRE(capacity < HEED_NONE / HEED_LANE_COUNT, HEED_ERROR_OUT_OF_MEMORY);
    HEED_TRY(heed_grow(allocator, &blocks->items, capacity, sizeof *blocks->items, 0));
    if (blocks->extents != NULL) {
        HEED_TRY(heed_grow(allocator, &blocks->extents, capacity, sizeof *blocks->extents, 0));
    }
    HEED_TRY(heed_grow(allocator, &blocks->headers, capacity, sizeof *blocks->headers, 0));
    HEED_TRY(heed_grow(allocator, &blocks->statuses, capacity, sizeof *blocks->statuses, 0));
    HEED_TRY(heed_grow(allocator, &blocks->first_subscriptions, capacity, sizeof *blocks->first_subscriptions, 0));
    HEED_TRY(heed_grow(allocator, &blocks->records, capacity, HEED_LANE_COUNT * sizeof *blocks->records, 0));
    HEED_TRY(heed_grow(allocator, &blocks->destinations, capacity, HEED_LANE_COUNT * sizeof(uint32_t), 0));
    HEED_TRY(heed_bitset_reserve(allocator, &blocks->free_blocks, capacity));
    for (uint32_t block = heed_max(blocks->capacity, 1); block < capacity; block++) {
        heed_bitset_add(&blocks->free_blocks, block);
    }
    blocks->capacity = capacity;
    return HEED_OK;
}

void heed_blocks_release(heed_blocks* blocks, heed_tracked_allocator* allocator) {
    heed_release(allocator, blocks->items);
    heed_release(allocator, blocks->extents);
    heed_release(allocator, blocks->headers);
    heed_release(allocator, blocks->statuses);
    heed_release(allocator, blocks->first_subscriptions);
    heed_release(allocator, blocks->records);
    heed_release(allocator, blocks->destinations);
    heed_release(allocator, blocks->free_blocks.words);
}

heed_result heed_blocks_acquire(heed_blocks* blocks, heed_tracked_allocator* allocator, heed_cell_key key,
                                uint32_t* block) {
    if (blocks->free_blocks.count == 0) {
        HEED_TRY(heed_blocks_reserve(blocks, allocator, heed_next_capacity(blocks->capacity, blocks->capacity + 8)));
    }
    *block = heed_bitset_first(&blocks->free_blocks);
    HEED_ASSERT(blocks->statuses[*block] == 0);
    heed_bitset_remove(&blocks->free_blocks, *block);
    blocks->headers[*block] = (heed_block_header){.key = key};
    blocks->limit = heed_max(blocks->limit, *block + 1);
    return HEED_OK;
}

void heed_blocks_vacate(heed_blocks* blocks, uint32_t location, uint32_t destination, uint64_t user_data) {
    uint32_t block = location / HEED_LANE_COUNT, lane = location % HEED_LANE_COUNT;
    HEED_ASSERT(heed_blocks_is_live(blocks, location));
    blocks->headers[block].live_lanes ^= (uint8_t)(1 << lane);
    blocks->headers[block].leaving_lanes &= blocks->headers[block].live_lanes;
    blocks->has_emptied_block |= blocks->headers[block].live_lanes == 0;
    blocks->items[block].layers[lane] = 0;
    blocks->items[block].send_rules[lane] = 0;
    blocks->destinations[location] = destination;
    blocks->records[location].user_data = user_data;
    memset(blocks->records[location].bytes, 0, sizeof blocks->records[location].bytes);
    heed_blocks_add_status(blocks, location, HEED_STATUS_VACATED);
}

void heed_blocks_commit(heed_blocks* blocks) {
    for (uint32_t block = 1; block < blocks->limit; block++) {
        if (heed_blocks_is_retired(blocks, block)) {
            heed_bitset_add(&blocks->free_blocks, block);
        }
    }
    memset(blocks->statuses, 0, blocks->limit * sizeof *blocks->statuses);
}
