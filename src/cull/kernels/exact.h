// For exact views: hides what is off an edge or a corner. Part of body.h.
//
// An object whose centre is inside all planes touches the view. That leaves a thin shell of candidates, which no plane
// hides although their centres may be outside one. They are tested one at a time.
#pragma once

#include "cull/exact.h"
#include "cull/kernels/shapes.h"

HEED_INLINE wide_mask find_corner_candidates(const cull_tile* t, size_t i, wide_float min_excess) {
    return wide_and_not(wide_less(min_excess, t->center_excess[i]), t->outside[i]);
}

/// `first` is the index of the block's first wide value in the tile.
static HEED_NOINLINE void test_corner_candidates(const heed_classifier* classifier, const heed_batch* batch,
                                                 cull_tile* restrict t, size_t first, uint64_t candidates) {
    uint64_t separated = 0;
    while (candidates != 0) {
        uint32_t lane = heed_pop_lowest_bit(&candidates);
        separated |= (uint64_t)heed_is_off_corner(classifier, batch, t->first + first * LANES + lane) << lane;
    }
    if (separated != 0) {
        float flags[HEED_BLOCK];
        for (uint32_t lane = 0; lane < HEED_BLOCK; lane++) {
            flags[lane] = (float)(separated >> lane & 1);
        }
        for (size_t i = 0; i < HEED_BLOCK / LANES; i++) {
            t->outside[first + i] = wide_or(t->outside[first + i], wide_above(wide_load(flags + i * LANES), 0));
        }
    }
}

/// `error_bound` is how much too low `center_excess` may be. Unless `is_valid` is set, the tile must have distances,
/// whose NaNs mark the bad bounds.
HEED_INLINE void hide_off_corners(const heed_classifier* classifier, const heed_batch* batch, wide_float error_bound,
                                  bool is_valid, cull_tile* restrict t) {
    wide_float min_excess = wide_negate(error_bound);
    for (size_t first = 0, count = t->count; first < count; first += HEED_BLOCK / LANES) {
        wide_mask any = find_corner_candidates(t, first, min_excess);
        HEED_UNROLL
        for (size_t i = 1; i < HEED_BLOCK / LANES; i++) {
            any = wide_or(any, find_corner_candidates(t, first + i, min_excess));
        }
        if (!HEED_UNLIKELY(wide_bits(any) != 0)) {
            continue;
        }
        uint64_t candidates = 0;
        for (size_t lane = 0; lane < HEED_BLOCK; lane += BYTE_LANES) {
            wide_mask masks[STEP];
            FOR_STEP(i) {
                size_t at = first + lane / LANES + i;
                masks[i] = find_corner_candidates(t, at, min_excess);
                if (!is_valid) {
                    masks[i] = wide_and_not(masks[i], wide_either_is_nan(t->distance[at], t->distance[at]));
                }
            }
            candidates |= wide_step_bits(masks) << lane;
        }
        test_corner_candidates(classifier, batch, t, first, candidates);
    }
}
