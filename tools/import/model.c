#include "import/model.h"

#include "common/program.h"
#include "import/assimp_scene.h"
#include "import/cpp_memory.h"
#include "import/gltf.h"

#include <stdlib.h>

/// A rotation that takes the axis to +Y. Its elements are 0, 1 and -1, so it rounds nothing.
static heed_mat4 make_rotation_to_y(up_direction up) {
    float sign = up.is_negative ? -1 : 1;
    switch (up.axis) {
    case UP_AXIS_X:
        return (heed_mat4){{[1] = sign, [4] = -sign, [10] = 1, [15] = 1}};
    case UP_AXIS_Z:
        return (heed_mat4){{[0] = 1, [6] = -sign, [9] = sign, [15] = 1}};
    default:
        return (heed_mat4){{[0] = 1, [5] = sign, [10] = sign, [15] = 1}};
    }
}

static void rotate_model(model_builder* builder, uint32_t first_occluder, up_direction up) {
    heed_mat4 rotation = make_rotation_to_y(up);
    for (uint32_t i = 0; i < builder->object_count; i++) {
        builder->objects[i].bounds.box = heed_box_transform(builder->objects[i].bounds.box, &rotation);
    }
    for (uint32_t i = first_occluder; i < builder->occluders->placement_count; i++) {
        heed_mat4* transform = &builder->occluders->placements[i].transform;
        *transform = heed_mat4_multiply(transform, &rotation);
    }
}

scenario_object* read_model(const char* path, model_options options, uint32_t* count, occluder_set* occluders,
                            model_summary* summary) {
    *summary = (model_summary){};
    model_builder builder = {
        .path = path, .occluders = occluders, .summary = summary, .is_scenario_level = options.is_scenario_level};
    uint32_t first_occluder = occluders->placement_count;
    model_orientation orientation = {.declared = {.axis = UP_AXIS_Y}, .converted_axis = UP_AXIS_Y};

    install_new_handler();
    input_file file = read_file(path, MAX_MODEL_SIZE_IN_MIB);
    if (!read_gltf(&file, &builder)) {
        orientation = read_with_assimp(&file, &builder);
    }
    free(file.bytes);
    free(builder.is_material_counted);
    if (builder.object_count == 0) {
        reject_input("%s: expected at least 1 mesh in the scene, got 0", path);
    }

    up_direction chosen = options.up == UP_AXIS_OF_FILE ? orientation.declared : (up_direction){.axis = options.up};
    if (chosen.is_negative || (chosen.axis != UP_AXIS_Y && chosen.axis != orientation.converted_axis)) {
        rotate_model(&builder, first_occluder, chosen);
        if (options.up == UP_AXIS_OF_FILE) {
            print_warning("%s: says that %c%c is up, so it is turned to put that along +Y; --up y leaves it as it is",
                          path, chosen.is_negative ? '-' : '+', "XYZ"[chosen.axis - UP_AXIS_X]);
        }
    }
    summary->up = chosen.axis;
    *count = builder.object_count;
    return builder.objects;
}
