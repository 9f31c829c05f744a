#include "world/storage/forest.h"

heed_result heed_forest_reserve(heed_tracked_allocator* allocator, heed_forest* forest, uint32_t block_count,
                                uint32_t moved_capacity) {
    uint32_t node_count = heed_forest_compute_node_capacity(block_count);
    HEED_TRY(heed_grow(allocator, &forest->nodes, node_count, sizeof *forest->nodes, 0));
    HEED_TRY(heed_grow(allocator, &forest->properties, node_count, sizeof *forest->properties, 0));
    HEED_TRY(heed_bitset_reserve(allocator, &forest->free_nodes, node_count));
    HEED_TRY(heed_bitset_reserve(allocator, &forest->dirty_leaves, block_count));
    HEED_TRY(heed_bitset_reserve(allocator, &forest->thin_leaves, block_count));
    return heed_grow(allocator, &forest->moved, moved_capacity, sizeof *forest->moved, 0);
}

void heed_forest_extend(heed_forest* forest, uint32_t old_block_count, uint32_t block_count, uint32_t moved_capacity) {
    for (uint32_t node = heed_forest_compute_node_capacity(old_block_count);
         node < heed_forest_compute_node_capacity(block_count); node++) {
        heed_bitset_add(&forest->free_nodes, node);
    }
    // The part of the ring before it wraps moves to the new end.
    uint32_t before_end = forest->moved_capacity - forest->moved_first;
    if (forest->moved_count > before_end) {
        memmove(forest->moved + moved_capacity - before_end, forest->moved + forest->moved_first,
                before_end * sizeof *forest->moved);
        forest->moved_first = moved_capacity - before_end;
    }
    forest->moved_capacity = moved_capacity;
}

void heed_forest_release(heed_tracked_allocator* allocator, heed_forest* forest) {
    heed_release(allocator, forest->nodes);
    heed_release(allocator, forest->properties);
    heed_release(allocator, forest->free_nodes.words);
    heed_release(allocator, forest->dirty_leaves.words);
    heed_release(allocator, forest->thin_leaves.words);
    heed_release(allocator, forest->moved);
}
