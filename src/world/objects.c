// Adding and removing objects. Each call checks all of its input before it changes anything.
#include "base/sized.h"
#include "world/bounds.h"
#include "world/capacity.h"
#include "world/proxies.h"

bool heed_world_has_object(const heed_world* world, heed_object_id id) {
    return world != NULL && heed_slots_has(&world->slots, (heed_id){id.slot, id.generation});
}

// ---- Adding ----

void heed_object_def_init(heed_object_def* def, size_t size) {
    heed_object_def defaults = {.layers = 1, .distance_scale = 1};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

static heed_result add_world_objects(heed_world* world, const heed_object_def* def, heed_shape shape,
                                     const char* bounds, uint32_t count, size_t stride, const uint64_t* user_data,
                                     heed_object_id* ids) {
    HEED_READ_SIZED(heed_object_def, def);
    HEED_REQUIRE(world != NULL && (count == 0 || (bounds != NULL && ids != NULL)), HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_slots_check_limit(&world->slots, count));
    HEED_TRY(heed_check_stride(stride, heed_shape_size(shape)));
    HEED_TRY(heed_check_distance_scale(def->distance_scale));
    HEED_TRY(heed_check_object_flags(def->flags));
    HEED_TRY(heed_check_all_bounds(world->kernels, shape, bounds, count, stride));
    HEED_TRY(heed_world_reserve_objects(world, shape, count, count));

    heed_store* store = &world->stores[shape];
    for (uint32_t i = 0; i < count; i++) {
        heed_id id = heed_slots_acquire(&world->slots);
        uint32_t index = heed_store_find_dynamic_index(store);
        heed_store_acquire_index(store, index);
        world->slots.items[id.slot].location = heed_make_location(shape, index);
        uint64_t data = def->user_data;
        if (user_data != NULL) {
            memcpy(&data, (const char*)user_data + i * sizeof data, sizeof data);
        }
        store->ids[index] = (heed_object_id){id.slot, id.generation};
        store->user_data[index] = data;
        memcpy(heed_store_get_bounds(store, index), bounds + i * stride, heed_shape_size(shape));
        store->scales[index] = def->distance_scale;
        store->layers[index] = def->layers;
        store->flags[index] = heed_make_stored_flags(def->flags);
        for (uint32_t state_table = 0; state_table < store->state_tables.count; state_table++) {
            store->state_tables.items[state_table].states[index] = HEED_STATE_NEW;
        }
        if (store->tables != NULL) {
            store->tables[index] = HEED_NO_TABLE;
        }
        if (store->proxy_links != NULL) {
            store->proxy_links[index] = HEED_NONE;
        }
        heed_store_widen_properties(store, index);
        memcpy((char*)ids + i * sizeof id, &id, sizeof id);
    }
    world->combination.has_new_objects = true;
    return HEED_OK;
}

heed_result heed_world_add_spheres(heed_world* world, const heed_object_def* def, const heed_sphere* spheres,
                                   uint32_t count, size_t stride, const uint64_t* user_data, heed_object_id* ids) {
    return add_world_objects(world, def, HEED_SHAPE_SPHERE, (const char*)spheres, count, stride, user_data, ids);
}

heed_result heed_world_add_boxes(heed_world* world, const heed_object_def* def, const heed_box* boxes, uint32_t count,
                                 size_t stride, const uint64_t* user_data, heed_object_id* ids) {
    return add_world_objects(world, def, HEED_SHAPE_BOX, (const char*)boxes, count, stride, user_data, ids);
}

heed_result heed_world_add_sphere(heed_world* world, const heed_object_def* def, heed_sphere sphere,
                                  heed_object_id* id) {
    return heed_world_add_spheres(world, def, &sphere, 1, 0, NULL, id);
}

heed_result heed_world_add_box(heed_world* world, const heed_object_def* def, heed_box box, heed_object_id* id) {
    return heed_world_add_boxes(world, def, &box, 1, 0, NULL, id);
}

// ---- Removing ----

heed_result heed_world_remove_objects(heed_world* world, const heed_object_id* ids, uint32_t count) {
    HEED_TRY(heed_world_check_ids(world, ids, count));
    HEED_TRY(heed_slots_invalidate(&world->slots, ids, count));
    for (uint32_t i = 0; i < count; i++) {
        heed_object_id id = heed_object_at(ids, heed_min(i + 16, count - 1));
        heed_object_ref ahead = heed_world_locate(world, id);
        HEED_PREFETCH(&ahead.store->blocks[ahead.index / HEED_BLOCK]);
        HEED_PREFETCH(&world->events.slot_bits[id.slot / 64]);

        id = heed_object_at(ids, i);
        heed_object_ref object = heed_world_locate(world, id);
        if (HEED_UNLIKELY(world->proxies.count > 0)) {
            heed_world_unlink_proxy(world, object);
        }
        heed_store_release_index(object.store, object.index);
        heed_slots_recycle(&world->slots, id.slot);
        heed_event_list_mark_removed(&world->events, id);
        for (uint32_t v = 0; v < world->views.count; v++) {
            heed_event_list_mark_removed(&world->views.items[v]->events, id);
        }
        for (heed_change_set* change_set = world->changes.first; change_set != NULL; change_set = change_set->next) {
            change_set->forget(change_set, id, object.store->user_data[object.index]);
        }
    }
    return HEED_OK;
}

heed_result heed_world_remove_object(heed_world* world, heed_object_id id) {
    return heed_world_remove_objects(world, &id, 1);
}
