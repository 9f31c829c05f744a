#pragma once

#include "heed/budget.h"

/// Holds between any two calls.
void check_budget_invariants(const heed_budget* budget);

/// Also checks, by a scan of all members, that an update has left out none that needed attention.
void check_updated_budget(const heed_budget* budget);
