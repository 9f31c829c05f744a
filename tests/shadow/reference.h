// Lights, their views and their shadows, in double precision and with none of heed's arithmetic.
#pragma once

#include "occlusion/fixture.h"
#include "occlusion/ray_caster.h"

enum {
    FACE_COUNT = 6
};

static inline point scale_point(point p, double factor) {
    return add_scaled((point){0, 0, 0}, p, factor);
}

/// Its one plane accepts everything, so only the light hides anything.
heed_view make_sun_view(heed_vec3 direction, float range);

/// The faces look along +X, +Y, +Z, -X, -Y and -Z.
heed_view make_face_view(heed_vec3 position, float range, uint32_t face);

/// The face that has `target` in view.
uint32_t find_face(heed_vec3 position, point target);

/// Sets `is_drawn[slot]` for each of `count` slots.
void read_drawn_slots(const heed_draw_list* list, uint32_t view_index, bool* is_drawn, uint32_t count);

/// Aims rays at `point_count` random points of the object's shadow in `view`, and returns whether one arrives. Points
/// that are out of view are skipped, and the others are added to `cast_count`.
bool reaches_shadow(const caster* reference, rng* r, const heed_view* view, const heed_object* object,
                    uint32_t point_count, uint64_t* cast_count);
