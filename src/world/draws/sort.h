// The second parallel step of heed_world_cull_to_draws: sorts each view's draws into the list's results.
#pragma once

#include "world/draws/pass.h"

/// The list's results stay as they were if this fails.
heed_result heed_draw_pass_sort(heed_draw_pass* pass, const heed_workers* workers);
