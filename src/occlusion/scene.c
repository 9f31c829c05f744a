// Adds, removes and modifies a scene's meshes and occluders.
#include "occlusion/scene.h"

#include "base/sized.h"
#include "geometry/dvec3.h"

void heed_scene_def_init(heed_scene_def* def, size_t size) {
    heed_scene_def defaults = {0};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

void heed_scene_init(heed_scene* scene, heed_tracked_allocator* allocator) {
    *scene = (heed_scene){.allocator = allocator, .root = HEED_NONE};
}

heed_result heed_scene_create(const heed_scene_def* def, heed_scene** scene) {
    HEED_READ_SIZED(heed_scene_def, def);
    HEED_REQUIRE(scene != NULL, HEED_ERROR_NULL_POINTER);
    heed_tracked_allocator allocator;
    HEED_TRY(heed_tracked_allocator_init(&allocator, &def->allocator));
    heed_scene* created = heed_allocate(&allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    heed_scene_init(created, &created->own_allocator);
    created->own_allocator = allocator;
    *scene = created;
    return HEED_OK;
}

static void scene_release_mesh(heed_scene* scene, heed_mesh* mesh) {
    if (--mesh->reference_count == 0) {
        heed_mesh_destroy(scene->allocator, mesh);
        scene->mesh_count--;
    }
}

void heed_scene_release(heed_scene* scene) {
    for (uint32_t slot = 0; slot < scene->mesh_slots.count; slot++) {
        if (heed_scene_is_slot_in_use(&scene->mesh_slots, slot)) {
            scene_release_mesh(scene, scene->meshes[slot]);
        }
    }
    for (uint32_t slot = 0; slot < scene->occluder_slots.count; slot++) {
        if (heed_scene_is_slot_in_use(&scene->occluder_slots, slot)) {
            scene_release_mesh(scene, scene->occluders[slot].mesh);
        }
    }
    void* arrays[] = {scene->mesh_slots.items, scene->occluder_slots.items, scene->meshes, scene->occluders,
                      scene->nodes};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        heed_release(scene->allocator, arrays[i]);
    }
}

void heed_scene_destroy(heed_scene* scene) {
    if (scene != NULL && scene->allocator == &scene->own_allocator) {
        heed_scene_release(scene);
        heed_release(scene->allocator, scene);
    }
}

heed_result heed_scene_read_stats(const heed_scene* scene, heed_scene_stats* stats) {
    HEED_REQUIRE(scene != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(HEED_CHECK_SIZED(stats));
    heed_scene_stats result = {sizeof result, scene->mesh_count, scene->allocator->bytes, scene->occluder_count, 0};
    return HEED_WRITE_SIZED(stats, result);
}

/// Reserves capacity for `count` more ids, and for their items in the array that `items_address` points to.
static heed_result scene_reserve_ids(heed_tracked_allocator* allocator, heed_slots* slots, void* items_address,
                                     size_t item_size, uint32_t count) {
    uint32_t capacity;
    HEED_TRY(heed_slots_compute_capacity(slots, count, &capacity));
    HEED_TRY(heed_grow(allocator, &slots->items, capacity, sizeof *slots->items, 0));
    HEED_TRY(heed_grow(allocator, items_address, capacity, item_size, 0));
    slots->capacity = capacity;
    return HEED_OK;
}

// ---- Meshes ----

/// Frees the mesh if its id cannot be allocated.
static heed_result scene_register_mesh(heed_scene* scene, heed_mesh* mesh, heed_mesh_id* id) {
    heed_result result = scene_reserve_ids(scene->allocator, &scene->mesh_slots, &scene->meshes, sizeof(heed_mesh*), 1);
    if (result != HEED_OK) {
        heed_mesh_destroy(scene->allocator, mesh);
        return result;
    }
    heed_id acquired = heed_slots_acquire(&scene->mesh_slots);
    scene->meshes[acquired.slot] = mesh;
    scene->mesh_count++;
    *id = (heed_mesh_id){acquired.slot, acquired.generation};
    return HEED_OK;
}

heed_result heed_scene_add_mesh(heed_scene* scene, const heed_mesh_def* def, heed_mesh_id* id) {
    HEED_REQUIRE(scene != NULL && id != NULL, HEED_ERROR_NULL_POINTER);
    heed_mesh* mesh;
    HEED_TRY(heed_mesh_create(scene->allocator, def, &mesh));
    return scene_register_mesh(scene, mesh, id);
}

heed_result heed_scene_add_box_mesh(heed_scene* scene, heed_box box, heed_mesh_id* id) {
    HEED_REQUIRE(scene != NULL && id != NULL, HEED_ERROR_NULL_POINTER);
    heed_mesh* mesh;
    HEED_TRY(heed_mesh_create_box(scene->allocator, box, &mesh));
    return scene_register_mesh(scene, mesh, id);
}

heed_result heed_scene_remove_mesh(heed_scene* scene, heed_mesh_id id) {
    HEED_REQUIRE(scene != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_slots_check(&scene->mesh_slots, &id, 1, HEED_ERROR_NO_SUCH_MESH));
    heed_slots_invalidate(&scene->mesh_slots, &id, 1);
    heed_slots_recycle(&scene->mesh_slots, id.slot);
    scene_release_mesh(scene, scene->meshes[id.slot]);
    return HEED_OK;
}

// ---- Occluders ----

static heed_mat4 load_occluder_transform(const heed_mat4* transforms, size_t index, size_t stride) {
    heed_mat4 transform = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    if (transforms != NULL) {
        memcpy(&transform, (const char*)transforms + index * stride, sizeof transform);
    }
    return transform;
}

static heed_result check_transforms(const heed_mat4* transforms, uint32_t count, size_t stride) {
    HEED_TRY(heed_check_stride(stride, sizeof *transforms));
    for (uint32_t i = 0; i < count; i++) {
        heed_mat4 t = load_occluder_transform(transforms, i, stride);
        for (int row = 0; row < 16; row += 4) {
            HEED_REQUIRE(heed_vec3_is_finite((heed_vec3){t.m[row], t.m[row + 1], t.m[row + 2]}), HEED_ERROR_NOT_FINITE);
        }
        // An inverse or a long product may have rounding here.
        HEED_REQUIRE(fabsf(t.m[3]) + fabsf(t.m[7]) + fabsf(t.m[11]) + fabsf(t.m[15] - 1) < 1e-5f,
                     HEED_ERROR_NOT_AFFINE);
    }
    return HEED_OK;
}

static heed_result scene_check_ids(const heed_scene* scene, const heed_occluder_id* ids, uint32_t count) {
    HEED_REQUIRE(scene != NULL, HEED_ERROR_NULL_POINTER);
    return heed_slots_check(&scene->occluder_slots, ids, count, HEED_ERROR_NO_SUCH_OCCLUDER);
}

static heed_result scene_instantiate_mesh(heed_scene* scene, heed_mesh* mesh, const heed_mat4* transforms,
                                          uint32_t count, size_t stride, heed_occluder_id* ids) {
    HEED_TRY(heed_slots_check_limit(&scene->occluder_slots, count));
    HEED_TRY(check_transforms(transforms, count, stride));
    HEED_TRY(
        scene_reserve_ids(scene->allocator, &scene->occluder_slots, &scene->occluders, sizeof(heed_occluder), count));
    HEED_TRY(heed_scene_reserve_nodes(scene, count));
    for (size_t i = 0; i < count; i++) {
        heed_id id = heed_slots_acquire(&scene->occluder_slots);
        scene->occluders[id.slot] = (heed_occluder){.transform = load_occluder_transform(transforms, i, stride),
                                                    .mesh = mesh,
                                                    .layers = HEED_ALL_LAYERS,
                                                    .is_enabled = true};
        heed_scene_insert(scene, id.slot);
        memcpy((char*)ids + i * sizeof id, &id, sizeof id);
    }
    mesh->reference_count += count;
    scene->occluder_count += count;
    scene->revision++;
    return HEED_OK;
}

heed_result heed_scene_add_occluders(heed_scene* scene, heed_mesh_id mesh, const heed_mat4* transforms, uint32_t count,
                                     size_t stride, heed_occluder_id* ids) {
    HEED_REQUIRE(scene != NULL && (ids != NULL || count == 0), HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_slots_check(&scene->mesh_slots, &mesh, 1, HEED_ERROR_NO_SUCH_MESH));
    return scene_instantiate_mesh(scene, scene->meshes[mesh.slot], transforms, count, stride, ids);
}

heed_result heed_scene_add_occluder(heed_scene* scene, heed_mesh_id mesh, const heed_mat4* transform,
                                    heed_occluder_id* id) {
    return heed_scene_add_occluders(scene, mesh, transform, 1, 0, id);
}

heed_result heed_scene_add_box(heed_scene* scene, heed_box box, const heed_mat4* transform, heed_occluder_id* id) {
    HEED_REQUIRE(scene != NULL && id != NULL, HEED_ERROR_NULL_POINTER);
    // The mesh gets no id, since a rejected call must not consume one.
    heed_mesh* mesh;
    HEED_TRY(heed_mesh_create_box(scene->allocator, box, &mesh));
    scene->mesh_count++;
    heed_result result = scene_instantiate_mesh(scene, mesh, transform, 1, 0, id);
    scene_release_mesh(scene, mesh);
    return result;
}

heed_result heed_scene_remove_occluders(heed_scene* scene, const heed_occluder_id* ids, uint32_t count) {
    HEED_TRY(scene_check_ids(scene, ids, count));
    HEED_TRY(heed_slots_invalidate(&scene->occluder_slots, ids, count));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = heed_load_id(ids, i).slot;
        heed_scene_remove_from_tree(scene, slot);
        scene_release_mesh(scene, scene->occluders[slot].mesh);
        heed_slots_recycle(&scene->occluder_slots, slot);
    }
    scene->occluder_count -= count;
    scene->revision++;
    return HEED_OK;
}

heed_result heed_scene_remove_occluder(heed_scene* scene, heed_occluder_id id) {
    return heed_scene_remove_occluders(scene, &id, 1);
}

heed_result heed_scene_move_occluders(heed_scene* scene, const heed_occluder_id* ids, const heed_mat4* transforms,
                                      uint32_t count, size_t stride) {
    HEED_TRY(scene_check_ids(scene, ids, count));
    HEED_TRY(check_transforms(transforms, count, stride));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = heed_load_id(ids, i).slot;
        heed_mat4 transform = load_occluder_transform(transforms, i, stride);
        if (!heed_same_floats(&scene->occluders[slot].transform, &transform, sizeof transform)) {
            scene->occluders[slot].transform = transform;
            heed_scene_update_bounds(scene, slot);
            scene->revision++;
        }
    }
    return HEED_OK;
}

heed_result heed_scene_move_occluder(heed_scene* scene, heed_occluder_id id, const heed_mat4* transform) {
    return heed_scene_move_occluders(scene, &id, transform, 1, 0);
}

heed_result heed_scene_enable_occluders(heed_scene* scene, const heed_occluder_id* ids, uint32_t count,
                                        bool is_enabled) {
    HEED_TRY(scene_check_ids(scene, ids, count));
    for (uint32_t i = 0; i < count; i++) {
        heed_occluder* occluder = &scene->occluders[heed_load_id(ids, i).slot];
        scene->revision += occluder->is_enabled != is_enabled;
        occluder->is_enabled = is_enabled;
    }
    return HEED_OK;
}

heed_result heed_scene_enable_occluder(heed_scene* scene, heed_occluder_id id, bool is_enabled) {
    return heed_scene_enable_occluders(scene, &id, 1, is_enabled);
}

heed_result heed_scene_set_layers(heed_scene* scene, const heed_occluder_id* ids, const uint32_t* layers,
                                  uint32_t count, size_t stride) {
    HEED_TRY(scene_check_ids(scene, ids, count));
    HEED_TRY(heed_check_stride(stride, sizeof *layers));
    HEED_REQUIRE(layers != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(&scene->occluders[heed_load_id(ids, i).slot].layers, (const char*)layers + i * stride, sizeof *layers);
    }
    scene->revision++;
    return HEED_OK;
}
