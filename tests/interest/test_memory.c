#include "interest/fixture.h"
#include "interest/model.h"

/// Returns whether the game got as far as that allocation.
static bool play_failing_at(uint64_t seed, uint32_t allocation, uint32_t* failed_update_count) {
    model* m =
        create_model((model_settings){.seed = seed, .max_objects = 160, .max_observers = 6, .fail_in = allocation});
    populate(m);
    for (int i = 0; i < 12 || m->has_update_failed; i++) {
        play_tick(m);
    }
    bool has_failed = m->tracker.fail_in == 0;
    *failed_update_count += m->failed_update_count;
    destroy_model(m);
    return has_failed;
}

static void each_allocation_may_fail(void) {
    uint32_t failed_update_count = 0;
    for (uint64_t seed = 1; seed <= (is_quick_run() ? 1u : 2u); seed++) {
        for (uint32_t allocation = 1; play_failing_at(seed, allocation, &failed_update_count); allocation++) {
        }
    }
    CHECK(failed_update_count > 5);
}

static void failed_updates_lose_no_event_however_many_there_are(void) {
    uint32_t failed_update_count = 0;
    for (uint64_t seed = 0; seed < (is_quick_run() ? 5u : 30u); seed++) {
        model* m = create_model((model_settings){.seed = seed, .max_objects = 400, .max_observers = 10});
        populate(m);
        for (uint32_t i = 0; i < 60; i++) {
            m->tracker.fail_in = i % 6 == 5 ? 0 : 1 + random_below(&m->random, 4);
            play_tick(m);
        }
        CHECK(!m->has_update_failed);
        failed_update_count += m->failed_update_count;
        destroy_model(m);
    }
    CHECK(failed_update_count > 20);
}

/// Everything is linked as memory runs out, and the links are cut again before the next update.
static void links_may_change_after_a_failed_update(void) {
    enum {
        PARTY = 200
    };
    bool has_failed = true;
    for (uint32_t allocation = 1; has_failed; allocation++) {
        server* s = create_server();
        add_observer(s, observer_at(0, 0));
        heed_object_id ids[PARTY], leader = add_sphere_at(s->world, 0, 0);
        scatter_spheres(s->world, &(rng){1}, 0, 5000, 1000, PARTY, ids);
        tick(s);
        CHECK_OK(heed_interest_set_links(s->interest, ids, PARTY, leader));
        s->tracker.fail_in = allocation;
        has_failed = heed_interest_update(s->interest) != HEED_OK;
        CHECK(has_failed || allocation > 1);
        s->tracker.fail_in = 0;
        CHECK_OK(heed_interest_set_links(s->interest, ids, PARTY, ids[0]));
        CHECK_EQUAL(tick(s).count, has_failed ? 0 : PARTY);
        CHECK_EQUAL(pair_count(s), 1);
        destroy_server(s);
    }
}

static void a_failed_create_keeps_nothing(void) {
    allocation_tracker tracker = {0};
    heed_world_def world = make_banded_def();
    world.sphere_capacity = 100;
    heed_interest_def def = heed_default_interest_def();
    def.world = create_world(world);
    def.allocator = make_test_allocator(&tracker);
    def.observer_capacity = def.pair_capacity = def.event_capacity = 100;
    add_sphere_at(def.world, 0, 0);
    heed_interest* interest = NULL;
    uint32_t allocation = 1;
    for (tracker.fail_in = 1; heed_interest_create(&def, &interest) != HEED_OK; tracker.fail_in = ++allocation) {
        CHECK(interest == NULL && tracker.fail_in == 0 && tracker.bytes == 0);
        update(def.world);
    }
    CHECK(allocation > 1);
    heed_interest_destroy(interest);
    heed_world_destroy(def.world);
}

static void updates_within_the_reserve_do_not_allocate(void) {
    enum {
        OBJECTS = 2000,
        OBSERVERS = 40
    };
    heed_world_def world = heed_default_world_def();
    world.sphere_capacity = OBJECTS;
    heed_interest_def def = heed_default_interest_def();
    def.observer_capacity = OBSERVERS;
    def.pair_capacity = def.event_capacity = 8000;
    server* s = create_server_with(world, def);
    uint32_t allocation_count = s->tracker.allocation_count;
    rng r = {1};
    static heed_object_id ids[OBJECTS];
    scatter_spheres(s->world, &r, 0, 0, 400, OBJECTS, ids);
    for (uint32_t i = 0; i < OBSERVERS; i++) {
        heed_observer observer = heed_default_observer();
        observer.target = ids[i];
        add_observer(s, observer);
    }
    for (int frame = 0; frame < 100; frame++) {
        for (uint32_t i = 0; i < OBJECTS; i++) {
            heed_vec3 c = get_object(s->world, ids[i]).sphere.center, step = random_point(&r, 3);
            move_sphere(s, ids[i], c.x + step.x, c.z + step.z);
        }
        CHECK(tick(s).count > 0 && pair_count(s) < def.pair_capacity);
        CHECK_EQUAL(s->tracker.allocation_count, allocation_count);
    }
    destroy_server(s);
}

static void an_interest_outlives_its_world(void) {
    server* s = create_server();
    heed_object_id id = add_sphere_at(s->world, 0, 0);
    heed_observer follower = heed_default_observer();
    follower.target = id;
    heed_observer_id observer = add_observer(s, follower);
    set_payload(s, id, 10, 1);
    tick(s);
    heed_world_destroy(s->world);
    s->world = NULL;
    CHECK_EQUAL(heed_interest_update(s->interest), HEED_ERROR_NO_WORLD);
    uint32_t count = 0;
    heed_send send;
    heed_page page = make_slot_page(&count, 1);
    const heed_result error = HEED_ERROR_NO_WORLD;
    CHECK_EQUAL(heed_interest_query(s->interest, observer, heed_visibility_filter(HEED_VISIBLE), &page), error);
    CHECK_EQUAL(heed_interest_pick_sends(s->interest, observer, 100, &send, 1, &count), error);
    CHECK_EQUAL(heed_interest_list_observers(s->interest, id, 3, NULL, 0, &count), error);
    CHECK_EQUAL(heed_interest_set_pinned(s->interest, observer, &id, 1, true), error);
    CHECK_EQUAL(heed_interest_set_links(s->interest, &id, 1, (heed_object_id){0}), error);
    CHECK_EQUAL(heed_interest_set_payloads(s->interest, &id, &(heed_payload){.bytes = 1}, 1, 0), error);
    CHECK_EQUAL(heed_interest_set_observer(s->interest, observer, &follower), error);
    destroy_server(s);
}

int main(void) {
    RUN(a_failed_create_keeps_nothing);
    RUN(each_allocation_may_fail);
    RUN(failed_updates_lose_no_event_however_many_there_are);
    RUN(links_may_change_after_a_failed_update);
    RUN(an_interest_outlives_its_world);
    RUN(updates_within_the_reserve_do_not_allocate);
    return 0;
}
