#include "scenes/field.h"

#include "utility/host.h"

#include <stdlib.h>
#include <string.h>

void* allocate_blocks(uint32_t count, size_t size) {
    size_t bytes = ((size_t)count + BLOCK - 1) / BLOCK * BLOCK * size;
    void* memory = aligned_alloc(64, bytes);
    if (memory == nullptr) {
        exit_with_message("out of memory");
    }
    return memset(memory, 0, bytes);
}

heed_sphere random_field_sphere(rng* r, float side) {
    heed_sphere sphere = {random_point(r, side / 2), 0};
    sphere.center.y = random_float(r, -10, 10);
    sphere.radius = random_float(r, 0.5, 2);
    return sphere;
}

field make_field(uint32_t count, uint32_t view_scale_count) {
    float far_distance = 0.312f * 4 * sqrtf((float)view_scale_count);
    field scene = {.count = count,
                   .side = 4 * sqrtf((float)count),
                   .far_distance = far_distance,
                   .thresholds = {far_distance / 6, far_distance / 2, far_distance},
                   .hysteresis = {1, 2, 2},
                   .spheres = allocate_blocks(count, sizeof(heed_sphere))};
    rng r = {count};
    for (uint32_t i = 0; i < count; i++) {
        scene.spheres[i] = random_field_sphere(&r, scene.side);
    }
    return scene;
}

void free_field(field* scene) {
    free(scene->spheres);
    free(scene->starts);
    free(scene->velocities);
}

void clump_field(field* scene) {
    enum {
        CLUMPS = 200
    };
    rng r = {1};
    heed_sphere clumps[CLUMPS];
    for (int i = 0; i < CLUMPS; i++) {
        clumps[i].center = random_point(&r, scene->side / 2);
        clumps[i].radius = random_float(&r, scene->side / 400, scene->side / 40);
    }
    for (uint32_t i = 0; i < scene->count; i++) {
        heed_sphere clump = clumps[random_below(&r, CLUMPS)];
        float angle = random_float(&r, 0, 2 * M_PI);
        float distance = random_float(&r, 0, clump.radius);
        scene->spheres[i].center.x = clump.center.x + distance * cosf(angle);
        scene->spheres[i].center.z = clump.center.z + distance * sinf(angle);
    }
}

void start_movers(field* scene, uint32_t mover_count) {
    rng r = {2};
    scene->mover_count = mover_count;
    scene->starts = allocate_zeroed(mover_count, sizeof *scene->starts);
    scene->velocities = allocate_zeroed(mover_count, sizeof *scene->velocities);
    for (uint32_t i = 0; i < mover_count; i++) {
        float heading = random_float(&r, 0, 2 * M_PI);
        float speed = random_float(&r, 0.025, 0.1);
        scene->starts[i] = scene->spheres[i].center;
        scene->velocities[i] = (heed_vec3){speed * cosf(heading), 0, speed * sinf(heading)};
    }
}

void set_mover_positions(const field* scene, uint32_t frame) {
    for (uint32_t i = 0; i < scene->mover_count; i++) {
        scene->spheres[i].center.x = scene->starts[i].x + scene->velocities[i].x * (float)frame;
        scene->spheres[i].center.z = scene->starts[i].z + scene->velocities[i].z * (float)frame;
    }
}

heed_bands get_field_bands(const field* scene) {
    return (heed_bands){.distances = scene->thresholds, .hysteresis = scene->hysteresis, .count = FIELD_THRESHOLDS};
}

static camera_pose make_pose_from_lens(const heed_lens* lens, uint32_t frame) {
    camera_pose camera = {.frame = frame, .view = heed_lens_view(lens)};
    require(heed_frustum_from_lens(lens, &camera.frustum));
    return camera;
}

camera_pose make_camera_pose(const field* scene, uint32_t frame, heed_vec3 position, float yaw) {
    heed_vec3 target = {position.x + 100 * sinf(yaw), 0, position.z - 100 * cosf(yaw)};
    heed_lens lens;
    require(heed_lens_look_at(position, target, (heed_vec3){0, 1, 0}, (float)(M_PI / 3), 16.0f / 9, 0.1f,
                              scene->far_distance, &lens));
    return make_pose_from_lens(&lens, frame);
}

camera_pose get_field_camera_pose(const field* scene, uint32_t frame, uint32_t cuts) {
    double radius = scene->far_distance / 3, angle = frame * (6.0 / 60) / radius + cuts * 0.8;
    heed_vec3 position = {(float)(radius * cos(angle)), 0, (float)(radius * sin(angle))};
    return make_camera_pose(scene, frame, position, (float)(frame % 360 * M_PI / 180 + cuts * 2.4));
}

void shift_camera_pose(camera_pose* camera, float distance) {
    heed_lens lens = camera->view.camera.lens;
    lens.position.x += distance;
    *camera = make_pose_from_lens(&lens, camera->frame);
}
