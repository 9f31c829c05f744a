#include "scenes/renderer_scene.h"

#include "utility/host.h"

#include <stdlib.h>

/// Its half diagonal is the sphere's radius, so both have the same size on screen.
static heed_box make_inscribed_box(heed_sphere sphere) {
    heed_vec3 c = sphere.center, half = {sphere.radius * 2 / 7, sphere.radius * 6 / 7, sphere.radius * 3 / 7};
    return (heed_box){{c.x - half.x, c.y - half.y, c.z - half.z}, {c.x + half.x, c.y + half.y, c.z + half.z}};
}

/// Four in five are props, and one in fifty is a building. The rest are trees and rocks.
static float choose_radius(rng* r) {
    if (!random_one_in(r, 5)) {
        return random_float(r, 0.2, 1);
    }
    return random_one_in(r, 10) ? random_float(r, 4, 16) : random_float(r, 1, 4);
}

renderer_scene* create_renderer_scene(uint32_t count, bool has_boxes) {
    renderer_scene* scene = allocate_zeroed(1, sizeof *scene);
    rng r = {count};
    for (size_t i = 0; i < RENDERER_TABLE_COUNT; i++) {
        float size = random_float(&r, 0.004, 0.008);
        scene->tables[i] =
            (heed_detail_table){.level_count = RENDERER_LEVEL_COUNT, .sizes = {16 * size, 4 * size, size}};
    }
    field* objects = &scene->objects;
    *objects = make_field(count, count);
    objects->side *= 1.5f;
    // The camera circles at a third of this, which keeps it well inside the map. Its own far plane is set later.
    objects->far_distance = 0.6f * objects->side;
    scene->table_indices = allocate_blocks(count, sizeof *scene->table_indices);
    scene->boxes = has_boxes ? allocate_blocks(count, sizeof *scene->boxes) : nullptr;
    for (uint32_t i = 0; i < count; i++) {
        heed_sphere* sphere = &objects->spheres[i];
        sphere->center = (heed_vec3){1.5f * sphere->center.x, random_float(&r, 0, 4), 1.5f * sphere->center.z};
        sphere->radius = i < count / 20 ? random_float(&r, 0.2, 1) : choose_radius(&r);
        scene->table_indices[i] = (uint16_t)random_below(&r, RENDERER_TABLE_COUNT);
        if (has_boxes) {
            scene->boxes[i] = make_inscribed_box(*sphere);
        }
    }
    start_movers(objects, count / 20);
    return scene;
}

void free_renderer_scene(renderer_scene* scene) {
    free_field(&scene->objects);
    free(scene->boxes);
    free(scene->table_indices);
    free(scene);
}

static heed_vec3 offset_point(heed_vec3 point, heed_vec3 direction, float distance) {
    return (heed_vec3){point.x + direction.x * distance, point.y + direction.y * distance,
                       point.z + direction.z * distance};
}

static void set_light_view(renderer_scene* scene, size_t index, heed_vec3 position, heed_vec3 direction, float angle,
                           float range) {
    heed_vec3 up = fabsf(direction.y) == 1 ? (heed_vec3){0, 0, 1} : (heed_vec3){0, 1, 0};
    heed_lens lens;
    require(heed_lens_look_at(position, offset_point(position, direction, range), up, angle, 1, 0.1f, range, &lens));
    require(heed_frustum_from_lens(&lens, &scene->frustums[index]));
    scene->views[index] = heed_lens_view(&lens);
}

static void set_cascade_view(renderer_scene* scene, size_t index, const heed_lens* camera, float radius) {
    heed_vec3 center = offset_point(camera->position, camera->forward, 0.7f * radius);
    heed_vec3 sun = offset_point(center, (heed_vec3){3.0f / 7, 6.0f / 7, 2.0f / 7}, 350);
    heed_mat4 view, projection;
    require(heed_mat4_look_at(sun, center, (heed_vec3){0, 1, 0}, &view));
    require(heed_mat4_orthographic(2 * radius, 2 * radius, 0, 350 + radius, HEED_DEPTH_ZERO_TO_ONE, &projection));
    heed_mat4 matrix = heed_mat4_multiply(&view, &projection);
    require(heed_frustum_from_matrix(&matrix, HEED_DEPTH_ZERO_TO_ONE, &scene->frustums[index]));
    scene->views[index] = heed_matrix_view(&matrix, HEED_DEPTH_ZERO_TO_ONE, camera->position);
}

void prepare_renderer_frame(renderer_scene* scene, const camera_pose* camera) {
    static const heed_vec3 faces[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    static const float cascade_radii[] = {8, 24, 72, 216};
    scene->views[0] = camera->view;
    heed_lens* lens = &scene->views[0].camera.lens;
    lens->far_distance = 2000;
    require(heed_frustum_from_lens(lens, &scene->frustums[0]));
    size_t index = 1;
    for (size_t i = 0; i < 4; i++) {
        set_cascade_view(scene, index++, lens, cascade_radii[i]);
    }
    for (size_t light = 0; light < 6; light++) {
        heed_vec3 outward = {cosf((float)light), -0.3f, sinf((float)light)};
        heed_vec3 position = {lens->position.x + 20 * outward.x, 3, lens->position.z + 20 * outward.z};
        for (size_t face = 0; face < 6 && light < 2; face++) {
            set_light_view(scene, index++, position, faces[face], 1.5708f, 20);
        }
        if (light >= 2) {
            set_light_view(scene, index++, position, outward, 1, 40);
        }
    }
    for (uint32_t i = 0; i < scene->objects.mover_count && scene->boxes != nullptr; i++) {
        scene->boxes[i] = make_inscribed_box(scene->objects.spheres[i]);
    }
}
