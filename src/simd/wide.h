// The wide functions that kernels are written in. A file includes one instruction set's header, and then this.
// No operator is used on a wide value, so any compiler that has intrinsics takes the code.
//
// Each instruction set defines LANES, and four types: wide_float, wide_int, wide_mask (a boolean per lane) and
// wide_byte, which has a byte for each lane of STEP wide values. Its functions work lane by lane, are correctly rounded
// and give the same bits as every other's. Those whose names do not say it all:
//
// wide_read, wide_write    Lanes in the order of memory. No address needs any alignment.
// wide_load                32 bits for each object. Which object goes in which lane is up to the instruction set.
// wide_store               The inverse of wide_load.
// wide_load_rows           Four floats for each object, `stride` bytes apart, in wide_load's order.
// wide_pack, _pack_masks   Narrows values from 0 to 127, or masks to 0 and 255, from wide_load's order to memory's.
// wide_step_bits           The same, to a bit for each object.
// wide_bits, _byte_bits    Bit i is lane i of a mask, or the top bit of byte i.
// wide_mul_add             a * b + c, rounded once or twice. No result may depend on which.
// wide_min, wide_max       Instruction sets disagree on what a NaN gives, so no result may depend on it.
// wide_select, wide_keep   `a` where the mask is set. Elsewhere `b`, or 0.
// wide_and_not             `a` and not `b`.
// wide_truncate            Towards zero. The value is within range.
// wide_count               Adds 1 where the mask is set.
// wide_byte_equal          255 where they are, and 0 elsewhere. Bytes are unsigned.
// wide_look_up             For each object, the entry that the low three bits of its byte pick, in wide_load's order.
//                          Only the sets that define WIDE_CAN_LOOK_UP have it.
//
// Proofs and occlusion work on eight elements at a time. For them, the sets of at most eight lanes also have:
//
// wide_widen               A byte to each lane, in the order of memory.
// wide_low_bytes           Lets byte functions work on the low byte of each lane. wide_int_from_low_bytes undoes it.
// wide_ones_from           The bits from `first` up: all of them below 0, and none from 32.
// wide_transpose_bytes     Within each four of eight lanes, exchanges byte j of lane i with byte i of lane j.
// wide_permute             For each index, from 0 to 7, that one of eight lanes.
#pragma once

#include "base/bits.h"

enum {
    BYTE_LANES = STEP * LANES
};

#define FOR_STEP(i)                                                                                                    \
    HEED_UNROLL                                                                                                        \
    for (size_t i = 0; (i) < STEP; (i)++)

// ---- Floats and masks ----

HEED_INLINE wide_float wide_scale(wide_float a, float factor) {
    return wide_mul(a, wide_splat(factor));
}

HEED_INLINE wide_float wide_offset(wide_float a, float term) {
    return wide_add(a, wide_splat(term));
}

HEED_INLINE wide_float wide_invert(wide_float a) {
    return wide_div(wide_splat(1), a);
}

HEED_INLINE wide_float wide_negate(wide_float a) {
    return wide_as_float(wide_int_xor(wide_as_int(a), wide_int_splat(INT32_MIN)));
}

/// `magnitude`, which is not negative, with the sign of `sign`.
HEED_INLINE wide_float wide_copy_sign(wide_float magnitude, wide_float sign) {
    wide_int sign_bit = wide_int_and(wide_as_int(sign), wide_int_splat(INT32_MIN));
    return wide_as_float(wide_int_or(wide_as_int(magnitude), sign_bit));
}

HEED_INLINE wide_float wide_clamp(wide_float a, float min, float max) {
    return wide_min(wide_max(a, wide_splat(min)), wide_splat(max));
}

HEED_INLINE wide_mask wide_greater(wide_float a, wide_float b) {
    return wide_less(b, a);
}

HEED_INLINE wide_mask wide_above(wide_float a, float limit) {
    return wide_less(wide_splat(limit), a);
}

HEED_INLINE wide_mask wide_below(wide_float a, float limit) {
    return wide_less(a, wide_splat(limit));
}

HEED_INLINE wide_mask wide_not(wide_mask mask) {
    return wide_and_not(wide_everywhere(true), mask);
}

HEED_INLINE wide_float wide_nan_where(wide_mask mask, wide_float a) {
    return wide_as_float(wide_int_or(wide_int_from_mask(mask), wide_as_int(a)));
}

// ---- Integers and bytes ----

HEED_INLINE wide_int wide_int_read(const void* address) {
    return wide_as_int(wide_read(address));
}

HEED_INLINE void wide_int_write(void* address, wide_int a) {
    wide_write(address, wide_as_float(a));
}

HEED_INLINE wide_int wide_int_keep(wide_mask mask, wide_int a) {
    return wide_int_and(wide_int_from_mask(mask), a);
}

/// Where `a` has none of the bits.
HEED_INLINE wide_mask wide_int_lacks(wide_int a, uint32_t bits) {
    return wide_int_equal(wide_int_and(a, wide_int_splat((int32_t)bits)), wide_int_splat(0));
}

/// Each byte of `mask` is 0 or 255.
HEED_INLINE wide_byte wide_byte_select(wide_byte mask, wide_byte a, wide_byte b) {
    return wide_byte_or(wide_byte_and(mask, a), wide_byte_and_not(b, mask));
}

#if !defined(WIDE_HAS_OWN_LIST_BITS)
/// Writes `first` plus the index of each of the `count` set bits, as 32-bit values. `indices` needs capacity for 64,
/// and the rest may be overwritten.
HEED_INLINE void wide_list_bits(uint64_t bits, uint32_t count, uint32_t first, char* indices) {
    // Writing eight at a time, even past `count`, makes the loop's length predictable.
    for (uint32_t done = 0; done < count; done += 8) {
        HEED_UNROLL
        for (uint32_t i = 0; i < 8; i++) {
            uint32_t index = first + heed_lowest_bit(bits | heed_bit(63));
            memcpy(indices + (done + i) * sizeof index, &index, sizeof index);
            bits &= bits - 1;
        }
    }
}
#endif

/// As wide_load_rows, for six floats.
HEED_INLINE void wide_load_sixes(const char* address, size_t stride, wide_float columns[6]) {
#if defined(WIDE_HAS_OWN_PACKED_SIXES)
    if (stride == 6 * sizeof(float)) {
        wide_load_packed_sixes(address, columns);
        return;
    }
#endif
    wide_float back[4];
    wide_load_rows(address, stride, columns);
    wide_load_rows(address + 2 * sizeof(float), stride, back);
    columns[4] = back[2];
    columns[5] = back[3];
}

// ---- Vectors ----

typedef struct wide3 {
    wide_float x, y, z;
} wide3;

HEED_INLINE wide3 wide3_add(wide3 a, wide3 b) {
    return (wide3){wide_add(a.x, b.x), wide_add(a.y, b.y), wide_add(a.z, b.z)};
}

HEED_INLINE wide3 wide3_sub(wide3 a, wide3 b) {
    return (wide3){wide_sub(a.x, b.x), wide_sub(a.y, b.y), wide_sub(a.z, b.z)};
}

HEED_INLINE wide3 wide3_scale(wide3 v, wide_float factor) {
    return (wide3){wide_mul(v.x, factor), wide_mul(v.y, factor), wide_mul(v.z, factor)};
}

HEED_INLINE wide3 wide3_abs(wide3 v) {
    return (wide3){wide_abs(v.x), wide_abs(v.y), wide_abs(v.z)};
}

HEED_INLINE wide_float wide3_sum(wide3 v) {
    return wide_add(wide_add(v.x, v.y), v.z);
}

HEED_INLINE wide_float wide3_dot(wide3 a, wide3 b) {
    return wide3_sum((wide3){wide_mul(a.x, b.x), wide_mul(a.y, b.y), wide_mul(a.z, b.z)});
}

HEED_INLINE wide_float wide3_length(wide3 v) {
    return wide_sqrt(wide3_dot(v, v));
}

/// The sum of the magnitudes, which is at least the length.
HEED_INLINE wide_float wide3_size(wide3 v) {
    return wide3_sum(wide3_abs(v));
}
