// Scenes whose right answers are plain, at sizes that the model could not try.
#include "interest/fixture.h"

static void check_all(heed_interest_events events, uint32_t count, heed_interest_change change) {
    CHECK_EQUAL(events.count, count);
    for (uint32_t i = 0; i < events.count; i++) {
        CHECK_EQUAL(events.items[i].change, change);
    }
}

static void each_of_65536_observers_has_its_own_object(void) {
    enum {
        SIDE = 256,
        COUNT = SIDE * SIDE
    };
    static heed_observer_id observers[COUNT];
    server* s = create_server();
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t row = i / SIDE;
        heed_observer observer = heed_default_observer();
        observer.target = add_sphere_at(s->world, (float)(i % SIDE * 300), (float)(row * 300));
        observers[i] = add_observer(s, observer);
    }
    heed_interest_events events = tick(s);
    check_all(events, COUNT, HEED_INTEREST_ENTERED);
    for (uint32_t i = 0; i < COUNT; i++) {
        CHECK(events.items[i].observer_slot == i && events.items[i].id.slot == i);
    }
    heed_observer_id found;
    uint32_t count;
    CHECK_OK(heed_interest_list_observers(s->interest, events.items[COUNT - 1].id, 0, &found, 1, &count));
    CHECK(count == 1 && found.slot == COUNT - 1);
    heed_interest_stats stats = heed_interest_get_stats(s->interest);
    CHECK(stats.tested_count < 500 * (uint64_t)COUNT && stats.bytes < 2000 * (uint64_t)COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        CHECK_OK(heed_interest_remove_observer(s->interest, observers[i]));
    }
    check_all(tick(s), COUNT, HEED_INTEREST_LEFT);
    destroy_server(s);
}

static void gather_in_a_square(float reach) {
    enum {
        OBJECTS = 1500,
        OBSERVERS = 300
    };
    static heed_object_id ids[OBJECTS];
    server* s = create_server();
    rng r = {1};
    scatter_spheres(s->world, &r, 0, 0, reach, OBJECTS, ids);
    for (uint32_t i = 0; i < OBSERVERS; i++) {
        heed_observer observer = heed_default_observer();
        observer.target = ids[i];
        add_observer(s, observer);
    }
    check_all(tick(s), OBJECTS * OBSERVERS, HEED_INTEREST_ENTERED);
    for (int frame = 0; frame < 3; frame++) {
        for (uint32_t i = 0; i < OBJECTS; i++) {
            heed_vec3 position = random_point(&r, reach);
            move_sphere(s, ids[i], position.x + (float)(frame * 5000), position.z);
        }
        CHECK_EQUAL(tick(s).count, 0);
        CHECK_EQUAL(pair_count(s), OBJECTS * OBSERVERS);
    }
    uint32_t count;
    CHECK_OK(heed_interest_list_observers(s->interest, ids[OBJECTS - 1], 0, NULL, 0, &count));
    CHECK_EQUAL(count, OBSERVERS);
    CHECK_OK(heed_world_remove_objects(s->world, ids, OBJECTS));
    check_all(tick(s), OBJECTS * OBSERVERS, HEED_INTEREST_LEFT);
    destroy_server(s);
}

static void everyone_stands_in_one_square_or_on_one_spot(void) {
    gather_in_a_square(3);
    gather_in_a_square(0);
}

/// Every tick, each object goes to a random village. Each village has one observer.
static void everyone_teleports(void) {
    enum {
        OBJECTS = 20000,
        SIDE = 16
    };
    static heed_object_id ids[OBJECTS];
    static uint32_t villages[OBJECTS];
    server* s = create_server();
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t row = i / SIDE;
        add_observer(s, observer_at((float)(i % SIDE * 1000), (float)(row * 1000)));
    }
    rng r = {1};
    scatter_spheres(s->world, &r, 0, 0, 5, OBJECTS, ids);
    tick(s);
    uint64_t early_bytes = 0;
    for (int frame = 0; frame < 12; frame++) {
        uint32_t move_count = 0;
        for (uint32_t i = 0; i < OBJECTS; i++) {
            uint32_t column = random_below(&r, SIDE), row = random_below(&r, SIDE);
            heed_vec3 offset = random_point(&r, 5);
            move_sphere(s, ids[i], (float)(column * 1000) + offset.x, (float)(row * 1000) + offset.z);
            move_count += villages[i] != row * SIDE + column;
            villages[i] = row * SIDE + column;
        }
        heed_interest_events events = tick(s);
        CHECK_EQUAL(events.count, 2 * move_count);
        for (uint32_t i = 0; i < events.count; i++) {
            heed_interest_event event = events.items[i];
            bool is_here = villages[event.id.slot] == event.observer_slot;
            CHECK_EQUAL(event.change, is_here ? HEED_INTEREST_ENTERED : HEED_INTEREST_LEFT);
        }
        CHECK(heed_interest_get_stats(s->interest).tested_count < 20 * OBJECTS);
        early_bytes = frame <= 2 ? s->tracker.bytes : early_bytes;
    }
    CHECK(s->tracker.bytes <= 2 * early_bytes);
    destroy_server(s);
}

int main(void) {
    RUN_SLOW(each_of_65536_observers_has_its_own_object);
    RUN(everyone_stands_in_one_square_or_on_one_spot);
    RUN(everyone_teleports);
    return 0;
}
