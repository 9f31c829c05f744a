// What must be true inside a world between any two calls.
#pragma once

#include "heed/heed.h"

/// Returns the levels of nodes in the taller tree.
uint32_t check_invariants(const heed_world* world);
