// Spheres that enclose other things. The centre is rounded first and the radius is measured from there, so an error
// in the centre can only make a sphere larger.
#include "base/try.h"
#include "geometry/shape.h"

/// Each pass reads every point. The limit keeps the cost linear, and most inputs need fewer than ten.
#define MAX_FIT_PASSES 32

/// A fit is finished once no point is farther out than this fraction of its radius, which a float could not show.
#define FIT_TOLERANCE 0x1p-26

/// Where a float cannot hold the centre, the origin is used. The radius then comes out infinite, or NaN for a NaN.
static heed_vec3 round_center(dvec3 center) {
    heed_vec3 rounded = dvec3_to_float(center);
    return heed_vec3_is_finite(rounded) ? rounded : (heed_vec3){0, 0, 0};
}

static heed_sphere compute_bounding_sphere(rounded_box s) {
    dvec3 sum = {s.min[0] + s.max[0], s.min[1] + s.max[1], s.min[2] + s.max[2]};
    heed_vec3 center = round_center(dvec3_scale(sum, 0.5));
    return (heed_sphere){center, heed_round_up(rounded_box_max_distance(s, center))};
}

heed_sphere heed_sphere_from_box(heed_box box) {
    return compute_bounding_sphere(rounded_box_from_box(box));
}

heed_sphere heed_sphere_merge(heed_sphere a, heed_sphere b) {
    dvec3 from = dvec3_from_float(a.center);
    dvec3 to = dvec3_from_float(b.center);
    double radius_slope = ((double)fabsf(b.radius) - fabsf(a.radius)) / dvec3_length(dvec3_sub(to, from));
    // The clamp picks the outer centre when one sphere holds the other, and absorbs the 0 / 0 of two equal ones.
    double fraction = fmin(fmax(0.5 + 0.5 * radius_slope, 0), 1);
    heed_vec3 center = round_center(dvec3_add_scaled(dvec3_scale(from, 1 - fraction), to, fraction));
    double radius = max_or_nan(rounded_box_max_distance(rounded_box_from_sphere(a), center),
                               rounded_box_max_distance(rounded_box_from_sphere(b), center));
    return (heed_sphere){center, heed_round_up(radius)};
}

// ---- Transforming ----

static double dot_magnitude_up(const float a[3], const float b[3]) {
    double low = 0, high = 0;
    for (int i = 0; i < 3; i++) {
        low = add_down(low, (double)a[i] * b[i]);
        high = add_up(high, (double)a[i] * b[i]);
    }
    return max_or_nan(-low, high);
}

/// The maximum scale of any length is the root of the largest eigenvalue of the axes' Gram matrix. By Gershgorin's
/// theorem that eigenvalue is at most the largest absolute row sum, and for perpendicular axes the two are equal.
static double compute_max_scale(const heed_mat4* transform) {
    double largest = 0;
    for (int row = 0; row < 3; row++) {
        double sum = 0;
        for (int column = 0; column < 3; column++) {
            sum = add_up(sum, dot_magnitude_up(&transform->m[4 * row], &transform->m[4 * column]));
        }
        largest = max_or_nan(largest, sum);
    }
    return sqrt_up(largest);
}

/// Whether each of the axes lies along a different axis of the world.
static bool are_axes_aligned(const dvec3 axes[3]) {
    double overlap = 0;
    for (size_t i = 0; i < 3; i++) {
        dvec3 a = axes[i], b = axes[(i + 1) % 3];
        overlap += dvec3_size(a) > 0 ? dvec3_size((dvec3){a.x * b.x, a.y * b.y, a.z * b.z}) : 1;
    }
    return overlap == 0;
}

static bool is_sum_exact(double a, double b) {
    return a + b - a == b && a + b - b == a;
}

/// The usual case of heed_sphere_transform, with one allowance for all the rounding in doubles. The radius is not
/// finite if any input is not.
static heed_sphere transform_finite_sphere(heed_sphere sphere, const heed_mat4* transform) {
    const float* m = transform->m;
    const dvec3 axes[3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                translation = {m[12], m[13], m[14]};
    dvec3 local = dvec3_from_float(sphere.center);
    dvec3 offset =
        dvec3_add_scaled(dvec3_add_scaled(dvec3_scale(axes[0], local.x), axes[1], local.y), axes[2], local.z);
    dvec3 center = dvec3_add(offset, translation);
    heed_vec3 rounded = dvec3_to_float(center);
    double displacement = dvec3_length(dvec3_sub(center, dvec3_from_float(rounded)));

    // As in compute_max_scale.
    double xy = fabs(dvec3_dot(axes[0], axes[1])), yz = fabs(dvec3_dot(axes[1], axes[2])),
           zx = fabs(dvec3_dot(axes[2], axes[0]));
    double x = dvec3_dot(axes[0], axes[0]) + (xy + zx), y = dvec3_dot(axes[1], axes[1]) + (xy + yz);
    double z = dvec3_dot(axes[2], axes[2]) + (yz + zx), max_xy = x > y ? x : y;
    double scale = sqrt(max_xy > z ? max_xy : z), radius = fabsf(sphere.radius) * scale + displacement;

    bool is_exact = displacement == 0 && are_axes_aligned(axes) && is_sum_exact(offset.x, translation.x) &&
                    is_sum_exact(offset.y, translation.y) && is_sum_exact(offset.z, translation.z);
    double error_bound = 16 * DBL_EPSILON * (radius + scale * dvec3_size(local) + dvec3_size(center));
    return (heed_sphere){rounded, round_up_without_branch(is_exact ? radius : radius + error_bound)};
}

heed_sphere heed_sphere_transform(heed_sphere sphere, const heed_mat4* transform) {
    if (transform == NULL) {
        return compute_bounding_sphere(ROUNDED_BOX_INVALID);
    }
    heed_sphere result = transform_finite_sphere(sphere, transform);
    if (isfinite(result.radius)) {
        return result;
    }
    rounded_box transformed = rounded_box_transform(rounded_box_from_sphere(sphere), transform);
    transformed.radius = multiply_up(transformed.radius, compute_max_scale(transform));
    return compute_bounding_sphere(transformed);
}

// ---- Fitting to points ----
// Maintains the minimum sphere of at most four support points, and repeatedly adds the point farthest outside it.

typedef struct sphere_fit {
    dvec3 center;
    double radius_squared;
    dvec3 supports[4];
    int support_count;
} sphere_fit;

static double distance_squared(dvec3 a, dvec3 b) {
    dvec3 between = dvec3_sub(a, b);
    return dvec3_dot(between, between);
}

/// The centre of the smallest sphere through two to four points. It is not finite if there is no such sphere.
static dvec3 compute_circumcenter(const dvec3* points, int count) {
    dvec3 a = dvec3_sub(points[1], points[0]);
    if (count == 2) {
        return dvec3_add_scaled(points[0], a, 0.5);
    }
    // The centre is halfway along each edge. A triangle has its normal for a third edge, and is nowhere along that.
    dvec3 b = dvec3_sub(points[2], points[0]);
    dvec3 normal = dvec3_cross(a, b);
    dvec3 c = count == 4 ? dvec3_sub(points[3], points[0]) : normal;
    dvec3 sum = dvec3_scale(normal, count == 4 ? dvec3_dot(c, c) : 0);
    sum = dvec3_add_scaled(sum, dvec3_cross(b, c), dvec3_dot(a, a));
    sum = dvec3_add_scaled(sum, dvec3_cross(c, a), dvec3_dot(b, b));
    return dvec3_add_scaled(points[0], sum, 0.5 / dvec3_dot(normal, c));
}

/// The sphere through `outlier` and the old supports in the bit mask `support_mask`, widened to hold the other old
/// supports.
static sphere_fit sphere_fit_through(dvec3 outlier, const sphere_fit* old, unsigned support_mask) {
    sphere_fit result = {.supports = {outlier}, .support_count = 1};
    for (int i = 0; i < old->support_count; i++) {
        if (support_mask & (1u << i)) {
            result.supports[result.support_count++] = old->supports[i];
        }
    }
    result.center = compute_circumcenter(result.supports, result.support_count);
    result.radius_squared = distance_squared(result.center, outlier);
    for (int i = 0; i < old->support_count; i++) {
        result.radius_squared = max_or_nan(result.radius_squared, distance_squared(result.center, old->supports[i]));
    }
    return result;
}

/// Trying every choice of supports needs no tolerance for flat ones: they give large spheres, or NaNs, and are not
/// selected.
static sphere_fit sphere_fit_add_point(const sphere_fit* old, dvec3 outlier) {
    const unsigned all_four = 15;
    sphere_fit smallest = sphere_fit_through(outlier, old, 1);
    for (unsigned support_mask = 2; support_mask < (1u << old->support_count) && support_mask < all_four;
         support_mask++) {
        sphere_fit candidate = sphere_fit_through(outlier, old, support_mask);
        if (candidate.radius_squared < smallest.radius_squared) {
            smallest = candidate;
        }
    }
    return smallest;
}

static dvec3 find_farthest_point(point_array points, dvec3 from) {
    dvec3 farthest = from;
    double max_square = 0;
    for (uint32_t i = 0; i < points.count; i++) {
        dvec3 point = dvec3_from_float(point_array_get(points, i));
        double square = distance_squared(point, from);
        if (square > max_square) {
            max_square = square;
            farthest = point;
        }
    }
    return farthest;
}

static dvec3 fit_center(point_array points) {
    dvec3 first = dvec3_from_float(point_array_get(points, 0));
    sphere_fit fit = {.center = first, .supports = {first}, .support_count = 1};
    for (int pass = 0; pass < MAX_FIT_PASSES; pass++) {
        dvec3 outlier = find_farthest_point(points, fit.center);
        if (distance_squared(outlier, fit.center) <= fit.radius_squared * (1 + 2 * FIT_TOLERANCE)) {
            break;
        }
        fit = sphere_fit_add_point(&fit, outlier);
    }
    return fit.center;
}

heed_result heed_sphere_from_points(const heed_vec3* points, uint32_t count, size_t stride, heed_sphere* sphere) {
    heed_box box; // Made only for its checks on the points.
    HEED_TRY(heed_box_from_points(points, count, stride, &box));
    HEED_REQUIRE(sphere != NULL, HEED_ERROR_NULL_POINTER);
    point_array array = point_array_make(points, count, stride);
    heed_vec3 center = round_center(fit_center(array));
    double radius = 0;
    for (uint32_t i = 0; i < count; i++) {
        radius =
            max_or_nan(radius, rounded_box_max_distance(rounded_box_from_point(point_array_get(array, i)), center));
    }
    *sphere = (heed_sphere){center, heed_round_up(radius)};
    return HEED_OK;
}
