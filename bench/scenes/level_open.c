// Open terrain, which is expensive to draw and hides next to nothing. Lengths are in metres.
#include "scenes/level.h"
#include "support/random.h"
#include "utility/host.h"

#include <stdio.h>

enum {
    CAMERA_COUNT = 24,
    OBJECT_COUNT = 3000,
    TERRAIN_SIDE = 1000,
    BEACH_SIDE = 200,
};

static float get_terrain_height(float x, float z) {
    return 2 * sinf(x / 47) * cosf(z / 61) + 0.1f * sinf(x / 3 + z / 5);
}

/// They stand near the edge, and look across the middle.
static void add_cameras(level_data* level, float side, float eye_height) {
    level->cameras = allocate_zeroed(CAMERA_COUNT, sizeof *level->cameras);
    for (uint32_t i = 0; i < CAMERA_COUNT; i++) {
        float angle = 2 * (float)M_PI * (float)i / CAMERA_COUNT;
        heed_vec3 eye = {0.4f * side * cosf(angle), eye_height, 0.4f * side * sinf(angle)};
        heed_lens lens;
        require(heed_lens_look_at(eye, (heed_vec3){0, 0, 0}, (heed_vec3){0, 1, 0}, (float)M_PI / 3, 16.0f / 9, 0.1f,
                                  2 * side, &lens));
        add_camera(level, &lens);
    }
}

static void scatter_objects(level_data* level, float side, float height, rng* random) {
    level->spheres = allocate_zeroed(OBJECT_COUNT, sizeof *level->spheres);
    level->sphere_count = OBJECT_COUNT;
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        heed_vec3 point = random_point(random, side / 2);
        level->spheres[i] = (heed_sphere){{point.x, height, point.z}, 1};
    }
}

static occluder_mesh* add_mesh(level_data* level, uint32_t vertex_count, uint32_t triangle_count, uint32_t placements) {
    reserve_occluders(&level->occluders, 1, placements);
    occluder_mesh* mesh = &level->occluders.meshes[level->occluders.mesh_count++];
    *mesh = (occluder_mesh){.vertices = allocate_zeroed(vertex_count, sizeof(heed_vec3)),
                            .vertex_count = vertex_count,
                            .indices = allocate_zeroed(3 * (size_t)triangle_count, sizeof(uint32_t)),
                            .triangle_count = triangle_count};
    return mesh;
}

level_data generate_terrain(uint32_t triangle_count) {
    level_data level = {0};
    snprintf(level.name, sizeof level.name, "terrain_%um", triangle_count / 1000000);
    uint32_t cells = (uint32_t)ceil(sqrt(triangle_count / 2.0)), row = cells + 1;
    occluder_mesh* mesh = add_mesh(&level, row * row, 2 * cells * cells, 1);
    rng r = {1};
    float pitch = (float)TERRAIN_SIDE / (float)cells;
    for (uint32_t i = 0; i < row * row; i++) {
        uint32_t across = i % row, along = i / row;
        float x = pitch * (float)across - TERRAIN_SIDE / 2.0f, z = pitch * (float)along - TERRAIN_SIDE / 2.0f;
        // Roughness keeps pairs of triangles from being joined into quads.
        mesh->vertices[i] = (heed_vec3){x, get_terrain_height(x, z) + pitch * random_float(&r, -0.02, 0.02), z};
    }
    for (uint32_t i = 0; i < cells * cells; i++) {
        const uint32_t steps[6] = {0, row, row + 1, 0, row + 1, 1};
        for (uint32_t corner = 0; corner < 6; corner++) {
            mesh->indices[6 * i + corner] = i / cells * row + i % cells + steps[corner];
        }
    }
    mesh->box = heed_box_from_sphere((heed_sphere){{0, 0, 0}, TERRAIN_SIDE / 2.0f});
    level.occluders.placements[level.occluders.placement_count++] = (occluder_placement){0, IDENTITY_MATRIX};
    scatter_objects(&level, TERRAIN_SIDE, 3, &r);
    add_cameras(&level, TERRAIN_SIDE, 4);
    return level;
}

level_data generate_pebbles(uint32_t count) {
    static const heed_vec3 corners[6] = {{1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, -1, 0}};
    static const uint32_t faces[24] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5};
    level_data level = {.name = "pebbles"};
    occluder_mesh* mesh = add_mesh(&level, 6, 8, count);
    for (uint32_t i = 0; i < 24; i++) {
        mesh->indices[i] = faces[i];
        mesh->vertices[faces[i]] = corners[faces[i]];
    }
    mesh->box = heed_box_from_sphere((heed_sphere){{0, 0, 0}, 1});
    rng r = {1};
    for (uint32_t i = 0; i < count; i++) {
        float size = random_float(&r, 0.03, 0.12);
        heed_vec3 at = random_point(&r, BEACH_SIDE / 2.0);
        level.occluders.placements[level.occluders.placement_count++] =
            (occluder_placement){0, {{[0] = size, [5] = size, [10] = size, [12] = at.x, [14] = at.z, [15] = 1}}};
    }
    scatter_objects(&level, BEACH_SIDE, 1, &r);
    add_cameras(&level, BEACH_SIDE, 1.7f);
    return level;
}
