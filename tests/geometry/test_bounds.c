// Bounds enclose their input after rounding, and are no larger than they need be.
#include "support/check.h"
#include "support/random.h"

#include <float.h>

#define ITERATION_COUNT 5000
#define MAX_POINTS 64

/// The reference's own error, as a share of the coordinates, on platforms where long double is only double.
#define REFERENCE_NOISE (8 * LDBL_EPSILON)

typedef struct exact_point {
    long double x, y, z;
} exact_point;

static const heed_mat4 identity = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
static const heed_box unit_box = {{-1, -1, -1}, {1, 1, 1}};
static const heed_sphere unit_sphere = {{0, 0, 0}, 1};

static exact_point to_exact_point(heed_vec3 v) {
    return (exact_point){v.x, v.y, v.z};
}

static long double distance_between(exact_point a, exact_point b) {
    return sqrtl((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static long double compute_length(exact_point p) {
    return distance_between(p, (exact_point){0, 0, 0});
}

static exact_point transform_point(exact_point p, const heed_mat4* transform) {
    const float* m = transform->m;
    return (exact_point){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12], m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                         m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

static exact_point get_box_corner(heed_box box, int index) {
    return (exact_point){index & 1 ? box.max.x : box.min.x, index & 2 ? box.max.y : box.min.y,
                         index & 4 ? box.max.z : box.min.z};
}

static bool is_same_point(heed_vec3 a, heed_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_same_box(heed_box a, heed_box b) {
    return is_same_point(a.min, b.min) && is_same_point(a.max, b.max);
}

static bool is_same_sphere(heed_sphere a, heed_sphere b) {
    return is_same_point(a.center, b.center) && a.radius == b.radius;
}

static bool box_has_nan(heed_box box) {
    return isnan(box.min.x + box.min.y + box.min.z) || isnan(box.max.x + box.max.y + box.max.z);
}

static void check_encloses(heed_sphere sphere, exact_point center, long double radius) {
    long double noise = REFERENCE_NOISE * (compute_length(center) + radius);
    CHECK(distance_between(to_exact_point(sphere.center), center) + radius <= sphere.radius + noise);
}

/// Rounding the centre and then the radius each costs up to one float step.
static void check_tight(heed_sphere sphere, long double smallest_radius) {
    CHECK(sphere.radius <=
          smallest_radius + 2 * FLT_EPSILON * (compute_length(to_exact_point(sphere.center)) + smallest_radius));
}

static void check_nearest_floats_outside(float min, float max, long double low, long double high) {
    CHECK(min <= low && nextafterf(min, INFINITY) > low);
    CHECK(max >= high && nextafterf(max, -INFINITY) < high);
}

static void check_smallest_box(heed_box box, exact_point low, exact_point high) {
    check_nearest_floats_outside(box.min.x, box.max.x, low.x, high.x);
    check_nearest_floats_outside(box.min.y, box.max.y, low.y, high.y);
    check_nearest_floats_outside(box.min.z, box.max.z, low.z, high.z);
}

static void check_smallest_box_around(heed_box box, const exact_point* points, uint32_t count) {
    exact_point low = points[0], high = points[0];
    for (uint32_t i = 1; i < count; i++) {
        low = (exact_point){fminl(low.x, points[i].x), fminl(low.y, points[i].y), fminl(low.z, points[i].z)};
        high = (exact_point){fmaxl(high.x, points[i].x), fmaxl(high.y, points[i].y), fmaxl(high.z, points[i].z)};
    }
    check_smallest_box(box, low, high);
}

// ---- Random input ----

static heed_sphere random_sphere(rng* r) {
    heed_vec3 center = random_point(r, random_scale(r));
    return (heed_sphere){center, (float)random_scale(r)};
}

static heed_box random_box(rng* r) {
    heed_vec3 min = random_point(r, random_scale(r));
    heed_vec3 size = random_point(r, random_scale(r));
    return (heed_box){min, {min.x + fabsf(size.x), min.y + fabsf(size.y), min.z + fabsf(size.z)}};
}

static exact_point random_direction(rng* r) {
    exact_point p = to_exact_point(random_point(r, 1));
    long double length = compute_length(p);
    return (exact_point){p.x / length, p.y / length, p.z / length};
}

static heed_vec3 offset_point(heed_vec3 start, exact_point direction, long double length) {
    return (heed_vec3){(float)(start.x + direction.x * length), (float)(start.y + direction.y * length),
                       (float)(start.z + direction.z * length)};
}

static heed_mat4 make_affine(heed_vec3 x, heed_vec3 y, heed_vec3 z, heed_vec3 move) {
    // The fourth column must go unread.
    return (heed_mat4){{x.x, x.y, x.z, NAN, y.x, y.y, y.z, NAN, z.x, z.y, z.z, NAN, move.x, move.y, move.z, NAN}};
}

static heed_mat4 random_shear(rng* r) {
    heed_vec3 x = random_point(r, 3);
    heed_vec3 y = random_point(r, 3);
    heed_vec3 z = random_point(r, 3);
    return make_affine(x, y, z, random_point(r, random_scale(r)));
}

/// Scales each axis, reflects in a random plane and translates. With an odd number of negative scales it is a rotation.
static heed_mat4 random_orthogonal_transform(rng* r, heed_vec3 scale) {
    exact_point n = random_direction(r);
    return make_affine(offset_point((heed_vec3){scale.x, 0, 0}, n, -2 * n.x * scale.x),
                       offset_point((heed_vec3){0, scale.y, 0}, n, -2 * n.y * scale.y),
                       offset_point((heed_vec3){0, 0, scale.z}, n, -2 * n.z * scale.z),
                       random_point(r, random_scale(r)));
}

// ---- From points ----

static heed_sphere make_checked_sphere(const heed_vec3* points, uint32_t count) {
    heed_sphere sphere;
    CHECK_OK(heed_sphere_from_points(points, count, sizeof points[0], &sphere));
    for (uint32_t i = 0; i < count; i++) {
        check_encloses(sphere, to_exact_point(points[i]), 0);
        CHECK_EQUAL(heed_sphere_contains_point(sphere, points[i]), HEED_CONTAINS);
    }
    return sphere;
}

static void sphere_from_points_examples(void) {
    const heed_vec3 triangle[] = {{-5, 0, 0}, {5, 0, 0}, {0, 4, 4}};
    heed_sphere sphere = make_checked_sphere(triangle, 3);
    CHECK(sphere.radius >= 5.0381 && sphere.radius < 5.0382);
    CHECK(is_same_sphere(make_checked_sphere(triangle, 2), (heed_sphere){{0, 0, 0}, 5}));
    CHECK(is_same_sphere(make_checked_sphere(triangle, 1), (heed_sphere){{-5, 0, 0}, 0}));

    const heed_vec3 line_with_repeats[] = {{1, 0, 0}, {1, 0, 0}, {7, 0, 0}, {3, 0, 0}, {-1, 0, 0}, {7, 0, 0}};
    CHECK(is_same_sphere(make_checked_sphere(line_with_repeats, 6), (heed_sphere){{3, 0, 0}, 4}));
    const heed_vec3 tetrahedron[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    CHECK_NEAR(make_checked_sphere(tetrahedron, 4).radius, sqrt(3), 2e-7);
}

static void bounds_of_a_sphere_of_points_are_tight(void) {
    rng r = {1};
    for (int iteration = 0; iteration < ITERATION_COUNT / 5; iteration++) {
        heed_sphere source = random_sphere(&r);
        double innermost = random_one_in(&r, 2) ? 1 : 0.5;
        uint32_t count = 1 + random_below(&r, MAX_POINTS);
        heed_vec3 points[MAX_POINTS];
        exact_point exact_points[MAX_POINTS];
        long double max_distance = 0;
        for (uint32_t i = 0; i < count; i++) {
            exact_point direction = random_direction(&r);
            points[i] = offset_point(source.center, direction, source.radius * random_double(&r, innermost, 1));
            exact_points[i] = to_exact_point(points[i]);
            max_distance = fmaxl(max_distance, distance_between(exact_points[i], to_exact_point(source.center)));
        }
        check_tight(make_checked_sphere(points, count), max_distance);
        heed_box box;
        CHECK_OK(heed_box_from_points(points, count, sizeof points[0], &box));
        check_smallest_box_around(box, exact_points, count);
    }
}

/// Lattice points are often on one line, plane or sphere. The smallest sphere cannot depend on their order.
static void sphere_of_lattice_points_ignores_their_order(void) {
    rng r = {2};
    for (int iteration = 0; iteration < ITERATION_COUNT / 5; iteration++) {
        uint32_t count = 2 + random_below(&r, 20);
        heed_vec3 points[MAX_POINTS], reversed[MAX_POINTS];
        for (uint32_t i = 0; i < count; i++) {
            heed_vec3 p = random_point(&r, 2);
            points[i] = (heed_vec3){floorf(p.x), floorf(p.y), iteration % 2 ? 0 : floorf(p.z)};
            reversed[count - 1 - i] = points[i];
        }
        CHECK_NEAR(make_checked_sphere(points, count).radius, make_checked_sphere(reversed, count).radius, 1e-6);
    }
}

static void points_may_be_strided_and_unaligned(void) {
    const heed_vec3 points[] = {{1, -2, 3}, {-4, 5, 0}, {2, 2, -6}};
    enum {
        STRIDE = 17
    };
    // The last point ends the buffer, and the bytes between points read as NaNs.
    _Alignas(float) unsigned char bytes[1 + 2 * STRIDE + sizeof points[0]];
    memset(bytes, 0xFF, sizeof bytes);
    for (size_t i = 0; i < 3; i++) {
        memcpy(bytes + 1 + i * STRIDE, &points[i], sizeof points[i]);
    }
    const void* first = bytes + 1;
    heed_box box;
    heed_sphere sphere;
    CHECK_OK(heed_box_from_points(first, 3, STRIDE, &box));
    CHECK_OK(heed_sphere_from_points(first, 3, STRIDE, &sphere));
    CHECK(is_same_box(box, (heed_box){{-4, -2, -6}, {2, 5, 3}}));
    CHECK(is_same_sphere(sphere, make_checked_sphere(points, 3)));
    CHECK_OK(heed_box_from_points(first, 100, 0, &box));
    CHECK(is_same_box(box, (heed_box){points[0], points[0]}));
}

static void check_points_rejected(const heed_vec3* points, uint32_t count, heed_result result) {
    heed_box box = unit_box;
    heed_sphere sphere = unit_sphere;
    CHECK_EQUAL(heed_box_from_points(points, count, sizeof points[0], &box), result);
    CHECK_EQUAL(heed_sphere_from_points(points, count, sizeof points[0], &sphere), result);
    CHECK(is_same_box(box, unit_box) && is_same_sphere(sphere, unit_sphere));
}

static void bad_points_are_rejected(void) {
    const float bad_values[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 9; i++) {
        heed_vec3 points[3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
        points[i / 3].y = bad_values[i % 3];
        check_points_rejected(points, 3, HEED_ERROR_NOT_FINITE);
    }
    check_points_rejected(&unit_box.min, 0, HEED_ERROR_NO_POINTS);
    check_points_rejected(NULL, 0, HEED_ERROR_NO_POINTS);
    check_points_rejected(NULL, 1, HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_box_from_points(&unit_box.min, 1, 0, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_sphere_from_points(&unit_box.min, 1, 0, NULL), HEED_ERROR_NULL_POINTER);
}

// ---- From each other ----

static void conversions_enclose_tightly(void) {
    CHECK(is_same_box(heed_box_from_sphere((heed_sphere){{1, 2, 3}, -2}), (heed_box){{-1, 0, 1}, {3, 4, 5}}));
    CHECK(is_same_sphere(heed_sphere_from_box((heed_box){{0, 0, 0}, {2, 4, 4}}), (heed_sphere){{1, 2, 2}, 3}));
    rng r = {3};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        heed_sphere sphere = random_sphere(&r);
        exact_point c = to_exact_point(sphere.center);
        float radius = sphere.radius;
        check_smallest_box(heed_box_from_sphere(sphere), (exact_point){c.x - radius, c.y - radius, c.z - radius},
                           (exact_point){c.x + radius, c.y + radius, c.z + radius});

        heed_box box = random_box(&r);
        sphere = heed_sphere_from_box(box);
        for (int i = 0; i < 8; i++) {
            check_encloses(sphere, get_box_corner(box, i), 0);
        }
        check_tight(sphere, distance_between(to_exact_point(box.min), to_exact_point(box.max)) / 2);
        CHECK_EQUAL(heed_sphere_contains_box(sphere, box), HEED_CONTAINS);
    }
}

static void what_even_a_double_would_lose_still_counts(void) {
    heed_box box = heed_box_from_sphere((heed_sphere){{1, 0, 0}, 1e-30f});
    CHECK(box.min.x < 1 && box.max.x > 1);
    heed_mat4 nudge = identity;
    nudge.m[12] = 1e-30f;
    CHECK(heed_box_transform(unit_box, &nudge).max.x > 1);
    CHECK(heed_sphere_transform((heed_sphere){{1, 0, 0}, 0}, &nudge).radius >= 1e-30f);
    CHECK(heed_sphere_merge(unit_sphere, (heed_sphere){{1, 1e-20f, 0}, 0}).radius > 1);
}

// ---- Merging ----

static void merge_examples(void) {
    heed_box box = {{0, -3, 0}, {5, 0, 0}};
    CHECK(is_same_box(heed_box_merge(unit_box, box), (heed_box){{-1, -3, -1}, {5, 1, 1}}));
    heed_box empty = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    CHECK(is_same_box(heed_box_merge(empty, box), box));

    heed_sphere large = {{0.1f, 0.2f, 0.3f}, 7.7f};
    CHECK(is_same_sphere(heed_sphere_merge(large, unit_sphere), large));
    CHECK(is_same_sphere(heed_sphere_merge(unit_sphere, large), large));
    CHECK(is_same_sphere(heed_sphere_merge(large, large), large));
    CHECK(is_same_sphere(heed_sphere_merge(unit_sphere, (heed_sphere){{8, 0, 0}, -3}), (heed_sphere){{5, 0, 0}, 6}));
}

static void merged_spheres_enclose_tightly(void) {
    rng r = {4};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        heed_sphere a = random_sphere(&r);
        heed_sphere b = random_sphere(&r);
        heed_sphere merged = heed_sphere_merge(a, b);
        check_encloses(merged, to_exact_point(a.center), a.radius);
        check_encloses(merged, to_exact_point(b.center), b.radius);
        long double span = distance_between(to_exact_point(a.center), to_exact_point(b.center)) + a.radius + b.radius;
        check_tight(merged, fmaxl(span / 2, fmaxf(a.radius, b.radius)));
        CHECK_EQUAL(heed_sphere_contains_sphere(merged, a), HEED_CONTAINS);
    }
}

// ---- Transforming ----

static void transformed_boxes_are_the_smallest(void) {
    rng r = {5};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        heed_box box = random_box(&r);
        heed_mat4 transform = random_shear(&r);
        exact_point corners[8];
        for (int i = 0; i < 8; i++) {
            corners[i] = transform_point(get_box_corner(box, i), &transform);
        }
        check_smallest_box_around(heed_box_transform(box, &transform), corners, 8);
        CHECK(is_same_box(heed_box_transform(box, &identity), box));
    }
}

static void sphere_transform_examples(void) {
    heed_mat4 mirror =
        make_affine((heed_vec3){-3, 0, 0}, (heed_vec3){0, 1, 0}, (heed_vec3){0, 0, 2}, (heed_vec3){0, 0, 1});
    CHECK(is_same_sphere(heed_sphere_transform((heed_sphere){{1, 2, 3}, -2}, &mirror), (heed_sphere){{-3, 2, 7}, 6}));
    // Every axis has length 1, yet the diagonal grows by the root of 3.
    heed_vec3 x = {1, 0, 0};
    heed_mat4 collapse = make_affine(x, x, (heed_vec3){-1, 0, 0}, x);
    CHECK_NEAR(heed_sphere_transform(unit_sphere, &collapse).radius, sqrt(3), 2e-7);
}

/// By power iteration, which approaches the true value from below.
static long double measure_max_scale(rng* r, heed_mat4 transform) {
    float* m = transform.m;
    m[12] = m[13] = m[14] = 0;
    heed_mat4 transposed = {{m[0], m[4], m[8], 0, m[1], m[5], m[9], 0, m[2], m[6], m[10]}};
    exact_point direction = random_direction(r);
    for (int i = 0; i < 20; i++) {
        direction = transform_point(transform_point(direction, &transform), &transposed);
    }
    return compute_length(transform_point(direction, &transform)) / compute_length(direction);
}

static void spheres_stay_enclosed_under_shear(void) {
    rng r = {6};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        heed_sphere sphere = random_sphere(&r);
        heed_mat4 transform = random_shear(&r);
        heed_sphere result = heed_sphere_transform(sphere, &transform);
        long double radius = sphere.radius * measure_max_scale(&r, transform);
        check_encloses(result, transform_point(to_exact_point(sphere.center), &transform), radius);
        check_tight(result, 1.2L * radius);
    }
}

static void spheres_stay_tight_under_perpendicular_axes(void) {
    rng r = {7};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        heed_sphere sphere = random_sphere(&r);
        heed_vec3 scale = random_point(&r, 10);
        heed_mat4 transform = random_orthogonal_transform(&r, scale);
        heed_sphere result = heed_sphere_transform(sphere, &transform);
        float largest_scale = fmaxf(fmaxf(fabsf(scale.x), fabsf(scale.y)), fabsf(scale.z));
        long double radius = (long double)sphere.radius * largest_scale;
        check_encloses(result, transform_point(to_exact_point(sphere.center), &transform), radius * (1 - FLT_EPSILON));
        check_tight(result, radius * (1 + 2 * FLT_EPSILON));
        CHECK(is_same_sphere(heed_sphere_transform(sphere, &identity), sphere));
    }
}

// ---- Extremes ----

static void a_nan_in_a_box_carries_through(void) {
    for (int i = 0; i < 6; i++) {
        float v[6] = {-9, -9, -9, 9, 9, 9};
        v[i] = NAN;
        heed_box bad = {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
        CHECK(box_has_nan(heed_box_merge(bad, unit_box)));
        CHECK(box_has_nan(heed_box_merge(unit_box, bad)));
        CHECK(box_has_nan(heed_box_transform(bad, &(heed_mat4){{0}})));
        CHECK(isnan(heed_sphere_from_box(bad).radius));
    }
}

static void a_nan_in_a_sphere_carries_through(void) {
    const heed_sphere everything = {{0, 0, 0}, INFINITY};
    for (int i = 0; i < 4; i++) {
        float v[4] = {0, 0, 0, 1};
        v[i] = NAN;
        heed_sphere bad = {{v[0], v[1], v[2]}, v[3]};
        CHECK(isnan(heed_sphere_merge(bad, everything).radius));
        CHECK(isnan(heed_sphere_merge(everything, bad).radius));
        CHECK(isnan(heed_sphere_transform(bad, &(heed_mat4){{0}}).radius));
        CHECK(box_has_nan(heed_box_from_sphere(bad)));
    }
}

static void bad_transforms_and_inverted_boxes_give_nans(void) {
    for (int i = 0; i < 12; i++) {
        heed_mat4 bad = identity;
        bad.m[i / 3 * 4 + i % 3] = NAN;
        CHECK(box_has_nan(heed_box_transform(unit_box, &bad)));
        CHECK(isnan(heed_sphere_transform(unit_sphere, &bad).radius));
    }
    CHECK(box_has_nan(heed_box_transform(unit_box, NULL)));
    CHECK(isnan(heed_sphere_transform(unit_sphere, NULL).radius));
    heed_box inverted = {{0, 1, 0}, {1, 0, 1}};
    CHECK(box_has_nan(heed_box_transform(inverted, &identity)));
    CHECK(isnan(heed_sphere_from_box(inverted).radius));
}

static void overflow_rounds_outward(void) {
    const heed_sphere everything = {{0, 0, 0}, INFINITY};
    const heed_vec3 extremes[] = {{-FLT_MAX, -FLT_MAX, 0}, {FLT_MAX, FLT_MAX, 0}};
    CHECK(is_same_sphere(make_checked_sphere(extremes, 2), everything));
    CHECK(is_same_sphere(heed_sphere_from_box((heed_box){extremes[0], extremes[1]}), everything));
    CHECK(is_same_sphere(heed_sphere_from_box((heed_box){extremes[1], extremes[1]}), (heed_sphere){extremes[1], 0}));
    CHECK(is_same_sphere(heed_sphere_merge((heed_sphere){{-0x1p127f, 0, 0}, 0}, (heed_sphere){{0x1p127f, 0, 0}, 0}),
                         (heed_sphere){{0, 0, 0}, 0x1p127f}));
    CHECK_EQUAL(heed_box_from_sphere((heed_sphere){extremes[1], 1}).max.x, INFINITY);

    heed_mat4 huge = {{[0] = 1e30f, [5] = 1, [10] = 1}};
    CHECK(is_same_sphere(heed_sphere_transform((heed_sphere){{1e30f, 0, 0}, 1}, &huge), everything));
    CHECK_EQUAL(heed_sphere_transform(unit_sphere, &huge).radius, 1e30f);
    CHECK(is_same_box(heed_box_transform((heed_box){{1e30f, 0, 0}, {2e30f, 1, 1}}, &huge),
                      (heed_box){{FLT_MAX, 0, 0}, {INFINITY, 1, 1}}));
}

static void infinite_bounds_stay_infinite(void) {
    const heed_sphere everything = {{1, 2, 3}, INFINITY};
    const heed_box ground = {{-INFINITY, -1, -INFINITY}, {INFINITY, 0, INFINITY}};
    CHECK(is_same_box(heed_box_transform(ground, &identity), ground));
    CHECK(is_same_sphere(heed_sphere_from_box(ground), (heed_sphere){{0, 0, 0}, INFINITY}));
    CHECK(is_same_sphere(heed_sphere_transform(everything, &identity), everything));
    CHECK(is_same_sphere(heed_sphere_merge(unit_sphere, everything), everything));
    CHECK(is_same_sphere(heed_sphere_merge(everything, everything), everything));
    CHECK_EQUAL(heed_box_from_sphere(everything).min.y, -INFINITY);
}

int main(void) {
    RUN(sphere_from_points_examples);
    RUN(bounds_of_a_sphere_of_points_are_tight);
    RUN(sphere_of_lattice_points_ignores_their_order);
    RUN(points_may_be_strided_and_unaligned);
    RUN(bad_points_are_rejected);
    RUN(conversions_enclose_tightly);
    RUN(what_even_a_double_would_lose_still_counts);
    RUN(merge_examples);
    RUN(merged_spheres_enclose_tightly);
    RUN(transformed_boxes_are_the_smallest);
    RUN(sphere_transform_examples);
    RUN(spheres_stay_enclosed_under_shear);
    RUN(spheres_stay_tight_under_perpendicular_axes);
    RUN(a_nan_in_a_box_carries_through);
    RUN(a_nan_in_a_sphere_carries_through);
    RUN(bad_transforms_and_inverted_boxes_give_nans);
    RUN(overflow_rounds_outward);
    RUN(infinite_bounds_stay_infinite);
    return 0;
}
