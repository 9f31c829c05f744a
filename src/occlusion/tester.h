// Tests objects and regions against a depth buffer, within its view's `occlusion_limit`.
#pragma once

#include "occlusion/buffer.h"

/// One thread's tests against one buffer.
typedef struct heed_occlusion_tester {
    const heed_depth_buffer* buffer;
    float margin;
    /// The work units that are left.
    int64_t credit;
    /// If `object_count` is above 0, that many objects in view share `shared_credit`, and each block starts with its
    /// part. Its results then depend neither on the blocks before it nor on how blocks are split among workers.
    int64_t shared_credit, object_count;
    heed_occlusion_counts counts;
} heed_occlusion_tester;

/// Its credit is what drawing has left of the limit.
heed_occlusion_tester heed_make_occlusion_tester(const heed_depth_buffer* buffer, float margin);

/// Whether the credit would be ample even if all of `object_count` objects were in view.
bool heed_occlusion_tester_has_ample_credit(const heed_occlusion_tester* tester, uint64_t object_count);

/// Shares its credit among at most `object_count` objects in view. Returns an estimate of their cost, in the
/// object tests that heed_count_jobs takes.
uint64_t heed_occlusion_tester_share_credit(heed_occlusion_tester* tester, uint64_t object_count);

/// What a world knows about a block.
typedef struct heed_block_hints {
    /// The lanes that will probably stay visible, and those that are to stay visible without a test.
    uint64_t likely_visible, skipped;
    /// Set this if its objects are neighbours, so that one proof may hide them all.
    bool tries_whole_block;
} heed_block_hints;

/// Tests the visible objects in one block of a classified batch, and hides those that are occluded. Objects that are
/// invalid or always visible are left alone.
void heed_hide_occluded_in_block(heed_occlusion_tester* tester, const heed_batch* batch, uint32_t block,
                                 heed_block_hints hints);

/// The same for all of a batch.
void heed_hide_occluded(heed_occlusion_tester* tester, const heed_batch* batch);

/// Tests bounds that have been gathered from `lanes`, and returns the lanes of those that are hidden.
uint64_t heed_find_occluded_bounds(heed_occlusion_tester* tester, const heed_bounds_block* bounds, uint64_t lanes);

/// Returns a bit for each box in `lanes` whose whole contents are occluded. Those are a block of objects each if
/// `are_leaves`, and otherwise more.
uint32_t heed_find_occluded_regions(heed_occlusion_tester* tester, const heed_boxes8* boxes, uint32_t lanes,
                                    bool are_leaves);
