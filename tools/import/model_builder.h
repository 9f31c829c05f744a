// Turns the meshes that a reader finds, and their instances, into objects and occluders.
#pragma once

#include "import/model.h"

constexpr int MAX_MODEL_SIZE_IN_MIB = 1024;
#define MAX_MODEL_OBJECTS (1u << 24)
constexpr int MAX_NODE_DEPTH = 1024;

/// What all the placements of a mesh share. It has one material.
typedef struct model_mesh {
    const char* name;
    /// It may have no triangles. The arrays are needed only if a placement occludes.
    occluder_mesh geometry;
    uint32_t material;
    bool is_opaque;
    /// The builder sets these when it moves the arrays into the occluders.
    bool is_occluder;
    uint32_t occluder_mesh;
} model_mesh;

typedef struct mesh_placement {
    const char* node_name;
    heed_mat4 to_world;
    /// In world space.
    heed_box box;
    bool is_hidden, deforms;
} mesh_placement;

typedef struct model_builder {
    const char* path;
    bool is_scenario_level;
    scenario_object* objects;
    uint32_t object_count, capacity;
    occluder_set* occluders;
    model_summary* summary;
    /// By material index. The reader allocates it, and read_model frees it.
    bool* is_material_counted;
} model_builder;

/// Rejects points that are not finite. There is at least one.
heed_box enclose_vertices(const model_builder* builder, const char* mesh_name, const heed_vec3* points, uint32_t count);

/// Widens `box` to hold a morph target at `weight` and at every weight from 0 to 1. `displacements` holds its
/// displacements.
heed_box expand_by_morph_target(heed_box box, heed_box displacements, float weight);

void check_node_depth(const model_builder* builder, int depth);

/// Rejects the model if `count` more objects would exceed MAX_MODEL_OBJECTS.
void check_object_limit(const model_builder* builder, uint64_t count);

/// Adds an object, and an occluder too if its role is MESH_OCCLUDES.
void add_mesh_instance(model_builder* builder, model_mesh* mesh, const mesh_placement* placement);

/// Frees the arrays, unless the occluders own them.
void free_model_mesh(model_mesh* mesh);
