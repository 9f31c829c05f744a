// Reading and changing what an object is, apart from moving it.
#include "base/sized.h"
#include "geometry/dvec3.h"
#include "world/tree/tree.h"
#include "world/world.h"

static heed_result check_property_arguments(const heed_world* world, const heed_object_id* ids, const void* values,
                                            uint32_t count) {
    HEED_REQUIRE(values != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    return heed_world_check_ids(world, ids, count);
}

static void read_strided_value(void* value, size_t size, const void* values, uint32_t index, size_t stride) {
    memcpy(value, (const char*)values + index * stride, size);
}

static void mark_properties_changed(heed_world* world, heed_object_ref object) {
    heed_tree_mark_properties_changed(object.store, object.index);
    if (world->changes.first != NULL) {
        heed_change_registry_mark_properties(&world->changes, object.store->ids[object.index].slot);
    }
}

heed_result heed_world_set_layers(heed_world* world, const heed_object_id* ids, const uint32_t* layers, uint32_t count,
                                  size_t stride) {
    HEED_TRY(check_property_arguments(world, ids, layers, count));
    HEED_TRY(heed_check_stride(stride, sizeof *layers));
    for (uint32_t i = 0; i < count; i++) {
        heed_object_ref object = heed_world_locate(world, heed_object_at(ids, i));
        read_strided_value(&object.store->layers[object.index], sizeof *layers, layers, i, stride);
        mark_properties_changed(world, object);
    }
    return HEED_OK;
}

heed_result heed_world_set_distance_scales(heed_world* world, const heed_object_id* ids, const float* scales,
                                           uint32_t count, size_t stride) {
    HEED_TRY(check_property_arguments(world, ids, scales, count));
    HEED_TRY(heed_check_stride(stride, sizeof *scales));
    for (uint32_t i = 0; i < count; i++) {
        float scale;
        read_strided_value(&scale, sizeof scale, scales, i, stride);
        HEED_TRY(heed_check_distance_scale(scale));
    }
    for (uint32_t i = 0; i < count; i++) {
        heed_object_ref object = heed_world_locate(world, heed_object_at(ids, i));
        read_strided_value(&object.store->scales[object.index], sizeof *scales, scales, i, stride);
        mark_properties_changed(world, object);
    }
    return HEED_OK;
}

heed_result heed_world_set_table_indices(heed_world* world, const heed_object_id* ids, const uint16_t* table_indices,
                                         uint32_t count, size_t stride) {
    HEED_TRY(check_property_arguments(world, ids, table_indices, count));
    HEED_TRY(heed_check_stride(stride, sizeof *table_indices));
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        HEED_TRY(heed_store_enable_tables(&world->stores[shape]));
    }
    for (uint32_t i = 0; i < count; i++) {
        heed_object_ref object = heed_world_locate(world, heed_object_at(ids, i));
        uint16_t table;
        read_strided_value(&table, sizeof table, table_indices, i, stride);
        if (object.store->tables[object.index] == table) {
            continue;
        }
        object.store->tables[object.index] = table;
        heed_store_invalidate_levels(object.store, object.index / HEED_BLOCK, heed_bit(object.index));
        heed_store_mark_proxy_stale(object.store, object.index);
    }
    return HEED_OK;
}

heed_result heed_world_set_flags(heed_world* world, const heed_object_id* ids, const uint32_t* flags, uint32_t count,
                                 size_t stride) {
    HEED_TRY(check_property_arguments(world, ids, flags, count));
    HEED_TRY(heed_check_stride(stride, sizeof *flags));
    uint32_t value;
    for (uint32_t i = 0; i < count; i++) {
        read_strided_value(&value, sizeof value, flags, i, stride);
        HEED_TRY(heed_check_object_flags(value));
    }
    for (uint32_t i = 0; i < count; i++) {
        read_strided_value(&value, sizeof value, flags, i, stride);
        heed_object_ref object = heed_world_locate(world, heed_object_at(ids, i));
        uint8_t* stored = &object.store->flags[object.index];
        *stored = (*stored & (uint8_t)~(HEED_FLAG_STATIC | HEED_FLAG_ALWAYS_VISIBLE)) | heed_make_stored_flags(value);
        mark_properties_changed(world, object);
    }
    return HEED_OK;
}

heed_result heed_world_set_user_data(heed_world* world, const heed_object_id* ids, const uint64_t* user_data,
                                     uint32_t count, size_t stride) {
    HEED_TRY(check_property_arguments(world, ids, user_data, count));
    HEED_TRY(heed_check_stride(stride, sizeof *user_data));
    for (uint32_t i = 0; i < count; i++) {
        uint64_t data;
        read_strided_value(&data, sizeof data, user_data, i, stride);
        heed_object_ref object = heed_world_locate(world, heed_object_at(ids, i));
        object.store->user_data[object.index] = data;
        heed_change_registry_mark_object(&world->changes, heed_object_at(ids, i).slot);
    }
    return HEED_OK;
}

heed_result heed_world_get_objects(const heed_world* world, const heed_object_id* ids, uint32_t count,
                                   heed_object* objects) {
    HEED_TRY(check_property_arguments(world, ids, objects, count));
    for (uint32_t i = 0; i < count; i++) {
        heed_object_ref object = heed_world_locate(world, heed_object_at(ids, i));
        const heed_store* store = object.store;
        uint8_t stored = store->flags[object.index];
        uint32_t is_box = store->shape == HEED_SHAPE_BOX;
        uint32_t flags = (stored & HEED_FLAG_STATIC ? HEED_OBJECT_STATIC : 0) |
                         (stored & HEED_FLAG_ALWAYS_VISIBLE ? HEED_OBJECT_ALWAYS_VISIBLE : 0);
        // Field by field, since copying a struct that has only just been put together stalls the processor.
        char* copy = memset((char*)objects + i * sizeof *objects, 0, sizeof *objects);
        uint64_t user_data = store->user_data[object.index];
        memcpy(copy + offsetof(heed_object, user_data), &user_data, sizeof user_data);
        if (is_box) {
            memcpy(copy + offsetof(heed_object, box), heed_store_get_bounds(store, object.index), sizeof(heed_box));
        } else {
            memcpy(copy + offsetof(heed_object, sphere), heed_store_get_bounds(store, object.index),
                   sizeof(heed_sphere));
        }
        memcpy(copy + offsetof(heed_object, is_box), &is_box, sizeof is_box);
        memcpy(copy + offsetof(heed_object, layers), &store->layers[object.index], sizeof(uint32_t));
        memcpy(copy + offsetof(heed_object, distance_scale), &store->scales[object.index], sizeof(float));
        memcpy(copy + offsetof(heed_object, flags), &flags, sizeof flags);
    }
    return HEED_OK;
}

heed_result heed_world_get_user_data(const heed_world* world, const heed_object_id* ids, uint32_t count,
                                     uint64_t* user_data) {
    HEED_TRY(check_property_arguments(world, ids, user_data, count));
    for (uint32_t i = 0; i < count; i++) {
        heed_object_ref object = heed_world_locate(world, heed_object_at(ids, i));
        uint64_t data = object.store->user_data[object.index];
        memcpy((char*)user_data + i * sizeof data, &data, sizeof data);
    }
    return HEED_OK;
}

heed_result heed_world_get_distances(const heed_world* world, heed_vec3 point, const heed_object_id* ids,
                                     uint32_t count, float* distances) {
    HEED_TRY(check_property_arguments(world, ids, distances, count));
    HEED_REQUIRE(heed_vec3_is_finite(point), HEED_ERROR_NOT_FINITE);
    for (uint32_t i = 0; i < count; i++) {
        float distance =
            (float)heed_object_ref_compute_distance(heed_world_locate(world, heed_object_at(ids, i)), point);
        memcpy((char*)distances + i * sizeof distance, &distance, sizeof distance);
    }
    return HEED_OK;
}

heed_result heed_world_get_states(const heed_world* world, heed_view_id view, const heed_object_id* ids, uint32_t count,
                                  heed_state* states) {
    uint32_t state_table;
    HEED_TRY(heed_world_find_state_table(world, view, &state_table));
    HEED_TRY(check_property_arguments(world, ids, states, count));
    // Read once: for all that the compiler knows, writing a state could change these pointers.
    const heed_slot* slots = world->slots.items;
    const heed_state* by_shape[HEED_SHAPE_COUNT];
    for (uint32_t shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        by_shape[shape] = world->stores[shape].state_tables.items[state_table].states;
    }
    HEED_UNROLL
    for (size_t i = 0; i < count; i++) {
        uint32_t location = slots[heed_object_at(ids, i).slot].location;
        states[i] = by_shape[heed_location_get_shape(location)][heed_location_get_index(location)];
    }
    // Few objects are new, so searching for them beats testing each.
    for (heed_state* next = states;
         count > 0 && (next = memchr(next, HEED_STATE_NEW, count - (size_t)(next - states))) != NULL; next++) {
        *next = heed_reported_state(*next);
    }
    return HEED_OK;
}

heed_result heed_world_get_state(const heed_world* world, heed_view_id view, heed_object_id id, heed_state* state) {
    return heed_world_get_states(world, view, &id, 1, state);
}
