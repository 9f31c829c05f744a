// A rounded box, which represents a point, a sphere or a box, and arithmetic that never makes it too small.
#pragma once

#include "geometry/dvec3.h"

#include <string.h>

// ---- Arithmetic ----
// Each `_up` function never gives less than the true result, and leaves an exact sum, product or root of floats alone.

/// Unlike fmax, this passes a NaN on.
static inline double max_or_nan(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

static inline double min_or_nan(double a, double b) {
    return -max_or_nan(-a, -b);
}

/// An infinite extent flattens to nothing under a zero factor, where IEEE would make a NaN.
static inline double scale_extent(double extent, double factor) {
    return isinf(extent) && factor == 0 ? 0 : extent * factor;
}

/// Knuth's two-sum recovers the rounding error.
static inline double add_up(double a, double b) {
    double sum = a + b;
    double b_rounded = sum - a;
    double error = (a - (sum - b_rounded)) + (b - b_rounded);
    return error > 0 ? nextafter(sum, INFINITY) : sum;
}

static inline double add_down(double a, double b) {
    return -add_up(-a, -b);
}

static inline bool fits_float(double value) {
    return (float)value == value;
}

static inline double multiply_up(double extent, double factor) {
    double product = scale_extent(extent, factor);
    return product == 0 || (fits_float(extent) && fits_float(factor)) ? product : nextafter(product, INFINITY);
}

static inline double sqrt_up(double square) {
    double root = sqrt(square);
    return fits_float(root) && root * root >= square ? root : nextafter(root, INFINITY);
}

/// As heed_round_up, with no call and no branch, for results that have to be rounded about every other time.
static inline float round_up_without_branch(double value) {
    float rounded = (float)value;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    // The next float up has the next greater bits if it is positive, and the next lesser if it is negative.
    bits += (uint32_t)(rounded < value) * (1 - 2 * (bits >> 31));
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

// ---- Shapes ----

/// Everything within `radius` of a box. A sphere's box is its centre, and a box's radius is zero.
typedef struct rounded_box {
    double min[3], max[3];
    double radius;
} rounded_box;

/// What bad input becomes. Bounds made from it hold NaNs, and so are always visible.
#define ROUNDED_BOX_INVALID ((rounded_box){{NAN, NAN, NAN}, {NAN, NAN, NAN}, NAN})

static inline rounded_box rounded_box_make(heed_vec3 min, heed_vec3 max, float radius) {
    if (!(min.x <= max.x && min.y <= max.y && min.z <= max.z) || isnan(radius)) {
        return ROUNDED_BOX_INVALID;
    }
    return (rounded_box){{min.x, min.y, min.z}, {max.x, max.y, max.z}, fabsf(radius)};
}

static inline rounded_box rounded_box_from_point(heed_vec3 point) {
    return rounded_box_make(point, point, 0);
}

static inline rounded_box rounded_box_from_sphere(heed_sphere sphere) {
    return rounded_box_make(sphere.center, sphere.center, sphere.radius);
}

static inline rounded_box rounded_box_from_box(heed_box box) {
    return rounded_box_make(box.min, box.max, 0);
}

/// The distance from `point` to the farthest part of the shape, rounded up.
static inline double rounded_box_max_distance(rounded_box s, heed_vec3 point) {
    const double from[3] = {point.x, point.y, point.z};
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double span = max_or_nan(add_up(s.max[axis], -from[axis]), add_up(from[axis], -s.min[axis]));
        square = add_up(square, multiply_up(span, span));
    }
    return add_up(sqrt_up(square), s.radius);
}

/// Encloses the transformed box of a shape made from floats. The radius is left for the caller to scale.
static inline rounded_box rounded_box_transform(rounded_box s, const heed_mat4* transform) {
    rounded_box transformed = s;
    for (int to = 0; to < 3; to++) {
        transformed.min[to] = transformed.max[to] = transform->m[12 + to];
        for (int from = 0; from < 3; from++) {
            double at_min = scale_extent(s.min[from], transform->m[4 * from + to]);
            double at_max = scale_extent(s.max[from], transform->m[4 * from + to]);
            transformed.min[to] = add_down(transformed.min[to], min_or_nan(at_min, at_max));
            transformed.max[to] = add_up(transformed.max[to], max_or_nan(at_min, at_max));
        }
    }
    return transformed;
}

// ---- Strided points ----

typedef struct point_array {
    const unsigned char* bytes;
    size_t stride;
    uint32_t count;
} point_array;

static inline point_array point_array_make(const void* points, uint32_t count, size_t stride) {
    return (point_array){points, stride, count};
}

static inline heed_vec3 point_array_get(point_array points, uint32_t index) {
    heed_vec3 point;
    memcpy(&point, points.bytes + index * points.stride, sizeof point);
    return point;
}
