#include "world/capacity.h"

// Capacities are raised last, so that a failure leaves at most some arrays larger than they need to be.
heed_result heed_world_reserve_blocks(heed_world* world, uint32_t slot_count, const uint32_t blocks[HEED_SHAPE_COUNT]) {
    heed_slots* slots = &world->slots;
    slot_count = heed_max(slot_count, slots->capacity);
    uint32_t block_counts[HEED_SHAPE_COUNT];
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        block_counts[shape] = heed_max(blocks[shape], world->stores[shape].block_capacity);
    }
    HEED_TRY(heed_event_list_reserve(&world->allocator, &world->events, slot_count, block_counts));
    for (uint32_t i = 0; i < world->views.count; i++) {
        HEED_TRY(heed_event_list_reserve(&world->allocator, &world->views.items[i]->events, slot_count, block_counts));
    }
    HEED_TRY(heed_work_list_reserve(&world->allocator, &world->work, block_counts[0] + block_counts[1]));
    HEED_TRY(heed_grow(&world->allocator, &slots->items, slot_count, sizeof *slots->items, 0));
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        HEED_TRY(heed_store_reserve(&world->stores[shape], blocks[shape]));
    }
    slots->capacity = slot_count;
    return HEED_OK;
}

heed_result heed_world_reserve(heed_world* world, uint32_t sphere_capacity, uint32_t box_capacity) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE((uint64_t)sphere_capacity + box_capacity <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    uint32_t blocks[] = {[HEED_SHAPE_SPHERE] = heed_store_compute_block_capacity(sphere_capacity),
                         [HEED_SHAPE_BOX] = heed_store_compute_block_capacity(box_capacity)};
    HEED_TRY(heed_world_reserve_blocks(world, sphere_capacity + box_capacity, blocks));
    world->has_automatic_capacity &= sphere_capacity + box_capacity < heed_world_count_objects(world);
    return HEED_OK;
}

/// Without headroom, the first add after loading a level would copy the whole world.
static uint32_t add_capacity_headroom(uint32_t count) {
    return heed_min(count + count / 4, HEED_MAX_OBJECTS);
}

heed_result heed_world_reserve_headroom(heed_world* world) {
    if (!world->has_automatic_capacity) {
        return HEED_OK;
    }
    uint32_t blocks[HEED_SHAPE_COUNT];
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        blocks[shape] = heed_store_compute_block_capacity(add_capacity_headroom(world->stores[shape].object_count));
    }
    return heed_world_reserve_blocks(world, add_capacity_headroom(heed_world_count_objects(world)), blocks);
}

heed_result heed_world_reserve_objects(heed_world* world, heed_shape shape, uint32_t count, uint32_t new_slots) {
    uint32_t slot_capacity;
    HEED_TRY(heed_slots_compute_capacity(&world->slots, new_slots, &slot_capacity));
    uint32_t blocks[HEED_SHAPE_COUNT] = {0};
    const heed_store* store = &world->stores[shape];
    blocks[shape] = heed_store_compute_required_blocks(store, count, count);
    bool needs_slots = slot_capacity > world->slots.capacity, needs_blocks = blocks[shape] > store->block_capacity;
    if (!needs_slots && !needs_blocks) {
        return HEED_OK;
    }
    if (needs_slots) {
        slot_capacity = heed_max(slot_capacity, add_capacity_headroom(heed_world_count_objects(world) + new_slots));
    }
    if (needs_blocks) {
        uint32_t capacity = add_capacity_headroom(store->object_count + count);
        blocks[shape] = heed_max(blocks[shape], heed_store_compute_block_capacity(capacity));
    }
    HEED_TRY(heed_world_reserve_blocks(world, slot_capacity, blocks));
    world->has_automatic_capacity = true;
    return HEED_OK;
}
