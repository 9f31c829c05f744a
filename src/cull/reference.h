// The point that a view measures distances from.
#pragma once

#include "heed/cull.h"

/// The value that heed_view_init gives each component of `reference`. It is finite and acts as 0 in arithmetic, so the
/// caller can read the field or set one component. No computed position has it, as a negated origin has -0.
#define HEED_UNSET_COORDINATE 0x1.5eed5ap-100f

/// Whether the caller has set any component of `view->reference`.
static inline bool heed_view_has_explicit_reference(const heed_view* view) {
    return view->reference.x != HEED_UNSET_COORDINATE || view->reference.y != HEED_UNSET_COORDINATE ||
           view->reference.z != HEED_UNSET_COORDINATE;
}

/// Writes the explicit reference point, or else the camera's position, or else the origin. Returns false if the view
/// measures no distance: it has no explicit reference point, and either planes or a matrix that has no position.
/// It does not validate the view.
bool heed_view_resolve_reference(const heed_view* view, heed_vec3* reference);
