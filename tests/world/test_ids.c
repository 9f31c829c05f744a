// Wrapping a generation by calls would take hours, so two of these tests set it directly.
#include "world/fixture.h"
#include "world/invariants.h"
#include "world/world.h"

static void slots_are_dense_and_ids_are_never_reused(void) {
    heed_world* world = create_world(make_banded_def());
    heed_object_id ids[3];
    for (uint32_t i = 0; i < 3; i++) {
        ids[i] = add_sphere_at(world, 0, 0);
        CHECK(ids[i].slot == i && ids[i].generation != 0 && heed_world_has_object(world, ids[i]));
    }
    CHECK_OK(heed_world_remove_object(world, ids[1]));
    heed_object_id reused_id = add_box(world, (heed_box){0});
    CHECK(reused_id.slot == 1 && heed_world_has_object(world, reused_id) && !heed_world_has_object(world, ids[1]));
    CHECK_EQUAL(heed_world_get_stats(world).slot_count, 3);
    heed_world_destroy(world);
}

static void every_call_checks_its_object_ids(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_simple_view());
    heed_object_id living = add_sphere_at(world, 0, 0), removed = add_sphere_at(world, 0, 0);
    CHECK_OK(heed_world_remove_object(world, removed));
    const heed_object_id strangers[] = {{0, 0},           removed, {removed.slot, removed.generation + 1},
                                        {living.slot, 3}, {2, 1},  {UINT32_MAX, 1}};
    for (const heed_object_id* id = strangers; id < strangers + COUNT_OF(strangers); id++) {
        const heed_result results[] = {
            heed_world_remove_object(world, *id),
            heed_world_move_sphere(world, *id, make_sphere(0, 0)),
            heed_world_move_box(world, *id, (heed_box){0}),
            heed_world_set_layers(world, id, &(uint32_t){1}, 1, 0),
            heed_world_set_distance_scales(world, id, &(float){1}, 1, 0),
            heed_world_set_flags(world, id, &(uint32_t){0}, 1, 0),
            heed_world_set_user_data(world, id, &(uint64_t){0}, 1, 0),
            heed_world_get_objects(world, id, 1, &(heed_object){0}),
            heed_world_get_distances(world, (heed_vec3){0}, id, 1, &(float){0}),
            heed_world_get_state(world, view, *id, &(heed_state){0}),
            heed_world_explain(world, view, *id, &(heed_explanation){.size = sizeof(heed_explanation)}),
        };
        for (size_t i = 0; i < COUNT_OF(results); i++) {
            CHECK_EQUAL(results[i], HEED_ERROR_NO_SUCH_OBJECT);
        }
        CHECK(!heed_world_has_object(world, *id));
    }
    heed_world_destroy(world);
}

static void every_call_checks_its_view_id(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view view = make_simple_view();
    heed_object_id object = add_sphere_at(world, 0, 0);
    heed_view_id removed = add_view(world, view);
    CHECK_OK(heed_world_remove_view(world, removed));
    CHECK_EQUAL(add_view(world, view).slot, removed.slot);
    heed_filter filter = heed_visibility_filter(HEED_VISIBLE);
    const heed_view_id strangers[] = {HEED_COMBINED, removed, {1, 0}, {1, 1}, {HEED_MAX_VIEWS, 1}};
    for (const heed_view_id* id = strangers; id < strangers + COUNT_OF(strangers); id++) {
        CHECK_EQUAL(heed_world_set_view(world, *id, &view), HEED_ERROR_NO_SUCH_VIEW);
        CHECK_EQUAL(heed_world_get_view(world, *id, &view), HEED_ERROR_NO_SUCH_VIEW);
        CHECK_EQUAL(heed_world_remove_view(world, *id), HEED_ERROR_NO_SUCH_VIEW);
        heed_view_stats stats = {.size = sizeof stats};
        CHECK_EQUAL(heed_world_read_view_stats(world, *id, &stats), HEED_ERROR_NO_SUCH_VIEW);
        heed_explanation explanation = {.size = sizeof explanation};
        CHECK_EQUAL(heed_world_explain(world, *id, object, &explanation), HEED_ERROR_NO_SUCH_VIEW);

        heed_result when_reading = id == strangers ? HEED_OK : HEED_ERROR_NO_SUCH_VIEW;
        heed_page page = heed_default_page();
        CHECK_EQUAL(heed_world_get_view_events(world, *id, &(heed_world_events){0}), when_reading);
        CHECK_EQUAL(heed_world_get_state(world, *id, object, &(heed_state){0}), when_reading);
        CHECK_EQUAL(heed_world_query(world, *id, filter, &page), when_reading);
    }
    heed_world_destroy(world);
}

static void an_object_slot_retires_before_its_generation_wraps(void) {
    heed_world* world = create_world(make_banded_def());
    heed_object_id first = add_sphere_at(world, 0, 0);
    CHECK_OK(heed_world_remove_object(world, first));
    world->slots.items[first.slot].generation = UINT32_MAX - 1;
    heed_object_id last = add_sphere_at(world, 0, 0);
    CHECK(last.slot == first.slot && last.generation == UINT32_MAX);
    CHECK_EQUAL(heed_world_remove_objects(world, (heed_object_id[]){last, last}, 2), HEED_ERROR_DUPLICATE_ID);
    CHECK_OK(heed_world_remove_object(world, last));

    heed_object_id next = add_sphere_at(world, 0, 0);
    CHECK(next.slot != first.slot && !heed_world_has_object(world, first) && !heed_world_has_object(world, last));
    CHECK(!heed_world_has_object(world, (heed_object_id){0}));
    CHECK_OK(heed_world_optimize(world));
    CHECK_EQUAL(update(world).count, 1);
    check_invariants(world);
    heed_world_destroy(world);
}

static void a_view_slot_retires_before_its_generation_wraps(void) {
    heed_world* world = create_world(make_banded_def());
    world->views.generations[0] = UINT32_MAX - 1;
    heed_view_id last = add_view(world, make_simple_view());
    CHECK(last.slot == 0 && last.generation == UINT32_MAX);
    CHECK_OK(heed_world_remove_view(world, last));
    CHECK_EQUAL(add_view(world, make_simple_view()).slot, 1);
    CHECK_EQUAL(heed_world_remove_view(world, last), HEED_ERROR_NO_SUCH_VIEW);
    heed_world_destroy(world);
}

int main(void) {
    RUN(slots_are_dense_and_ids_are_never_reused);
    RUN(every_call_checks_its_object_ids);
    RUN(every_call_checks_its_view_id);
    RUN(an_object_slot_retires_before_its_generation_wraps);
    RUN(a_view_slot_retires_before_its_generation_wraps);
}
