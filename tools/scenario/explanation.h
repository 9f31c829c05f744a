// Why one object has its state in one frame: the library's results, with the names and numbers that they refer to.
#pragma once

#include "scenario/runner.h"

typedef enum presence : uint8_t {
    NOT_YET_ADDED,
    PRESENT,
    REMOVED,
} presence;

typedef struct view_explanation {
    heed_explanation result;
    /// Null if the view has no planes.
    const char* plane_name;
    /// The index of the occluder that the result names, or -1.
    int64_t occluder;
    uint32_t layers;
    /// What the view really adds to the combined state, which is never visibility if it has no camera.
    heed_counts counts;
    /// The thresholds around the band, with 0 before the first band and INFINITY after the last.
    float band_start, band_end;
    /// How far past `band_end` the object may go and stay in the band, and whether it is there now.
    float hysteresis;
    bool is_held;
} view_explanation;

/// Whether the object is behind an occluder although the update left it visible.
static inline bool is_hiding_pending(const view_explanation* view) {
    return view->occluder >= 0 && heed_state_is_visible(view->result.state);
}

typedef struct object_explanation {
    presence presence;
    /// These are zero unless the object is present.
    uint32_t layers;
    heed_state combined;
    uint32_t view_count;
    view_explanation views[HEED_MAX_VIEWS];
} object_explanation;

/// `frame` is the runner's latest.
object_explanation explain_object(const scenario_def* scenario, const scenario_runner* runner,
                                  const frame_result* frame, uint32_t object);
