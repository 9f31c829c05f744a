// What views make of objects, singly and combined.
#include "world/fixture.h"

static void combined_is_visible_in_any_and_the_nearest_band(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id left = add_view(world, make_view_at(0, HEED_COUNTS_BOTH));
    heed_view_id right = add_view(world, make_view_at(70, HEED_COUNTS_BOTH));
    heed_object_id before_left = add_sphere_at(world, 0, -5);
    heed_object_id beside_right = add_sphere_at(world, 60, -2);
    heed_object_id far_from_both = add_sphere_at(world, 0, -60);
    update(world);
    CHECK(get_state(world, left, before_left) == VISIBLE_IN(0) && get_state(world, right, before_left) == HIDDEN_IN(2));
    CHECK_EQUAL(get_combined_state(world, before_left), VISIBLE_IN(0));
    CHECK_EQUAL(get_combined_state(world, beside_right), HIDDEN_IN(0));
    CHECK_EQUAL(get_combined_state(world, far_from_both), VISIBLE_IN(2));

    set_view(world, left, make_view_at(70, HEED_COUNTS_BOTH));
    set_view(world, right, make_view_at(0, HEED_COUNTS_BOTH));
    CHECK_EQUAL(update(world).count, 0);
    CHECK_EQUAL(get_view_events(world, left).count, 3);
    heed_world_destroy(world);
}

static void a_view_adds_only_what_it_counts_for(void) {
    const heed_state expected[] = {[HEED_COUNTS_NONE] = HIDDEN_IN(2),
                                   [HEED_COUNTS_VISIBILITY] = VISIBLE_IN(2),
                                   [HEED_COUNTS_DISTANCE] = HIDDEN_IN(0),
                                   [HEED_COUNTS_BOTH] = VISIBLE_IN(0)};
    heed_world* world = create_world(make_banded_def());
    add_view(world, make_simple_view());
    heed_view_id remote = add_view(world, make_simple_view());
    heed_object_id id = add_sphere_at(world, 400, -5);
    for (heed_counts counts = HEED_COUNTS_NONE; counts <= HEED_COUNTS_BOTH; counts++) {
        set_view(world, remote, make_view_at(400, counts));
        CHECK_EQUAL(update(world).count, 1);
        CHECK(get_combined_state(world, id) == expected[counts] && get_state(world, remote, id) == VISIBLE_IN(0));
    }
    heed_world_destroy(world);
}

static void with_no_view_counting_all_is_visible_or_in_band_0(void) {
    heed_world* world = create_world(make_banded_def());
    heed_object_id behind = add_sphere_at(world, 0, 30);
    CHECK(update(world).count == 1 && get_combined_state(world, behind) == VISIBLE_IN(0));
    heed_view_id view = add_view(world, make_view_at(0, HEED_COUNTS_NONE));
    CHECK_EQUAL(update(world).count, 0);
    set_view(world, view, make_view_at(0, HEED_COUNTS_VISIBILITY));
    CHECK(update(world).count == 1 && get_combined_state(world, behind) == HIDDEN_IN(0));
    set_view(world, view, make_view_at(0, HEED_COUNTS_DISTANCE));
    CHECK(update(world).count == 1 && get_combined_state(world, behind) == VISIBLE_IN(1));
    heed_world_destroy(world);
}

static void a_view_without_a_camera_never_counts_for_visibility(void) {
    heed_world_def def = make_banded_def();
    def.bands.hide_beyond_last_band = true;
    heed_world* world = create_world(def);
    heed_view_id server = add_view(world, heed_default_view());
    heed_object_id id = add_sphere_at(world, 0, 80);
    update(world);
    CHECK(get_state(world, server, id) == VISIBLE_IN(2) && get_combined_state(world, id) == VISIBLE_IN(2));
    add_view(world, make_simple_view());
    update(world);
    CHECK_EQUAL(get_combined_state(world, id), HIDDEN_IN(2));
    heed_world_destroy(world);
}

static void layers_override_always_visible_which_overrides_the_rest(void) {
    heed_world_def def = make_banded_def();
    def.bands.hide_beyond_last_band = true;
    heed_world* world = create_world(def);
    heed_view view = make_simple_view();
    view.layers = 5;
    add_view(world, view);
    heed_object_id shared_layer = add_sphere_with_def(world, make_object_def(6, 0), make_sphere(0, -5));
    heed_object_id other_layer =
        add_sphere_with_def(world, make_object_def(2, HEED_OBJECT_ALWAYS_VISIBLE), make_sphere(0, -5));
    heed_object_id no_layer = add_sphere_with_def(world, make_object_def(0, 0), make_sphere(0, -5));
    heed_object_id far_behind =
        add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_ALWAYS_VISIBLE), make_sphere(0, 900));
    update(world);
    CHECK(get_combined_state(world, shared_layer) == VISIBLE_IN(0) &&
          get_combined_state(world, far_behind) == VISIBLE_IN(2));
    CHECK(get_combined_state(world, other_layer) == HIDDEN_IN(2) &&
          get_combined_state(world, no_layer) == HIDDEN_IN(2));
    heed_world_destroy(world);
}

static void removing_a_view_shows_in_the_next_update(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id evicted = add_view(world, make_view_at(30, HEED_COUNTS_BOTH));
    heed_view_id stayer = add_view(world, make_simple_view());
    heed_object_id id = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), make_sphere(30, -5));
    add_sphere_at(world, 0, -5);
    CHECK_OK(heed_world_optimize(world));
    update(world);
    CHECK_OK(heed_world_remove_view(world, evicted));
    CHECK(get_combined_state(world, id) == VISIBLE_IN(0) && get_view_events(world, stayer).count == 2);
    heed_world_events events = update(world);
    CHECK(events.count == 1 && is_event(events.items[0], id, VISIBLE_IN(0), HIDDEN_IN(1)));
    CHECK_EQUAL(get_view_events(world, stayer).count, 0);
    heed_world_destroy(world);
}

static void each_view_has_its_own_hysteresis(void) {
    heed_world_def def = make_banded_def();
    def.bands.hysteresis = (float[]){5, 0};
    heed_world* world = create_world(def);
    heed_view_id witness = add_view(world, make_simple_view());
    heed_object_id id = add_sphere_at(world, 0, -11);
    update(world);
    CHECK_OK(heed_world_move_sphere(world, id, make_sphere(0, -16)));
    heed_view_id latecomer = add_view(world, make_simple_view());
    CHECK_EQUAL(update(world).count, 0);
    CHECK(get_state(world, witness, id) == VISIBLE_IN(0) && get_state(world, latecomer, id) == VISIBLE_IN(1));
    heed_world_destroy(world);
}

static void the_scales_of_view_and_object_multiply(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view zoomed = make_simple_view();
    zoomed.distance_scale = 0.5f;
    add_view(world, zoomed);
    const float scales[] = {0, 0.5f, 1, 4};
    const uint32_t bands[] = {0, 0, 1, 2};
    heed_object_id ids[4];
    for (int i = 0; i < 4; i++) {
        ids[i] = add_sphere_at(world, 0, -41);
    }
    CHECK_OK(heed_world_set_distance_scales(world, ids, scales, 4, sizeof scales[0]));
    update(world);
    for (int i = 0; i < 4; i++) {
        CHECK_EQUAL(get_combined_state(world, ids[i]), VISIBLE_IN(bands[i]));
    }
    heed_world_destroy(world);
}

static void a_box_is_tested_and_measured_as_a_box(void) {
    heed_world* world = create_world(make_banded_def());
    add_view(world, make_simple_view());
    heed_object_id ground = add_box(world, (heed_box){{-900, -3, -900}, {900, -3, 900}});
    heed_object_id wall_behind = add_box(world, (heed_box){{-900, -9, 20}, {900, 9, 21}});
    update(world);
    CHECK(get_combined_state(world, ground) == VISIBLE_IN(0) && get_combined_state(world, wall_behind) == HIDDEN_IN(1));
    heed_world_destroy(world);
}

static void one_eye_is_enough(void) {
    heed_world* world = create_world(heed_default_world_def());
    heed_view left = make_view_at(-0.03f, HEED_COUNTS_BOTH), right = make_view_at(0.03f, HEED_COUNTS_BOTH);
    left.camera.lens.tan_left = -1.5f;
    right.camera.lens.tan_right = 1.5f;
    heed_view_id left_eye = add_view(world, left), right_eye = add_view(world, right);
    heed_object_id on_the_left = add_sphere_at(world, -27, -20), beyond_both = add_sphere_at(world, 35, -20);
    update(world);
    CHECK(get_state(world, left_eye, on_the_left) == VISIBLE_IN(0));
    CHECK(get_state(world, right_eye, on_the_left) == HIDDEN_IN(0));
    CHECK(get_combined_state(world, on_the_left) == VISIBLE_IN(0) &&
          get_combined_state(world, beyond_both) == HIDDEN_IN(0));
    heed_world_destroy(world);
}

static void a_shadow_volume_keeps_casters_visible(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view player = make_simple_view(), sun = heed_default_view();
    CHECK_OK(heed_shadow_caster_planes(&player.camera, (heed_vec3){0, -1, 0}, sun.planes, &sun.plane_count));
    sun.counts = HEED_COUNTS_VISIBILITY;
    heed_view_id player_id = add_view(world, player);
    add_view(world, sun);
    heed_object_id cloud = add_sphere_with_def(world, heed_default_object_def(), (heed_sphere){{0, 300, -20}, 1});
    heed_object_id cave = add_sphere_with_def(world, heed_default_object_def(), (heed_sphere){{0, -300, -20}, 1});
    update(world);
    CHECK(get_state(world, player_id, cloud) == HIDDEN_IN(2) && get_combined_state(world, cloud) == VISIBLE_IN(2));
    CHECK_EQUAL(get_combined_state(world, cave), HIDDEN_IN(2));
    heed_world_destroy(world);
}

static void there_can_be_256_views(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id views[HEED_MAX_VIEWS];
    heed_object_id ids[HEED_MAX_VIEWS];
    for (int i = 0; i < HEED_MAX_VIEWS; i++) {
        views[i] = add_view(world, make_view_at(200 * (float)i, HEED_COUNTS_BOTH));
        ids[i] = add_sphere_with_def(world, make_object_def(1, i % 3 ? HEED_OBJECT_STATIC : 0),
                                     make_sphere(200 * (float)i, -5));
    }
    heed_view view = make_simple_view();
    CHECK_EQUAL(heed_world_add_view(world, &view, 0, &views[0]), HEED_ERROR_TOO_MANY_VIEWS);
    CHECK_OK(heed_world_optimize(world));
    CHECK_EQUAL(update(world).count, HEED_MAX_VIEWS);

    for (int i = 0; i < HEED_MAX_VIEWS; i += 2) {
        CHECK_OK(heed_world_remove_view(world, views[i]));
    }
    CHECK_EQUAL(update(world).count, HEED_MAX_VIEWS / 2.0);
    for (int i = 0; i < HEED_MAX_VIEWS; i++) {
        CHECK_EQUAL(get_combined_state(world, ids[i]), i % 2 ? VISIBLE_IN(0) : HIDDEN_IN(2));
        CHECK(i % 2 == 0 || get_state(world, views[i], ids[i]) == VISIBLE_IN(0));
    }
    CHECK(add_view(world, view).slot < HEED_MAX_VIEWS);
    heed_world_destroy(world);
}

static void there_can_be_126_thresholds(void) {
    float thresholds[HEED_MAX_THRESHOLDS];
    for (int i = 0; i < HEED_MAX_THRESHOLDS; i++) {
        thresholds[i] = (float)i / 2;
    }
    heed_world_def def = heed_default_world_def();
    def.bands = (heed_bands){.distances = thresholds, .count = HEED_MAX_THRESHOLDS};
    heed_world* world = create_world(def);
    add_view(world, make_simple_view());
    heed_object_id id = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), make_sphere(0, -90));
    CHECK_OK(heed_world_optimize(world));
    update(world);
    CHECK_EQUAL(get_combined_state(world, id), VISIBLE_IN(HEED_MAX_THRESHOLDS));

    heed_page page = make_slot_page(NULL, 1);
    heed_buckets buckets;
    CHECK_OK(heed_world_query_by_band(world, HEED_COMBINED, heed_visibility_filter(HEED_VISIBLE), &page, &buckets));
    CHECK(buckets.starts[HEED_MAX_THRESHOLDS] == 0 && buckets.starts[HEED_MAX_THRESHOLDS + 1] == 1);
    heed_world_destroy(world);
}

int main(void) {
    RUN(combined_is_visible_in_any_and_the_nearest_band);
    RUN(a_view_adds_only_what_it_counts_for);
    RUN(with_no_view_counting_all_is_visible_or_in_band_0);
    RUN(a_view_without_a_camera_never_counts_for_visibility);
    RUN(layers_override_always_visible_which_overrides_the_rest);
    RUN(removing_a_view_shows_in_the_next_update);
    RUN(each_view_has_its_own_hysteresis);
    RUN(the_scales_of_view_and_object_multiply);
    RUN(a_box_is_tested_and_measured_as_a_box);
    RUN(one_eye_is_enough);
    RUN(a_shadow_volume_keeps_casters_visible);
    RUN(there_can_be_256_views);
    RUN(there_can_be_126_thresholds);
}
