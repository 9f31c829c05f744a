// Masks of 64 bits, and other small helpers.
#pragma once

#include "base/compiler.h"

#include <stddef.h>

HEED_INLINE uint64_t heed_bit(uint32_t index) {
    return (uint64_t)1 << (index % 64);
}

/// The lowest `count` bits, or all 64.
HEED_INLINE uint64_t heed_low_bits(uint32_t count) {
    return count < 64 ? heed_bit(count) - 1 : UINT64_MAX;
}

/// Clears the lowest set bit and returns its index.
HEED_INLINE uint32_t heed_pop_lowest_bit(uint64_t* bits) {
    uint32_t index = heed_lowest_bit(*bits);
    *bits &= *bits - 1;
    return index;
}

/// `bits` must not be zero.
HEED_INLINE uint32_t heed_highest_bit(uint32_t bits) {
    HEED_UNROLL
    for (uint32_t shift = 1; shift < 32; shift *= 2) {
        bits |= bits >> shift;
    }
    return heed_count_bits(bits) - 1;
}

HEED_INLINE uint32_t heed_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

HEED_INLINE uint32_t heed_max(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

HEED_INLINE uint32_t heed_divide_up(uint32_t value, uint32_t divisor) {
    return (value + divisor - 1) / divisor;
}

HEED_INLINE void heed_prefetch_range(const void* start, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64) {
        HEED_PREFETCH((const char*)start + offset);
    }
}
