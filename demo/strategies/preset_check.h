// The strategies are comparable only if heed's game preset requests the same work as the hand-written code.
#pragma once

#include "heed/budget.h"

/// Exits unless each of `budget`'s channels has the tiers and periods in game/rules.h.
void check_preset(const heed_budget* budget);
