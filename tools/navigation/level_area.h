// The part of a level that holds its detail.
#pragma once

#include "common/objects.h"
#include "common/occluders.h"

typedef struct level_area {
    /// Holds most of the objects and most of the triangles, and so leaves out a huge ground or sky.
    heed_box box;
    /// The ground may be an outlier too, so this is `box` extended to the heights of all objects.
    heed_box search_box;
    /// The median of the triangles in X and Z. Detail stands on the floor, so Y is their lower quartile.
    heed_vec3 main_floor;
} level_area;

/// There is at least one object.
level_area measure_level_area(const scenario_object* objects, uint32_t object_count, const occluder_set* occluders);
