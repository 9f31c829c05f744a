// One view of a scenario file, and its camera.
#pragma once

#include "common/json.h"
#include "scenario/scenario.h"

constexpr heed_resolution DEFAULT_RESOLUTION = {1920, 1080};

/// By heed_counts, and then null.
extern const char* const counts_names[];

/// By heed_occlusion_mode, and then null.
extern const char* const occlusion_names[];

/// Gives the view the default resolution, if it has any use for one.
void set_default_resolution(heed_view* view, const occluder_set* occluders);

/// Rejects every view that the library would reject.
heed_view read_view(json_value source, const occluder_set* occluders);
