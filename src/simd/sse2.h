// Four lanes, for every x86-64 CPU. wide.h describes the functions.
#pragma once

#include "base/compiler.h"

// <immintrin.h> takes about a second to parse, and many files include this one.
#include <emmintrin.h>

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define LANES 4
#define STEP 4

typedef __m128 wide_float;
typedef __m128i wide_int;
typedef __m128 wide_mask;
typedef __m128i wide_byte;

// ---- Floats ----

HEED_INLINE wide_float wide_splat(float value) {
    return _mm_set1_ps(value);
}

HEED_INLINE wide_float wide_read(const void* address) {
    return _mm_loadu_ps((const float*)address);
}

HEED_INLINE void wide_write(void* address, wide_float a) {
    _mm_storeu_ps((float*)address, a);
}

HEED_INLINE wide_float wide_load(const void* address) {
    return wide_read(address);
}

HEED_INLINE void wide_store(void* address, wide_float a) {
    wide_write(address, a);
}

HEED_INLINE void wide_load_rows(const char* address, size_t stride, wide_float columns[4]) {
    wide_float rows[4];
    HEED_UNROLL
    for (size_t i = 0; i < 4; i++) {
        rows[i] = wide_read(address + i * stride);
    }
    wide_float xy01 = _mm_shuffle_ps(rows[0], rows[1], 0x44), xy23 = _mm_shuffle_ps(rows[2], rows[3], 0x44);
    wide_float zw01 = _mm_shuffle_ps(rows[0], rows[1], 0xEE), zw23 = _mm_shuffle_ps(rows[2], rows[3], 0xEE);
    columns[0] = _mm_shuffle_ps(xy01, xy23, 0x88);
    columns[1] = _mm_shuffle_ps(xy01, xy23, 0xDD);
    columns[2] = _mm_shuffle_ps(zw01, zw23, 0x88);
    columns[3] = _mm_shuffle_ps(zw01, zw23, 0xDD);
}

HEED_INLINE wide_float wide_add(wide_float a, wide_float b) {
    return _mm_add_ps(a, b);
}

HEED_INLINE wide_float wide_sub(wide_float a, wide_float b) {
    return _mm_sub_ps(a, b);
}

HEED_INLINE wide_float wide_mul(wide_float a, wide_float b) {
    return _mm_mul_ps(a, b);
}

HEED_INLINE wide_float wide_div(wide_float a, wide_float b) {
    return _mm_div_ps(a, b);
}

HEED_INLINE wide_float wide_mul_add(wide_float a, wide_float b, wide_float c) {
    return wide_add(wide_mul(a, b), c);
}

HEED_INLINE wide_float wide_sqrt(wide_float a) {
    return _mm_sqrt_ps(a);
}

HEED_INLINE wide_float wide_abs(wide_float a) {
    return _mm_andnot_ps(_mm_set1_ps(-0.0f), a);
}

HEED_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return _mm_min_ps(a, b);
}

HEED_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return _mm_max_ps(a, b);
}

HEED_INLINE wide_mask wide_less(wide_float a, wide_float b) {
    return _mm_cmplt_ps(a, b);
}

HEED_INLINE wide_mask wide_less_equal(wide_float a, wide_float b) {
    return _mm_cmple_ps(a, b);
}

HEED_INLINE wide_mask wide_either_is_nan(wide_float a, wide_float b) {
    return _mm_cmpunord_ps(a, b);
}

HEED_INLINE wide_float wide_select(wide_mask mask, wide_float a, wide_float b) {
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}

HEED_INLINE wide_float wide_keep(wide_mask mask, wide_float a) {
    return _mm_and_ps(mask, a);
}

// ---- Masks ----

HEED_INLINE wide_mask wide_and(wide_mask a, wide_mask b) {
    return _mm_and_ps(a, b);
}

HEED_INLINE wide_mask wide_or(wide_mask a, wide_mask b) {
    return _mm_or_ps(a, b);
}

HEED_INLINE wide_mask wide_and_not(wide_mask a, wide_mask b) {
    return _mm_andnot_ps(b, a);
}

HEED_INLINE wide_mask wide_everywhere(bool is_set) {
    return _mm_castsi128_ps(_mm_set1_epi32(-(int32_t)is_set));
}

HEED_INLINE uint32_t wide_bits(wide_mask mask) {
    return (uint32_t)_mm_movemask_ps(mask);
}

// ---- Integers ----

HEED_INLINE wide_int wide_as_int(wide_float a) {
    return _mm_castps_si128(a);
}

HEED_INLINE wide_float wide_as_float(wide_int a) {
    return _mm_castsi128_ps(a);
}

HEED_INLINE wide_int wide_truncate(wide_float a) {
    return _mm_cvttps_epi32(a);
}

HEED_INLINE wide_int wide_int_from_mask(wide_mask mask) {
    return wide_as_int(mask);
}

HEED_INLINE wide_int wide_int_splat(int32_t value) {
    return _mm_set1_epi32(value);
}

HEED_INLINE wide_int wide_int_add(wide_int a, wide_int b) {
    return _mm_add_epi32(a, b);
}

HEED_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return _mm_sub_epi32(a, b);
}

HEED_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return _mm_and_si128(a, b);
}

HEED_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return _mm_or_si128(a, b);
}

HEED_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return _mm_xor_si128(a, b);
}

HEED_INLINE wide_int wide_int_and_not(wide_int a, wide_int b) {
    return _mm_andnot_si128(b, a);
}

HEED_INLINE wide_mask wide_int_equal(wide_int a, wide_int b) {
    return wide_as_float(_mm_cmpeq_epi32(a, b));
}

HEED_INLINE wide_mask wide_int_less(wide_int a, wide_int b) {
    return wide_as_float(_mm_cmpgt_epi32(b, a));
}

HEED_INLINE wide_int wide_count(wide_int counts, wide_mask mask) {
    return wide_int_sub(counts, wide_int_from_mask(mask));
}

// ---- Bytes ----

HEED_INLINE wide_byte wide_pack(const wide_int values[STEP]) {
    return _mm_packs_epi16(_mm_packs_epi32(values[0], values[1]), _mm_packs_epi32(values[2], values[3]));
}

HEED_INLINE wide_byte wide_pack_masks(const wide_mask masks[STEP]) {
    wide_int values[STEP] = {wide_as_int(masks[0]), wide_as_int(masks[1]), wide_as_int(masks[2]),
                             wide_as_int(masks[3])};
    return wide_pack(values);
}

HEED_INLINE wide_byte wide_byte_splat(uint8_t value) {
    return _mm_set1_epi8((char)value);
}

HEED_INLINE wide_byte wide_byte_read(const uint8_t* address) {
    return _mm_loadu_si128((const void*)address);
}

HEED_INLINE void wide_byte_write(uint8_t* address, wide_byte a) {
    _mm_storeu_si128((void*)address, a);
}

HEED_INLINE wide_byte wide_byte_add(wide_byte a, wide_byte b) {
    return _mm_add_epi8(a, b);
}

HEED_INLINE wide_byte wide_byte_and(wide_byte a, wide_byte b) {
    return _mm_and_si128(a, b);
}

HEED_INLINE wide_byte wide_byte_or(wide_byte a, wide_byte b) {
    return _mm_or_si128(a, b);
}

HEED_INLINE wide_byte wide_byte_and_not(wide_byte a, wide_byte b) {
    return _mm_andnot_si128(b, a);
}

HEED_INLINE wide_byte wide_byte_min(wide_byte a, wide_byte b) {
    return _mm_min_epu8(a, b);
}

HEED_INLINE wide_byte wide_byte_max(wide_byte a, wide_byte b) {
    return _mm_max_epu8(a, b);
}

HEED_INLINE wide_byte wide_byte_equal(wide_byte a, wide_byte b) {
    return _mm_cmpeq_epi8(a, b);
}

HEED_INLINE uint64_t wide_byte_bits(wide_byte a) {
    return (uint32_t)_mm_movemask_epi8(a);
}

HEED_INLINE uint64_t wide_step_bits(const wide_mask masks[STEP]) {
    return wide_byte_bits(wide_pack_masks(masks));
}

// ---- For at most eight lanes ----

HEED_INLINE wide_int wide_widen(const uint8_t* address) {
    int32_t four;
    memcpy(&four, address, sizeof four);
    return _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(four), _mm_setzero_si128()), _mm_setzero_si128());
}

HEED_INLINE wide_byte wide_low_bytes(wide_int a) {
    return a;
}

HEED_INLINE wide_int wide_int_from_low_bytes(wide_byte a) {
    return wide_int_and(a, wide_int_splat(0xFF));
}

/// SSE2 cannot shift each lane by its own count, but -2^n has the same bits, and can be made as a float.
HEED_INLINE wide_int wide_ones_from(wide_int first) {
    wide_int exponent =
        wide_int_and(wide_int_and(first, _mm_cmpgt_epi32(first, _mm_setzero_si128())), wide_int_splat(31));
    wide_int power = wide_int_add(_mm_slli_epi32(exponent, 23), wide_as_int(wide_splat(-1)));
    return wide_int_and(wide_truncate(wide_as_float(power)), _mm_cmplt_epi32(first, wide_int_splat(32)));
}

HEED_INLINE void wide_transpose_bytes(wide_int lanes[8 / LANES]) {
    HEED_UNROLL
    for (int i = 0; i < 4; i++) {
        lanes[i / 2] = _mm_unpacklo_epi8(lanes[i / 2], _mm_srli_si128(lanes[i / 2], 8));
    }
}

HEED_INLINE wide_float wide_permute(const wide_float lanes[8 / LANES], wide_int indices) {
    float values[8];
    int32_t sources[4];
    memcpy(values, lanes, sizeof values);
    memcpy(sources, &indices, sizeof sources);
    return _mm_setr_ps(values[sources[0]], values[sources[1]], values[sources[2]], values[sources[3]]);
}
