// An update's scratch: the blocks that it has to visit.
#pragma once

#include "world/storage/store.h"

typedef struct heed_work_list {
    /// The blocks of each store in turn, in ascending order. Store i's run from `starts[i]` to `starts[i + 1]`.
    uint32_t* blocks;
    uint32_t starts[HEED_SHAPE_COUNT + 1];
    /// For each of those blocks, a mask of the changed members that have yet to be added to the change sets.
    uint64_t* published_changes;
    /// While one store is being planned, the leaves that some view must test.
    heed_bitset planned_leaves;
} heed_work_list;

static inline heed_result heed_work_list_reserve(heed_tracked_allocator* allocator, heed_work_list* work,
                                                 uint32_t block_count) {
    HEED_TRY(heed_grow(allocator, &work->blocks, block_count, sizeof *work->blocks, 0));
    HEED_TRY(heed_grow(allocator, &work->published_changes, block_count, sizeof *work->published_changes, 0));
    return heed_bitset_reserve(allocator, &work->planned_leaves, block_count);
}

static inline void heed_work_list_release(heed_tracked_allocator* allocator, heed_work_list* work) {
    heed_release(allocator, work->blocks);
    heed_release(allocator, work->published_changes);
    heed_release(allocator, work->planned_leaves.words);
}

/// The blocks outside the trees.
static inline uint32_t heed_stores_count_mover_blocks(const heed_store stores[HEED_SHAPE_COUNT]) {
    return stores[HEED_SHAPE_SPHERE].tested_blocks.count + stores[HEED_SHAPE_BOX].tested_blocks.count;
}

static inline uint32_t heed_work_list_get_count(const heed_work_list* work) {
    return work->starts[HEED_SHAPE_COUNT];
}

static inline heed_shape heed_work_list_get_shape(const heed_work_list* work, uint32_t index) {
    return index < work->starts[HEED_SHAPE_BOX] ? HEED_SHAPE_SPHERE : HEED_SHAPE_BOX;
}
