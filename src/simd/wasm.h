// Four lanes, for WebAssembly that is compiled with -msimd128. wide.h describes the functions.
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <wasm_simd128.h>

#define LANES 4
#define STEP 4

typedef v128_t wide_float;
typedef v128_t wide_int;
typedef v128_t wide_mask;
typedef v128_t wide_byte;

// ---- Floats ----

HEED_INLINE wide_float wide_splat(float value) {
    return wasm_f32x4_splat(value);
}

HEED_INLINE wide_float wide_read(const void* address) {
    return wasm_v128_load(address);
}

HEED_INLINE void wide_write(void* address, wide_float a) {
    wasm_v128_store(address, a);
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
    wide_float xy01 = wasm_i32x4_shuffle(rows[0], rows[1], 0, 4, 1, 5),
               xy23 = wasm_i32x4_shuffle(rows[2], rows[3], 0, 4, 1, 5);
    wide_float zw01 = wasm_i32x4_shuffle(rows[0], rows[1], 2, 6, 3, 7),
               zw23 = wasm_i32x4_shuffle(rows[2], rows[3], 2, 6, 3, 7);
    columns[0] = wasm_i32x4_shuffle(xy01, xy23, 0, 1, 4, 5);
    columns[1] = wasm_i32x4_shuffle(xy01, xy23, 2, 3, 6, 7);
    columns[2] = wasm_i32x4_shuffle(zw01, zw23, 0, 1, 4, 5);
    columns[3] = wasm_i32x4_shuffle(zw01, zw23, 2, 3, 6, 7);
}

HEED_INLINE wide_float wide_add(wide_float a, wide_float b) {
    return wasm_f32x4_add(a, b);
}

HEED_INLINE wide_float wide_sub(wide_float a, wide_float b) {
    return wasm_f32x4_sub(a, b);
}

HEED_INLINE wide_float wide_mul(wide_float a, wide_float b) {
    return wasm_f32x4_mul(a, b);
}

HEED_INLINE wide_float wide_div(wide_float a, wide_float b) {
    return wasm_f32x4_div(a, b);
}

HEED_INLINE wide_float wide_mul_add(wide_float a, wide_float b, wide_float c) {
    return wide_add(wide_mul(a, b), c);
}

HEED_INLINE wide_float wide_sqrt(wide_float a) {
    return wasm_f32x4_sqrt(a);
}

HEED_INLINE wide_float wide_abs(wide_float a) {
    return wasm_f32x4_abs(a);
}

/// The "pseudo" forms are one instruction on x86, where the others take several to settle NaNs.
HEED_INLINE wide_float wide_min(wide_float a, wide_float b) {
    return wasm_f32x4_pmin(b, a);
}

HEED_INLINE wide_float wide_max(wide_float a, wide_float b) {
    return wasm_f32x4_pmax(b, a);
}

HEED_INLINE wide_mask wide_less(wide_float a, wide_float b) {
    return wasm_f32x4_lt(a, b);
}

HEED_INLINE wide_mask wide_less_equal(wide_float a, wide_float b) {
    return wasm_f32x4_le(a, b);
}

HEED_INLINE wide_mask wide_either_is_nan(wide_float a, wide_float b) {
    return wasm_v128_or(wasm_f32x4_ne(a, a), wasm_f32x4_ne(b, b));
}

HEED_INLINE wide_float wide_select(wide_mask mask, wide_float a, wide_float b) {
    return wasm_v128_bitselect(a, b, mask);
}

HEED_INLINE wide_float wide_keep(wide_mask mask, wide_float a) {
    return wasm_v128_and(mask, a);
}

// ---- Masks ----

HEED_INLINE wide_mask wide_and(wide_mask a, wide_mask b) {
    return wasm_v128_and(a, b);
}

HEED_INLINE wide_mask wide_or(wide_mask a, wide_mask b) {
    return wasm_v128_or(a, b);
}

HEED_INLINE wide_mask wide_and_not(wide_mask a, wide_mask b) {
    return wasm_v128_andnot(a, b);
}

HEED_INLINE wide_mask wide_everywhere(bool is_set) {
    return wasm_i32x4_splat(-(int32_t)is_set);
}

HEED_INLINE uint32_t wide_bits(wide_mask mask) {
    return (uint32_t)wasm_i32x4_bitmask(mask);
}

// ---- Integers ----

HEED_INLINE wide_int wide_as_int(wide_float a) {
    return a;
}

HEED_INLINE wide_float wide_as_float(wide_int a) {
    return a;
}

HEED_INLINE wide_int wide_truncate(wide_float a) {
    return wasm_i32x4_trunc_sat_f32x4(a);
}

HEED_INLINE wide_int wide_int_from_mask(wide_mask mask) {
    return mask;
}

HEED_INLINE wide_int wide_int_splat(int32_t value) {
    return wasm_i32x4_splat(value);
}

HEED_INLINE wide_int wide_int_add(wide_int a, wide_int b) {
    return wasm_i32x4_add(a, b);
}

HEED_INLINE wide_int wide_int_sub(wide_int a, wide_int b) {
    return wasm_i32x4_sub(a, b);
}

HEED_INLINE wide_int wide_int_and(wide_int a, wide_int b) {
    return wasm_v128_and(a, b);
}

HEED_INLINE wide_int wide_int_or(wide_int a, wide_int b) {
    return wasm_v128_or(a, b);
}

HEED_INLINE wide_int wide_int_xor(wide_int a, wide_int b) {
    return wasm_v128_xor(a, b);
}

HEED_INLINE wide_int wide_int_and_not(wide_int a, wide_int b) {
    return wasm_v128_andnot(a, b);
}

HEED_INLINE wide_mask wide_int_equal(wide_int a, wide_int b) {
    return wasm_i32x4_eq(a, b);
}

HEED_INLINE wide_mask wide_int_less(wide_int a, wide_int b) {
    return wasm_i32x4_lt(a, b);
}

HEED_INLINE wide_int wide_count(wide_int counts, wide_mask mask) {
    return wide_int_sub(counts, mask);
}

// ---- Bytes ----

HEED_INLINE wide_byte wide_pack(const wide_int values[STEP]) {
    return wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(values[0], values[1]),
                                   wasm_i16x8_narrow_i32x4(values[2], values[3]));
}

HEED_INLINE wide_byte wide_pack_masks(const wide_mask masks[STEP]) {
    return wide_pack(masks);
}

HEED_INLINE wide_byte wide_byte_splat(uint8_t value) {
    return wasm_i8x16_splat((int8_t)value);
}

HEED_INLINE wide_byte wide_byte_read(const uint8_t* address) {
    return wasm_v128_load(address);
}

HEED_INLINE void wide_byte_write(uint8_t* address, wide_byte a) {
    wasm_v128_store(address, a);
}

HEED_INLINE wide_byte wide_byte_add(wide_byte a, wide_byte b) {
    return wasm_i8x16_add(a, b);
}

HEED_INLINE wide_byte wide_byte_and(wide_byte a, wide_byte b) {
    return wasm_v128_and(a, b);
}

HEED_INLINE wide_byte wide_byte_or(wide_byte a, wide_byte b) {
    return wasm_v128_or(a, b);
}

HEED_INLINE wide_byte wide_byte_and_not(wide_byte a, wide_byte b) {
    return wasm_v128_andnot(a, b);
}

HEED_INLINE wide_byte wide_byte_min(wide_byte a, wide_byte b) {
    return wasm_u8x16_min(a, b);
}

HEED_INLINE wide_byte wide_byte_max(wide_byte a, wide_byte b) {
    return wasm_u8x16_max(a, b);
}

HEED_INLINE wide_byte wide_byte_equal(wide_byte a, wide_byte b) {
    return wasm_i8x16_eq(a, b);
}

HEED_INLINE uint64_t wide_byte_bits(wide_byte a) {
    return (uint32_t)wasm_i8x16_bitmask(a);
}

HEED_INLINE uint64_t wide_step_bits(const wide_mask masks[STEP]) {
    return wide_byte_bits(wide_pack_masks(masks));
}

// ---- For at most eight lanes ----

HEED_INLINE wide_int wide_widen(const uint8_t* address) {
    return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(address)));
}

HEED_INLINE wide_byte wide_low_bytes(wide_int a) {
    return a;
}

HEED_INLINE wide_int wide_int_from_low_bytes(wide_byte a) {
    return wide_int_and(a, wide_int_splat(0xFF));
}

/// Lanes cannot be shifted each by its own count, so this looks up each byte by how many of its bits are clear.
HEED_INLINE wide_int wide_ones_from(wide_int first) {
    wide_int count = wasm_i32x4_min(wasm_i32x4_max(first, wide_int_splat(0)), wide_int_splat(32));
    wide_byte each = wasm_i8x16_shuffle(count, count, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
    wide_byte bytes = wasm_i8x16_const(-1, -2, -4, -8, -16, -32, -64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
    return wasm_i8x16_swizzle(bytes, wasm_u8x16_sub_sat(each, wide_int_splat(0x18100800)));
}

HEED_INLINE void wide_transpose_bytes(wide_int lanes[8 / LANES]) {
    HEED_UNROLL
    for (int i = 0; i < 2; i++) {
        lanes[i] = wasm_i8x16_shuffle(lanes[i], lanes[i], 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    }
}

/// A swizzle gives 0 for a byte index outside its own 16.
HEED_INLINE wide_float wide_permute(const wide_float lanes[8 / LANES], wide_int indices) {
    wide_byte bytes = wide_int_add(wasm_i32x4_mul(indices, wide_int_splat(0x04040404)), wide_int_splat(0x03020100));
    return wasm_v128_or(wasm_i8x16_swizzle(lanes[0], bytes),
                        wasm_i8x16_swizzle(lanes[1], wasm_i8x16_sub(bytes, wasm_i8x16_splat(16))));
}
