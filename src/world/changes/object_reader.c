#include "world/changes/object_reader.h"

#include "world/world.h"

heed_change_set_settings heed_change_set_get_settings(const heed_change_set* change_set) {
    const heed_world* world = change_set->world;
    return (heed_change_set_settings){&world->bands, &world->workers, world->kernels->name, world->slots.capacity,
                                      (uint32_t)world->revision};
}

heed_result heed_change_set_check_ids(const heed_change_set* change_set, const heed_object_id* ids, uint32_t count) {
    return heed_world_check_ids(change_set->world, ids, count);
}

heed_change_set_object heed_change_set_get_object(const heed_change_set* change_set, uint32_t slot) {
    HEED_ASSERT(slot < change_set->world->slots.count && change_set->world->slots.items[slot].generation % 2 == 1);
    heed_object_ref object = heed_world_locate(change_set->world, (heed_object_id){.slot = slot});
    const heed_store* store = object.store;
    return (heed_change_set_object){.id = store->ids[object.index],
                                    .user_data = store->user_data[object.index],
                                    .shape = store->shape,
                                    .bounds = heed_store_get_bounds(store, object.index),
                                    .scale = store->scales[object.index],
                                    .layers = store->layers[object.index],
                                    .is_always_visible = (store->flags[object.index] & HEED_FLAG_ALWAYS_VISIBLE) != 0};
}

heed_vec3 heed_change_set_get_center(const heed_change_set* change_set, uint32_t slot) {
    heed_object_ref object = heed_world_locate(change_set->world, (heed_object_id){.slot = slot});
    return heed_store_get_center(object.store, object.index);
}

bool heed_change_set_next_block(const heed_change_set* change_set, heed_change_set_block* block) {
    const heed_store* store = &change_set->world->stores[block->shape];
    if (block->next >= store->block_capacity) {
        return false;
    }
    block->live = store->blocks[block->next].live;
    block->ids = store->ids + block->next * HEED_BLOCK;
    block->bounds = heed_store_get_bounds(store, block->next++ * HEED_BLOCK);
    return true;
}

bool heed_change_set_next_moved(const heed_change_set* change_set, uint32_t revision, heed_change_set_block* block) {
    const heed_store* store = &change_set->world->stores[block->shape];
    // Moves outside the trees do not stamp their blocks, since that would slow them, so those blocks are always given.
    // If a stamp has wrapped round, its block is at worst read once too often.
    uint32_t age = (uint32_t)change_set->world->revision - revision, next = block->next;
    while (next < store->block_capacity && store->block_revisions[next] - revision > age &&
           !heed_bitset_has(&store->tested_blocks, next)) {
        next++;
    }
    block->next = next;
    return heed_change_set_next_block(change_set, block);
}
