// Decides which blocks an update must test.
#pragma once

#include "world/world.h"

/// Fills the work list and the state tables' `plans`. Returns roughly how many object tests they will take.
uint64_t heed_world_plan_work(heed_world* world);
