// The floating origin.
#include "world/fixture.h"

#include <float.h>

static void every_kind_of_view_moves_with_the_objects(void) {
    enum {
        COUNT = 600
    };
    rng r = {1};
    for (camera_style style = 0; style < STYLE_COUNT; style++) {
        heed_world* world = create_world(make_banded_def());
        test_camera camera = random_camera(&r, style, 20, 100);
        heed_view_id view = add_view(world, camera.view);
        heed_object_id ids[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            point visible = random_visible_point(&r, &camera);
            heed_sphere sphere = {point_to_float(add_scaled(visible, random_direction(&r), 20)), 1};
            ids[i] = i % 2 ? add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), sphere)
                           : add_box(world, heed_box_from_sphere(sphere));
        }
        CHECK_OK(heed_world_optimize(world));
        update(world);
        heed_explanation before[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            before[i] = explain(world, view, ids[i]);
        }

        CHECK_OK(heed_world_shift(world, (heed_vec3){-200, 30, 100}));
        // Rounding may tip over an object that was on an edge.
        CHECK(update(world).count <= COUNT / 100);
        for (uint32_t i = 0; i < COUNT; i++) {
            heed_explanation after = explain(world, view, ids[i]);
            CHECK_NEAR(after.distance, before[i].distance, 1e-3 + 1e-6 * before[i].distance);
            if (before[i].plane != HEED_SIDE_FAR && after.plane != HEED_SIDE_FAR) {
                CHECK_NEAR(after.plane_distance, before[i].plane_distance, 1e-2 + 1e-6 * before[i].distance);
            }
        }
        heed_world_destroy(world);
    }
}

static void ids_history_and_events_stay(void) {
    heed_world_def def = make_banded_def();
    def.bands.hysteresis = (float[]){5, 0};
    heed_world* world = create_world(def);
    heed_view_id view = add_view(world, make_simple_view());
    heed_object_id id = add_sphere_at(world, 0, -5);
    heed_world_events events = update(world);
    CHECK_OK(heed_world_move_sphere(world, id, make_sphere(0, -14)));
    CHECK_OK(heed_world_shift(world, (heed_vec3){1024, 0, 0}));
    CHECK(heed_world_get_events(world).items == events.items && events.items[0].id.slot == id.slot);

    heed_view shifted = {.size = sizeof shifted};
    CHECK_OK(heed_world_get_view(world, view, &shifted));
    CHECK(shifted.reference.x == 1024 && shifted.camera.lens.position.x == 1024);
    CHECK_EQUAL(get_object(world, id).sphere.center.x, 1024);
    CHECK(update(world).count == 0 && get_combined_state(world, id) == VISIBLE_IN(0));
    heed_world_destroy(world);
}

static void a_shift_that_overflows_changes_nothing(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_simple_view());
    heed_object_id id = add_sphere_at(world, 0, -5);
    heed_object_id outlier = add_box(world, (heed_box){{0, 0, 0}, {FLT_MAX, 0, 0}});
    CHECK_EQUAL(heed_world_shift(world, (heed_vec3){1e38f, 0, 0}), HEED_ERROR_NOT_FINITE);
    CHECK_OK(heed_world_remove_object(world, outlier));
    add_view(world, make_view_at(FLT_MAX, HEED_COUNTS_NONE));
    CHECK_EQUAL(heed_world_shift(world, (heed_vec3){1e38f, 0, 0}), HEED_ERROR_NOT_FINITE);
    CHECK(get_object(world, id).sphere.center.x == 0 && explain(world, view, id).distance == 4);
    heed_world_destroy(world);
}

int main(void) {
    RUN(every_kind_of_view_moves_with_the_objects);
    RUN(ids_history_and_events_stay);
    RUN(a_shift_that_overflows_changes_nothing);
}
