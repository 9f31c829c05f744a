// The kernels of detail/kernel.h, written once and compiled by each .c file in this directory.
#pragma once

#include "detail/kernels/blocks.h"
#include "detail/kernels/levels.h"

static uint32_t list_lanes(const uint64_t* masks, uint64_t blocks, uint32_t first, uint32_t* positions) {
    uint32_t count = 0;
    while (blocks != 0) {
        uint32_t block = heed_pop_lowest_bit(&blocks), lane_count = heed_count_bits(masks[block]);
        wide_list_bits(masks[block], lane_count, first + block * HEED_BLOCK, (char*)(positions + count));
        count += lane_count;
    }
    return count;
}

#define DETAIL_KERNELS {measure_block, append_levels, choose_levels, list_in_range, cull_block, bound_block, list_lanes}
