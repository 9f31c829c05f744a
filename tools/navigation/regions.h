// Chooses the connected regions of a navmesh that are the inside of the level. This header is C++.
#pragma once

#include "navigation/navmesh.h"

#include <vector>

/// In square eye heights.
constexpr float AREA_PER_SAMPLE = 1.25f;

/// The points are spread evenly, one to each AREA_PER_SAMPLE. Both lists are empty if no region is large enough.
struct playable_floor {
    /// In the region that is most like the inside of a level.
    std::vector<navmesh_point> main_points;
    /// In that region, and in others that are like rooms.
    std::vector<navmesh_point> points;
    /// By polygon index.
    std::vector<bool> is_polygon_playable;
};

playable_floor find_playable_floor(const level_navmesh& navmesh, const level_heightfields& fields);
