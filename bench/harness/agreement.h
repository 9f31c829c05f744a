// Checks that implementations gave the same results, apart from rounding. Each exits if they did not.
#pragma once

#include "scenes/field.h"

static inline double distance_to_sphere(heed_vec3 point, heed_sphere sphere) {
    double x = sphere.center.x, y = sphere.center.y, z = sphere.center.z;
    return hypot(hypot(x - point.x, y - point.y), z - point.z) - sphere.radius;
}

/// Whether rounding could put `distance` on either side of a threshold, or of a threshold plus its hysteresis.
bool is_near_threshold(const field* scene, double distance);

/// Hysteresis keeps a difference that rounding once made, so a few objects may be held in different bands.
/// This allows for `count` of them only if that is far fewer than an implementation without hysteresis would get wrong.
void check_hysteresis_mismatch_count(const char* benchmark_name, const field* scene, uint32_t count);

/// Whether hysteresis could hold an object at `distance` in each of the two states' bands.
bool can_hysteresis_explain(const field* scene, double distance, heed_state a, heed_state b);

void check_agreement(const char* benchmark_name, const field* scene, const camera_pose* camera, const heed_state* a,
                     const heed_state* b);

/// For two lists of visible indices in any order.
void check_lists_agree(const char* benchmark_name, const field* scene, const camera_pose* camera, bool as_boxes,
                       const uint32_t* a, uint32_t a_count, const uint32_t* b, uint32_t b_count);

/// For totals over many frames, since rounding may shift an event to the next frame.
void check_event_counts(const char* benchmark_name, uint64_t a, uint64_t b);
