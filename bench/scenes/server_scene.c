#include "scenes/server_scene.h"

#include "utility/host.h"

#include <stdlib.h>

static float get_region_side(const server_scene* scene, uint32_t entity) {
    if (scene->def.matches != NO_MATCHES) {
        return MATCH_SIDE;
    }
    uint32_t one_in = entity < scene->observer_count ? 2 : 10;
    return scene->def.has_town && entity % one_in == 0 ? 250 : scene->entities.side;
}

static heed_vec3 get_region_center(const server_scene* scene, uint32_t entity) {
    uint32_t match = scene->def.matches == MATCHES_APART ? entity % MATCH_COUNT : 0, row = match / 32;
    return (heed_vec3){(float)(match % 32 * 4 * MATCH_SIDE), 0, (float)(row * 4 * MATCH_SIDE)};
}

static heed_sphere draw_entity_sphere(server_scene* scene, uint32_t entity) {
    heed_sphere sphere = random_field_sphere(&scene->random, get_region_side(scene, entity));
    heed_vec3 center = get_region_center(scene, entity);
    sphere.center.x += center.x;
    sphere.center.z += center.z;
    return sphere;
}

/// Entities teleport within their region and turn back at its edge, so that the density stays as it began.
static void teleport_entity(server_scene* scene, uint32_t entity) {
    scene->entities.spheres[entity].center = draw_entity_sphere(scene, entity).center;
}

server_scene make_server_scene(server_scene_def def) {
    uint32_t count = 50000 * def.scale;
    server_scene scene = {.def = def,
                          .entities = {.count = count,
                                       .side = 2000 * sqrtf((float)def.scale),
                                       .far_distance = 100,
                                       .thresholds = {25, 50, 100},
                                       .hysteresis = {2, 2, 2},
                                       .spheres = allocate_blocks(count, sizeof(heed_sphere)),
                                       .mover_count = def.is_mostly_at_rest ? count / 10 : count,
                                       .velocities = allocate_zeroed(count, sizeof(heed_vec3))},
                          .observer_count = def.matches != NO_MATCHES ? 4 * MATCH_COUNT : 1000 * def.scale,
                          .payloads = allocate_zeroed(count, sizeof(heed_payload)),
                          .random = {5}};
    for (uint32_t i = 0; i < count; i++) {
        scene.entities.spheres[i] = draw_entity_sphere(&scene, i);
        float heading = random_float(&scene.random, 0, 2 * M_PI);
        float speed = random_float(&scene.random, 1.5, 6) / TICKS_PER_SECOND;
        scene.entities.velocities[i] = (heed_vec3){speed * cosf(heading), 0, speed * sinf(heading)};
        scene.payloads[i].bytes = MIN_PAYLOAD + random_below(&scene.random, MAX_PAYLOAD - MIN_PAYLOAD + 1);
        scene.payloads[i].weight = i < scene.observer_count ? 4 : 1;
    }
    return scene;
}

void free_server_scene(server_scene* scene) {
    free_field(&scene->entities);
    free(scene->payloads);
}

static void step_coordinate(float* position, float* velocity, float center, float limit) {
    if (fabsf(*position + *velocity - center) > limit) {
        *velocity = -*velocity;
    }
    *position += *velocity;
}

void step_server_scene(server_scene* scene, bool teleports_all) {
    field* entities = &scene->entities;
    for (uint32_t i = 0; i < entities->mover_count; i++) {
        float limit = get_region_side(scene, i) / 2;
        heed_vec3 center = get_region_center(scene, i);
        step_coordinate(&entities->spheres[i].center.x, &entities->velocities[i].x, center.x, limit);
        step_coordinate(&entities->spheres[i].center.z, &entities->velocities[i].z, center.z, limit);
        if (teleports_all) {
            teleport_entity(scene, i);
        }
    }
    for (uint32_t i = 0; i < 5 * scene->def.scale; i++) {
        teleport_entity(scene, random_below(&scene->random, entities->mover_count));
    }
    scene->tick++;
}
