// The kernels, written once and compiled by each .c file in this directory. Every instruction set gives the same bits.
#pragma once

#include "cull/kernels/bounds.h"
#include "cull/kernels/states.h"

static uint64_t match_states(const heed_state* states, heed_filter filter) {
    uint64_t visible = 0, in_range = 0;
    for (size_t lane = 0; lane < HEED_BLOCK; lane += BYTE_LANES) {
        wide_byte bytes = wide_byte_read(states + lane);
        wide_byte band = wide_byte_and(bytes, wide_byte_splat(HEED_STATE_BAND_MASK));
        wide_byte raised = wide_byte_max(band, wide_byte_splat((uint8_t)filter.min_band));
        wide_byte lowered = wide_byte_min(band, wide_byte_splat((uint8_t)filter.max_band));
        visible |= wide_byte_bits(bytes) << lane;
        in_range |= wide_byte_bits(wide_byte_equal(raised, lowered)) << lane;
    }
    uint64_t matching = filter.visibility == HEED_VISIBLE ? visible : ~visible;
    return in_range & (filter.visibility == HEED_VISIBLE_OR_HIDDEN ? UINT64_MAX : matching);
}

static uint32_t list_visible(const heed_block_masks* masks, uint32_t block_count, uint32_t first, char* indices) {
    size_t count = 0;
    for (uint32_t block = 0; block < block_count; block++, first += HEED_BLOCK) {
        uint32_t listed = heed_count_bits(masks[block].visible);
        wide_list_bits(masks[block].visible, listed, first, indices + count * sizeof first);
        count += listed;
    }
    return (uint32_t)count;
}

#define KERNELS(name) {name, classify_blocks, match_states, list_visible, validate_blocks, find_overlaps}
