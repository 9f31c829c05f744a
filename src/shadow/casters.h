// Finds the casters whose shadows no receiver sees, which are *dropped*.
#pragma once

#include "shadow/kernel.h"
#include "shadow/receiver.h"

/// One thread's tests for one light.
typedef struct heed_caster_tester {
    const heed_light_source* light;
    /// A list that has the light's receivers, and may have others. If it has none of the light's, nothing is dropped.
    heed_shadow_receiver* receivers;
    heed_caster_sweeper* sweep;
    /// The entry of each receiver's `job_counts` to add to, or HEED_NONE.
    uint32_t job;
    /// The work units that are left for tests against depth buffers.
    int64_t credit;
} heed_caster_tester;

/// Its credit is the whole of the light's limit.
heed_caster_tester heed_make_caster_tester(const heed_light_source* light, heed_shadow_receiver* receivers,
                                           heed_kernel kernel, uint32_t job);

/// Whether no receiver sees anything that a spot or point light lights through one of its views, which must have been
/// the source of `classifier`. That view then needs no casters. False for a sun.
bool heed_is_light_view_unseen(heed_caster_tester* tester, const heed_classifier* classifier);

/// Returns a bit for each box in `lanes` whose whole contents are dropped. `are_leaves` is as for
/// heed_find_occluded_regions.
uint32_t heed_find_dropped_regions(heed_caster_tester* tester, const heed_boxes8* boxes, uint32_t lanes,
                                   bool are_leaves);

/// Returns those of `lanes` that are dropped, in a block of a world's packed bounds.
uint64_t heed_find_dropped_casters(heed_caster_tester* tester, heed_shape shape, const char* bounds, uint64_t lanes);
