// Transforms arrays of local bounds.
#pragma once

#include "world/kernel.h"

/// Takes a checked batch of any length.
void heed_transform_all_bounds(const heed_world_kernels* kernels, heed_transform_batch batch);
