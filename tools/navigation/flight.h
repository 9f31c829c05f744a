// A model file as a scenario.
#pragma once

#include "import/model.h"
#include "navigation/level_area.h"
#include "scenario/scenario.h"

typedef struct level_summary {
    model_summary model;
    level_area area;
    float eye_height;
    bool is_eye_height_guessed;
} level_summary;

/// The model's placed meshes, and a camera that weaves through them from one end of the level to the other.
/// An `eye_height` of 0 is guessed.
scenario_def plan_flight(const char* model_path, up_axis up, float eye_height, level_summary* summary);
