// Hides objects of a batch that has been classified, for the tests that follow those of the planes.
#pragma once

#include "base/bits.h"
#include "cull/kernel.h"

/// Returns those of a block's `lanes` that are visible, and are neither invalid nor always visible.
HEED_INLINE uint64_t heed_batch_select_hideable(const heed_batch* batch, uint32_t block, uint64_t lanes) {
    lanes &= batch->masks[block].visible & ~batch->masks[block].invalid;
    for (uint64_t rest = batch->flags != NULL ? lanes : 0; rest != 0;) {
        uint32_t lane = heed_pop_lowest_bit(&rest);
        lanes ^= (uint64_t)heed_state_is_visible(batch->flags[block * HEED_BLOCK + lane]) << lane;
    }
    return lanes;
}

/// Updates the block's states and masks.
HEED_INLINE void heed_batch_hide_lanes(const heed_batch* batch, uint32_t block, uint64_t lanes) {
    heed_block_masks* masks = &batch->masks[block];
    uint64_t changed = masks->changed & ~lanes;
    masks->visible &= ~lanes;
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes), index = block * HEED_BLOCK + lane;
        heed_state state = batch->current[index] &= HEED_STATE_BAND_MASK;
        changed |= (uint64_t)(state != batch->previous[index]) << lane;
    }
    masks->changed = changed;
}
