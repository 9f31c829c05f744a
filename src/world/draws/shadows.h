// The shadow views' part in heed_world_cull_to_draws. The views of one light share its tests, so a caster is tested
// once however many cascades it is in. occlusion.c takes these steps with its own, since they use its depth buffers.
#pragma once

#include "world/draws/pass.h"

/// Checks the view's light, and writes its index among the pass's, to which it is added if it is new.
heed_result heed_draw_pass_add_light(heed_draw_pass* pass, const heed_view* view, uint32_t* index);

/// Lists the receivers, gives the first scratch its testers for the plan, and finds the views that are unseen. The
/// depth buffers must have been drawn.
heed_result heed_draw_pass_begin_shadows(heed_draw_pass* pass);

/// Shares what the plan has left of each light's limit among the items, and gives each job its testers.
void heed_draw_pass_share_light_credit(heed_draw_pass* pass, uint32_t job_count);

/// Gives a job's testers the credit for one item.
void heed_draw_pass_reset_light_credit(const heed_draw_pass* pass, const heed_draw_item* item,
                                       heed_draw_testers* testers);

/// The children of a node if `boxes` is set, and otherwise the objects of `block`.
typedef struct heed_draw_casters {
    const heed_boxes8* boxes;
    bool are_leaves;
    const heed_draw_block* block;
    /// The lanes that may be dropped.
    uint64_t lanes;
} heed_draw_casters;

/// `visible` has the lanes that each of the `count` tests finds visible. This removes those that its light drops.
void heed_draw_pass_drop_casters(const heed_draw_pass* pass, const heed_draw_casters* casters,
                                 const heed_view_test* tests, uint32_t count, heed_draw_testers* testers,
                                 uint64_t* visible);
