#include "world/storage/store.h"

#include <string.h>

_Static_assert(sizeof(heed_block) == 64, "A block's description is one cache line");

enum {
    /// Enough for upkeep to repack a node's leaves with a block of inserted objects.
    SPARE_BLOCKS = HEED_MERGE_BLOCKS + 14,
    /// A leaf with fewer members than THIN_LEAF may be merged when blocks run short. One with fewer than SPARSE_LEAF
    /// goes to the next refit pass in any case.
    THIN_LEAF = 50,
    SPARSE_LEAF = 20,
};

void heed_store_init(heed_store* store, heed_shape shape, heed_store_def def, uint32_t state_table_count) {
    *store = (heed_store){.def = def, .shape = shape, .state_tables.count = state_table_count};
    for (uint32_t tree = 0; tree < HEED_TREE_COUNT; tree++) {
        store->forest.roots[tree] = HEED_NONE;
    }
}

void heed_store_release(heed_store* store) {
    heed_tracked_allocator* allocator = store->def.allocator;
#define RELEASE_COLUMN(type, name) heed_release(allocator, store->name);
    HEED_COLUMNS(RELEASE_COLUMN)
#undef RELEASE_COLUMN
    heed_release(allocator, store->bounds);
    heed_release(allocator, store->tables);
    heed_release(allocator, store->proxy_links);
    heed_release(allocator, store->blocks);
    heed_release(allocator, store->block_revisions);
    heed_release(allocator, store->free_blocks.words);
    heed_release(allocator, store->tested_blocks.words);
    heed_release(allocator, store->dynamic_blocks.words);
    heed_release(allocator, store->blocks_with_holes.words);
    heed_release(allocator, store->row_blocks);
    heed_release(allocator, store->move_log.slots);
    heed_forest_release(allocator, &store->forest);
    heed_draw_ranges_release(allocator, &store->draw_ranges);
    heed_state_tables_release(allocator, &store->state_tables);
}

// ---- Capacity ----

uint32_t heed_store_compute_block_capacity(uint32_t capacity) {
    return capacity > 0 ? heed_divide_up(capacity + capacity / 3, HEED_BLOCK) + SPARE_BLOCKS : 0;
}

uint32_t heed_store_compute_required_blocks(const heed_store* store, uint32_t new_count, uint32_t free_capacity) {
    uint32_t current_free_capacity = heed_store_count_available_blocks(store) * HEED_BLOCK + store->hole_count;
    uint32_t needed = heed_store_compute_block_capacity(store->object_count + new_count);
    if (free_capacity > current_free_capacity) {
        // Leaves that removals have thinned hold on to their blocks until upkeep reaches them.
        needed = heed_max(needed, store->block_capacity +
                                      heed_divide_up(free_capacity - current_free_capacity, HEED_BLOCK) + SPARE_BLOCKS);
    }
    uint32_t grown_capacity = heed_min(store->block_capacity + store->block_capacity / 2,
                                       heed_store_compute_block_capacity(HEED_MAX_OBJECTS));
    return needed > store->block_capacity ? heed_max(needed, grown_capacity) : store->block_capacity;
}

heed_result heed_store_reserve(heed_store* store, uint32_t block_capacity) {
    if (block_capacity <= store->block_capacity) {
        return HEED_OK;
    }
    // A location holds an index in 31 bits.
    HEED_REQUIRE(block_capacity < (1u << 31) / HEED_BLOCK, HEED_ERROR_TOO_MANY_OBJECTS);
    heed_tracked_allocator* allocator = store->def.allocator;
    uint32_t capacity = block_capacity * HEED_BLOCK;
    // The queue needs to hold only what one update can take from it.
    uint32_t moved_capacity =
        store->def.indexes_movers ? capacity / 8 : heed_min(store->def.upkeep_budget, capacity / 8);
    // Indexed movers stay in the trees, so there is no dynamic set to reorder.
    uint32_t log_capacity = store->def.indexes_movers ? 0 : moved_capacity;
#define GROW_COLUMN(type, name) HEED_TRY(heed_grow(allocator, &store->name, capacity, sizeof(type), 0));
    HEED_COLUMNS(GROW_COLUMN)
#undef GROW_COLUMN
    HEED_TRY(heed_grow(allocator, &store->bounds, capacity, heed_shape_size(store->shape), 0));
    HEED_TRY(heed_grow(allocator, &store->tables, store->tables != NULL ? capacity : 0, sizeof *store->tables, 0xFF));
    HEED_TRY(heed_grow(allocator, &store->proxy_links, store->proxy_links != NULL ? capacity : 0,
                       sizeof *store->proxy_links, 0xFF));
    HEED_TRY(heed_grow(allocator, &store->blocks, block_capacity, sizeof *store->blocks, 0));
    HEED_TRY(heed_grow(allocator, &store->block_revisions, block_capacity, sizeof *store->block_revisions, 0));
    HEED_TRY(heed_bitset_reserve(allocator, &store->free_blocks, block_capacity));
    HEED_TRY(heed_bitset_reserve(allocator, &store->tested_blocks, block_capacity));
    HEED_TRY(heed_bitset_reserve(allocator, &store->dynamic_blocks, block_capacity));
    HEED_TRY(heed_bitset_reserve(allocator, &store->blocks_with_holes, block_capacity));
    HEED_TRY(heed_grow(allocator, &store->move_log.slots, log_capacity, sizeof *store->move_log.slots, 0xFF));
    HEED_TRY(heed_forest_reserve(allocator, &store->forest, block_capacity, moved_capacity));
    HEED_TRY(heed_state_tables_reserve(allocator, &store->state_tables, block_capacity,
                                       heed_forest_compute_node_capacity(block_capacity)));

    store->move_log.capacity = log_capacity;
    heed_forest_extend(&store->forest, store->block_capacity, block_capacity, moved_capacity);
    for (; store->block_capacity < block_capacity; store->block_capacity++) {
        heed_bitset_add(&store->free_blocks, store->block_capacity);
    }
    return HEED_OK;
}

heed_result heed_store_enable_tables(heed_store* store) {
    return heed_grow(store->def.allocator, &store->tables, heed_max(store->block_capacity, 1),
                     HEED_BLOCK * sizeof *store->tables, 0xFF);
}

heed_result heed_store_enable_proxy_links(heed_store* store) {
    return heed_grow(store->def.allocator, &store->proxy_links, heed_max(store->block_capacity, 1),
                     HEED_BLOCK * sizeof *store->proxy_links, 0xFF);
}

// ---- Blocks ----

void heed_store_invalidate_levels(const heed_store* store, uint32_t block, uint64_t lanes) {
    heed_store_invalidate_draw_range(store, block);
    for (uint32_t i = 0; i < store->state_tables.count; i++) {
        heed_state_table_invalidate_levels(&store->state_tables.items[i], block, lanes);
    }
}

static void set_block_states(heed_store* store, uint32_t block, heed_state state) {
    for (uint32_t i = 0; i < store->state_tables.count; i++) {
        store->state_tables.items[i].block_states[block] = state;
        heed_state_table_invalidate_caches(&store->state_tables.items[i], block);
    }
}

uint32_t heed_store_allocate_block(heed_store* store, heed_block_kind kind, uint32_t first) {
    HEED_ASSERT(store->free_blocks.count > 0);
    uint32_t block = first > 0 ? heed_bitset_next(&store->free_blocks, first) : HEED_NONE;
    block = block != HEED_NONE ? block : heed_bitset_first(&store->free_blocks);
    heed_bitset_remove(&store->free_blocks, block);
    store->blocks[block] = (heed_block){.summary = HEED_NO_SUMMARY, .parent = HEED_NONE, .kind = (uint8_t)kind};
    set_block_states(store, block, HEED_STATE_MIXED);
    if (kind != HEED_BLOCK_LEAF) {
        heed_bitset_add(&store->tested_blocks, block);
    }
    if (kind == HEED_BLOCK_DYNAMIC) {
        heed_bitset_add(&store->dynamic_blocks, block);
        heed_bitset_add(&store->blocks_with_holes, block);
        store->hole_count += HEED_BLOCK;
    }
    return block;
}

void heed_store_free_block(heed_store* store, uint32_t block_index) {
    heed_block* block = &store->blocks[block_index];
    HEED_ASSERT(block->live == 0 && block->kind != HEED_BLOCK_FREE);
    if (block->kind == HEED_BLOCK_ROWS) {
        store->row_blocks[block->parent] = HEED_NONE;
    }
    store->hole_count -= block->kind == HEED_BLOCK_DYNAMIC ? HEED_BLOCK : 0;
    block->kind = HEED_BLOCK_FREE;
    heed_bitset_remove(&store->tested_blocks, block_index);
    heed_bitset_remove(&store->dynamic_blocks, block_index);
    heed_bitset_remove(&store->blocks_with_holes, block_index);
    heed_bitset_remove(&store->forest.dirty_leaves, block_index);
    heed_bitset_remove(&store->forest.thin_leaves, block_index);
    heed_bitset_add(&store->free_blocks, block_index);
    set_block_states(store, block_index, HEED_STATE_NEW);
}

void heed_store_update_shared_state(const heed_store* store, const heed_state_table* state_table, uint32_t block) {
    uint64_t live = store->blocks[block].live;
    const heed_state* states = state_table->states + block * HEED_BLOCK;
    heed_state first = states[heed_lowest_bit(live | heed_bit(63))];
    bool is_shared = (live & ~store->def.kernels->match(states, heed_exact_filter(first))) == 0;
    state_table->block_states[block] = is_shared ? first : HEED_STATE_MIXED;
}

// ---- Indices ----

void heed_store_acquire_index(heed_store* store, uint32_t index) {
    heed_block* block = &store->blocks[index / HEED_BLOCK];
    HEED_ASSERT(block->kind != HEED_BLOCK_FREE && (block->live & heed_bit(index)) == 0);
    block->live |= heed_bit(index);
    heed_store_mark_block_changed(store, index / HEED_BLOCK);
    heed_store_invalidate_draw_range(store, index / HEED_BLOCK);
    store->object_count++;
    store->resting_count += block->kind == HEED_BLOCK_LEAF;
    store->hole_count -= block->kind == HEED_BLOCK_DYNAMIC;
    if (block->live == UINT64_MAX) {
        heed_bitset_remove(&store->blocks_with_holes, index / HEED_BLOCK);
    }
}

/// The summary stays as it is, since one that is a little too wide costs less than making it tight.
static void record_leaf_removal(heed_store* store, uint32_t leaf) {
    heed_block* block = &store->blocks[leaf];
    uint32_t count = heed_count_bits(block->live);
    store->resting_count--;
    block->removal_count =
        count < SPARSE_LEAF ? HEED_REFIT_DUE : (uint8_t)heed_min(block->removal_count + 1u, HEED_REFIT_DUE);
    if (block->removal_count == HEED_REFIT_DUE) {
        heed_bitset_add(&store->forest.dirty_leaves, leaf);
    }
    if (count < THIN_LEAF) {
        heed_bitset_add(&store->forest.thin_leaves, leaf);
    }
}

void heed_store_release_index(heed_store* store, uint32_t index) {
    uint32_t block_index = index / HEED_BLOCK;
    heed_block* block = &store->blocks[block_index];
    HEED_ASSERT((block->live & heed_bit(index)) != 0);
    block->live &= ~heed_bit(index);
    store->object_count--;
    if (block->kind == HEED_BLOCK_LEAF) {
        record_leaf_removal(store, block_index);
        return;
    }
    if (block->kind == HEED_BLOCK_DYNAMIC) {
        store->hole_count++;
        heed_bitset_add(&store->blocks_with_holes, block_index);
    }
    if (block->live == 0) {
        heed_store_free_block(store, block_index);
    }
}

uint32_t heed_store_find_dynamic_index(heed_store* store) {
    HEED_ASSERT(heed_store_has_dynamic_capacity(store));
    // Objects that come together tend to move together, and a batch of moves is quickest over consecutive indices.
    if (!heed_bitset_has(&store->blocks_with_holes, store->filling_block)) {
        if (store->hole_count > 0 && heed_store_should_fill_holes(store)) {
            store->filling_block = heed_bitset_first(&store->blocks_with_holes);
        } else {
            store->filling_block = heed_store_allocate_block(store, HEED_BLOCK_DYNAMIC, store->filling_block);
        }
    }
    return heed_store_find_first_hole(store, store->filling_block);
}

void heed_store_copy(heed_store* store, uint32_t index, const heed_store* source, uint32_t source_index) {
    heed_store_acquire_index(store, index);
    if (store->shape == HEED_SHAPE_SPHERE && source->shape == HEED_SHAPE_SPHERE) {
        memcpy(heed_store_get_bounds(store, index), heed_store_get_bounds(source, source_index), sizeof(heed_sphere));
    } else if (store->shape == source->shape) {
        memcpy(heed_store_get_bounds(store, index), heed_store_get_bounds(source, source_index), sizeof(heed_box));
    }
#define COPY_COLUMN(type, name) store->name[index] = source->name[source_index];
    HEED_COLUMNS(COPY_COLUMN)
#undef COPY_COLUMN
    for (uint32_t i = 0; i < store->state_tables.count; i++) {
        const heed_state_table *state_table = &store->state_tables.items[i], *old = &source->state_tables.items[i];
        state_table->states[index] = old->states[source_index];
        if (HEED_UNLIKELY(state_table->levels != NULL)) {
            state_table->levels[index] = old->levels != NULL ? old->levels[source_index] : 0;
        }
    }
    if (HEED_UNLIKELY(store->tables != NULL)) {
        store->tables[index] = heed_store_get_table(source, source_index);
    }
    if (HEED_UNLIKELY(store->proxy_links != NULL)) {
        store->proxy_links[index] = source->proxy_links != NULL ? source->proxy_links[source_index] : HEED_NONE;
        heed_store_mark_proxy_stale(store, index);
    }
    store->def.slots->items[source->ids[source_index].slot].location = heed_make_location(store->shape, index);
    if (heed_store_is_leaf(store, index / HEED_BLOCK)) {
        store->flags[index] |= HEED_FLAG_IN_TREE;
    } else {
        store->flags[index] &= (uint8_t)~(HEED_FLAG_IN_TREE | HEED_FLAG_QUEUED);
        heed_store_widen_properties(store, index);
    }
}

void heed_store_relocate(heed_store* store, uint32_t index, uint32_t old_index) {
    heed_store_copy(store, index, store, old_index);
    heed_store_release_index(store, old_index);
}

uint32_t heed_store_compact_block(heed_store* store, uint32_t block) {
    uint32_t count = 0;
    for (uint64_t live = store->blocks[block].live; live != 0; count++) {
        uint32_t target = heed_bitset_first(&store->blocks_with_holes);
        target = target != block ? target : heed_bitset_next(&store->blocks_with_holes, block + 1);
        if (target == HEED_NONE) {
            break;
        }
        heed_store_relocate(store, heed_store_find_first_hole(store, target),
                            block * HEED_BLOCK + heed_pop_lowest_bit(&live));
    }
    return count;
}

void heed_store_prefetch(const heed_store* store, uint32_t index) {
    HEED_PREFETCH(heed_store_get_bounds(store, index));
#define PREFETCH_COLUMN(type, name) HEED_PREFETCH(&store->name[index]);
    HEED_COLUMNS(PREFETCH_COLUMN)
#undef PREFETCH_COLUMN
    for (uint32_t i = 0; i < store->state_tables.count; i++) {
        HEED_PREFETCH(&store->state_tables.items[i].states[index]);
    }
}
