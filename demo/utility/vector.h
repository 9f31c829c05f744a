// The game's own maths. Y is up.
#pragma once

#include "heed/geometry.h"

#include <math.h>

#define TAU 6.2831853f

typedef heed_vec3 vec3;

static inline float clamp(float value, float low, float high) {
    if (value < low) {
        return low;
    }
    return value > high ? high : value;
}

static inline float lerp(float a, float b, float fraction) {
    return a + (b - a) * fraction;
}

static inline vec3 add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 subtract(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 scale(vec3 v, float factor) {
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline vec3 add_scaled(vec3 a, vec3 b, float factor) {
    return add(a, scale(b, factor));
}

static inline float dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float length(vec3 v) {
    return sqrtf(dot(v, v));
}

/// Zero stays zero.
static inline vec3 normalize(vec3 v) {
    return scale(v, 1 / (length(v) + 1e-9f));
}

static inline vec3 flatten(vec3 v) {
    return (vec3){v.x, 0, v.z};
}

typedef struct quat {
    vec3 v;
    float w;
} quat;

static inline quat quat_from_axis_angle(vec3 axis, float angle) {
    return (quat){scale(axis, sinf(angle / 2)), cosf(angle / 2)};
}

/// Applies `b` and then `a`.
static inline quat quat_multiply(quat a, quat b) {
    return (quat){add(add_scaled(scale(b.v, a.w), a.v, b.w), cross(a.v, b.v)), a.w * b.w - dot(a.v, b.v)};
}

static inline quat quat_normalize(quat q) {
    float factor = 1 / sqrtf(dot(q.v, q.v) + q.w * q.w + 1e-12f);
    return (quat){scale(q.v, factor), q.w * factor};
}

/// For rotations less than half a turn apart. Normalise once, after the last blend.
static inline quat quat_blend(quat a, quat b, float fraction) {
    return (quat){add_scaled(a.v, subtract(b.v, a.v), fraction), lerp(a.w, b.w, fraction)};
}

/// The shortest turn from one unit vector to another.
static inline quat quat_between(vec3 from, vec3 to) {
    return quat_normalize((quat){cross(from, to), 1 + dot(from, to)});
}

static inline vec3 rotate(quat q, vec3 v) {
    vec3 twice = scale(cross(q.v, v), 2);
    return add(add_scaled(v, twice, q.w), cross(q.v, twice));
}
