// Fuzzes the command's glTF reader. Rejecting the input is correct. What it accepts, the library must accept too.
#include "import/gltf.h"

#include "command.h"
#include "common/program.h"

static void check_objects(const model_builder* builder) {
    uint32_t role_total = 0;
    for (int role = 0; role < MESH_ROLE_COUNT; role++) {
        role_total += builder->summary->role_counts[role];
    }
    require(role_total == builder->object_count);
    require(builder->summary->role_counts[MESH_OCCLUDES] == builder->occluders->placement_count);
    for (uint32_t i = 0; i < builder->object_count; i++) {
        heed_box box = builder->objects[i].bounds.box;
        require(bounds_are_finite(builder->objects[i].bounds));
        require(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z);
    }
}

/// The library checks every index, vertex and transform.
static void check_occluders(const occluder_set* occluders) {
    heed_world_def def = heed_default_world_def();
    heed_world* world = nullptr;
    check_result(heed_world_create(&def, &world));
    heed_occluder_id* ids = allocate(occluders->placement_count, sizeof *ids);
    check_result(add_occluders_to_scene(occluders, heed_world_get_scene(world), ids));
    command_free(ids);
    heed_world_destroy(world);
}

/// It calls read_gltf, since read_model would pass most mutated files on to assimp.
static void test_gltf(const char* path, uint32_t) {
    occluder_set occluders = {};
    model_summary summary = {};
    model_builder builder = {.path = path, .occluders = &occluders, .summary = &summary};
    input_file file = read_file(path, MAX_MODEL_SIZE_IN_MIB);
    read_gltf(&file, &builder);
    forbid_rejection();
    check_objects(&builder);
    check_occluders(&occluders);
    free_occluders(&occluders);
    command_free(builder.is_material_counted);
    command_free(builder.objects);
    command_free(file.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    test_input_file(data, size, test_gltf);
    return 0;
}
