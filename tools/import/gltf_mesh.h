// Reads a glTF mesh's primitives: their triangles, their morph targets and what their materials mean for occlusion.
#pragma once

#include "import/gltf_document.h"
#include "import/model_builder.h"

typedef struct gltf_primitive {
    /// Its box is that of the vertices before any morph.
    model_mesh mesh;
    /// For each morph target, the box around its displacements.
    heed_box* displacement_bounds;
    uint32_t target_count;
    bool has_joints;
    /// Those that were left out because they name a vertex that does not exist.
    uint32_t invalid_triangle_count;
} gltf_primitive;

typedef struct gltf_mesh {
    /// Null until the mesh is read. Those without vertices are left out.
    gltf_primitive* primitives;
    uint32_t primitive_count;
} gltf_mesh;

/// The default material's index is the count of the file's own.
gltf_mesh read_gltf_mesh(gltf_document* document, const model_builder* builder, json_value source);

void free_gltf_mesh(gltf_mesh* mesh);
