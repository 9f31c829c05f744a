// Boxes that enclose other things.
#include "base/compiler.h"
#include "base/try.h"
#include "geometry/shape.h"

static heed_box compute_bounding_box(rounded_box s) {
    float min[3], max[3];
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = heed_round_down(add_down(s.min[axis], -s.radius));
        max[axis] = heed_round_up(add_up(s.max[axis], s.radius));
    }
    return (heed_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

static heed_vec3 min_components(heed_vec3 a, heed_vec3 b) {
    return dvec3_to_float((dvec3){min_or_nan(a.x, b.x), min_or_nan(a.y, b.y), min_or_nan(a.z, b.z)});
}

static heed_vec3 max_components(heed_vec3 a, heed_vec3 b) {
    return dvec3_to_float((dvec3){max_or_nan(a.x, b.x), max_or_nan(a.y, b.y), max_or_nan(a.z, b.z)});
}

heed_box heed_box_merge(heed_box a, heed_box b) {
    return (heed_box){min_components(a.min, b.min), max_components(a.max, b.max)};
}

heed_result heed_box_from_points(const heed_vec3* points, uint32_t count, size_t stride, heed_box* box) {
    HEED_TRY(heed_check_stride(stride, sizeof *points));
    HEED_REQUIRE(count > 0, HEED_ERROR_NO_POINTS);
    HEED_REQUIRE(points != NULL && box != NULL, HEED_ERROR_NULL_POINTER);
    point_array array = point_array_make(points, count, stride);
    heed_box bounds = {point_array_get(array, 0), point_array_get(array, 0)};
    for (uint32_t i = 1; i < count; i++) {
        heed_vec3 point = point_array_get(array, i);
        bounds = heed_box_merge(bounds, (heed_box){point, point});
    }
    HEED_REQUIRE(heed_vec3_is_finite(bounds.min) && heed_vec3_is_finite(bounds.max), HEED_ERROR_NOT_FINITE);
    *box = bounds;
    return HEED_OK;
}

heed_box heed_box_from_sphere(heed_sphere sphere) {
    return compute_bounding_box(rounded_box_from_sphere(sphere));
}

/// The greatest value of `sign` times a coordinate of the transformed box, rounded up. `m` points at that coordinate's
/// element of the first axis. The input is finite.
static HEED_NOINLINE double compute_exact_box_side(const heed_box* box, const float* m, double sign) {
    const float min[3] = {box->min.x, box->min.y, box->min.z}, max[3] = {box->max.x, box->max.y, box->max.z};
    double sum = sign * m[12];
    HEED_UNROLL
    for (size_t from = 0; from < 3; from++) {
        double factor = sign * m[4 * from];
        sum = factor != 0 ? add_up(sum, factor * (factor > 0 ? max[from] : min[from])) : sum;
    }
    return sum;
}

/// As compute_exact_box_side, rounded up to a float. The error of `estimate` matters only if it could pass a float.
HEED_INLINE float round_box_side(const heed_box* box, const float* m, double sign, double estimate,
                                 double error_bound) {
    bool is_near_float = fabs(estimate - (float)estimate) < error_bound;
    return round_up_without_branch(HEED_UNLIKELY(is_near_float) ? compute_exact_box_side(box, m, sign) : estimate);
}

/// The usual case of heed_box_transform. Returns false, with no result, unless the input is finite and ordered.
static bool transform_finite_box(const heed_box* box, const float* m, heed_box* result) {
    dvec3 low = dvec3_from_float(box->min), high = dvec3_from_float(box->max);
    dvec3 center = dvec3_scale(dvec3_add(low, high), 0.5), half = dvec3_scale(dvec3_sub(high, low), 0.5);
    double center_size = dvec3_size(center);
    if (!(half.x >= 0 && half.y >= 0 && half.z >= 0)) {
        return false;
    }
    float min[3], max[3];
    HEED_UNROLL
    for (size_t i = 0; i < 3; i++) {
        dvec3 factors = {m[i], m[4 + i], m[8 + i]}, magnitudes = {fabs(factors.x), fabs(factors.y), fabs(factors.z)};
        double middle = dvec3_dot(factors, center) + m[12 + i], extent = dvec3_dot(magnitudes, half);
        double error_bound = 8 * DBL_EPSILON * (dvec3_size(factors) * center_size + extent + fabs(middle));
        if (!(error_bound < INFINITY)) {
            return false;
        }
        min[i] = -round_box_side(box, m + i, -1, extent - middle, error_bound);
        max[i] = round_box_side(box, m + i, 1, extent + middle, error_bound);
    }
    *result = (heed_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
    return true;
}

heed_box heed_box_transform(heed_box box, const heed_mat4* transform) {
    if (transform == NULL) {
        return compute_bounding_box(ROUNDED_BOX_INVALID);
    }
    heed_box result;
    if (transform_finite_box(&box, transform->m, &result)) {
        return result;
    }
    return compute_bounding_box(rounded_box_transform(rounded_box_from_box(box), transform));
}
