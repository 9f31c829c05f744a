// Buildings on a grid with agents and crates among them, for the tests of what uses a depth buffer.
#pragma once

#include "occlusion/fixture.h"

enum {
    BUILDINGS = 64
};

/// The streets run along every multiple of 20.
static inline void build_town(heed_scene* scene, heed_occluder_id ids[BUILDINGS]) {
    for (int i = 0; i < BUILDINGS; i++) {
        int line = i / 8;
        float x = 20 * (float)(i % 8 - 4), z = 20 * (float)(line - 4);
        ids[i] = add_wall(scene, (heed_box){{x + 3, 0, z + 3}, {x + 17, (float)(6 + i * 7 % 11), z + 17}});
    }
}

static inline heed_sphere random_agent(rng* r) {
    heed_vec3 p = random_point(r, 80);
    float radius = random_one_in(r, 50) ? 6 : random_float(r, 0, 1);
    return (heed_sphere){{p.x, 2.5f + p.y / 80, p.z}, radius};
}

static inline heed_box make_crate(heed_sphere sphere) {
    heed_box box = heed_box_from_sphere(sphere);
    box.max.x = sphere.center.x;
    return box;
}

/// From the street at (0, z), looking `turn` to the right of -Z for each unit ahead.
static inline heed_view make_street_view(float z, float turn) {
    heed_lens lens = {{0, 2, z}, {1, 0, turn}, {0, 1, 0}, {turn, 0, -1}, -1, 1, -0.6f, 0.6f, 0.1f, 150};
    heed_view view = heed_lens_view(&lens);
    view.resolution = (heed_resolution){320, 190};
    return view;
}
