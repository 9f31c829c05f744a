// Runs a scenario through the library, a frame at a time.
#pragma once

#include "scenario/scenario.h"

/// Sentinel for the state of a removed object. No real state has this band.
#define STATE_REMOVED HEED_STATE_BAND_MASK

/// Sentinel for the level of an object that is not drawn.
constexpr uint8_t LEVEL_NOT_DRAWN = UINT8_MAX;

typedef struct object_event {
    uint32_t object;
    heed_change change;
} object_event;

typedef struct occluder_state {
    heed_mat4 transform;
    bool is_enabled;
} occluder_state;

typedef enum outcome : uint8_t {
    OUTCOME_REMOVED,
    OUTCOME_VISIBLE,
    /// Hidden even without occluders: by the frustums, its layers or the last band.
    OUTCOME_OUTSIDE,
    OUTCOME_OCCLUDED,
    OUTCOME_COUNT,
} outcome;

/// Removed objects are left out.
typedef struct frame_counts {
    uint32_t objects[OUTCOME_COUNT];
    uint64_t triangles[OUTCOME_COUNT];
    uint32_t in_band[HEED_MAX_THRESHOLDS + 1];
} frame_counts;

/// The arrays belong to the runner, and last until its next step.
typedef struct frame_result {
    uint32_t frame_index;
    /// Combined over the views, for each object that has been added so far.
    const heed_state* states;
    uint32_t object_count;
    /// What the states would be without occluders, if the scenario has any.
    const heed_state* unoccluded_states;
    const frame_counts* counts;
    /// By ascending object index.
    const object_event* events;
    uint32_t event_count;
    /// Each occluder as it is now.
    const occluder_state* occluders;
    const heed_view* views;
    uint32_t view_count;
    /// The library's time for the frame's changes, its update and its draw list.
    double microseconds;
    /// What that time would be without occluders, if the scenario has any.
    double unoccluded_microseconds;
} frame_result;

outcome get_outcome(const frame_result* frame, uint32_t object);

/// Picks up to `limit` of `frame_count` frames, evenly, with the first and the last among them.
static inline bool is_frame_sampled(uint32_t frame_index, uint32_t frame_count, uint32_t limit) {
    uint32_t last = frame_count - 1, spacing = frame_count <= limit ? 1 : (last - 1) / (limit - 1) + 1;
    return frame_index % spacing == 0 || frame_index == last;
}

typedef struct scenario_runner scenario_runner;

/// Loads the occluders and the initial objects. The scenario must outlive the runner.
scenario_runner* runner_create(const scenario_def* scenario);

void runner_destroy(scenario_runner* runner);

/// Runs the next frame, of which there must be one. Beyond the library's own work, its cost follows what changes.
frame_result runner_step(scenario_runner* runner);

/// Each object's level in the first view of the latest frame. The scenario has details. Linear in the objects.
const uint8_t* runner_get_levels(scenario_runner* runner);

/// The object and the view must both exist in the latest frame. The state and the cause are that frame's, so an object
/// whose hiding lags is visible, and has an `occluder`.
heed_explanation runner_explain_object(const scenario_runner* runner, uint32_t object, uint32_t view);

/// The occluder's index in the scenario, or -1 for none.
int64_t runner_find_occluder_index(const scenario_runner* runner, heed_occluder_id id);

/// The object must exist in the latest frame.
scenario_bounds runner_get_bounds(const scenario_runner* runner, uint32_t object);

/// The occluders as of the latest frame.
const heed_scene* runner_get_scene(const scenario_runner* runner);

heed_kernel runner_get_kernel(const scenario_runner* runner);
