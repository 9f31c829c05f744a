// Sixteen lanes, and 64 states to a register. A file that includes this ends with HEED_END_TARGET. wide.h describes the
// functions.
#pragma once

#include "simd/x86.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

HEED_BEGIN_TARGET(HEED_WITH_512_BITS("avx512f,avx512dq,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx2,fma,bmi,popcnt"))

#define LANES 16
#define STEP 4

typedef __m512 wide_float;
typedef __m512i wide_int;
typedef __mmask16 wide_mask;
typedef __m512i wide_byte;

/// The permutation from the order of memory to that of wide_load. It is its own inverse.
HEED_INLINE __m512i transposing_order(void) {
    return _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}

/// The same within each sixteen bytes.
HEED_INLINE wide_byte transpose_sixteens(wide_byte bytes) {
    return _mm512_shuffle_epi8(bytes, _mm512_set4_epi32(0x0F0B0703, 0x0E0A0602, 0x0D090501, 0x0C080400));
}

// ---- Floats ----

HEED_INLINE wide_float wide_splat(float value) {
    return _mm512_set1_ps(value);
}

HEED_INLINE wide_float wide_read(const void* address) {
    return _mm512_loadu_ps((const float*)address);
}

HEED_INLINE void wide_write(void* address, wide_float a) {
    _mm512_storeu_ps((float*)address, a);
}

/// Quarter q of a register holds the objects q, q + 4, q + 8 and q + 12, so packed spheres load whole and are
/// transposed within the quarters, which is quicker than across them.
HEED_INLINE wide_float wide_load(const void* address) {
    return _mm512_permutexvar_ps(transposing_order(), wide_read(address));
}

HEED_INLINE void wide_store(void* address, wide_float a) {
    wide_write(address, _mm512_permutexvar_ps(transposing_order(), a));
}

HEED_INLINE void wide_load_rows(const char* address, size_t stride, wide_float columns[4]) {
    wide_float rows[4];
    HEED_UNROLL
    for (size_t i = 0; i < 4; i++, address += 4 * stride) {
        if (stride == sizeof(__m128)) {
            rows[i] = wide_read(address);
            HEED_LOAD_ONCE(rows[i]);
        } else {
            rows[i] = _mm512_castps128_ps512(_mm_loadu_ps((const void*)address));
            rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps((const void*)(address + stride)), 1);
            rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps((const void*)(address + 2 * stride)), 2);
            rows[i] = _mm512_insertf32x4(rows[i], _mm_loadu_ps((const void*)(address + 3 * stride)), 3);
        }
    }
    wide_float xy01 = _mm512_shuffle_ps(rows[0], rows[1], 0x44), xy23 = _mm512_shuffle_ps(rows[2], rows[3], 0x44);
    wide_float zw01 = _mm512_shuffle_ps(rows[0], rows[1], 0xEE), zw23 = _mm512_shuffle_ps(rows[2], rows[3], 0xEE);
    columns[0] = _mm512_shuffle_ps(xy01, xy23, 0x88);
    columns[1] = _mm512_shuffle_ps(xy01, xy23, 0xDD);
    columns[2] = _mm512_shuffle_ps(zw01, zw23, 0x88);
    columns[3] = _mm512_shuffle_ps(zw01, zw23, 0xDD);
}

HEED_INLINE wide_float wide_add(wide_float a, wide_float b) {
    return _mm512_add_ps(a, b);
}

HEED_INLINE wide_float wide_sub(wide_float a, wide_float b) {
    return _mm512_sub_ps(a, b);
}

HEED_INLINE wide_float wide_mul(wide_float a, wide_float b) {
    return _mm512_mul_ps(a, b);
}

HEED_INLINE wide_float wide_div(wide_float a, wide_float b) {
    return _mm512_div_ps(a, b);
}

HEED_INLINE wide_float wide_mul_add(wide_float a, wide_float b, wide_float c) {
    return _mm512_fmadd_ps(a, b, c);
}

HEED_INLINE wide_float wide_sqrt(wide_float a) {
    return _mm512_sqrt_ps(a);
}

HEED_INLINE wide_float wide_abs(wide_float a) {
    return _mm512_andnot_ps(_mm512_set1_ps(-0.0f), a);
}

HEED_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return _mm512_min_ps(a, b);
}

HEED_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return _mm512_max_ps(a, b);
}

HEED_INLINE wide_mask wide_less(wide_float a, wide_float b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

HEED_INLINE wide_mask wide_less_equal(wide_float a, wide_float b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

HEED_INLINE wide_mask wide_either_is_nan(wide_float a, wide_float b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_UNORD_Q);
}

HEED_INLINE wide_float wide_select(wide_mask mask, wide_float a, wide_float b) {
    return _mm512_mask_blend_ps(mask, b, a);
}

HEED_INLINE wide_float wide_keep(wide_mask mask, wide_float a) {
    return _mm512_maskz_mov_ps(mask, a);
}

// ---- Masks ----

HEED_INLINE wide_mask wide_and(wide_mask a, wide_mask b) {
    return _kand_mask16(a, b);
}

HEED_INLINE wide_mask wide_or(wide_mask a, wide_mask b) {
    return _kor_mask16(a, b);
}

HEED_INLINE wide_mask wide_and_not(wide_mask a, wide_mask b) {
    return _kandn_mask16(b, a);
}

HEED_INLINE wide_mask wide_everywhere(bool is_set) {
    return is_set ? 0xFFFF : 0;
}

HEED_INLINE uint32_t wide_bits(wide_mask mask) {
    return mask;
}

// ---- Integers ----

HEED_INLINE wide_int wide_as_int(wide_float a) {
    return _mm512_castps_si512(a);
}

HEED_INLINE wide_float wide_as_float(wide_int a) {
    return _mm512_castsi512_ps(a);
}

HEED_INLINE wide_int wide_truncate(wide_float a) {
    return _mm512_cvttps_epi32(a);
}

HEED_INLINE wide_int wide_int_from_mask(wide_mask mask) {
    return _mm512_movm_epi32(mask);
}

HEED_INLINE wide_int wide_int_splat(int32_t value) {
    return _mm512_set1_epi32(value);
}

HEED_INLINE wide_int wide_int_add(wide_int a, wide_int b) {
    return _mm512_add_epi32(a, b);
}

HEED_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return _mm512_sub_epi32(a, b);
}

HEED_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return _mm512_and_si512(a, b);
}

HEED_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return _mm512_or_si512(a, b);
}

HEED_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return _mm512_xor_si512(a, b);
}

HEED_INLINE wide_int wide_int_and_not(wide_int a, wide_int b) {
    return _mm512_andnot_si512(b, a);
}

HEED_INLINE wide_mask wide_int_equal(wide_int a, wide_int b) {
    return _mm512_cmpeq_epi32_mask(a, b);
}

HEED_INLINE wide_mask wide_int_less(wide_int a, wide_int b) {
    return _mm512_cmplt_epi32_mask(a, b);
}

HEED_INLINE wide_int wide_count(wide_int counts, wide_mask mask) {
    return _mm512_mask_sub_epi32(counts, mask, counts, wide_int_splat(-1));
}

// ---- Bytes ----

HEED_INLINE wide_byte wide_pack(const wide_int values[STEP]) {
    wide_byte bytes =
        _mm512_packs_epi16(_mm512_packs_epi32(values[0], values[1]), _mm512_packs_epi32(values[2], values[3]));
    return transpose_sixteens(_mm512_permutexvar_epi32(transposing_order(), bytes));
}

HEED_INLINE wide_byte wide_pack_masks(const wide_mask masks[STEP]) {
    __mmask64 joined = _mm512_kunpackd(_mm512_kunpackw(masks[3], masks[2]), _mm512_kunpackw(masks[1], masks[0]));
    return transpose_sixteens(_mm512_movm_epi8(joined));
}

HEED_INLINE wide_byte wide_byte_splat(uint8_t value) {
    return _mm512_set1_epi8((char)value);
}

HEED_INLINE wide_byte wide_byte_read(const uint8_t* address) {
    return _mm512_loadu_si512((const void*)address);
}

HEED_INLINE void wide_byte_write(uint8_t* address, wide_byte a) {
    _mm512_storeu_si512((void*)address, a);
}

HEED_INLINE wide_byte wide_byte_add(wide_byte a, wide_byte b) {
    return _mm512_add_epi8(a, b);
}

HEED_INLINE wide_byte wide_byte_and(wide_byte a, wide_byte b) {
    return _mm512_and_si512(a, b);
}

HEED_INLINE wide_byte wide_byte_or(wide_byte a, wide_byte b) {
    return _mm512_or_si512(a, b);
}

HEED_INLINE wide_byte wide_byte_and_not(wide_byte a, wide_byte b) {
    return _mm512_andnot_si512(b, a);
}

HEED_INLINE wide_byte wide_byte_min(wide_byte a, wide_byte b) {
    return _mm512_min_epu8(a, b);
}

HEED_INLINE wide_byte wide_byte_max(wide_byte a, wide_byte b) {
    return _mm512_max_epu8(a, b);
}

HEED_INLINE wide_byte wide_byte_equal(wide_byte a, wide_byte b) {
    return _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b));
}

HEED_INLINE uint64_t wide_byte_bits(wide_byte a) {
    return _mm512_movepi8_mask(a);
}

HEED_INLINE uint64_t wide_step_bits(const wide_mask masks[STEP]) {
    return wide_byte_bits(wide_pack_masks(masks));
}

#define WIDE_CAN_LOOK_UP
HEED_INLINE wide_float wide_look_up(const float table[8], const uint8_t* indices) {
    wide_int spread =
        _mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void*)indices)), transposing_order());
    return _mm512_permutexvar_ps(spread, _mm512_broadcast_f32x8(_mm256_loadu_ps(table)));
}

// ---- In place of those in wide.h ----

#define WIDE_HAS_OWN_PACKED_SIXES
/// Three registers hold eight objects as 24 pairs of floats. Since 3 and 8 have no common factor, each object's first
/// pair is in a different lane, so blends gather them. So it is with the second pairs, and the third.
HEED_INLINE void wide_load_packed_sixes(const char* address, wide_float columns[6]) {
    static const wide_mask thirds[3] = {0x30C3, 0xC30C, 0x0C30};
    static const int32_t orders[3][LANES] = {{0, 8, 16, 24, 6, 14, 22, 30, 12, 4, 28, 20, 2, 10, 18, 26},
                                             {2, 10, 18, 26, 8, 0, 24, 16, 14, 6, 30, 22, 4, 12, 20, 28},
                                             {4, 12, 20, 28, 10, 2, 26, 18, 0, 8, 16, 24, 6, 14, 22, 30}};
    wide_float rows[6];
    HEED_UNROLL
    for (size_t i = 0; i < 6; i++) {
        rows[i] = wide_read(address + i * sizeof(wide_float));
        HEED_LOAD_ONCE(rows[i]);
    }
    HEED_UNROLL
    for (size_t pair = 0; pair < 3; pair++) {
        wide_mask first = thirds[pair], second = thirds[(pair + 1) % 3];
        wide_float low = wide_select(first, rows[0], wide_select(second, rows[1], rows[2]));
        wide_float high = wide_select(first, rows[3], wide_select(second, rows[4], rows[5]));
        wide_int order = wide_as_int(wide_read(orders[pair]));
        columns[2 * pair] = _mm512_permutex2var_ps(low, order, high);
        columns[2 * pair + 1] = _mm512_permutex2var_ps(low, wide_int_add(order, wide_int_splat(1)), high);
    }
}

#define WIDE_HAS_OWN_LIST_BITS
HEED_INLINE void wide_list_bits(uint64_t bits, uint32_t count, uint32_t first, char* indices) {
    wide_byte lanes = _mm512_setr_epi64(0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x1716151413121110, 0x1F1E1D1C1B1A1918,
                                        0x2726252423222120, 0x2F2E2D2C2B2A2928, 0x3736353433323130, 0x3F3E3D3C3B3A3938);
    wide_byte listed = _mm512_mask_compress_epi8(lanes, bits, lanes);
    for (uint32_t done = 0; done == 0 || done < count; done += LANES) {
        wide_int sixteen = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(listed));
        _mm512_storeu_si512(indices + done * sizeof first, wide_int_add(sixteen, wide_int_splat((int32_t)first)));
        listed = _mm512_shuffle_i32x4(listed, listed, 0x39);
    }
}
