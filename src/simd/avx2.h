// Eight lanes. A file that includes this ends with HEED_END_TARGET, so users need no flags and older CPUs never meet
// it. wide.h describes the functions.
#pragma once

#include "simd/x86.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

HEED_BEGIN_TARGET("avx2,fma,bmi,popcnt")

#define LANES 8
#define STEP 4

typedef __m256 wide_float;
typedef __m256i wide_int;
typedef __m256 wide_mask;
typedef __m256i wide_byte;

// ---- Floats ----

HEED_INLINE wide_float wide_splat(float value) {
    return _mm256_set1_ps(value);
}

HEED_INLINE wide_float wide_read(const void* address) {
    return _mm256_loadu_ps((const float*)address);
}

HEED_INLINE void wide_write(void* address, wide_float a) {
    _mm256_storeu_ps((float*)address, a);
}

/// The low half of a register holds the even objects and the high half the odd ones, so packed spheres load whole.
HEED_INLINE wide_float wide_load(const void* address) {
    return _mm256_permutevar8x32_ps(wide_read(address), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
}

HEED_INLINE void wide_store(void* address, wide_float a) {
    wide_write(address, _mm256_permutevar8x32_ps(a, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

HEED_INLINE void wide_load_rows(const char* address, size_t stride, wide_float columns[4]) {
    wide_float rows[4];
    HEED_UNROLL
    for (size_t i = 0; i < 4; i++) {
        const char* even = address + 2 * i * stride;
        if (stride == sizeof(__m128)) {
            rows[i] = wide_read(even);
            HEED_LOAD_ONCE(rows[i]);
        } else {
            rows[i] = _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps((const void*)even)),
                                           _mm_loadu_ps((const void*)(even + stride)), 1);
        }
    }
    wide_float xy01 = _mm256_shuffle_ps(rows[0], rows[1], 0x44), xy23 = _mm256_shuffle_ps(rows[2], rows[3], 0x44);
    wide_float zw01 = _mm256_shuffle_ps(rows[0], rows[1], 0xEE), zw23 = _mm256_shuffle_ps(rows[2], rows[3], 0xEE);
    columns[0] = _mm256_shuffle_ps(xy01, xy23, 0x88);
    columns[1] = _mm256_shuffle_ps(xy01, xy23, 0xDD);
    columns[2] = _mm256_shuffle_ps(zw01, zw23, 0x88);
    columns[3] = _mm256_shuffle_ps(zw01, zw23, 0xDD);
}

HEED_INLINE wide_float wide_add(wide_float a, wide_float b) {
    return _mm256_add_ps(a, b);
}

HEED_INLINE wide_float wide_sub(wide_float a, wide_float b) {
    return _mm256_sub_ps(a, b);
}

HEED_INLINE wide_float wide_mul(wide_float a, wide_float b) {
    return _mm256_mul_ps(a, b);
}

HEED_INLINE wide_float wide_div(wide_float a, wide_float b) {
    return _mm256_div_ps(a, b);
}

HEED_INLINE wide_float wide_mul_add(wide_float a, wide_float b, wide_float c) {
    return _mm256_fmadd_ps(a, b, c);
}

HEED_INLINE wide_float wide_sqrt(wide_float a) {
    return _mm256_sqrt_ps(a);
}

HEED_INLINE wide_float wide_abs(wide_float a) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a);
}

HEED_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return _mm256_min_ps(a, b);
}

HEED_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return _mm256_max_ps(a, b);
}

HEED_INLINE wide_mask wide_less(wide_float a, wide_float b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

HEED_INLINE wide_mask wide_less_equal(wide_float a, wide_float b) {
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}

HEED_INLINE wide_mask wide_either_is_nan(wide_float a, wide_float b) {
    return _mm256_cmp_ps(a, b, _CMP_UNORD_Q);
}

HEED_INLINE wide_float wide_select(wide_mask mask, wide_float a, wide_float b) {
    return _mm256_blendv_ps(b, a, mask);
}

HEED_INLINE wide_float wide_keep(wide_mask mask, wide_float a) {
    return _mm256_and_ps(mask, a);
}

// ---- Masks ----

HEED_INLINE wide_mask wide_and(wide_mask a, wide_mask b) {
    return _mm256_and_ps(a, b);
}

HEED_INLINE wide_mask wide_or(wide_mask a, wide_mask b) {
    return _mm256_or_ps(a, b);
}

HEED_INLINE wide_mask wide_and_not(wide_mask a, wide_mask b) {
    return _mm256_andnot_ps(b, a);
}

HEED_INLINE wide_mask wide_everywhere(bool is_set) {
    return _mm256_castsi256_ps(_mm256_set1_epi32(-(int32_t)is_set));
}

HEED_INLINE uint32_t wide_bits(wide_mask mask) {
    return (uint32_t)_mm256_movemask_ps(mask);
}

// ---- Integers ----

HEED_INLINE wide_int wide_as_int(wide_float a) {
    return _mm256_castps_si256(a);
}

HEED_INLINE wide_float wide_as_float(wide_int a) {
    return _mm256_castsi256_ps(a);
}

HEED_INLINE wide_int wide_truncate(wide_float a) {
    return _mm256_cvttps_epi32(a);
}

HEED_INLINE wide_int wide_int_from_mask(wide_mask mask) {
    return wide_as_int(mask);
}

HEED_INLINE wide_int wide_int_splat(int32_t value) {
    return _mm256_set1_epi32(value);
}

HEED_INLINE wide_int wide_int_add(wide_int a, wide_int b) {
    return _mm256_add_epi32(a, b);
}

HEED_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return _mm256_sub_epi32(a, b);
}

HEED_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return _mm256_and_si256(a, b);
}

HEED_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return _mm256_or_si256(a, b);
}

HEED_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return _mm256_xor_si256(a, b);
}

HEED_INLINE wide_int wide_int_and_not(wide_int a, wide_int b) {
    return _mm256_andnot_si256(b, a);
}

HEED_INLINE wide_mask wide_int_equal(wide_int a, wide_int b) {
    return wide_as_float(_mm256_cmpeq_epi32(a, b));
}

HEED_INLINE wide_mask wide_int_less(wide_int a, wide_int b) {
    return wide_as_float(_mm256_cmpgt_epi32(b, a));
}

HEED_INLINE wide_int wide_count(wide_int counts, wide_mask mask) {
    return wide_int_sub(counts, wide_int_from_mask(mask));
}

// ---- Bytes ----

HEED_INLINE wide_byte wide_pack(const wide_int values[STEP]) {
    wide_byte bytes =
        _mm256_packs_epi16(_mm256_packs_epi32(values[0], values[1]), _mm256_packs_epi32(values[2], values[3]));
    wide_byte interleave = _mm256_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15, //
                                            0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
    return _mm256_shuffle_epi8(_mm256_permute4x64_epi64(bytes, 0xD8), interleave);
}

HEED_INLINE wide_byte wide_pack_masks(const wide_mask masks[STEP]) {
    wide_int values[STEP] = {wide_as_int(masks[0]), wide_as_int(masks[1]), wide_as_int(masks[2]),
                             wide_as_int(masks[3])};
    return wide_pack(values);
}

HEED_INLINE wide_byte wide_byte_splat(uint8_t value) {
    return _mm256_set1_epi8((char)value);
}

HEED_INLINE wide_byte wide_byte_read(const uint8_t* address) {
    return _mm256_loadu_si256((const void*)address);
}

HEED_INLINE void wide_byte_write(uint8_t* address, wide_byte a) {
    _mm256_storeu_si256((void*)address, a);
}

HEED_INLINE wide_byte wide_byte_add(wide_byte a, wide_byte b) {
    return _mm256_add_epi8(a, b);
}

HEED_INLINE wide_byte wide_byte_and(wide_byte a, wide_byte b) {
    return _mm256_and_si256(a, b);
}

HEED_INLINE wide_byte wide_byte_or(wide_byte a, wide_byte b) {
    return _mm256_or_si256(a, b);
}

HEED_INLINE wide_byte wide_byte_and_not(wide_byte a, wide_byte b) {
    return _mm256_andnot_si256(b, a);
}

HEED_INLINE wide_byte wide_byte_min(wide_byte a, wide_byte b) {
    return _mm256_min_epu8(a, b);
}

HEED_INLINE wide_byte wide_byte_max(wide_byte a, wide_byte b) {
    return _mm256_max_epu8(a, b);
}

HEED_INLINE wide_byte wide_byte_equal(wide_byte a, wide_byte b) {
    return _mm256_cmpeq_epi8(a, b);
}

HEED_INLINE uint64_t wide_byte_bits(wide_byte a) {
    return (uint32_t)_mm256_movemask_epi8(a);
}

HEED_INLINE uint64_t wide_step_bits(const wide_mask masks[STEP]) {
    return wide_byte_bits(wide_pack_masks(masks));
}

#define WIDE_CAN_LOOK_UP
HEED_INLINE wide_float wide_look_up(const float table[8], const uint8_t* indices) {
    int64_t eight;
    memcpy(&eight, indices, sizeof eight);
    wide_int spread = _mm256_shuffle_epi8(_mm256_set1_epi64x(eight), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
    return _mm256_permutevar8x32_ps(wide_read(table), spread);
}

// ---- For at most eight lanes ----

HEED_INLINE wide_int wide_widen(const uint8_t* address) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void*)address));
}

HEED_INLINE wide_byte wide_low_bytes(wide_int a) {
    return a;
}

HEED_INLINE wide_int wide_int_from_low_bytes(wide_byte a) {
    return wide_int_and(a, wide_int_splat(0xFF));
}

HEED_INLINE wide_int wide_ones_from(wide_int first) {
    return _mm256_sllv_epi32(wide_int_splat(-1), _mm256_max_epi32(first, _mm256_setzero_si256()));
}

HEED_INLINE void wide_transpose_bytes(wide_int lanes[8 / LANES]) {
    wide_byte order = _mm256_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15, //
                                       0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    lanes[0] = _mm256_shuffle_epi8(lanes[0], order);
}

HEED_INLINE wide_float wide_permute(const wide_float lanes[8 / LANES], wide_int indices) {
    return _mm256_permutevar8x32_ps(lanes[0], indices);
}
