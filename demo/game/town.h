// What never moves: a grid of streets on rolling ground, with a building on each lot and a square in the middle.
// Lengths are in metres. Streets meet at the multiples of LOT_SIDE.
#pragma once

#include "utility/vector.h"

enum {
    LOTS_PER_SIDE = 16,
    LOT_SIDE = 40,
    TOWN_SIDE = LOTS_PER_SIDE * LOT_SIDE,
    HALF_STREET = 6,
    /// Four lots make the square.
    BUILDING_COUNT = LOTS_PER_SIDE * LOTS_PER_SIDE - 4,
    DOOR_COUNT = 4 * BUILDING_COUNT,
    /// The ground reaches this far beyond the outer streets.
    GROUND_MARGIN = 16,
    GROUND_SIDE = TOWN_SIDE + 2 * GROUND_MARGIN,
};

static const vec3 SQUARE_CENTER = {TOWN_SIDE / 2.0f, 0, TOWN_SIDE / 2.0f};

typedef struct town_map {
    heed_box buildings[BUILDING_COUNT];
    /// The spawn points. Each encloses an agent who stands there.
    heed_sphere doors[DOOR_COUNT];
    /// Null in the square.
    const heed_box* lots[LOTS_PER_SIDE][LOTS_PER_SIDE];
    /// One a metre, by z and then x.
    float heights[GROUND_SIDE + 1][GROUND_SIDE + 1];
} town_map;

/// Release it with free().
town_map* make_town(void);

/// The building on the lot nearest to `point`, or null.
const heed_box* find_nearest_building(const town_map* town, vec3 point);

float get_ground_height(const town_map* town, vec3 point);

typedef struct ground_hit {
    vec3 point, normal;
} ground_hit;

/// `direction` has unit length. Returns false if the ray stays above the ground for all of `max_distance`.
bool raycast_ground(const town_map* town, vec3 origin, vec3 direction, float max_distance, ground_hit* hit);
