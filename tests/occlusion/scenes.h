// Random occluders of every awkward kind. They use no trigonometry, so they are the same on every platform.
#pragma once

#include "occlusion/ray_caster.h"

typedef enum scene_kind {
    SCENE_SOUP,
    SCENE_SLIVERS,
    SCENE_HUGE,
    SCENE_QUADS,
    SCENE_BOXES,
    SCENE_TILES,
    SCENE_TERRAIN,
    SCENE_AT_THE_NEAR_PLANE,
    SCENE_KIND_COUNT,
} scene_kind;

/// Puts occluders before a camera that sees about `sight` far, and gives `reference` the same triangles.
void add_random_occluders(rng* r, const test_camera* camera, double sight, scene_kind kind, heed_scene* scene,
                          caster* reference);
