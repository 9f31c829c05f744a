// The serial step of heed_world_cull_to_draws: traverses the upper nodes for all views together, and makes the items.
#pragma once

#include "world/draws/pass.h"

/// Replaces the pass's items and visits, and reserves their outputs. Also assigns each item to one of `*job_count`
/// jobs, which it chooses.
heed_result heed_draw_pass_plan(heed_draw_pass* pass, const heed_workers* workers, uint32_t* job_count);
