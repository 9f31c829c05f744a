// The channels of each heed_preset. They are built through the public interface alone.
#pragma once

#include "heed/budget.h"

heed_result heed_budget_add_preset_channels(heed_budget* budget, uint32_t preset);
