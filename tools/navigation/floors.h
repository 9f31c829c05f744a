// A level's floors, as Recast and Detour find them, for the command's C code. Coordinates are the level's own.
#pragma once

#include "navigation/level_area.h"

#ifdef __cplusplus
extern "C" {
#endif

/// In eye heights.
constexpr float AGENT_RADIUS = 0.15f;

typedef struct level_floors level_floors;

typedef struct floors_summary {
    /// Whether the search stopped at a limit. There are then no floors.
    bool is_too_complex;
    /// If the level is too large for its eye height, the side of the square that was searched. Otherwise 0.
    float cropped_size;
    /// The fraction of the playable floor that a walk can reach. 0 if there are no floors.
    double reachable_fraction;
} floors_summary;

typedef struct camera_pose {
    heed_vec3 eye;
    /// Horizontal, and of unit length.
    heed_vec3 forward;
} camera_pose;

/// Returns null if there are no floors.
level_floors* floors_create(const occluder_set* occluders, const level_area* area, float eye_height,
                            floors_summary* summary);

void floors_destroy(level_floors* floors);

/// Writes up to `capacity` evenly spread points where an agent has room to stand, and returns their count.
uint32_t floors_scatter_agents(const level_floors* floors, heed_vec3* feet, uint32_t capacity);

void floors_plan_walk(const level_floors* floors, camera_pose* poses, uint32_t count);

/// Whether `eye` is above a playable floor by at most two eye heights, with no wall or drop before `next_eye`.
bool floors_allow_move(const level_floors* floors, heed_vec3 eye, heed_vec3 next_eye);

#ifdef __cplusplus
}
#endif
