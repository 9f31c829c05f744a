// Fades in time on small scenes with known results, camera cuts, and bad input.
#include "detail/proxy_model.h"
#include "world/fixture.h"

enum {
    FRAME_NS = 25000000,
    DURATION_NS = 4 * FRAME_NS,
    FIRST_OBJECT = 0,
    SECOND_OBJECT,
    OBJECT_COUNT,
};

/// A unit sphere leaves level 0 beyond 100 m, returns to it at 80 m, and disappears beyond 400 m.
static const table_set TABLES = {{{2, {1 / 80.0f, 0}, 400, 0.2f, 0}, {1, {1}, 0, 0, 0.5f}}, 2};
static const uint64_t DURATIONS_NS[] = {DURATION_NS, 0};

typedef struct fixture {
    heed_world* world;
    heed_draw_list* list;
    heed_object_id ids[OBJECT_COUNT];
    heed_view view;
    expected_draw draws[OBJECT_COUNT];
} fixture;

static fixture g;

static void set_up(void) {
    g = (fixture){create_world(heed_default_world_def()), create_list(&TABLES), .view = make_simple_view()};
    g.view.camera.lens.far_distance = 1e4f;
    g.ids[FIRST_OBJECT] = add_sphere_at(g.world, 0, 0);
    CHECK_OK(heed_world_set_table_indices(g.world, g.ids, &(uint16_t){0}, 1, 0));
    CHECK_OK(heed_draw_list_set_fade_durations(g.list, DURATIONS_NS, 2));
}

static void tear_down(void) {
    heed_draw_list_destroy(g.list);
    heed_world_destroy(g.world);
}

static expected_draw cut_to(float distance) {
    g.view.reference.z = g.view.camera.lens.position.z = distance;
    CHECK_OK(heed_world_cull_to_draws(g.world, &g.view, 1, g.list));
    read_faded_draws(heed_draw_list_get(g.list), g.draws, OBJECT_COUNT);
    return g.draws[FIRST_OBJECT];
}

static expected_draw move_to(float distance, uint64_t frame_ns) {
    CHECK_OK(heed_draw_list_set_frame_time(g.list, frame_ns));
    return cut_to(distance);
}

static bool is_fading(expected_draw actual, heed_fade_kind kind, uint32_t level, double fade) {
    return actual.is_drawn && actual.kind == kind && actual.level == level && actual.fade == fade;
}

static bool is_steady(expected_draw actual, uint32_t level) {
    return is_fading(actual, HEED_FADE_NONE, level, 0);
}

static void a_fade_finishes_while_the_camera_is_still(void) {
    set_up();
    CHECK(is_steady(cut_to(79), 0) && is_steady(move_to(99, FRAME_NS), 0));
    for (int frame = 1; frame < 4; frame++) {
        CHECK(is_fading(move_to(101, FRAME_NS), HEED_FADE_TO_NEXT_LEVEL, 0, frame / 4.0));
    }
    CHECK(is_steady(move_to(101, FRAME_NS), 1) && is_steady(move_to(81, FRAME_NS), 1));
    CHECK(is_fading(move_to(79, FRAME_NS), HEED_FADE_TO_NEXT_LEVEL, 0, 0.75));
    tear_down();
}

static void a_fade_pauses_and_reverses(void) {
    set_up();
    cut_to(79);
    CHECK(is_fading(move_to(101, 3 * (uint64_t)FRAME_NS), HEED_FADE_TO_NEXT_LEVEL, 0, 0.75));
    CHECK(is_fading(move_to(101, 0), HEED_FADE_TO_NEXT_LEVEL, 0, 0.75));
    CHECK(is_fading(move_to(79, FRAME_NS), HEED_FADE_TO_NEXT_LEVEL, 0, 0.5));
    CHECK(is_steady(move_to(79, HEED_MAX_PERIOD_NS), 0));
    tear_down();
}

static void an_object_fades_out_and_in_at_its_draw_distance(void) {
    set_up();
    cut_to(399);
    CHECK(is_fading(move_to(403, FRAME_NS), HEED_FADE_OUT, 1, 0.25));
    CHECK(!move_to(403, 3 * (uint64_t)FRAME_NS).is_drawn && !move_to(402, FRAME_NS).is_drawn);
    CHECK(is_fading(move_to(399, FRAME_NS), HEED_FADE_OUT, 1, 0.75));
    tear_down();
}

static void a_frame_without_time_does_not_fade(void) {
    set_up();
    cut_to(79);
    CHECK(is_steady(cut_to(101), 1));
    CHECK(is_fading(move_to(79, FRAME_NS), HEED_FADE_TO_NEXT_LEVEL, 0, 0.75));
    CHECK(is_steady(cut_to(79), 0));
    tear_down();
}

static void a_snap_applies_to_one_frame(void) {
    set_up();
    cut_to(79);
    move_to(101, FRAME_NS);
    CHECK_OK(heed_draw_list_snap(g.list));
    CHECK(is_steady(move_to(101, FRAME_NS), 1));
    CHECK(is_fading(move_to(79, FRAME_NS), HEED_FADE_TO_NEXT_LEVEL, 0, 0.75));
    CHECK_EQUAL(heed_draw_list_snap(NULL), HEED_ERROR_NULL_POINTER);
    tear_down();
}

static void a_jump_or_a_zoom_does_not_fade(void) {
    set_up();
    cut_to(40);
    CHECK(is_steady(move_to(110, FRAME_NS), 1));
    g.view.detail_bias = 2;
    CHECK(is_steady(move_to(110, FRAME_NS), 0));
    tear_down();
}

static void a_cut_also_applies_to_distant_objects(void) {
    set_up();
    g.ids[SECOND_OBJECT] = add_sphere_at(g.world, 0, 385);
    CHECK_OK(heed_world_set_table_indices(g.world, &g.ids[SECOND_OBJECT], &(uint16_t){0}, 1, 0));
    CHECK(cut_to(395).is_drawn);
    CHECK(!move_to(415, FRAME_NS).is_drawn);
    tear_down();
}

static void a_camera_that_stays_fast_still_fades(void) {
    set_up();
    cut_to(79);
    for (int step = 1; step <= 3; step++) {
        move_to(79 - 20 * (float)step, FRAME_NS);
    }
    CHECK(is_fading(move_to(105, FRAME_NS), HEED_FADE_TO_NEXT_LEVEL, 0, 0.25));
    tear_down();
}

static void a_camera_that_starts_fast_beside_an_object_still_fades(void) {
    set_up();
    g.ids[SECOND_OBJECT] = add_sphere_at(g.world, 0, 0);
    CHECK_OK(heed_world_set_table_indices(g.world, &g.ids[SECOND_OBJECT], &(uint16_t){0}, 1, 0));
    for (int distance = 76; distance <= 101; distance += 5) {
        CHECK_OK(heed_world_move_sphere(g.world, g.ids[SECOND_OBJECT], make_sphere(0, (float)distance - 2)));
        move_to((float)distance, FRAME_NS);
    }
    CHECK(is_fading(g.draws[FIRST_OBJECT], HEED_FADE_TO_NEXT_LEVEL, 0, 0.25));
    tear_down();
}

static void a_level_that_a_new_table_lacks_is_not_faded_from(void) {
    set_up();
    CHECK(is_steady(cut_to(200), 1));
    const heed_detail_table table = {.level_count = 1};
    CHECK_OK(heed_draw_list_set_tables(g.list, &table, 1));
    CHECK_OK(heed_draw_list_set_fade_durations(g.list, DURATIONS_NS, 1));
    CHECK(is_steady(move_to(200, FRAME_NS), 0));
    tear_down();
}

static void a_proxy_fades_to_children_that_have_loaded(void) {
    set_up();
    g.ids[SECOND_OBJECT] = add_sphere_at(g.world, 0, -1);
    CHECK_OK(heed_world_set_proxy(g.world, g.ids[FIRST_OBJECT], INFINITY, &g.ids[SECOND_OBJECT], 1));
    CHECK(is_steady(cut_to(10), 0) && !g.draws[SECOND_OBJECT].is_drawn);
    CHECK_OK(heed_world_set_proxy(g.world, g.ids[FIRST_OBJECT], 0.05f, NULL, 0));
    CHECK(is_fading(move_to(10, FRAME_NS), HEED_FADE_IN, 0, 0.75));
    CHECK(is_fading(g.draws[SECOND_OBJECT], HEED_FADE_OUT, 0, 0.75));
    tear_down();
}

static void a_new_object_does_not_inherit_a_fade(void) {
    set_up();
    cut_to(79);
    move_to(101, FRAME_NS);
    CHECK_OK(heed_world_remove_object(g.world, g.ids[FIRST_OBJECT]));
    g.ids[FIRST_OBJECT] = add_sphere_at(g.world, 0, 0);
    CHECK_OK(heed_world_set_table_indices(g.world, g.ids, &(uint16_t){0}, 1, 0));
    CHECK(is_steady(move_to(101, FRAME_NS), 1));
    tear_down();
}

static void new_tables_have_no_durations(void) {
    set_up();
    cut_to(79);
    move_to(101, FRAME_NS);
    CHECK_OK(heed_draw_list_set_tables(g.list, TABLES.items, TABLES.count));
    CHECK_OK(heed_draw_list_set_fade_durations(g.list, DURATIONS_NS, 2));
    CHECK(is_fading(move_to(101, FRAME_NS), HEED_FADE_TO_NEXT_LEVEL, 0, 0.5));
    CHECK_OK(heed_draw_list_set_tables(g.list, TABLES.items, TABLES.count));
    CHECK(is_steady(move_to(101, FRAME_NS), 1));
    tear_down();
}

static void rejected_calls_change_nothing(void) {
    set_up();
    const uint64_t too_long_ns[] = {HEED_MAX_PERIOD_NS + 1, 0}, with_two_fades_ns[] = {0, 1};
    CHECK_EQUAL(heed_draw_list_set_fade_durations(NULL, DURATIONS_NS, 2), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_draw_list_set_fade_durations(g.list, NULL, 2), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_draw_list_set_fade_durations(g.list, with_two_fades_ns, 1), HEED_ERROR_FADE_DURATION);
    CHECK_EQUAL(heed_draw_list_set_fade_durations(g.list, with_two_fades_ns, 2), HEED_ERROR_FADE_DURATION);
    CHECK_EQUAL(heed_draw_list_set_fade_durations(g.list, too_long_ns, 2), HEED_ERROR_FADE_DURATION);
    CHECK_EQUAL(heed_draw_list_set_frame_time(NULL, 0), HEED_ERROR_NULL_POINTER);
    cut_to(79);
    CHECK_OK(heed_draw_list_set_frame_time(g.list, FRAME_NS));
    CHECK_EQUAL(heed_draw_list_set_frame_time(g.list, HEED_MAX_PERIOD_NS + 1), HEED_ERROR_TIME_TOO_LONG);
    CHECK_EQUAL(heed_world_cull_to_draws(g.world, &g.view, 0, g.list), HEED_ERROR_TOO_MANY_VIEWS);
    CHECK(is_fading(cut_to(101), HEED_FADE_TO_NEXT_LEVEL, 0, 0.25));
    tear_down();
}

int main(void) {
    RUN(a_fade_finishes_while_the_camera_is_still);
    RUN(a_fade_pauses_and_reverses);
    RUN(an_object_fades_out_and_in_at_its_draw_distance);
    RUN(a_frame_without_time_does_not_fade);
    RUN(a_snap_applies_to_one_frame);
    RUN(a_jump_or_a_zoom_does_not_fade);
    RUN(a_cut_also_applies_to_distant_objects);
    RUN(a_camera_that_stays_fast_still_fades);
    RUN(a_camera_that_starts_fast_beside_an_object_still_fades);
    RUN(a_level_that_a_new_table_lacks_is_not_faded_from);
    RUN(a_proxy_fades_to_children_that_have_loaded);
    RUN(a_new_object_does_not_inherit_a_fade);
    RUN(new_tables_have_no_durations);
    RUN(rejected_calls_change_nothing);
}
