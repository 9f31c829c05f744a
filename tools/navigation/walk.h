// A camera's route over the floors of a level. This header is C++.
#pragma once

#include "navigation/navmesh.h"

#include <span>
#include <vector>

struct walk_step {
    local_point feet;
    /// In radians from +X towards +Z.
    double heading;
};

/// `goals` are two or more points that are spread over one connected region, with one to each AREA_PER_SAMPLE.
/// No wall lies between one step and the next.
std::vector<walk_step> plan_walk(const level_navmesh& navmesh, std::span<const navmesh_point> goals, size_t step_count);
