// Replaces the compiler's header: SIMDe, and those intrinsics of heed's that SIMDe 0.7.4 lacks.
#pragma once

#include "portable.h"

#include <simde/x86/avx512.h>
#include <simde/x86/fma.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
// SIMDe 0.7.4's own writes past its result.
#undef _mm512_or_si512
#define _mm512_or_si512 simde_mm512_or_epi32

typedef uint16_t __mmask16;
typedef uint32_t __mmask32;
typedef uint64_t __mmask64;

static inline __mmask16 _kand_mask16(__mmask16 a, __mmask16 b) {
    return a & b;
}

static inline __mmask16 _kor_mask16(__mmask16 a, __mmask16 b) {
    return a | b;
}

static inline __mmask16 _kandn_mask16(__mmask16 a, __mmask16 b) {
    return (__mmask16)(~a & b);
}

static inline __mmask32 _mm512_kunpackw(__mmask32 high, __mmask32 low) {
    return high << 16 | (uint16_t)low;
}

static inline __mmask64 _mm512_kunpackd(__mmask64 high, __mmask64 low) {
    return high << 32 | (uint32_t)low;
}

static inline __mmask16 _mm512_cmplt_epi32_mask(__m512i a, __m512i b) {
    return _mm512_cmpgt_epi32_mask(b, a);
}

static inline __m512 _mm512_shuffle_f32x4(__m512 a, __m512 b, int order) {
    __m512 result;
    for (int i = 0; i < 4; i++) {
        result.m128[i] = (i < 2 ? a : b).m128[order >> 2 * i & 3];
    }
    return result;
}

static inline __m512i _mm512_cvttps_epi32(__m512 a) {
    __m512i result;
    for (int i = 0; i < 4; i++) {
        result.m128i[i] = _mm_cvttps_epi32(a.m128[i]);
    }
    return result;
}

static inline __m512i _mm512_cvtepu8_epi32(__m128i a) {
    __m512i result;
    for (int i = 0; i < 16; i++) {
        result.i32[i] = a.u8[i];
    }
    return result;
}

static inline __m512i _mm512_mask_compress_epi8(__m512i rest, __mmask64 mask, __m512i a) {
    for (int from = 0, to = 0; from < 64; from++) {
        if (mask >> from & 1) {
            rest.u8[to++] = a.u8[from];
        }
    }
    return rest;
}
// NOLINTEND(bugprone-reserved-identifier)
