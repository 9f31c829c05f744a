// The distance to a convex volume by brute force, in doubles. Nothing here uses heed's own arithmetic.
#pragma once

#include "support/cameras.h"

/// What lies inside all of its planes.
typedef struct polytope {
    reference_plane planes[HEED_MAX_PLANES + 6];
    uint32_t count;
} polytope;

/// Adds a plane, moved outward by `growth`. Its normal has any length but zero. An open plane is left out.
void polytope_add_plane(polytope* space, reference_plane plane, double growth);

/// Adds the faces of a box, which may be turned and sheared but not flat, each moved outward by `growth`.
void polytope_add_box(polytope* space, point center, const point half_axes[3], double growth);

/// Infinite if the polytope is empty.
double distance_to_polytope(point p, const polytope* space);
