// Occluder meshes and their instances, as arrays.
#pragma once

#include "heed/occlusion.h"

#ifdef __cplusplus
extern "C" {
#endif

#define IDENTITY_MATRIX ((heed_mat4){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}})

/// Opaque triangles, right-handed and counter-clockwise in front. There is at least one.
typedef struct occluder_mesh {
    heed_vec3* vertices;
    uint32_t vertex_count;
    /// Three to a triangle.
    uint32_t* indices;
    uint32_t triangle_count;
    bool is_two_sided;
    heed_box box;
} occluder_mesh;

typedef struct occluder_placement {
    uint32_t mesh;
    /// Exactly affine. One that mirrors keeps the front in front.
    heed_mat4 transform;
} occluder_placement;

/// All zeros is an empty set.
typedef struct occluder_set {
    occluder_mesh* meshes;
    uint32_t mesh_count;
    /// By occluder index.
    occluder_placement* placements;
    uint32_t placement_count;
} occluder_set;

/// Reserves capacity for `mesh_count` more meshes and `placement_count` more placements.
void reserve_occluders(occluder_set* set, size_t mesh_count, size_t placement_count);

void free_occluders(occluder_set* set);

/// With elements 3, 7, 11 and 15 at exactly 0, 0, 0 and 1.
heed_mat4 make_affine(heed_mat4 transform);

uint64_t count_placed_triangles(const occluder_set* set);

/// The corners of one of the mesh's triangles in world space, counter-clockwise in front even if `transform` mirrors.
void transform_triangle(const occluder_mesh* mesh, uint32_t triangle, const heed_mat4* transform, heed_vec3 corners[3]);

/// The corners of `count` triangles, taken evenly from all that are placed. An empty set gives zeros.
/// The caller frees them.
heed_vec3* sample_triangles(const occluder_set* set, uint32_t count);

/// Adds each mesh once and an occluder for each placement, and writes an id for each placement.
heed_result add_occluders_to_scene(const occluder_set* set, heed_scene* scene, heed_occluder_id* ids);

#ifdef __cplusplus
}
#endif
