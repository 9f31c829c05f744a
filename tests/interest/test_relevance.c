// Instances, hiding and the limit on a set.
#include "interest/fixture.h"

static bool has_object(const server* s, heed_observer_id observer, heed_object_id id) {
    heed_observer_id observers[8];
    uint32_t count;
    bool is_found = false;
    CHECK_OK(heed_interest_list_observers(s->interest, id, UINT32_MAX, observers, COUNT_OF(observers), &count));
    for (uint32_t i = 0; i < count; i++) {
        is_found |= observers[i].slot == observer.slot;
    }
    return is_found;
}

static void instances_share_coordinates_and_cost_each_other_nothing(void) {
    enum {
        INSTANCE_COUNT = 200,
        OBJECTS_PER_INSTANCE = 5
    };
    server* s = create_server();
    heed_object_id ids[OBJECTS_PER_INSTANCE];
    for (uint32_t instance = 0; instance < INSTANCE_COUNT; instance++) {
        scatter_spheres(s->world, &(rng){1}, 0, 0, 3, OBJECTS_PER_INSTANCE, ids);
        CHECK_OK(heed_interest_set_instances(s->interest, ids, &instance, OBJECTS_PER_INSTANCE, 0));
        heed_observer observer = heed_default_observer();
        observer.target = ids[0];
        add_observer(s, observer);
    }
    heed_interest_events events = tick(s);
    CHECK_EQUAL(events.count, INSTANCE_COUNT * OBJECTS_PER_INSTANCE);
    for (uint32_t i = 0; i < events.count; i++) {
        uint32_t instance = events.items[i].id.slot / OBJECTS_PER_INSTANCE;
        CHECK_EQUAL(instance, events.items[i].observer_slot);
    }
    CHECK(heed_interest_get_stats(s->interest).tested_count <= 2 * events.count);
    // The last observer follows its target into instance 0, and the observer there sees the target arrive.
    CHECK_OK(heed_interest_set_instances(s->interest, ids, &(uint32_t){0}, 1, 0));
    CHECK_EQUAL(tick(s).count, 1 + (OBJECTS_PER_INSTANCE - 1) + OBJECTS_PER_INSTANCE);
    destroy_server(s);
}

static void a_hidden_rider_leaves_its_horse_in_the_set(void) {
    server* s = create_server();
    heed_observer_id enemy = add_observer(s, observer_at(0, 0)), ally = add_observer(s, observer_at(0, 0));
    heed_object_id horse = add_sphere_at(s->world, 5, 0), rider = add_sphere_at(s->world, 5, 0);
    CHECK_OK(heed_world_set_flags(s->world, &rider, &(uint32_t){HEED_OBJECT_ALWAYS_VISIBLE}, 1, 0));
    CHECK_OK(heed_interest_set_links(s->interest, &rider, 1, horse));
    CHECK_OK(heed_interest_set_pinned(s->interest, enemy, &rider, 1, true));
    CHECK_OK(heed_interest_set_hidden(s->interest, enemy, &rider, 1, true));
    tick(s);
    CHECK(has_object(s, enemy, horse) && !has_object(s, enemy, rider) && has_object(s, ally, rider));
    move_sphere(s, horse, 900, 0);
    tick(s);
    CHECK(!has_object(s, enemy, horse) && has_object(s, ally, horse));
    CHECK_OK(heed_interest_set_hidden(s->interest, enemy, &rider, 1, false));
    CHECK_EQUAL(tick(s).count, 2);
    destroy_server(s);
}

static void a_limit_keeps_the_nearest_with_hysteresis(void) {
    server* s = create_server();
    heed_observer observer = observer_at(0, 0);
    observer.max_objects = 2;
    heed_observer_id client = add_observer(s, observer);
    heed_object_id nearest = add_sphere_at(s->world, 20, 0), second = add_sphere_at(s->world, 81, 0);
    heed_object_id third = add_sphere_at(s->world, 82, 0), pinned = add_sphere_at(s->world, 90, 0);
    CHECK_OK(heed_interest_set_pinned(s->interest, client, &pinned, 1, true));
    tick(s);
    CHECK(pair_count(s) == 3 && !has_object(s, client, third));
    // The radii are 1, so `second` counts as being at 72.
    move_sphere(s, third, 74, 0);
    CHECK_EQUAL(tick(s).count, 0);
    move_sphere(s, third, 72, 0);
    CHECK_EQUAL(tick(s).count, 2);
    CHECK(has_object(s, client, third) && !has_object(s, client, second));
    CHECK_OK(heed_interest_set_hidden(s->interest, client, &nearest, 1, true));
    tick(s);
    CHECK(pair_count(s) == 3 && has_object(s, client, second));
    destroy_server(s);
}

/// The observer walks through objects that are at rest, which most updates do not test.
static void objects_at_rest_are_skipped_and_still_change_band(void) {
    enum {
        OBJECT_COUNT = 2000
    };
    static heed_object_id ids[OBJECT_COUNT];
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    scatter_spheres(s->world, &(rng){1}, 0, 0, 200, OBJECT_COUNT, ids);
    tick(s);
    uint64_t full_count = heed_interest_get_stats(s->interest).tested_count, tested_count = 0;
    for (uint32_t frame = 1; frame <= 200; frame++) {
        move_observer(s, client, 0.1f * (float)frame, 0);
        tick(s);
        tested_count += frame > 100 ? heed_interest_get_stats(s->interest).tested_count : 0;
    }
    CHECK(tested_count < 100 * full_count / 4);
    heed_observer_id inserted = add_observer(s, observer_at(20, 0));
    uint64_t count = pair_count(s);
    CHECK_EQUAL(tick(s).count, count);
    CHECK(heed_interest_get_events(s->interest).items[0].observer_slot == inserted.slot);
    destroy_server(s);
}

int main(void) {
    RUN(instances_share_coordinates_and_cost_each_other_nothing);
    RUN(a_hidden_rider_leaves_its_horse_in_the_set);
    RUN(a_limit_keeps_the_nearest_with_hysteresis);
    RUN(objects_at_rest_are_skipped_and_still_change_band);
    return 0;
}
