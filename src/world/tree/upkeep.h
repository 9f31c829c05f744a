// Upkeep keeps the trees efficient, with a little work in each update. No state depends on it, so it may stop at any
// point.
#pragma once

#include "world/storage/store.h"

/// This runs before the tests. It takes the objects that have moved out of the trees, refits dirty leaves, merges
/// thin ones, and reorders the dynamic set with what is left of the budget.
void heed_upkeep_evict_and_refit(heed_store* store);

/// The sweep runs after the tests, and visits part of the dynamic set in each update. It inserts resting objects into
/// the trees, and empties sparse blocks into the holes of others.
void heed_upkeep_sweep(heed_store* store);
