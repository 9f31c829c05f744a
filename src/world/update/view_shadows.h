// The shadow views' part in an update. Nothing lags here: a shadow view retests all that is within its planes, unless
// neither it nor any receiver has changed.
#pragma once

#include "world/world.h"

/// Makes the lights and lists the receivers. The depth buffers must have been drawn, and the snapshots updated.
void heed_world_begin_shadows(heed_world* world);

/// Shares what the plan has left of each shadow view's limit among its blocks. Returns an estimate of their tests'
/// cost, in the object tests that heed_count_jobs takes.
uint64_t heed_world_share_shadow_credit(heed_world* world);

/// As heed_find_dropped_regions, for the plan.
uint32_t heed_view_record_find_dropped_regions(heed_view_record* record, const heed_box_node* node, uint32_t lanes);

/// Hides the dropped objects of a batch that starts at `first_block`, for the job whose index is `job`.
void heed_view_record_drop_casters(const heed_view_record* record, uint32_t job, const heed_store* store,
                                   uint32_t first_block, const heed_batch* batch);
