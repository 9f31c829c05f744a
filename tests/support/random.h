// Seeded random numbers that are the same on every platform (SplitMix64).
#pragma once

#include "heed/geometry.h"

#include <math.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t random_bits(rng* r) {
    uint64_t z = r->state += 0x9E3779B97F4A7C15u;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return z ^ (z >> 31);
}

static inline uint32_t random_below(rng* r, uint32_t limit) {
    return (uint32_t)(((random_bits(r) >> 32) * limit) >> 32);
}

static inline bool random_one_in(rng* r, uint32_t n) {
    return random_below(r, n) == 0;
}

static inline double random_double(rng* r, double low, double high) {
    return low + (high - low) * (double)(random_bits(r) >> 11) * 0x1p-53;
}

static inline float random_float(rng* r, double low, double high) {
    return (float)random_double(r, low, high);
}

/// Uniform in the cube of half-side `half_extent` about the origin.
static inline heed_vec3 random_point(rng* r, double half_extent) {
    heed_vec3 point;
    point.x = random_float(r, -half_extent, half_extent);
    point.y = random_float(r, -half_extent, half_extent);
    point.z = random_float(r, -half_extent, half_extent);
    return point;
}

/// A size from 1e-3 to 1e7, each power of ten as likely as the next.
static inline double random_scale(rng* r) {
    return pow(10, random_double(r, -3, 7));
}
