// The first parallel step of heed_world_cull_to_draws: tests each item's objects in the views that may see them, and
// chooses a level once for each object that any view draws.
#pragma once

#include "world/draws/levels.h"
#include "world/draws/proxy_resolver.h"

/// Fills in the visits and the output blocks. It fails, if at all, before it changes the list's level records.
/// `resolvers` has one for each job, or is null if the world has no proxies.
heed_result heed_draw_pass_cull(heed_draw_pass* pass, const heed_workers* workers, uint32_t job_count,
                                heed_proxy_resolver* resolvers, heed_fade_frame* fade_frame);
