// Prepares the resolvers for a call that fills a list from a world with proxies.
#pragma once

#include "detail/list.h"
#include "world/draws/proxy_resolver.h"
#include "world/world.h"

/// The working memory, which a world keeps between calls.
typedef struct heed_proxy_pass heed_proxy_pass;

/// For heed_world_cull_to_draws, whose history is the list's. Writes an array of `job_count` resolvers, or null if the
/// world has no proxies. The proxies must have been refreshed.
heed_result heed_world_begin_list_proxies(heed_world* world, heed_draw_list* list, const heed_detail_camera* camera,
                                          int64_t elapsed_ns, uint32_t job_count, heed_proxy_resolver** resolvers);

/// The same for heed_world_fill_draw_list, which has one job and no timed fades. The history is that of `detail_view`,
/// so that its shadows agree with it.
heed_result heed_world_begin_view_proxies(heed_world* world, heed_draw_list* list, const heed_detail_camera* camera,
                                          heed_view_id detail_view, heed_proxy_resolver** resolver);

/// Accepts null.
void heed_proxy_pass_destroy(heed_tracked_allocator* allocator, heed_proxy_pass* pass);
