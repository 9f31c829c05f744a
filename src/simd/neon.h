// Four lanes, for every 64-bit Arm CPU. wide.h describes the functions.
#pragma once

#include "base/compiler.h"

#include <arm_neon.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define LANES 4
#define STEP 4

typedef float32x4_t wide_float;
typedef int32x4_t wide_int;
typedef uint32x4_t wide_mask;
typedef uint8x16_t wide_byte;

// ---- Floats ----

HEED_INLINE wide_float wide_splat(float value) {
    return vdupq_n_f32(value);
}

HEED_INLINE wide_float wide_read(const void* address) {
    return vreinterpretq_f32_u8(vld1q_u8((const uint8_t*)address));
}

HEED_INLINE void wide_write(void* address, wide_float a) {
    vst1q_u8((uint8_t*)address, vreinterpretq_u8_f32(a));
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
    float32x4x2_t even = vzipq_f32(rows[0], rows[2]), odd = vzipq_f32(rows[1], rows[3]);
    float32x4x2_t xy = vzipq_f32(even.val[0], odd.val[0]), zw = vzipq_f32(even.val[1], odd.val[1]);
    columns[0] = xy.val[0];
    columns[1] = xy.val[1];
    columns[2] = zw.val[0];
    columns[3] = zw.val[1];
}

HEED_INLINE wide_float wide_add(wide_float a, wide_float b) {
    return vaddq_f32(a, b);
}

HEED_INLINE wide_float wide_sub(wide_float a, wide_float b) {
    return vsubq_f32(a, b);
}

HEED_INLINE wide_float wide_mul(wide_float a, wide_float b) {
    return vmulq_f32(a, b);
}

HEED_INLINE wide_float wide_div(wide_float a, wide_float b) {
    return vdivq_f32(a, b);
}

HEED_INLINE wide_float wide_mul_add(wide_float a, wide_float b, wide_float c) {
    return vfmaq_f32(c, a, b);
}

HEED_INLINE wide_float wide_sqrt(wide_float a) {
    return vsqrtq_f32(a);
}

HEED_INLINE wide_float wide_abs(wide_float a) {
    return vabsq_f32(a);
}

HEED_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return vminq_f32(a, b);
}

HEED_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return vmaxq_f32(a, b);
}

HEED_INLINE wide_mask wide_less(wide_float a, wide_float b) {
    return vcltq_f32(a, b);
}

HEED_INLINE wide_mask wide_less_equal(wide_float a, wide_float b) {
    return vcleq_f32(a, b);
}

HEED_INLINE wide_mask wide_either_is_nan(wide_float a, wide_float b) {
    return vmvnq_u32(vandq_u32(vceqq_f32(a, a), vceqq_f32(b, b)));
}

HEED_INLINE wide_float wide_select(wide_mask mask, wide_float a, wide_float b) {
    return vbslq_f32(mask, a, b);
}

HEED_INLINE wide_float wide_keep(wide_mask mask, wide_float a) {
    return vreinterpretq_f32_u32(vandq_u32(mask, vreinterpretq_u32_f32(a)));
}

// ---- Masks ----

HEED_INLINE wide_mask wide_and(wide_mask a, wide_mask b) {
    return vandq_u32(a, b);
}

HEED_INLINE wide_mask wide_or(wide_mask a, wide_mask b) {
    return vorrq_u32(a, b);
}

HEED_INLINE wide_mask wide_and_not(wide_mask a, wide_mask b) {
    return vbicq_u32(a, b);
}

HEED_INLINE wide_mask wide_everywhere(bool is_set) {
    return vdupq_n_u32(is_set ? UINT32_MAX : 0);
}

HEED_INLINE uint32_t wide_bits(wide_mask mask) {
    static const uint32_t weights[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(weights)));
}

// ---- Integers ----

HEED_INLINE wide_int wide_as_int(wide_float a) {
    return vreinterpretq_s32_f32(a);
}

HEED_INLINE wide_float wide_as_float(wide_int a) {
    return vreinterpretq_f32_s32(a);
}

HEED_INLINE wide_int wide_truncate(wide_float a) {
    return vcvtq_s32_f32(a);
}

HEED_INLINE wide_int wide_int_from_mask(wide_mask mask) {
    return vreinterpretq_s32_u32(mask);
}

HEED_INLINE wide_int wide_int_splat(int32_t value) {
    return vdupq_n_s32(value);
}

HEED_INLINE wide_int wide_int_add(wide_int a, wide_int b) {
    return vaddq_s32(a, b);
}

HEED_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return vsubq_s32(a, b);
}

HEED_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return vandq_s32(a, b);
}

HEED_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return vorrq_s32(a, b);
}

HEED_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return veorq_s32(a, b);
}

HEED_INLINE wide_int wide_int_and_not(wide_int a, wide_int b) {
    return vbicq_s32(a, b);
}

HEED_INLINE wide_mask wide_int_equal(wide_int a, wide_int b) {
    return vceqq_s32(a, b);
}

HEED_INLINE wide_mask wide_int_less(wide_int a, wide_int b) {
    return vcltq_s32(a, b);
}

HEED_INLINE wide_int wide_count(wide_int counts, wide_mask mask) {
    return wide_int_sub(counts, wide_int_from_mask(mask));
}

// ---- Bytes ----

HEED_INLINE wide_byte wide_pack(const wide_int values[STEP]) {
    uint16x8_t low = vuzp1q_u16(vreinterpretq_u16_s32(values[0]), vreinterpretq_u16_s32(values[1]));
    uint16x8_t high = vuzp1q_u16(vreinterpretq_u16_s32(values[2]), vreinterpretq_u16_s32(values[3]));
    return vuzp1q_u8(vreinterpretq_u8_u16(low), vreinterpretq_u8_u16(high));
}

HEED_INLINE wide_byte wide_pack_masks(const wide_mask masks[STEP]) {
    wide_int values[STEP] = {wide_int_from_mask(masks[0]), wide_int_from_mask(masks[1]), wide_int_from_mask(masks[2]),
                             wide_int_from_mask(masks[3])};
    return wide_pack(values);
}

HEED_INLINE wide_byte wide_byte_splat(uint8_t value) {
    return vdupq_n_u8(value);
}

HEED_INLINE wide_byte wide_byte_read(const uint8_t* address) {
    return vld1q_u8(address);
}

HEED_INLINE void wide_byte_write(uint8_t* address, wide_byte a) {
    vst1q_u8(address, a);
}

HEED_INLINE wide_byte wide_byte_add(wide_byte a, wide_byte b) {
    return vaddq_u8(a, b);
}

HEED_INLINE wide_byte wide_byte_and(wide_byte a, wide_byte b) {
    return vandq_u8(a, b);
}

HEED_INLINE wide_byte wide_byte_or(wide_byte a, wide_byte b) {
    return vorrq_u8(a, b);
}

HEED_INLINE wide_byte wide_byte_and_not(wide_byte a, wide_byte b) {
    return vbicq_u8(a, b);
}

HEED_INLINE wide_byte wide_byte_min(wide_byte a, wide_byte b) {
    return vminq_u8(a, b);
}

HEED_INLINE wide_byte wide_byte_max(wide_byte a, wide_byte b) {
    return vmaxq_u8(a, b);
}

HEED_INLINE wide_byte wide_byte_equal(wide_byte a, wide_byte b) {
    return vceqq_u8(a, b);
}

HEED_INLINE uint64_t wide_byte_bits(wide_byte a) {
    static const uint8_t weights[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    wide_byte bits = vandq_u8(vcltzq_s8(vreinterpretq_s8_u8(a)), vld1q_u8(weights));
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

HEED_INLINE uint64_t wide_step_bits(const wide_mask masks[STEP]) {
    return wide_byte_bits(wide_pack_masks(masks));
}

// ---- For at most eight lanes ----

HEED_INLINE wide_int wide_widen(const uint8_t* address) {
    uint32_t four;
    memcpy(&four, address, sizeof four);
    return vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vreinterpret_u8_u32(vdup_n_u32(four))))));
}

HEED_INLINE wide_byte wide_low_bytes(wide_int a) {
    return vreinterpretq_u8_s32(a);
}

HEED_INLINE wide_int wide_int_from_low_bytes(wide_byte a) {
    return wide_int_and(vreinterpretq_s32_u8(a), wide_int_splat(0xFF));
}

HEED_INLINE wide_int wide_ones_from(wide_int first) {
    return vshlq_s32(wide_int_splat(-1), vminq_s32(vmaxq_s32(first, wide_int_splat(0)), wide_int_splat(32)));
}

HEED_INLINE void wide_transpose_bytes(wide_int lanes[8 / LANES]) {
    static const uint8_t order[16] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    lanes[0] = vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(lanes[0]), vld1q_u8(order)));
    lanes[1] = vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(lanes[1]), vld1q_u8(order)));
}

HEED_INLINE wide_float wide_permute(const wide_float lanes[8 / LANES], wide_int indices) {
    uint8x16x2_t table = {{vreinterpretq_u8_f32(lanes[0]), vreinterpretq_u8_f32(lanes[1])}};
    wide_int bytes = vmlaq_n_s32(wide_int_splat(0x03020100), indices, 0x04040404);
    return vreinterpretq_f32_u8(vqtbl2q_u8(table, vreinterpretq_u8_s32(bytes)));
}
