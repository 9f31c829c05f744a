// Occlusion's part in an update: drawing each view's depth buffer, and sharing its limit among the tests.
#pragma once

#include "world/world.h"

/// Draws the depth buffers that are out of date, and gives each occluding view its tester for the plan.
void heed_world_begin_occlusion(heed_world* world);

/// Shares what the plan has left of each view's limit among the objects to test. Returns an estimate of those tests'
/// cost, in the object tests that heed_count_jobs takes.
uint64_t heed_world_share_occlusion_credit(heed_world* world);

/// Hides the occluded objects of a batch that starts at `first_block`, for the job whose index is `job`.
void heed_world_occlude_blocks(const heed_world* world, heed_view_record* record, uint32_t job, const heed_store* store,
                               uint32_t first_block, const heed_batch* batch);

/// Tells each depth buffer what its tests have found.
void heed_world_end_occlusion(heed_world* world, uint32_t job_count);
