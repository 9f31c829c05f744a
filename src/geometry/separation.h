// Whether a shape lies clear of a convex volume, its edges and corners included.
//
// "Separated" always rests on a proof: a sum of the planes, with weights that are not negative, that has the whole
// shape outside (Farkas' lemma). A search finds the weights and the sum is then checked, so rounding in the search can
// only give "not separated". So does a NaN.
#pragma once

#include "geometry/camera.h"

/// An oriented box, centred on the origin. It may be sheared or flat.
typedef struct heed_half_axes {
    dvec3 items[3];
} heed_half_axes;

/// The projection of each half axis on `direction`.
static inline dvec3 heed_half_axes_project(dvec3 direction, const heed_half_axes* axes) {
    return (dvec3){dvec3_dot(direction, axes->items[0]), dvec3_dot(direction, axes->items[1]),
                   dvec3_dot(direction, axes->items[2])};
}

/// Whether a sphere or an oriented box that is centred on the origin lies wholly outside the volume. There are at most
/// HEED_MAX_PLANES planes. The caller has moved them outward by the slack, which covers the rounding here too.
bool heed_is_sphere_separated(const dplane* planes, uint32_t count, double radius);
bool heed_is_obb_separated(const dplane* planes, uint32_t count, const heed_half_axes* axes);

/// Whether the planes enclose nothing, even when each point is allowed its own slack. The caller adds no slack to them,
/// and they may be open.
bool heed_is_volume_empty(const dplane* planes, uint32_t count);
