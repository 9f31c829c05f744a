#include "world/fixture.h"

static void every_object_gets_one_first_event(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_simple_view());
    heed_object_id ahead = add_box(world, (heed_box){{0, 0, -6}, {1, 1, -5}});
    heed_object_id behind = add_sphere_at(world, 0, 5);
    CHECK_EQUAL(heed_world_get_events(world).count, 0);
    heed_world_events lists[] = {update(world), {0}};
    lists[1] = get_view_events(world, view);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        CHECK(lists[i].count == 2 && is_event(lists[i].items[0], ahead, HEED_STATE_NEW, VISIBLE_IN(0)));
        CHECK(is_event(lists[i].items[1], behind, HEED_STATE_NEW, HIDDEN_IN(0)));
    }
    CHECK(update(world).count == 0 && get_view_events(world, view).count == 0);
    heed_world_destroy(world);
}

static void a_new_view_has_first_events_of_its_own(void) {
    heed_world* world = create_world(make_banded_def());
    add_view(world, make_simple_view());
    heed_object_id id = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), make_sphere(0, 30));
    CHECK_OK(heed_world_optimize(world));
    update(world);
    heed_view_id second = add_view(world, make_simple_view());
    CHECK(get_state(world, second, id) == VISIBLE_IN(0) && get_view_events(world, second).count == 0);
    CHECK_EQUAL(update(world).count, 0);
    heed_world_events events = get_view_events(world, second);
    CHECK(events.count == 1 && is_event(events.items[0], id, HEED_STATE_NEW, HIDDEN_IN(1)));
    heed_world_destroy(world);
}

static void only_the_net_change_is_an_event(void) {
    heed_world* world = create_world(make_banded_def());
    add_view(world, make_simple_view());
    heed_object_id returns = add_sphere_at(world, 0, -5), leaves = add_sphere_at(world, 0, -5),
                   reshapes = add_sphere_at(world, 0, -5);
    update(world);
    CHECK_OK(heed_world_move_sphere(world, returns, make_sphere(0, 30)));
    CHECK_OK(heed_world_move_sphere(world, returns, make_sphere(0, -6)));
    CHECK_OK(heed_world_move_sphere(world, leaves, make_sphere(0, -30)));
    CHECK_OK(heed_world_move_sphere(world, leaves, make_sphere(0, 70)));
    CHECK_OK(heed_world_move_box(world, reshapes, heed_box_from_sphere(make_sphere(0, -5))));
    heed_world_events events = update(world);
    CHECK(events.count == 1 && is_event(events.items[0], leaves, VISIBLE_IN(0), HIDDEN_IN(2)));
    heed_world_destroy(world);
}

static void new_bands_give_the_right_events_and_no_more(void) {
    heed_world* world = create_world(make_banded_def());
    add_view(world, make_simple_view());
    add_sphere_at(world, 0, -5);
    heed_object_id id = add_sphere_at(world, 0, -15);
    update(world);
    CHECK_OK(heed_world_set_bands(world, &(heed_bands){.distances = (float[]){20}, .count = 1}));
    CHECK_EQUAL(get_combined_state(world, id), VISIBLE_IN(1));
    heed_world_events events = update(world);
    CHECK(events.count == 1 && is_event(events.items[0], id, VISIBLE_IN(1), VISIBLE_IN(0)));
    heed_world_destroy(world);
}

static void a_removed_object_gets_no_event_and_its_reused_slot_starts_as_new(void) {
    heed_world* world = create_world(make_banded_def());
    add_view(world, make_simple_view());
    heed_object_id first = add_sphere_at(world, 0, -5);
    update(world);
    CHECK_OK(heed_world_remove_object(world, first));
    CHECK_OK(heed_world_remove_object(world, add_sphere_at(world, 0, 5)));
    heed_object_id reused_id = add_sphere_at(world, 0, -5);
    heed_world_events events = update(world);
    CHECK(reused_id.slot == first.slot && events.count == 1);
    CHECK(is_event(events.items[0], reused_id, HEED_STATE_NEW, VISIBLE_IN(0)) && !events.items[0].change.removed);
    heed_world_destroy(world);
}

static void the_array_stays_while_objects_come_and_go(void) {
    enum {
        COUNT = 100,
        SPAWNED = 50
    };
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_simple_view());
    heed_object_id ids[COUNT], spawned[SPAWNED];
    rng r = {1};
    scatter_spheres(world, &r, 0, 0, 80, COUNT, ids);
    heed_world_events events = update(world), own = get_view_events(world, view);
    for (uint32_t i = 0; i < COUNT; i += 2) {
        CHECK(!events.items[i].change.removed && events.items[i].id.slot == ids[i].slot);
        CHECK_OK(heed_world_remove_object(world, ids[i + 1]));
        scatter_spheres(world, &r, 0, 0, 80, SPAWNED, spawned);
        CHECK(events.items[i + 1].change.removed && own.items[i + 1].change.removed);
    }
    CHECK_OK(heed_world_optimize(world));
    CHECK(heed_world_get_events(world).items == events.items && get_view_events(world, view).items == own.items);
    CHECK_EQUAL(update(world).count, COUNT / 2.0 * SPAWNED);
    heed_world_destroy(world);
}

static void user_data_is_as_of_the_update(void) {
    heed_world* world = create_world(make_banded_def());
    heed_object_def def = heed_default_object_def();
    def.user_data = UINT64_MAX;
    heed_object_id id = add_sphere_with_def(world, def, make_sphere(0, 0));
    heed_world_events events = update(world);
    CHECK_OK(heed_world_set_user_data(world, &id, &(uint64_t){7}, 1, 0));
    CHECK(events.items[0].user_data == UINT64_MAX && get_object(world, id).user_data == 7);
    heed_world_destroy(world);
}

/// More slots than two bytes hold, in an order that the tree has shuffled, with every buffer full.
static void none_is_dropped_and_slots_ascend(void) {
    enum {
        COUNT = 70000
    };
    static heed_object_id ids[COUNT];
    heed_world_def def = make_banded_def();
    def.sphere_capacity = COUNT;
    heed_world* world = create_world(def);
    add_view(world, make_simple_view());
    scatter_spheres(world, &(rng){2}, HEED_OBJECT_STATIC, 0, 500, COUNT, ids);
    CHECK_OK(heed_world_optimize(world));
    heed_world_events events = update(world);
    CHECK_EQUAL(events.count, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        CHECK(is_event(events.items[i], ids[i], HEED_STATE_NEW, get_combined_state(world, ids[i])));
    }
    heed_world_destroy(world);
}

int main(void) {
    RUN(every_object_gets_one_first_event);
    RUN(a_new_view_has_first_events_of_its_own);
    RUN(only_the_net_change_is_an_event);
    RUN(new_bands_give_the_right_events_and_no_more);
    RUN(a_removed_object_gets_no_event_and_its_reused_slot_starts_as_new);
    RUN(the_array_stays_while_objects_come_and_go);
    RUN(user_data_is_as_of_the_update);
    RUN(none_is_dropped_and_slots_ascend);
}
