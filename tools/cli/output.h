// The forms of output. Each runs the whole scenario, and prints on stdout.
#pragma once

#include "navigation/survey.h"
#include "scenario/runner.h"

constexpr uint32_t NO_OBJECT = UINT32_MAX;

/// One JSON object for each frame, on a line of its own. `explained_object` is an object's index or NO_OBJECT.
void print_json_lines(const scenario_def* scenario, scenario_runner* runner, uint32_t explained_object);

/// A table of frames and a summary, as text. `survey` is null for a scenario file.
void print_report(const scenario_def* scenario, scenario_runner* runner, const level_survey* survey);

/// Why one object has its state, in each frame where the result changes, as text.
void print_history(const scenario_def* scenario, scenario_runner* runner, uint32_t object);
