#include "common/occluders.h"

#include "common/program.h"

#include <stdlib.h>

void reserve_occluders(occluder_set* set, size_t mesh_count, size_t placement_count) {
    set->meshes = reallocate(set->meshes, set->mesh_count + mesh_count, sizeof *set->meshes);
    set->placements = reallocate(set->placements, set->placement_count + placement_count, sizeof *set->placements);
}

void free_occluders(occluder_set* set) {
    for (uint32_t i = 0; i < set->mesh_count; i++) {
        free(set->meshes[i].vertices);
        free(set->meshes[i].indices);
    }
    free(set->meshes);
    free(set->placements);
}

heed_mat4 make_affine(heed_mat4 transform) {
    transform.m[3] = transform.m[7] = transform.m[11] = 0;
    transform.m[15] = 1;
    return transform;
}

uint64_t count_placed_triangles(const occluder_set* set) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < set->placement_count; i++) {
        count += set->meshes[set->placements[i].mesh].triangle_count;
    }
    return count;
}

static bool is_mirroring(const float* m) {
    return m[0] * ((double)m[5] * m[10] - (double)m[6] * m[9]) - m[1] * ((double)m[4] * m[10] - (double)m[6] * m[8]) +
               m[2] * ((double)m[4] * m[9] - (double)m[5] * m[8]) <
           0;
}

void transform_triangle(const occluder_mesh* mesh, uint32_t triangle, const heed_mat4* transform,
                        heed_vec3 corners[3]) {
    const float* m = transform->m;
    bool is_mirrored = is_mirroring(m);
    for (int i = 0; i < 3; i++) {
        heed_vec3 v = mesh->vertices[mesh->indices[3 * triangle + i]];
        corners[is_mirrored ? 2 - i : i] =
            (heed_vec3){m[0] * v.x + m[4] * v.y + m[8] * v.z + m[12], m[1] * v.x + m[5] * v.y + m[9] * v.z + m[13],
                        m[2] * v.x + m[6] * v.y + m[10] * v.z + m[14]};
    }
}

heed_vec3* sample_triangles(const occluder_set* set, uint32_t count) {
    heed_vec3* corners = allocate(count, 3 * sizeof *corners);
    uint64_t total = count_placed_triangles(set), skipped_count = 0, sample_count = 0;
    for (uint32_t n = 0; n < set->placement_count; n++) {
        const occluder_placement* placement = &set->placements[n];
        const occluder_mesh* mesh = &set->meshes[placement->mesh];
        for (uint64_t next;
             sample_count < count && (next = total * sample_count / count - skipped_count) < mesh->triangle_count;
             sample_count++) {
            transform_triangle(mesh, (uint32_t)next, &placement->transform, &corners[3 * sample_count]);
        }
        skipped_count += mesh->triangle_count;
    }
    return corners;
}

static heed_result add_mesh_to_scene(const occluder_mesh* mesh, heed_scene* scene, heed_mesh_id* id) {
    heed_mesh_def def = heed_default_mesh_def();
    def.front = mesh->is_two_sided ? HEED_FRONT_BOTH_SIDES : HEED_FRONT_RIGHT_HANDED_CCW;
    def.vertices = mesh->vertices;
    def.vertex_count = mesh->vertex_count;
    def.indices = mesh->indices;
    def.triangle_count = mesh->triangle_count;
    return heed_scene_add_mesh(scene, &def, id);
}

heed_result add_occluders_to_scene(const occluder_set* set, heed_scene* scene, heed_occluder_id* ids) {
    heed_mesh_id* mesh_ids = allocate(set->mesh_count, sizeof *mesh_ids);
    heed_result result = HEED_OK;
    for (uint32_t i = 0; i < set->mesh_count && result == HEED_OK; i++) {
        result = add_mesh_to_scene(&set->meshes[i], scene, &mesh_ids[i]);
    }
    for (uint32_t i = 0; i < set->placement_count && result == HEED_OK; i++) {
        const occluder_placement* placement = &set->placements[i];
        result = heed_scene_add_occluder(scene, mesh_ids[placement->mesh], &placement->transform, &ids[i]);
    }
    free(mesh_ids);
    return result;
}
