// Stats and explanations.
#include "world/fixture.h"

static void each_cause_is_explained_and_counted(void) {
    static const struct {
        float x, z;
        uint32_t layers, flags;
        heed_cause cause;
        heed_state state;
    } cases[] = {
        {0, -30, 1, 0, HEED_CAUSE_IN_VIEW, VISIBLE_IN(1)},
        {0, 70, 1, HEED_OBJECT_ALWAYS_VISIBLE, HEED_CAUSE_ALWAYS_VISIBLE, VISIBLE_IN(2)},
        {0, 70, 2, HEED_OBJECT_ALWAYS_VISIBLE, HEED_CAUSE_LAYER, HIDDEN_IN(2)},
        {0, -70, 1, 0, HEED_CAUSE_BEYOND_LAST_BAND, HIDDEN_IN(2)},
        {0, 70, 1, 0, HEED_CAUSE_BEYOND_LAST_BAND, HIDDEN_IN(2)},
        {20, -5, 1, 0, HEED_CAUSE_PLANE, HIDDEN_IN(1)},
    };
    heed_world_def def = make_banded_def();
    def.bands.hide_beyond_last_band = true;
    heed_world* world = create_world(def);
    heed_view player = make_simple_view();
    player.layers = 1;
    heed_view_id view = add_view(world, player);
    heed_object_id id;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        id = add_sphere_with_def(world, make_object_def(cases[i].layers, cases[i].flags),
                                 make_sphere(cases[i].x, cases[i].z));
        heed_explanation why = explain(world, view, id);
        CHECK(why.cause == cases[i].cause && why.state == cases[i].state && why.last_state == HEED_STATE_NEW);
    }
    heed_explanation why = explain(world, add_view(world, heed_default_view()), id);
    CHECK(why.cause == HEED_CAUSE_NO_PLANES && why.plane == -1 && why.state == VISIBLE_IN(1));

    heed_view_stats stats = {.size = sizeof stats};
    update(world);
    CHECK_OK(heed_world_read_view_stats(world, view, &stats));
    CHECK(stats.visible_count == 2 && stats.culled_by_layer == 1 && stats.culled_by_distance == 2);
    CHECK(stats.culled_by_planes == 1 && stats.event_count == COUNT_OF(cases));
    CHECK_OK(heed_world_remove_object(world, id));
    add_sphere_at(world, 0, -5);
    CHECK_OK(heed_world_read_view_stats(world, view, &stats));
    CHECK(stats.visible_count == 2 && stats.culled_by_planes == 0);
    heed_world_destroy(world);
}

static void each_cause_has_its_own_text(void) {
    for (heed_cause cause = HEED_CAUSE_IN_VIEW; cause <= HEED_CAUSE_PLANE; cause++) {
        for (heed_cause other = cause + 1; other <= HEED_CAUSE_PLANE + 1; other++) {
            CHECK(strcmp(heed_cause_text(cause), heed_cause_text(other)) != 0);
        }
    }
}

static void the_deciding_plane_is_named(void) {
    const heed_vec3 outside[] = {[HEED_SIDE_NEAR] = {0, 0, 9},     [HEED_SIDE_FAR] = {0, 0, -110},
                                 [HEED_SIDE_LEFT] = {-40, 0, -20}, [HEED_SIDE_RIGHT] = {40, 0, -20},
                                 [HEED_SIDE_TOP] = {0, 40, -20},   [HEED_SIDE_BOTTOM] = {0, -40, -20}};
    heed_world* world = create_world(make_banded_def());
    heed_view padded = make_simple_view();
    padded.margin = 2;
    heed_view_id view = add_view(world, padded);
    for (int side = HEED_SIDE_NEAR; side <= HEED_SIDE_BOTTOM; side++) {
        heed_object_id id = add_sphere_with_def(world, heed_default_object_def(), (heed_sphere){outside[side], 1});
        heed_explanation why = explain(world, view, id);
        CHECK(why.cause == HEED_CAUSE_PLANE && why.plane == side);
        CHECK_NEAR(why.plane_distance, (side <= HEED_SIDE_FAR ? 10 : 20 / sqrt(2)) - 1 - padded.margin, 1e-3);
    }

    // The first plane is open, and keeps its number.
    heed_view portal = heed_default_view();
    portal.planes[1] = (heed_plane){{5, 0, 0}, -50};
    portal.plane_count = 2;
    heed_object_id box = add_box(world, (heed_box){{6, 0, 0}, {20, 1, 1}});
    heed_explanation why = explain(world, add_view(world, portal), box);
    CHECK(why.cause == HEED_CAUSE_IN_VIEW && why.plane == 1);
    CHECK_NEAR(why.plane_distance, -4, 1e-3);
    heed_world_destroy(world);
}

static void scales_and_hysteresis_are_shown(void) {
    heed_world_def def = make_banded_def();
    def.bands.hysteresis = (float[]){5, 0};
    heed_world* world = create_world(def);
    heed_view zoomed = make_simple_view();
    zoomed.distance_scale = 0.25f;
    heed_view_id view = add_view(world, zoomed);
    heed_object_id id = add_sphere_at(world, 0, -25);
    update(world);
    CHECK_OK(heed_world_set_distance_scales(world, &id, &(float){2}, 1, 0));
    heed_explanation why = explain(world, view, id);
    CHECK(why.distance == 24 && why.scaled_distance == 12 && why.band_without_hysteresis == 1);
    CHECK(why.state == VISIBLE_IN(0) && why.last_state == VISIBLE_IN(0) && !why.is_resting);
    heed_world_destroy(world);
}

static void stats_show_what_the_tree_saves(void) {
    enum {
        RESTING = 20000,
        MOVING = 100,
        COUNT = RESTING + MOVING
    };
    static heed_object_id ids[COUNT];
    allocation_tracker tracker = {0};
    heed_world_def def = make_banded_def();
    def.allocator = make_test_allocator(&tracker);
    heed_world* world = create_world(def);
    add_view(world, make_simple_view());
    add_view(world, make_view_at(200, HEED_COUNTS_BOTH));
    rng r = {1};
    scatter_spheres(world, &r, HEED_OBJECT_STATIC, 0, 500, RESTING, ids);
    scatter_spheres(world, &r, 0, 0, 500, MOVING, ids + RESTING);
    CHECK_OK(heed_world_optimize(world));
    update(world);
    heed_world_stats stats = heed_world_get_stats(world);
    CHECK(stats.object_count == COUNT && stats.resting_count == RESTING && stats.view_count == 2);
    CHECK(stats.tested_count == 2 * COUNT && stats.skipped_count == 0 && stats.event_count == COUNT);
    CHECK(stats.kernel == heed_best_kernel() && stats.worker_count == 1 && stats.bytes == tracker.bytes);

    update(world);
    stats = heed_world_get_stats(world);
    CHECK(stats.tested_count >= 2 * MOVING && stats.tested_count < COUNT / 10 && stats.event_count == 0);
    CHECK_EQUAL(stats.tested_count + stats.skipped_count, 2 * COUNT);
    heed_world_destroy(world);
}

int main(void) {
    RUN(each_cause_is_explained_and_counted);
    RUN(each_cause_has_its_own_text);
    RUN(the_deciding_plane_is_named);
    RUN(scales_and_hysteresis_are_shown);
    RUN(stats_show_what_the_tree_saves);
}
