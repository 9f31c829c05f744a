// One lane, in plain C, for any CPU and compiler. wide.h describes the functions.
#pragma once

#include "base/compiler.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define LANES 1
#define STEP 1

// Structs, so that in every build an operator on a wide value, or one wide type in place of another, fails to compile.
typedef struct wide_float {
    float lane;
} wide_float;

typedef struct wide_int {
    int32_t lane;
} wide_int;

typedef struct wide_mask {
    int32_t lane;
} wide_mask;

typedef struct wide_byte {
    uint8_t lane;
} wide_byte;

// ---- Floats ----

HEED_INLINE wide_float wide_splat(float value) {
    return (wide_float){value};
}

HEED_INLINE wide_float wide_read(const void* address) {
    wide_float value;
    memcpy(&value, address, sizeof value);
    return value;
}

HEED_INLINE void wide_write(void* address, wide_float a) {
    memcpy(address, &a, sizeof a);
}

HEED_INLINE wide_float wide_load(const void* address) {
    return wide_read(address);
}

HEED_INLINE void wide_store(void* address, wide_float a) {
    wide_write(address, a);
}

HEED_INLINE void wide_load_rows(const char* address, size_t stride, wide_float columns[4]) {
    (void)stride;
    memcpy(columns, address, 4 * sizeof columns[0]);
}

HEED_INLINE wide_float wide_add(wide_float a, wide_float b) {
    return (wide_float){a.lane + b.lane};
}

HEED_INLINE wide_float wide_sub(wide_float a, wide_float b) {
    return (wide_float){a.lane - b.lane};
}

HEED_INLINE wide_float wide_mul(wide_float a, wide_float b) {
    return (wide_float){a.lane * b.lane};
}

HEED_INLINE wide_float wide_div(wide_float a, wide_float b) {
    return (wide_float){a.lane / b.lane};
}

HEED_INLINE wide_float wide_mul_add(wide_float a, wide_float b, wide_float c) {
    return wide_add(wide_mul(a, b), c);
}

HEED_INLINE wide_float wide_sqrt(wide_float a) {
    return (wide_float){sqrtf(a.lane)};
}

HEED_INLINE wide_float wide_abs(wide_float a) {
    return (wide_float){fabsf(a.lane)};
}

HEED_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return (wide_float){a.lane < b.lane ? a.lane : b.lane};
}

HEED_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return (wide_float){a.lane > b.lane ? a.lane : b.lane};
}

HEED_INLINE wide_mask wide_less(wide_float a, wide_float b) {
    return (wide_mask){-(a.lane < b.lane)};
}

HEED_INLINE wide_mask wide_less_equal(wide_float a, wide_float b) {
    return (wide_mask){-(a.lane <= b.lane)};
}

HEED_INLINE wide_mask wide_either_is_nan(wide_float a, wide_float b) {
    // Not isunordered, which is a library call under MSVC.
    return (wide_mask){a.lane <= b.lane || a.lane > b.lane ? 0 : -1};
}

HEED_INLINE wide_float wide_select(wide_mask mask, wide_float a, wide_float b) {
    return (wide_float){mask.lane != 0 ? a.lane : b.lane};
}

HEED_INLINE wide_float wide_keep(wide_mask mask, wide_float a) {
    return wide_select(mask, a, wide_splat(0));
}

// ---- Masks ----

HEED_INLINE wide_mask wide_and(wide_mask a, wide_mask b) {
    return (wide_mask){a.lane & b.lane};
}

HEED_INLINE wide_mask wide_or(wide_mask a, wide_mask b) {
    return (wide_mask){a.lane | b.lane};
}

HEED_INLINE wide_mask wide_and_not(wide_mask a, wide_mask b) {
    return (wide_mask){a.lane & ~b.lane};
}

HEED_INLINE wide_mask wide_everywhere(bool is_set) {
    return (wide_mask){-(int32_t)is_set};
}

HEED_INLINE uint32_t wide_bits(wide_mask mask) {
    return (uint32_t)mask.lane & 1;
}

// ---- Integers ----

HEED_INLINE wide_int wide_as_int(wide_float a) {
    wide_int bits;
    memcpy(&bits, &a, sizeof bits);
    return bits;
}

HEED_INLINE wide_float wide_as_float(wide_int a) {
    return wide_read(&a);
}

HEED_INLINE wide_int wide_truncate(wide_float a) {
    return (wide_int){(int32_t)a.lane};
}

HEED_INLINE wide_int wide_int_from_mask(wide_mask mask) {
    return (wide_int){mask.lane};
}

HEED_INLINE wide_int wide_int_splat(int32_t value) {
    return (wide_int){value};
}

HEED_INLINE wide_int wide_int_add(wide_int a, wide_int b) {
    return (wide_int){a.lane + b.lane};
}

HEED_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return (wide_int){a.lane - b.lane};
}

HEED_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return (wide_int){a.lane & b.lane};
}

HEED_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return (wide_int){a.lane | b.lane};
}

HEED_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return (wide_int){a.lane ^ b.lane};
}

HEED_INLINE wide_int wide_int_and_not(wide_int a, wide_int b) {
    return (wide_int){a.lane & ~b.lane};
}

HEED_INLINE wide_mask wide_int_equal(wide_int a, wide_int b) {
    return (wide_mask){-(a.lane == b.lane)};
}

HEED_INLINE wide_mask wide_int_less(wide_int a, wide_int b) {
    return (wide_mask){-(a.lane < b.lane)};
}

HEED_INLINE wide_int wide_count(wide_int counts, wide_mask mask) {
    return (wide_int){counts.lane - mask.lane};
}

// ---- Bytes ----

HEED_INLINE wide_byte wide_pack(const wide_int values[STEP]) {
    return (wide_byte){(uint8_t)values[0].lane};
}

HEED_INLINE wide_byte wide_pack_masks(const wide_mask masks[STEP]) {
    return (wide_byte){(uint8_t)masks[0].lane};
}

HEED_INLINE wide_byte wide_byte_splat(uint8_t value) {
    return (wide_byte){value};
}

HEED_INLINE wide_byte wide_byte_read(const uint8_t* address) {
    return (wide_byte){*address};
}

HEED_INLINE void wide_byte_write(uint8_t* address, wide_byte a) {
    *address = a.lane;
}

HEED_INLINE wide_byte wide_byte_add(wide_byte a, wide_byte b) {
    return (wide_byte){(uint8_t)(a.lane + b.lane)};
}

HEED_INLINE wide_byte wide_byte_and(wide_byte a, wide_byte b) {
    return (wide_byte){(uint8_t)(a.lane & b.lane)};
}

HEED_INLINE wide_byte wide_byte_or(wide_byte a, wide_byte b) {
    return (wide_byte){(uint8_t)(a.lane | b.lane)};
}

HEED_INLINE wide_byte wide_byte_and_not(wide_byte a, wide_byte b) {
    return (wide_byte){(uint8_t)(a.lane & ~b.lane)};
}

HEED_INLINE wide_byte wide_byte_min(wide_byte a, wide_byte b) {
    return (wide_byte){(uint8_t)(a.lane < b.lane ? a.lane : b.lane)};
}

HEED_INLINE wide_byte wide_byte_max(wide_byte a, wide_byte b) {
    return (wide_byte){(uint8_t)(a.lane > b.lane ? a.lane : b.lane)};
}

HEED_INLINE wide_byte wide_byte_equal(wide_byte a, wide_byte b) {
    return (wide_byte){(uint8_t)(-(a.lane == b.lane))};
}

HEED_INLINE uint64_t wide_byte_bits(wide_byte a) {
    return a.lane >> 7;
}

HEED_INLINE uint64_t wide_step_bits(const wide_mask masks[STEP]) {
    return wide_bits(masks[0]);
}

// ---- For at most eight lanes ----

HEED_INLINE wide_int wide_widen(const uint8_t* address) {
    return (wide_int){*address};
}

HEED_INLINE wide_byte wide_low_bytes(wide_int a) {
    return (wide_byte){(uint8_t)a.lane};
}

HEED_INLINE wide_int wide_int_from_low_bytes(wide_byte a) {
    return (wide_int){a.lane};
}

HEED_INLINE wide_int wide_ones_from(wide_int first) {
    if (first.lane <= 0) {
        return (wide_int){-1};
    }
    return (wide_int){first.lane >= 32 ? 0 : (int32_t)(UINT32_MAX << first.lane)};
}

HEED_INLINE void wide_transpose_bytes(wide_int lanes[8 / LANES]) {
    uint32_t transposed[8] = {0};
    HEED_UNROLL
    for (uint32_t i = 0; i < 8; i++) {
        HEED_UNROLL
        for (uint32_t j = 0; j < 4; j++) {
            transposed[i / 4 * 4 + j] |= ((uint32_t)lanes[i].lane >> 8 * j & 0xFF) << 8 * (i % 4);
        }
    }
    memcpy(lanes, transposed, sizeof transposed);
}

HEED_INLINE wide_float wide_permute(const wide_float lanes[8 / LANES], wide_int indices) {
    return lanes[indices.lane];
}
