// The notes in a model's report: why little was hidden, and how reliable the figures are.
#pragma once

#include "navigation/survey.h"

/// Of what the frustum kept over the run, the fractions that occlusion hid.
typedef struct occluded_fractions {
    double objects, triangles, agents;
} occluded_fractions;

void print_advice(const scenario_def* scenario, const level_survey* survey, occluded_fractions occluded);
