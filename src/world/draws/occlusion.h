// Occlusion's part in heed_world_cull_to_draws: each view's depth buffer, and the sharing of its limit among the items.
// Each step includes that of the lights, in shadows.h.
#pragma once

#include "world/draws/pass.h"
#include "world/view_set.h"

/// Gives a depth buffer to each view that has a resolution, and the first scratch its testers for the plan. It uses the
/// buffer of one of `world_views` if the last update drew the same one, and otherwise draws its own.
heed_result heed_draw_pass_begin_occlusion(heed_draw_pass* pass, const heed_view* views,
                                           const heed_view_set* world_views, const heed_scene* scene,
                                           const heed_workers* workers);

/// Shares what the plan has left of each view's limit among the items, and gives each job its testers.
heed_result heed_draw_pass_share_occlusion_credit(heed_draw_pass* pass, uint32_t job_count);

/// Gives a job's testers the credit for one item.
void heed_draw_pass_reset_item_credit(const heed_draw_pass* pass, const heed_draw_item* item,
                                      heed_draw_testers* testers);

/// Tells the pass's own depth buffers what their tests have found.
void heed_draw_pass_end_occlusion(heed_draw_pass* pass, uint32_t job_count);
