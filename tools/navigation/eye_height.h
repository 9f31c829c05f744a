// Estimates the eye height, which model files do not specify.
#pragma once

#include "navigation/overview.h"

/// From the level's size, its ceilings and the usual units. It is above 0.
float guess_eye_height(const level_overview* overview, heed_box area);
