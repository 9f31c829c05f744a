// heed_world_optimize: rebuilds each store, with its trees bulk-loaded.
#include "world/capacity.h"
#include "world/tree/pack.h"

static heed_result reserve_matching_store(heed_store* store, const heed_store* old) {
    store->row_block_count = old->row_block_count;
    HEED_TRY(
        heed_grow(store->def.allocator, &store->row_blocks, old->row_block_count, sizeof *store->row_blocks, 0xFF));
    if (old->tables != NULL) {
        HEED_TRY(heed_store_enable_tables(store));
    }
    if (old->proxy_links != NULL) {
        HEED_TRY(heed_store_enable_proxy_links(store));
    }
    for (uint32_t i = 0; i < old->state_tables.count; i++) {
        if (old->state_tables.items[i].levels != NULL) {
            HEED_TRY(heed_state_table_enable_levels(store->def.allocator, &store->state_tables.items[i], 0));
        }
    }
    return heed_store_reserve(store, old->block_capacity);
}

/// Rows that are mostly empty take more blocks than their objects were given.
static uint32_t count_blocks_to_pack(const heed_store* store) {
    uint32_t block_count = 0, other_count = store->object_count;
    for (uint32_t i = 0; i < store->row_block_count; i++) {
        if (store->row_blocks[i] != HEED_NONE) {
            block_count++;
            other_count -= heed_count_bits(store->blocks[store->row_blocks[i]].live);
        }
    }
    return block_count + heed_store_compute_block_capacity(other_count);
}

heed_result heed_world_optimize(heed_world* world) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    uint32_t blocks[] = {count_blocks_to_pack(&world->stores[0]), count_blocks_to_pack(&world->stores[1])};
    HEED_TRY(heed_world_reserve_headroom(world));
    HEED_TRY(heed_world_reserve_blocks(world, 0, blocks));
    heed_item* items = heed_allocate(&world->allocator, heed_world_count_objects(world), sizeof *items);
    heed_result result = items != NULL ? HEED_OK : HEED_ERROR_OUT_OF_MEMORY;
    heed_store rebuilt[HEED_SHAPE_COUNT];
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        heed_store_init(&rebuilt[shape], shape, world->stores[shape].def, world->stores[shape].state_tables.count);
        if (result == HEED_OK) {
            result = reserve_matching_store(&rebuilt[shape], &world->stores[shape]);
        }
    }
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        if (result == HEED_OK) {
            heed_tree_pack_store(&rebuilt[shape], &world->stores[shape], items);
            heed_store_release(&world->stores[shape]);
            world->stores[shape] = rebuilt[shape];
        } else {
            heed_store_release(&rebuilt[shape]);
        }
    }
    heed_release(&world->allocator, items);
    if (result == HEED_OK) {
        // Objects that have had no update may now be in the tree, where nothing else would visit them.
        world->combination.must_combine_all = true;
        world->revision++;
    }
    return result;
}
