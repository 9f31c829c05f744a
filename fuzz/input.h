// Turns a fuzzer's bytes into values: mostly ordinary ones, so that calls get far, and occasionally any bit pattern.
#pragma once

#include "support/check.h"
#include "support/random.h"

/// Past its end, it gives zeros, which make the simplest value of each kind.
typedef struct fuzz_input {
    const uint8_t *next, *end;
} fuzz_input;

uint8_t read_byte(fuzz_input* input);
uint32_t read_word(fuzz_input* input);

/// `limit` is from 1 to 65536.
uint32_t read_below(fuzz_input* input, uint32_t limit);

/// True for about one byte in `n`, and never for zero.
bool read_one_in(fuzz_input* input, uint32_t n);

/// Mostly below `limit`, and occasionally at an edge of the integers or of heed's limits.
uint32_t read_count(fuzz_input* input, uint32_t limit);

float read_float(fuzz_input* input);
/// Mostly not negative.
float read_length(fuzz_input* input);
heed_vec3 read_vec3(fuzz_input* input);
heed_sphere read_sphere(fuzz_input* input);
heed_box read_box(fuzz_input* input);
heed_mat4 read_transform(fuzz_input* input);
heed_camera read_camera(fuzz_input* input);
heed_view read_view(fuzz_input* input);

/// The bands point into the table.
typedef struct band_table {
    float distances[HEED_MAX_THRESHOLDS + 1], hysteresis[HEED_MAX_THRESHOLDS + 1];
} band_table;

heed_bands read_bands(fuzz_input* input, band_table* table);

/// Many spheres from a few bytes.
void read_spheres(fuzz_input* input, heed_sphere* spheres, uint32_t count);
