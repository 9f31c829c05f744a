// Every pair of shapes: exact examples, then random ones within a few float steps of each boundary.
#include "support/check.h"
#include "support/random.h"

#include <float.h>

#define ITERATION_COUNT 20000

/// Checks `contains` and the matching `intersects` together.
#define CHECK_PAIR(outer_kind, outer, inner_kind, inner, expected)                                                     \
    do {                                                                                                               \
        CHECK_EQUAL(heed_##outer_kind##_contains_##inner_kind(outer, inner), expected);                                \
        CHECK_EQUAL(heed_##outer_kind##_intersects_##inner_kind(outer, inner), (expected) != HEED_DISJOINT);           \
    } while (0)

static const heed_plane open_plane = {{0, 0, 0}, -FLT_MAX};
static const heed_sphere sample_sphere = {{0, 0, 0}, 5};
static const heed_box cube = {{-5, -5, -5}, {5, 5, 5}};
static const heed_frustum cube_frustum = {
    {{{0, 0, 1}, -5}, {{0, 0, -1}, -5}, {{-1, 0, 0}, -5}, {{1, 0, 0}, -5}, {{0, 1, 0}, -5}, {{0, -1, 0}, -5}}};

static heed_vec3 make_point(float x, float y, float z) {
    return (heed_vec3){x, y, z};
}

static heed_sphere make_sphere(float x, float y, float z, float radius) {
    return (heed_sphere){{x, y, z}, radius};
}

static heed_box make_box(float min_x, float min_y, float min_z, float max_x, float max_y, float max_z) {
    return (heed_box){{min_x, min_y, min_z}, {max_x, max_y, max_z}};
}

static heed_frustum make_single_plane_frustum(heed_plane plane, uint32_t slot) {
    heed_frustum frustum = {{open_plane, open_plane, open_plane, open_plane, open_plane, open_plane}};
    frustum.planes[slot] = plane;
    return frustum;
}

static float next_float_up(float value) {
    return nextafterf(value, INFINITY);
}

static void sphere_examples(void) {
    CHECK_PAIR(sphere, sample_sphere, point, make_point(3, 4, 0), HEED_CONTAINS);
    CHECK_PAIR(sphere, sample_sphere, point, make_point(3, next_float_up(4), 0), HEED_DISJOINT);
    CHECK_PAIR(sphere, sample_sphere, sphere, sample_sphere, HEED_CONTAINS);
    CHECK_PAIR(sphere, sample_sphere, sphere, make_sphere(1, 2, 2, 2), HEED_CONTAINS);
    CHECK_PAIR(sphere, sample_sphere, sphere, make_sphere(1, 2, 2, next_float_up(2)), HEED_INTERSECTS);
    CHECK_PAIR(sphere, sample_sphere, sphere, make_sphere(0, 6, 8, 5), HEED_INTERSECTS);
    CHECK_PAIR(sphere, sample_sphere, sphere, make_sphere(0, 6, next_float_up(8), 5), HEED_DISJOINT);
    CHECK_PAIR(sphere, sample_sphere, box, make_box(-3, 0, 0, 1, 0, 4), HEED_CONTAINS);
    CHECK_PAIR(sphere, sample_sphere, box, make_box(-3, 0, 0, 1, 0, next_float_up(4)), HEED_INTERSECTS);
    CHECK_PAIR(sphere, sample_sphere, box, make_box(3, 4, -9, 9, 9, 9), HEED_INTERSECTS);
    CHECK_PAIR(sphere, sample_sphere, box, make_box(3, next_float_up(4), -9, 9, 9, 9), HEED_DISJOINT);
}

static void box_examples(void) {
    CHECK_PAIR(box, cube, point, make_point(5, -5, 5), HEED_CONTAINS);
    CHECK_PAIR(box, cube, point, make_point(0, -next_float_up(5), 0), HEED_DISJOINT);
    CHECK_PAIR(box, cube, sphere, sample_sphere, HEED_CONTAINS);
    CHECK_PAIR(box, cube, sphere, make_sphere(0, 0, -1e-30f, 5), HEED_INTERSECTS);
    CHECK_PAIR(box, cube, sphere, make_sphere(6, 7, 7, 3), HEED_INTERSECTS);
    CHECK_PAIR(box, cube, sphere, make_sphere(6, 7, next_float_up(7), 3), HEED_DISJOINT);
    CHECK_PAIR(box, cube, box, cube, HEED_CONTAINS);
    CHECK_PAIR(box, cube, box, make_box(5, 5, 5, 6, 6, 6), HEED_INTERSECTS);
    CHECK_PAIR(box, cube, box, make_box(5, 5, next_float_up(5), 6, 6, 6), HEED_DISJOINT);
    CHECK_PAIR(box, make_box(-1, -1, -1, 0, 0, 0), point, make_point(next_float_up(0), 0, 0), HEED_DISJOINT);
}

static void frustum_examples(void) {
    CHECK_PAIR(frustum, &cube_frustum, point, make_point(5, -5, 5), HEED_CONTAINS);
    CHECK_PAIR(frustum, &cube_frustum, point, make_point(next_float_up(5), 0, 0), HEED_CONTAINS);
    CHECK_PAIR(frustum, &cube_frustum, point, make_point(5.0001f, 0, 0), HEED_DISJOINT);
    CHECK_PAIR(frustum, &cube_frustum, sphere, sample_sphere, HEED_CONTAINS);
    CHECK_PAIR(frustum, &cube_frustum, sphere, make_sphere(0, -7, 0, 2), HEED_INTERSECTS);
    CHECK_PAIR(frustum, &cube_frustum, sphere, make_sphere(0, -7.0001f, 0, 2), HEED_DISJOINT);
    CHECK_PAIR(frustum, &cube_frustum, box, cube, HEED_CONTAINS);
    CHECK_PAIR(frustum, &cube_frustum, box, make_box(0, 0, 5, 1, 1, 6), HEED_INTERSECTS);
    CHECK_PAIR(frustum, &cube_frustum, box, make_box(0, 0, 5.0001f, 1, 1, 6), HEED_DISJOINT);
}

static void a_small_shape_does_not_contain_a_large_one(void) {
    CHECK_PAIR(sphere, make_sphere(1, 0, 0, 1), sphere, sample_sphere, HEED_INTERSECTS);
    CHECK_PAIR(sphere, make_sphere(1, 0, 0, 1), box, cube, HEED_INTERSECTS);
    CHECK_PAIR(box, make_box(0, 0, 0, 1, 1, 1), sphere, sample_sphere, HEED_INTERSECTS);
    CHECK_PAIR(box, make_box(0, 0, 0, 1, 1, 1), box, cube, HEED_INTERSECTS);
    CHECK_PAIR(frustum, &cube_frustum, sphere, make_sphere(0, 0, 0, 99), HEED_INTERSECTS);
}

static void a_negative_radius_counts_as_its_magnitude(void) {
    CHECK_PAIR(sphere, make_sphere(0, 0, 0, -6), sphere, sample_sphere, HEED_CONTAINS);
    CHECK_PAIR(sphere, sample_sphere, sphere, make_sphere(6, 0, 0, -2), HEED_INTERSECTS);
    CHECK_PAIR(box, cube, sphere, make_sphere(6, 0, 0, -2), HEED_INTERSECTS);
    CHECK_PAIR(frustum, &cube_frustum, sphere, make_sphere(6, 0, 0, -2), HEED_INTERSECTS);
}

static void open_planes_contain_everything(void) {
    const heed_frustum open = make_single_plane_frustum((heed_plane){{0, 0, 0}, 1}, 0);
    CHECK_PAIR(frustum, &open, point, make_point(FLT_MAX, FLT_MAX, -FLT_MAX), HEED_CONTAINS);
    CHECK_PAIR(frustum, &open, sphere, make_sphere(FLT_MAX, 0, 0, FLT_MAX), HEED_CONTAINS);
    CHECK_PAIR(frustum, &open, box, make_box(-FLT_MAX, -FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX, INFINITY), HEED_CONTAINS);
    CHECK_PAIR(frustum, &open, point, make_point(NAN, 0, 0), HEED_INTERSECTS);
}

static void huge_and_infinite_shapes(void) {
    const heed_sphere huge = {{-FLT_MAX, 0, 0}, FLT_MAX};
    CHECK_PAIR(sphere, huge, point, make_point(0, 0, 0), HEED_CONTAINS);
    CHECK_PAIR(sphere, huge, sphere, make_sphere(FLT_MAX, 0, 0, FLT_MAX), HEED_INTERSECTS);
    CHECK_PAIR(sphere, huge, sphere, make_sphere(FLT_MAX, 0, 0, FLT_MAX / 2), HEED_DISJOINT);

    const heed_sphere everything = {{99, 0, 0}, INFINITY};
    const heed_box ground = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, -6, INFINITY}};
    CHECK_PAIR(sphere, everything, box, ground, HEED_CONTAINS);
    CHECK_PAIR(sphere, sample_sphere, sphere, everything, HEED_INTERSECTS);
    CHECK_PAIR(sphere, sample_sphere, box, ground, HEED_DISJOINT);
    CHECK_PAIR(box, ground, box, ground, HEED_CONTAINS);
    CHECK_PAIR(box, ground, sphere, make_sphere(1e30f, -7, 0, 1), HEED_CONTAINS);
    CHECK_PAIR(box, ground, sphere, everything, HEED_INTERSECTS);
    CHECK_PAIR(frustum, &cube_frustum, sphere, everything, HEED_INTERSECTS);
    CHECK_PAIR(frustum, &cube_frustum, box, ground, HEED_DISJOINT);
    CHECK_PAIR(frustum, &cube_frustum, box, make_box(-INFINITY, 0, 0, INFINITY, 1, 1), HEED_INTERSECTS);
    CHECK_PAIR(frustum, &cube_frustum, box, make_box(6, 0, 0, FLT_MAX, 1, 1), HEED_DISJOINT);
}

// ---- Doubt ----
// The bad shapes lie well away from the good ones, so that ignoring the bad part would make them disjoint.

static void check_box_is_undecided(heed_box bad) {
    CHECK_PAIR(frustum, &cube_frustum, box, bad, HEED_INTERSECTS);
    CHECK_PAIR(sphere, sample_sphere, box, bad, HEED_INTERSECTS);
    CHECK_PAIR(box, cube, box, bad, HEED_INTERSECTS);
    CHECK_PAIR(box, bad, point, sample_sphere.center, HEED_INTERSECTS);
    CHECK_PAIR(box, bad, sphere, sample_sphere, HEED_INTERSECTS);
    CHECK_PAIR(box, bad, box, cube, HEED_INTERSECTS);
}

static void inverted_boxes_and_nans_in_boxes_intersect(void) {
    for (int i = 0; i < 6; i++) {
        float v[6] = {20, 20, 20, 30, 30, 30};
        v[i] = i < 3 ? 31 : 19;
        check_box_is_undecided(make_box(v[0], v[1], v[2], v[3], v[4], v[5]));
        v[i] = NAN;
        check_box_is_undecided(make_box(v[0], v[1], v[2], v[3], v[4], v[5]));
    }
}

static void nans_elsewhere_intersect(void) {
    for (int i = 0; i < 4; i++) {
        float v[4] = {20, 20, 20, 1};
        v[i] = NAN;
        heed_sphere bad = {{v[0], v[1], v[2]}, v[3]};
        CHECK_PAIR(frustum, &cube_frustum, sphere, bad, HEED_INTERSECTS);
        CHECK_PAIR(sphere, sample_sphere, sphere, bad, HEED_INTERSECTS);
        CHECK_PAIR(box, cube, sphere, bad, HEED_INTERSECTS);
        CHECK_PAIR(sphere, bad, point, sample_sphere.center, HEED_INTERSECTS);
        CHECK_PAIR(sphere, bad, sphere, sample_sphere, HEED_INTERSECTS);
        CHECK_PAIR(sphere, bad, box, cube, HEED_INTERSECTS);

        heed_containment of_center = i < 3 ? HEED_INTERSECTS : HEED_DISJOINT;
        CHECK_PAIR(frustum, &cube_frustum, point, bad.center, of_center);
        CHECK_PAIR(sphere, sample_sphere, point, bad.center, of_center);
        CHECK_PAIR(box, cube, point, bad.center, of_center);

        heed_frustum frustum = cube_frustum;
        frustum.planes[i] = (heed_plane){bad.center, bad.radius};
        CHECK_PAIR(frustum, &frustum, point, make_point(20, 20, 20), HEED_INTERSECTS);
    }
    CHECK_PAIR(frustum, NULL, box, cube, HEED_INTERSECTS);
}

// ---- Against a reference ----

static heed_box random_box(rng* r, double scale) {
    heed_vec3 a = random_point(r, scale);
    heed_vec3 b = random_point(r, scale);
    return make_box(fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z), fmaxf(a.x, b.x), fmaxf(a.y, b.y),
                    fmaxf(a.z, b.z));
}

/// Off by anything from a tenth of `scale` to less than a float step.
static float random_near(rng* r, long double value, double scale) {
    double error = scale * pow(10, random_double(r, -9, -1));
    return (float)(random_one_in(r, 2) ? value + error : value - error);
}

static long double distance_between(heed_vec3 a, heed_vec3 b) {
    long double x = (long double)a.x - b.x, y = (long double)a.y - b.y, z = (long double)a.z - b.z;
    return sqrtl(x * x + y * y + z * z);
}

static heed_vec3 get_box_corner(heed_box box, int index) {
    return make_point(index & 1 ? box.max.x : box.min.x, index & 2 ? box.max.y : box.min.y,
                      index & 4 ? box.max.z : box.min.z);
}

/// Negative inside the box.
static long double distance_to_box(heed_vec3 p, heed_box box) {
    long double x = fmaxl((long double)box.min.x - p.x, (long double)p.x - box.max.x);
    long double y = fmaxl((long double)box.min.y - p.y, (long double)p.y - box.max.y);
    long double z = fmaxl((long double)box.min.z - p.z, (long double)p.z - box.max.z);
    long double outermost = fmaxl(fmaxl(x, y), z);
    return outermost <= 0 ? outermost : hypotl(hypotl(fmaxl(x, 0), fmaxl(y, 0)), fmaxl(z, 0));
}

/// `nearest` and `farthest` say how far the inner shape's extremes lie outside the outer shape. Beyond `tolerance`
/// there is one right answer. Within it, the answer still may not be disjoint for shapes that touch.
static void check_containment(heed_containment actual, long double nearest, long double farthest, double tolerance) {
    if (nearest <= 0 || nearest > tolerance) {
        CHECK_EQUAL(actual == HEED_DISJOINT, nearest > 0);
    }
    if (fabsl(farthest) > tolerance) {
        CHECK_EQUAL(actual == HEED_CONTAINS, farthest < 0);
    }
}

static void spheres_match_the_reference(void) {
    rng r = {1};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        double scale = random_scale(&r);
        double tolerance = 1e-13 * scale;
        heed_vec3 center = random_point(&r, scale);
        heed_sphere other = {random_point(&r, scale), 0};
        long double distance = distance_between(center, other.center);
        heed_sphere sphere = {center, fabsf(random_near(&r, distance, scale))};
        long double beyond = distance - sphere.radius;
        check_containment(heed_sphere_contains_point(sphere, other.center), beyond, beyond, tolerance);

        sphere.radius = random_float(&r, 0, 3 * scale);
        beyond = distance - sphere.radius;
        other.radius = fabsf(random_near(&r, beyond, scale));
        check_containment(heed_sphere_contains_sphere(sphere, other), beyond - other.radius, beyond + other.radius,
                          tolerance);

        heed_box box = random_box(&r, scale);
        long double nearest = distance_to_box(center, box), farthest = 0;
        for (int i = 0; i < 8; i++) {
            farthest = fmaxl(farthest, distance_between(center, get_box_corner(box, i)));
        }
        sphere.radius = fabsf(random_near(&r, iteration % 2 ? nearest : farthest, scale));
        check_containment(heed_sphere_contains_box(sphere, box), nearest - sphere.radius, farthest - sphere.radius,
                          tolerance);
    }
}

/// They touch exactly, at the origin, but the squares of their distances are too long for a double.
static void touching_spheres_of_unlike_sizes_intersect(void) {
    rng r = {4};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        float large = (float)(1 + random_below(&r, 1 << 20));
        float small = (float)(1 + random_below(&r, 1 << 20)) * 0x1p-28f;
        heed_sphere one = make_sphere(2 * large, 3 * large, 6 * large, 7 * large);
        heed_sphere other = make_sphere(-2 * small, -3 * small, -6 * small, 7 * small);
        CHECK_PAIR(sphere, one, sphere, other, HEED_INTERSECTS);
    }
}

static void boxes_match_the_reference(void) {
    rng r = {2};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        double scale = random_scale(&r);
        heed_box box = random_box(&r, scale);
        heed_vec3 center = random_point(&r, scale / 2);
        long double beyond = distance_to_box(center, box);
        check_containment(heed_box_contains_point(box, center), beyond, beyond, 0);

        heed_sphere sphere = {center, fabsf(random_near(&r, beyond, scale))};
        check_containment(heed_box_contains_sphere(box, sphere), beyond - sphere.radius, beyond + sphere.radius,
                          1e-13 * scale);

        heed_box other = random_box(&r, scale / 2);
        heed_vec3 closest = {fmaxf(other.min.x, fminf(box.min.x, other.max.x)),
                             fmaxf(other.min.y, fminf(box.min.y, other.max.y)),
                             fmaxf(other.min.z, fminf(box.min.z, other.max.z))};
        check_containment(heed_box_contains_box(box, other), distance_to_box(closest, box),
                          fmaxl(distance_to_box(other.min, box), distance_to_box(other.max, box)), 0);
    }
}

static long double add_scaled(const long double normal[3], heed_vec3 p) {
    return normal[0] * p.x + normal[1] * p.y + normal[2] * p.z;
}

static heed_frustum make_rounded_frustum(rng* r, const long double normal[3], long double offset) {
    heed_plane plane = {{(float)normal[0], (float)normal[1], (float)normal[2]}, (float)offset};
    return make_single_plane_frustum(plane, random_below(r, 6));
}

/// The reference uses each plane as it was before rounding, which is what the slack is there for.
static void frustums_match_the_reference(void) {
    rng r = {3};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        double scale = random_scale(&r);
        double tolerance = 1.2e-5 * scale;
        heed_vec3 direction = random_point(&r, 1);
        long double length = distance_between(direction, make_point(0, 0, 0));
        const long double normal[3] = {direction.x / length, direction.y / length, direction.z / length};

        heed_sphere sphere = {random_point(&r, scale), 0};
        long double beyond = random_near(&r, 0, scale);
        heed_frustum frustum = make_rounded_frustum(&r, normal, beyond - add_scaled(normal, sphere.center));
        check_containment(heed_frustum_contains_point(&frustum, sphere.center), beyond, beyond, tolerance);

        beyond = random_double(&r, -scale, scale);
        sphere.radius = fabsf(random_near(&r, beyond, scale));
        frustum = make_rounded_frustum(&r, normal, beyond - add_scaled(normal, sphere.center));
        check_containment(heed_frustum_contains_sphere(&frustum, sphere), beyond - sphere.radius,
                          beyond + sphere.radius, tolerance);

        heed_box box = random_box(&r, scale);
        long double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < 8; i++) {
            low = fminl(low, add_scaled(normal, get_box_corner(box, i)));
            high = fmaxl(high, add_scaled(normal, get_box_corner(box, i)));
        }
        long double offset = random_near(&r, 0, scale) - (iteration % 2 ? low : high);
        frustum = make_rounded_frustum(&r, normal, offset);
        check_containment(heed_frustum_contains_box(&frustum, box), low + offset, high + offset, tolerance);
    }
}

int main(void) {
    RUN(sphere_examples);
    RUN(box_examples);
    RUN(frustum_examples);
    RUN(a_small_shape_does_not_contain_a_large_one);
    RUN(a_negative_radius_counts_as_its_magnitude);
    RUN(open_planes_contain_everything);
    RUN(huge_and_infinite_shapes);
    RUN(inverted_boxes_and_nans_in_boxes_intersect);
    RUN(nans_elsewhere_intersect);
    RUN(spheres_match_the_reference);
    RUN(touching_spheres_of_unlike_sizes_intersect);
    RUN(boxes_match_the_reference);
    RUN(frustums_match_the_reference);
    return 0;
}
