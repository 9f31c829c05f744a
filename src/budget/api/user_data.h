// For a layer above the budget that keeps an index in each member's user data.
#pragma once

#include "heed/budget.h"

/// Sets an object's user data in the world, and also in its transitions and ticks from the last update. Linear in the
/// number of channels.
void heed_budget_replace_user_data(heed_budget* budget, heed_object_id id, uint64_t user_data);
