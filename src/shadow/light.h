// A view's heed_light, reduced to the numbers that shadow volumes are made from.
#pragma once

#include "heed/cull.h"

typedef struct heed_light_source {
    /// If set, `vector` is the unit direction in which the light travels. Otherwise it is the light's position.
    bool is_directional;
    heed_vec3 vector;
    float range, softness;
    /// The view's `margin`, by which casters are grown.
    float margin;
    /// No shadow is seen outside this plane. It has a unit normal, or is open.
    heed_plane ground;
    /// The heed_axis that points straight up from the ground, or HEED_AXIS_NONE.
    uint32_t up_axis;
    uint32_t receiver_tags;
    uint32_t occlusion_limit;
} heed_light_source;

static inline bool heed_view_has_light(const heed_view* view) {
    return view->light.range != 0;
}

/// Checks the light of a view that has one. The rest of the view must have been checked, its camera included.
heed_result heed_make_light_source(const heed_view* view, heed_light_source* light);

/// If one test of a caster can serve both lights, makes `light` cover `other` too and returns true.
bool heed_light_source_merge(heed_light_source* light, const heed_light_source* other);
