// Coarse heightfields of a whole level, which need no eye height: for guessing one, and for the flight.
#pragma once

#include "navigation/level_area.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct level_overview level_overview;

level_overview* overview_create(const occluder_set* occluders, const level_area* area);

void overview_destroy(level_overview* overview);

/// The lower quartile of the heights from floor to ceiling, or NaN outdoors. Spaces under `min_height` are cavities.
double overview_measure_room_height(const level_overview* overview, double min_height);

/// The height of the floor at `point`'s X and Z that has `headroom` and is nearest to its Y, or NaN if there is none.
float overview_find_floor(const level_overview* overview, heed_vec3 point, double headroom);

#ifdef __cplusplus
}
#endif
