// Double-precision vectors. Products of floats are exact in them, and sums of floats cannot overflow.
#pragma once

#include "heed/geometry.h"

#include <float.h>
#include <math.h>

typedef struct dvec3 {
    double x, y, z;
} dvec3;

static inline dvec3 dvec3_from_float(heed_vec3 v) {
    return (dvec3){v.x, v.y, v.z};
}

static inline heed_vec3 dvec3_to_float(dvec3 v) {
    return (heed_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline dvec3 dvec3_add(dvec3 a, dvec3 b) {
    return (dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline dvec3 dvec3_sub(dvec3 a, dvec3 b) {
    return (dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline dvec3 dvec3_scale(dvec3 v, double factor) {
    return (dvec3){v.x * factor, v.y * factor, v.z * factor};
}

/// a + b * factor
static inline dvec3 dvec3_add_scaled(dvec3 a, dvec3 b, double factor) {
    return dvec3_add(a, dvec3_scale(b, factor));
}

static inline double dvec3_dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec3 dvec3_cross(dvec3 a, dvec3 b) {
    return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dvec3_length(dvec3 v) {
    return sqrt(dvec3_dot(v, v));
}

/// The sum of the magnitudes, which is at least the length.
static inline double dvec3_size(dvec3 v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

static inline dvec3 dvec3_normalize(dvec3 v) {
    return dvec3_scale(v, 1 / dvec3_length(v));
}

/// Computed in doubles, so it cannot overflow.
static inline double heed_vec3_measure_distance(heed_vec3 a, heed_vec3 b) {
    return dvec3_length(dvec3_sub(dvec3_from_float(a), dvec3_from_float(b)));
}

static inline bool heed_vec3_is_finite(heed_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline heed_vec3 heed_vec3_add(heed_vec3 a, heed_vec3 b) {
    return (heed_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

/// The largest absolute value among the components.
static inline float heed_vec3_max_magnitude(heed_vec3 v) {
    float max_xy = fabsf(v.x) > fabsf(v.y) ? fabsf(v.x) : fabsf(v.y);
    return max_xy > fabsf(v.z) ? max_xy : fabsf(v.z);
}

/// Compares structs of floats by value.
static inline bool heed_same_floats(const void* a, const void* b, size_t size) {
    bool is_same = true;
    for (size_t i = 0; i < size / sizeof(float); i++) {
        is_same &= ((const float*)a)[i] == ((const float*)b)[i];
    }
    return is_same;
}

/// The smallest float that is not below `value`.
static inline float heed_round_up(double value) {
    float nearest = (float)value;
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

/// The largest float that is not above `value`.
static inline float heed_round_down(double value) {
    return -heed_round_up(-value);
}

/// Slack is the margin that a test leaves for rounding error, always in favour of "visible". It is this fraction of a
/// coordinate's size, which is 32 times the error of one float operation.
#define HEED_SLACK 0x1p-19f
