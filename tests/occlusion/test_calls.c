// The stateless calls and the group hide what the frustum does, then what the depth buffer does, and nothing else.
#include "occlusion/town.h"

enum {
    COUNT = 2003
};

static uint64_t seed;
static const float thresholds[] = {15, 40, 90};
static heed_sphere spheres[COUNT];
static heed_box boxes[COUNT];
static heed_mat4 transforms[COUNT];

/// Changes the objects, and draws the town from somewhere new.
static heed_view next_frame(rng* r, heed_depth_buffer* buffer) {
    for (int i = 0; i < COUNT; i++) {
        spheres[i] = random_agent(r);
        boxes[i] = make_crate(spheres[i]);
        heed_vec3 step = random_point(r, 2);
        transforms[i] = make_translation(step.x, 0, step.z);
        transforms[i].m[2] = step.y / 10;
        transforms[i].m[8] = -step.y / 10;
    }
    spheres[random_below(r, COUNT)].center.x = NAN;
    boxes[random_below(r, COUNT)].max.y = -50;
    float z = random_float(r, 20, 80);
    heed_view view = make_street_view(z, random_float(r, -1, 1));
    view.margin = random_one_in(r, 2) ? 0 : 0.5f;
    heed_scene* scene = create_scene();
    heed_occluder_id buildings[BUILDINGS];
    build_town(scene, buildings);
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    heed_scene_destroy(scene);
    return view;
}

static void check_bulk_tests(heed_kernel kernel) {
    static char records[1 + COUNT * 41];
    static uint8_t sphere_flags[COUNT], box_flags[COUNT];
    rng r = {seed};
    heed_depth_buffer* buffer = create_buffer(kernel);
    heed_view view = next_frame(&r, buffer);
    for (int i = 0; i < COUNT; i++) {
        memcpy(records + 1 + 41 * i, &spheres[i], sizeof spheres[i]);
        memcpy(records + 17 + 41 * i, &boxes[i], sizeof boxes[i]);
    }
    CHECK_OK(heed_depth_buffer_test_spheres(buffer, &view, (const heed_sphere*)(records + 1), COUNT, 41, sphere_flags));
    CHECK_OK(heed_depth_buffer_test_boxes(buffer, &view, (const heed_box*)(records + 17), COUNT, 41, box_flags));
    for (int i = 0; i < COUNT; i++) {
        CHECK_EQUAL(sphere_flags[i], hides_sphere(buffer, &view, spheres[i]));
        CHECK_EQUAL(box_flags[i], hides_box(buffer, &view, boxes[i]));
    }
    heed_depth_buffer_destroy(buffer);
}

static void bulk_tests_agree_with_single_ones(void) {
    for_each_kernel(check_bulk_tests);
}

static bool hides_object(const heed_cull_def* def, const heed_view* view, uint32_t i) {
    heed_sphere sphere = def->transforms != NULL ? heed_sphere_transform(spheres[i], &transforms[i]) : spheres[i];
    heed_box box = def->transforms != NULL ? heed_box_transform(boxes[i], &transforms[i]) : boxes[i];
    bool is_invalid =
        (def->spheres != NULL && isnan(spheres[i].center.x)) || (def->boxes != NULL && boxes[i].max.y == -50);
    return !is_invalid && ((def->spheres != NULL && hides_sphere(def->depth_buffer, view, sphere)) ||
                           (def->boxes != NULL && hides_box(def->depth_buffer, view, box)));
}

static void check_outputs(const heed_view* view, heed_cull_def def, const heed_depth_buffer* buffer) {
    static heed_state baseline[COUNT], states[COUNT];
    static uint32_t by_band[COUNT], indices[COUNT];
    static uint8_t mask[(COUNT + 7) / 8];
    heed_buckets buckets;
    heed_cull_stats before = {.size = sizeof before}, stats[] = {before, before, before};
    CHECK_OK(heed_cull_to_bands(view, &def, baseline, by_band, &buckets, &before));
    def.depth_buffer = buffer;
    CHECK_OK(heed_cull_to_bands(view, &def, states, by_band, &buckets, &stats[0]));
    CHECK_OK(heed_cull_to_indices(view, &def, indices, &stats[1]));
    CHECK_OK(heed_cull_to_mask(view, &def, mask, &stats[2]));
    uint32_t visible_count = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        bool is_visible = heed_state_is_visible(baseline[i]) && !hides_object(&def, view, i);
        CHECK_EQUAL(states[i], is_visible ? baseline[i] : heed_state_band(baseline[i]));
        CHECK_EQUAL(mask[i / 8] >> i % 8 & 1, is_visible);
        if (is_visible) {
            CHECK_EQUAL(indices[visible_count++], i);
            CHECK_EQUAL(by_band[buckets.starts[heed_state_band(states[i])]++], i);
        }
    }
    CHECK(before.occluded_count == 0 && visible_count < before.visible_count);
    for (size_t i = 0; i < COUNT_OF(stats); i++) {
        CHECK_EQUAL(stats[i].visible_count, visible_count);
        CHECK_EQUAL(stats[i].occluded_count, before.visible_count - visible_count);
        CHECK_EQUAL(stats[i].invalid_count, before.invalid_count);
    }
}

static void check_stateless_calls(heed_kernel kernel) {
    rng r = {seed};
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    for (int parts = 1; parts < 16; parts += parts % 4 == 3 ? 2 : 1) {
        heed_view view = next_frame(&r, buffer);
        heed_cull_def def = heed_default_cull_def();
        def.count = COUNT;
        def.spheres = parts & 1 ? spheres : NULL;
        def.boxes = parts & 2 ? boxes : NULL;
        def.transforms = parts & 4 ? transforms : NULL;
        def.bands = (heed_bands){.distances = thresholds, .count = 3, .hide_beyond_last_band = parts >= 8};
        def.kernel = kernel;
        check_outputs(&view, def, buffer);
    }
    heed_depth_buffer_destroy(buffer);
}

static void the_stateless_calls_filter_the_frustum(void) {
    for_each_kernel(check_stateless_calls);
}

static void check_group(heed_kernel kernel) {
    static heed_state baseline[COUNT], states[COUNT], previous[COUNT];
    heed_group_def def = heed_default_group_def();
    def.bands = (heed_bands){thresholds, (float[]){5, 0, 20}, 3, true};
    def.kernel = kernel;
    heed_group *group = NULL, *plain_group = NULL;
    CHECK_OK(heed_group_create(&def, &group));
    CHECK_OK(heed_group_create(&def, &plain_group));
    heed_depth_buffer* buffer = create_buffer(kernel);
    memset(previous, HEED_STATE_NEW, sizeof previous);
    rng r = {seed};
    for (int frame = 0; frame < 8; frame++) {
        heed_view view = next_frame(&r, buffer);
        bool is_on = frame % 3 != 2;
        CHECK_OK(heed_group_update(plain_group, &view, spheres, COUNT, sizeof *spheres));
        CHECK_OK(heed_group_update_occluded(group, &view, is_on ? buffer : NULL, spheres, COUNT, sizeof *spheres));
        CHECK_OK(heed_group_get_states(plain_group, 0, COUNT, baseline));
        CHECK_OK(heed_group_get_states(group, 0, COUNT, states));
        heed_group_events events = heed_group_get_events(group);
        uint32_t event_count = 0, occluded_count = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            bool is_occluded = is_on && heed_state_is_visible(baseline[i]) && hides_sphere(buffer, &view, spheres[i]);
            occluded_count += is_occluded;
            CHECK_EQUAL(states[i], is_occluded ? heed_state_band(baseline[i]) : baseline[i]);
            if (states[i] != previous[i]) {
                CHECK(event_count < events.count);
                heed_group_event event = events.items[event_count++];
                CHECK(event.index == i && event.change.previous == previous[i] && event.change.current == states[i]);
            }
            previous[i] = states[i];
        }
        heed_group_stats stats = heed_group_get_stats(group);
        CHECK_EQUAL(events.count, event_count);
        CHECK_EQUAL(occluded_count > 0, is_on);
        CHECK_EQUAL(stats.occluded_count, occluded_count);
        CHECK_EQUAL(stats.visible_count, heed_group_get_stats(plain_group).visible_count - occluded_count);
    }
    heed_depth_buffer_destroy(buffer);
    heed_group_destroy(group);
    heed_group_destroy(plain_group);
}

static void a_group_filters_the_frustum(void) {
    for_each_kernel(check_group);
}

static void group_stats_sum_over_all_workers(void) {
    const uint32_t count = 200000;
    heed_group_def def = heed_default_group_def();
    def.workers = make_test_workers(2);
    heed_group* group = NULL;
    CHECK_OK(heed_group_create(&def, &group));
    heed_scene* scene = create_scene();
    add_wall(scene, make_wall(-5, 5, -10));
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    heed_view view = make_occluding_view();
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    heed_sphere hidden = make_sphere(0, -20), invalid = make_sphere(NAN, 0);
    CHECK_OK(heed_group_update_occluded(group, &view, buffer, &hidden, count, 0));
    heed_group_stats stats = heed_group_get_stats(group);
    CHECK(stats.worker_count == 2 && stats.occluded_count == count);
    CHECK_OK(heed_group_update_occluded(group, &view, buffer, &invalid, count, 0));
    CHECK_EQUAL(heed_group_get_stats(group).invalid_count, count);
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(scene);
    heed_group_destroy(group);
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(bulk_tests_agree_with_single_ones);
    RUN(the_stateless_calls_filter_the_frustum);
    RUN(a_group_filters_the_frustum);
    RUN(group_stats_sum_over_all_workers);
}
