// Images of what a frame hides, and why.
#pragma once

#include "images/canvas.h"
#include "scenario/runner.h"

/// A runner and its latest frame.
typedef struct scene_snapshot {
    const scenario_runner* runner;
    frame_result frame;
} scene_snapshot;

/// Runs the scenario, and writes PNG files of some of its frames into `output_directory`, which it creates if needed.
/// `agents` is null, or has the same frames and stand-in agents for objects.
void write_images(const scenario_def* scenario, const scenario_def* agents, const char* output_directory);

/// The depth buffer of one of the views, which has a camera, twice: above with the kept objects outlined, and below
/// with the occluded ones. `agents` may be null.
canvas draw_depth_image(const scene_snapshot* objects, const scene_snapshot* agents, uint32_t view);

/// The occluders, the objects, the agents and the views from above. `agents` may be null.
canvas draw_map_image(const scenario_def* scenario, const scene_snapshot* objects, const scene_snapshot* agents);
