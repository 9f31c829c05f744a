// What the budgets see of the observers: each object's nearest band, and how near it is.
#pragma once

#include "heed/interest.h"
#include "world/changes/change_set.h"

/// Tells the budgets of the objects whose nearest band this update has changed.
void heed_interest_update_nearest_bands(heed_interest* interest);

/// The `measure` hook of a heed_observer_source.
void heed_interest_measure(const heed_change_set* change_set, uint32_t slot, heed_distance_key* nearest);
