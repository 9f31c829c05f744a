// The objects and the occluders of a model file.
#pragma once

#include "common/objects.h"
#include "common/occluders.h"

typedef enum up_axis : uint8_t {
    /// The axis that the file states, or else Y.
    UP_AXIS_OF_FILE,
    UP_AXIS_X,
    UP_AXIS_Y,
    UP_AXIS_Z
} up_axis;

/// Whether an object occludes, or else the first reason why it does not.
typedef enum mesh_role : uint8_t {
    MESH_OCCLUDES,
    /// The file marks its node as invisible.
    MESH_HIDDEN,
    /// It has only points or lines.
    MESH_WITHOUT_TRIANGLES,
    /// It is skinned or morphed.
    MESH_DEFORMS,
    /// Its material is blended, masked or otherwise lets light through.
    MESH_SEE_THROUGH,
    MESH_ROLE_COUNT
} mesh_role;

typedef struct model_summary {
    /// The axis that was taken as up. It is never UP_AXIS_OF_FILE.
    up_axis up;
    /// How many objects have each role.
    uint32_t role_counts[MESH_ROLE_COUNT];
    /// The materials that the objects use, and how many of those let light through.
    uint32_t material_count, see_through_material_count;
} model_summary;

typedef struct model_options {
    /// The model is turned so that this axis points along +Y, so UP_AXIS_Y leaves it as it is.
    up_axis up;
    /// A scenario that opened once must always open, so checks that its level did not always have only warn.
    bool is_scenario_level;
} model_options;

/// Returns one static box for each placed mesh, depth first in the file's order. There is at least one, and the caller
/// frees them. The meshes that occlude are appended to `occluders`, in the same order.
scenario_object* read_model(const char* path, model_options options, uint32_t* count, occluder_set* occluders,
                            model_summary* summary);
