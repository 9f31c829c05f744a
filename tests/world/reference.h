// The rules for states and spatial queries, stated plainly in doubles. Nothing here uses heed's own arithmetic.
#pragma once

#include "support/cameras.h"

/// Rounding may resolve a close call towards "yes", and never towards "no".
typedef enum answer {
    SURELY_NO,
    TOO_CLOSE,
    SURELY_YES,
} answer;

static inline bool is_allowed(bool result, answer expected) {
    return expected != (result ? SURELY_NO : SURELY_YES);
}

/// A view's planes.
typedef struct volume {
    reference_plane planes[HEED_MAX_PLANES];
    /// How much each plane's uncertainty exceeds that of a float.
    double blurs[HEED_MAX_PLANES];
    uint32_t count;
    point reference;
    double margin;
    bool is_exact;
} volume;

volume make_volume(const heed_view* view);

static inline bool has_volume(const heed_view* view) {
    return view->camera.kind != HEED_CAMERA_NONE || view->plane_count > 0;
}

double distance_to_object(point p, const heed_object* object);

/// As the view measures it, before any scale.
double distance_in_view(const heed_view* view, const heed_object* object);

answer touches_volume(const heed_object* object, const volume* space);
/// Exactly, for a box that may be turned and sheared.
answer cell_touches_volume(point center, const point half_axes[3], const volume* space);
answer touches_sphere(const heed_object* object, heed_sphere sphere);
answer touches_box(const heed_object* object, heed_box box);

/// Checks that `state` may follow `previous`. Returns whether it is the only state that may.
bool check_state(const heed_object* object, const heed_view* view, const volume* space, const heed_bands* bands,
                 heed_state previous, heed_state state);
