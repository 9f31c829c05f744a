// The kernels' shortcuts give the same bits as the full test, even for an object on the very edge.
#include "support/cameras.h"
#include "support/check.h"
#include "support/hosts.h"

enum {
    COUNT = 100,
    SUBJECT = 70,
};

typedef struct test_case {
    heed_view view;
    heed_cull_def def;
    heed_sphere spheres[COUNT];
    heed_box boxes[COUNT];
} test_case;

static void set_object(test_case* t, uint32_t index, heed_sphere sphere) {
    t->spheres[index] = sphere;
    t->boxes[index] = heed_box_from_sphere(sphere);
}

/// Returns whether the subject is visible. A cull to bands takes no shortcuts, and a cull to a mask does.
static bool compare_cull_paths(const test_case* t) {
    heed_state states[COUNT];
    uint32_t indices[COUNT];
    uint8_t mask[(COUNT + 7) / 8];
    heed_buckets buckets;
    heed_cull_stats full = {.size = sizeof full}, quick = full;
    CHECK_OK(heed_cull_to_bands(&t->view, &t->def, states, indices, &buckets, &full));
    CHECK_OK(heed_cull_to_mask(&t->view, &t->def, mask, &quick));
    for (uint32_t i = 0; i < COUNT; i++) {
        CHECK_EQUAL(mask[i / 8] >> i % 8 & 1, heed_state_is_visible(states[i]));
    }
    CHECK_EQUAL(quick.invalid_count, full.invalid_count);
    return heed_state_is_visible(states[SUBJECT]);
}

static void begin_test_case(test_case* t, const test_camera* camera, double sight, heed_kernel kernel, bool is_box) {
    *t = (test_case){.view = camera->view, .def = heed_default_cull_def()};
    t->def.count = COUNT;
    t->def.kernel = kernel;
    t->def.spheres = is_box ? NULL : t->spheres;
    t->def.boxes = is_box ? t->boxes : NULL;
    // The others are clearly behind the camera, so that the subject alone decides whether an estimate is trusted.
    for (uint32_t i = 0; i < COUNT; i++) {
        set_object(t, i, (heed_sphere){point_to_float(add_scaled(camera->eye, camera->forward, -sight / 4)), 0});
    }
}

/// A bisection of the radius closes in on the edge, by way of every distance from it.
static void bisect_frustum_edges(heed_kernel kernel) {
    rng r = {1};
    uint32_t edge_count = 0, rounds = is_quick_run() ? 200 : 1500;
    for (uint32_t round = 0; round < rounds; round++) {
        double sight = random_scale(&r), position = sight * (round % 3 == 0 ? 0 : random_double(&r, 0, 1000));
        test_camera camera = random_camera(&r, round % STYLE_COUNT, position, sight);
        test_case t;
        begin_test_case(&t, &camera, sight, kernel, random_one_in(&r, 2));
        t.view.margin = random_one_in(&r, 3) ? random_float(&r, 0, sight / 20) : 0;
        if (random_one_in(&r, 3)) {
            t.view.reference = point_to_float(add_scaled(camera.eye, random_direction(&r), sight));
        }
        point center =
            add_scaled(random_visible_point(&r, &camera), random_direction(&r), sight * random_double(&r, 0, 0.3));
        float hidden = 0, visible = (float)sight;
        for (int step = 0; step < 40; step++) {
            float radius = (hidden + visible) / 2;
            set_object(&t, SUBJECT, (heed_sphere){point_to_float(center), radius});
            *(compare_cull_paths(&t) ? &visible : &hidden) = radius;
        }
        edge_count += hidden > 0;
    }
    CHECK(edge_count > rounds / 4);
}

static void estimates_agree_on_the_edge(void) {
    for_each_kernel(bisect_frustum_edges);
}

static void corrupt_each_float(heed_kernel kernel) {
    static const float values[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 2e19f, -2e19f, 1e16f, -1e16f, -5};
    rng r = {2};
    for (uint32_t round = 0; round < 2 * STYLE_COUNT; round++) {
        test_camera camera = random_camera(&r, round / 2, 10, 100);
        for (size_t i = 0; i < 6 * COUNT_OF(values); i++) {
            test_case t;
            begin_test_case(&t, &camera, 100, kernel, round % 2 == 0);
            memcpy((char*)&t.spheres[SUBJECT] + i % 6 % 4 * sizeof(float), &values[i / 6], sizeof(float));
            memcpy((char*)&t.boxes[SUBJECT] + i % 6 * sizeof(float), &values[i / 6], sizeof(float));
            compare_cull_paths(&t);
        }
    }
}

static void estimates_agree_on_bad_and_huge_bounds(void) {
    for_each_kernel(corrupt_each_float);
}

/// Looking a band up by its low bits must not mistake band 8 of a longer table for band 0.
static void check_shortened_band_table(heed_kernel kernel) {
    static const float distances[] = {1, 2, 3, 4, 5, 6, 7, 8}, hysteresis[] = {9, 0, 0, 0, 0, 0, 0, 0};
    heed_sphere spheres[128];
    heed_group_def def = heed_default_group_def();
    def.kernel = kernel;
    def.bands = (heed_bands){.distances = distances, .hysteresis = hysteresis, .count = 8};
    heed_group* group;
    CHECK_OK(heed_group_create(&def, &group));
    const struct {
        float distance;
        uint32_t threshold_count, band;
    } steps[] = {{20, 8, 8}, {0.5f, 2, 0}, {1.5f, 2, 0}, {2.5f, 2, 1}, {1.5f, 2, 1}, {11, 2, 2}};
    heed_view view = heed_default_view();
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        for (size_t i = 0; i < COUNT_OF(spheres); i++) {
            spheres[i] = (heed_sphere){{steps[step].distance, 0, 0}, 0};
        }
        def.bands.count = steps[step].threshold_count;
        CHECK_OK(heed_group_set_bands(group, &def.bands));
        CHECK_OK(heed_group_update(group, &view, spheres, COUNT_OF(spheres), sizeof spheres[0]));
        CHECK_EQUAL(heed_group_get_band(group, 0), steps[step].band);
    }
    heed_group_destroy(group);
}

static void looked_up_bands_follow_the_rule(void) {
    for_each_kernel(check_shortened_band_table);
}

int main(void) {
    RUN(estimates_agree_on_the_edge);
    RUN(estimates_agree_on_bad_and_huge_bounds);
    RUN(looked_up_bands_follow_the_rule);
}
