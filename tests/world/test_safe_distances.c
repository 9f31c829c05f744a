// What a world skips, and must not skip, while a view climbs or zooms.
#include "world/fixture.h"

static heed_object_id ids[40000];

/// Resting balls, and bands that cut through them.
static heed_world* create_default_scene(heed_view view, heed_view_id* id) {
    static const float thresholds[] = {60, 150, 300};
    heed_world_def def = heed_default_world_def();
    def.bands = (heed_bands){.distances = thresholds, .count = COUNT_OF(thresholds)};
    heed_world* world = create_world(def);
    scatter_spheres(world, &(rng){1}, HEED_OBJECT_STATIC, 0, 400, COUNT_OF(ids), ids);
    CHECK_OK(heed_world_optimize(world));
    *id = add_view(world, view);
    return world;
}

/// The objects tested over 50 frames, in each of which the view moves and zooms by so much.
static uint64_t count_tests(heed_view view, heed_vec3 step, float zoom) {
    heed_view_id id;
    heed_world* world = create_default_scene(view, &id);
    uint64_t total = 0;
    for (int frame = -3; frame < 50; frame++) {
        view.reference = point_to_float(add_scaled(to_point(view.reference), to_point(step), 1));
        view.distance_scale *= 1 + zoom;
        set_view(world, id, view);
        update(world);
        total += frame >= 0 ? heed_world_get_stats(world).tested_count : 0;
    }
    heed_world_destroy(world);
    return total;
}

static void the_index_skips_as_well_from_high_above(void) {
    uint64_t walking = count_tests(heed_default_view(), (heed_vec3){0.1f, 0, 0}, 0);
    heed_view flyer = heed_default_view();
    flyer.reference.y = 5000;
    flyer.ignore_axis = HEED_AXIS_Y;
    uint64_t flying = count_tests(flyer, (heed_vec3){0.1f, 10, 0}, 0);
    printf("    %llu tests on the ground, %llu in a climb\n", (unsigned long long)walking, (unsigned long long)flying);
    CHECK(walking > 0 && flying <= walking + walking / 50);
}

static void a_smooth_zoom_tests_no_more_than_moving_does(void) {
    uint64_t walking = count_tests(heed_default_view(), (heed_vec3){0.1f, 0, 0}, 0);
    uint64_t zooming = count_tests(heed_default_view(), (heed_vec3){0}, 0.1f / 300);
    printf("    %llu tests in a walk, %llu in a zoom\n", (unsigned long long)walking, (unsigned long long)zooming);
    CHECK(zooming > 0 && zooming <= walking + walking / 10);
}

/// Such objects earn long safe distances from a view that only moves, which a zoom must not rely on.
static void a_zoom_misses_no_object_with_a_small_scale(void) {
    heed_view view = heed_default_view();
    view.distance_scale = 20;
    heed_view_id id;
    heed_world* world = create_default_scene(view, &id);
    CHECK_OK(heed_world_set_distance_scales(world, ids, &(float){0.05f}, COUNT_OF(ids), 0));
    CHECK_OK(heed_world_optimize(world));
    uint32_t event_count = 0;
    for (int frame = 0; frame < 100; frame++) {
        // The pause is long enough for the view to count as still again.
        bool is_zooming = (frame >= 3 && frame < 10) || frame >= 93;
        view.distance_scale *= is_zooming ? 1.001f : 1;
        view.reference.x += is_zooming ? 0 : 0.1f;
        set_view(world, id, view);
        uint32_t count = update(world).count;
        event_count += is_zooming ? count : 0;
        for (size_t i = 0; is_zooming && i < COUNT_OF(ids); i += 10) {
            heed_explanation why = explain(world, id, ids[i]);
            CHECK_EQUAL(why.last_state, why.state);
        }
    }
    CHECK(event_count > 100);
    heed_world_destroy(world);
}

int main(void) {
    RUN(the_index_skips_as_well_from_high_above);
    RUN(a_smooth_zoom_tests_no_more_than_moving_does);
    RUN(a_zoom_misses_no_object_with_a_small_scale);
}
