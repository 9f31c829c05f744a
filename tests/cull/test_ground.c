// Distance on the ground, against doubles.
#include "simd/cpu.h"
#include "world/fixture.h"

enum {
    COUNT = 200
};

static heed_view make_ground_view(heed_vec3 reference, heed_axis axis) {
    heed_view view = heed_default_view();
    view.reference = reference;
    view.ignore_axis = axis;
    return view;
}

static point flatten(point p, uint32_t axis) {
    return (point){axis == HEED_AXIS_X ? p.y : p.x, axis == HEED_AXIS_Z ? p.y : p.z, 0};
}

static point transform_point(point p, const heed_mat4* transform) {
    const float* m = transform->m;
    return (point){p.x * m[0] + p.y * m[4] + p.z * m[8] + m[12], p.x * m[1] + p.y * m[5] + p.z * m[9] + m[13],
                   p.x * m[2] + p.y * m[6] + p.z * m[10] + m[14]};
}

/// From the origin to the hull of eight points in a plane. It is outside if all lie beyond the nearest segment.
static double distance_to_hull(const point corners[8]) {
    point nearest = corners[0];
    for (int i = 0; i < 64; i++) {
        point start = corners[i / 8], edge = add_scaled(corners[i % 8], start, -1);
        point foot =
            add_scaled(start, edge, norm(edge) > 0 ? fmin(fmax(-dot(start, edge) / dot(edge, edge), 0), 1) : 0);
        nearest = norm(foot) < norm(nearest) ? foot : nearest;
    }
    for (int i = 0; i < 8; i++) {
        if (dot(corners[i], nearest) < dot(nearest, nearest) / 2) {
            return 0;
        }
    }
    return norm(nearest);
}

static double compute_ground_distance(const heed_view* view, const heed_cull_def* def, uint32_t i) {
    static const heed_mat4 identity = {{[0] = 1, [5] = 1, [10] = 1}};
    const heed_mat4* transform = def->transforms != NULL ? &def->transforms[i] : &identity;
    point from = to_point(view->reference);
    if (def->spheres != NULL) {
        point offset = add_scaled(transform_point(to_point(def->spheres[i].center), transform), from, -1);
        return fmax(norm(flatten(offset, view->ignore_axis)) - def->spheres[i].radius * fabsf(transform->m[0]), 0);
    }
    point corners[8];
    const heed_box* box = &def->boxes[i];
    for (int c = 0; c < 8; c++) {
        point corner = {c & 1 ? box->max.x : box->min.x, c & 2 ? box->max.y : box->min.y,
                        c & 4 ? box->max.z : box->min.z};
        corners[c] = flatten(add_scaled(transform_point(corner, transform), from, -1), view->ignore_axis);
    }
    return distance_to_hull(corners);
}

/// Spheres are only mirrored and scaled evenly, which keeps them spheres. Boxes may come out sheared, upright or flat.
static heed_mat4 random_transform(rng* r, bool is_for_sphere, double scale) {
    heed_mat4 transform = {{0}};
    float even = random_float(r, -2, 2);
    for (int i = 0; i < 12; i++) {
        transform.m[i] = is_for_sphere ? (i % 5 == 0 ? even : 0) : random_one_in(r, 3) ? 0 : random_float(r, -1, 1);
    }
    heed_vec3 translation = random_point(r, scale);
    memcpy(&transform.m[12], &translation, sizeof translation);
    return transform;
}

static heed_cull_stats find_states(const heed_view* view, const heed_cull_def* def, heed_state states[COUNT]) {
    uint32_t indices[COUNT];
    heed_buckets buckets;
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_cull_to_bands(view, def, states, indices, &buckets, &stats));
    return stats;
}

static uint32_t compute_band(const heed_view* view, heed_cull_def def, uint32_t i, float threshold) {
    heed_state states[COUNT];
    def.bands = (heed_bands){.distances = &threshold, .count = 1};
    def.count = 1;
    def.spheres = def.spheres != NULL ? def.spheres + i : NULL;
    def.boxes = def.boxes != NULL ? def.boxes + i : NULL;
    def.transforms = def.transforms != NULL ? def.transforms + i : NULL;
    find_states(view, &def, states);
    return heed_state_band(states[0]);
}

static void check_kernels_agree(const heed_view* view, heed_cull_def def, double scale) {
    float thresholds[HEED_MAX_THRESHOLDS];
    for (uint32_t t = 0; t < HEED_MAX_THRESHOLDS; t++) {
        thresholds[t] = (float)(scale * t / 40);
    }
    def.bands = (heed_bands){.distances = thresholds, .count = HEED_MAX_THRESHOLDS};
    heed_state expected[COUNT], states[COUNT];
    find_states(view, &def, expected);
    for (def.kernel = HEED_KERNEL_SCALAR; def.kernel < HEED_KERNEL_COUNT; def.kernel++) {
        if (heed_kernel_is_supported(def.kernel)) {
            find_states(view, &def, states);
            CHECK(memcmp(states, expected, sizeof states) == 0);
        }
    }
}

static void distances_are_never_overstated_and_nearly_exact(void) {
    heed_sphere spheres[COUNT];
    heed_box boxes[COUNT];
    heed_mat4 transforms[COUNT];
    rng r = {1};
    for (uint32_t round = 0; round < (is_quick_run() ? 12 : 96); round++) {
        double scale = random_scale(&r);
        bool has_spheres = round % 4 == 0 || round % 8 == 1;
        heed_view view = make_ground_view(random_point(&r, scale), HEED_AXIS_X + round % 3);
        for (uint32_t i = 0; i < COUNT; i++) {
            spheres[i].center = random_point(&r, scale);
            spheres[i].radius = random_float(&r, 0, scale / 2);
            heed_vec3 ends[] = {spheres[i].center, random_point(&r, scale)};
            CHECK_OK(heed_box_from_points(ends, 2, sizeof ends[0], &boxes[i]));
            transforms[i] = random_transform(&r, has_spheres, scale);
        }
        heed_cull_def def = heed_default_cull_def();
        def.count = COUNT;
        def.spheres = has_spheres ? spheres : NULL;
        def.boxes = has_spheres ? NULL : boxes;
        def.transforms = round % 2 == 1 ? transforms : NULL;
        check_kernels_agree(&view, def, scale);
        for (uint32_t i = 0; i < COUNT; i++) {
            double expected_distance = compute_ground_distance(&view, &def, i),
                   lower_bound = expected_distance - 5e-5 * scale;
            CHECK_EQUAL(compute_band(&view, def, i, (float)expected_distance), 0);
            CHECK(lower_bound < 0 || compute_band(&view, def, i, (float)lower_bound) == 1);
        }
    }
}

static void the_ignored_axis_may_be_endless_but_not_a_nan(void) {
    heed_view view = make_ground_view((heed_vec3){0, 150, 0}, HEED_AXIS_Y);
    const heed_sphere spheres[] = {{{100, NAN, 0}, 1}, {{100, 0, 0}, 1}};
    const heed_box boxes[] = {{{100, NAN, 0}, {101, 1, 1}}, {{100, -INFINITY, 0}, {101, INFINITY, 1}}};
    for (int has_spheres = 0; has_spheres < 2; has_spheres++) {
        heed_cull_def def = heed_default_cull_def();
        def.count = 2;
        def.spheres = has_spheres ? spheres : NULL;
        def.boxes = has_spheres ? NULL : boxes;
        def.bands = make_banded_def().bands;
        heed_state states[COUNT];
        CHECK_EQUAL(find_states(&view, &def, states).invalid_count, 1);
        CHECK(states[0] == VISIBLE_IN(0) && states[1] == VISIBLE_IN(2));
    }
}

int main(void) {
    RUN(distances_are_never_overstated_and_nearly_exact);
    RUN(the_ignored_axis_may_be_endless_but_not_a_nan);
}
