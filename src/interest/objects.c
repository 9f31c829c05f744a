#include "interest/interest.h"

#include "world/ids.h"

/// Grows an array that stays null until its feature is used.
static heed_result grow_optional_array(heed_tracked_allocator* allocator, void* array_address, uint32_t count,
                                       size_t item_size) {
    void* array;
    memcpy(&array, array_address, sizeof array);
    return array != NULL ? heed_grow(allocator, array_address, count, item_size, 0) : HEED_OK;
}

heed_result heed_objects_reserve_slots(heed_interest* interest) {
    heed_tracked_allocator* allocator = &interest->allocator;
    heed_objects* objects = &interest->objects;
    uint32_t count = heed_max(heed_change_set_get_settings(&interest->change_set).slot_capacity, 1);
    if (count <= interest->change_set.slot_capacity) {
        return HEED_OK;
    }
    HEED_TRY(heed_grow(allocator, &objects->locations, count, sizeof *objects->locations, 0xFF));
    HEED_TRY(heed_grow(allocator, &objects->cores, count, sizeof *objects->cores, 0));
    HEED_TRY(heed_grow(allocator, &objects->infos, count, sizeof *objects->infos, 0));
    HEED_TRY(heed_grow(allocator, &interest->events.last_events, count, sizeof *interest->events.last_events, 0));
    HEED_TRY(heed_grow(allocator, &interest->source.bands, count, 1, HEED_UNMEASURED));
    HEED_TRY(grow_optional_array(allocator, &objects->extents, count, sizeof *objects->extents));
    HEED_TRY(grow_optional_array(allocator, &interest->links.items, count, sizeof *interest->links.items));
    HEED_TRY(heed_sparse_reserve(allocator, &interest->change_set.changed, count));
    HEED_TRY(heed_sparse_reserve(allocator, &interest->links.linked, count));
    HEED_TRY(heed_sparse_reserve(allocator, &interest->stale_nearest_bands, count));
    interest->change_set.slot_capacity = count;
    return HEED_OK;
}

void heed_objects_release(heed_objects* objects, heed_tracked_allocator* allocator) {
    heed_release(allocator, objects->locations);
    heed_release(allocator, objects->cores);
    heed_release(allocator, objects->extents);
    heed_release(allocator, objects->infos);
    heed_release(allocator, objects->pending.items);
}

void heed_objects_remove(heed_interest* interest, uint32_t slot, uint64_t user_data) {
    heed_objects* objects = &interest->objects;
    uint32_t location = objects->locations[slot];
    if (location != HEED_NONE) {
        heed_blocks_vacate(&interest->blocks, location, HEED_NONE, user_data);
    }
    objects->locations[slot] = HEED_NONE;
    objects->infos[slot] = (heed_object_info){0};
    heed_sparse_remove(&interest->change_set.changed, slot);
}

void heed_objects_invalidate_keys(heed_interest* interest) {
    for (uint32_t slot = 0; slot < interest->change_set.slot_capacity; slot++) {
        if (interest->objects.locations[slot] != HEED_NONE) {
            heed_sparse_add(&interest->change_set.changed, slot);
        }
    }
}

void heed_objects_write_record(heed_interest* interest, uint32_t slot) {
    const heed_object_info* info = &interest->objects.infos[slot];
    uint32_t location = interest->objects.locations[slot], lane = location % HEED_LANE_COUNT;
    interest->blocks.items[location / HEED_LANE_COUNT].weights[lane] = info->weight;
    interest->blocks.items[location / HEED_LANE_COUNT].send_rules[lane] = info->send_rule;
    interest->blocks.records[location] = info->record;
}

heed_result heed_objects_enable_extents(heed_interest* interest) {
    heed_objects* objects = &interest->objects;
    heed_blocks* blocks = &interest->blocks;
    if (blocks->extents != NULL) {
        return HEED_OK;
    }
    uint32_t slot_count = interest->change_set.slot_capacity;
    HEED_TRY(heed_grow(&interest->allocator, &objects->extents, slot_count, sizeof *objects->extents, 0));
    HEED_TRY(heed_grow(&interest->allocator, &blocks->extents, blocks->capacity, sizeof *blocks->extents, 0));
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        objects->extents[slot] = objects->cores[slot];
        objects->extents[slot].values[3] = 1;
    }
    for (uint32_t block = 0; block < blocks->limit; block++) {
        blocks->extents[block] = blocks->items[block].cores;
        for (uint32_t lane = 0; lane < HEED_LANE_COUNT; lane++) {
            blocks->extents[block].values[3][lane] = 1;
        }
    }
    return HEED_OK;
}

heed_result heed_interest_set_instances(heed_interest* interest, const heed_object_id* ids, const uint32_t* instances,
                                        uint32_t count, size_t stride) {
    HEED_TRY(heed_check_strided(instances, count, stride, sizeof *instances));
    HEED_TRY(heed_interest_check_ids(interest, ids, count));
    HEED_TRY(heed_objects_reserve_slots(interest));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = heed_object_at(ids, i).slot;
        memcpy(&interest->objects.infos[slot].instance, (const char*)instances + i * stride, sizeof *instances);
        heed_sparse_add(&interest->change_set.changed, slot);
    }
    return HEED_OK;
}
