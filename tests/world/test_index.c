// What the index is good for: movers that stay in it, and huge objects that do not spoil it.
#include "world/fixture.h"
#include "world/invariants.h"

enum {
    OBJECT_COUNT = 10000,
    RANGE = 200,
};

static heed_object_id ids[OBJECT_COUNT];
static heed_sphere spheres[OBJECT_COUNT];
static allocation_tracker tracker;

static void scatter(rng* r) {
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        heed_vec3 position = random_point(r, RANGE);
        spheres[i] = make_sphere(position.x, position.z);
    }
}

static heed_world* create_populated_world(bool indexes_movers, uint32_t flags) {
    heed_world_def def = make_banded_def();
    def.sphere_capacity = OBJECT_COUNT;
    def.index_movers = indexes_movers;
    def.allocator = make_test_allocator(&tracker);
    heed_world* world = create_world(def);
    heed_object_def object = make_object_def(1, flags);
    add_view(world, make_simple_view());
    CHECK_OK(heed_world_add_spheres(world, &object, spheres, OBJECT_COUNT, sizeof spheres[0], NULL, ids));
    return world;
}

static void check_random_query(const heed_world* world, rng* r) {
    static uint32_t slots[OBJECT_COUNT];
    heed_sphere probe = {spheres[random_below(r, OBJECT_COUNT)].center, 10};
    heed_page page = make_slot_page(slots, OBJECT_COUNT);
    CHECK_OK(heed_world_query_sphere(world, probe, &page));
    uint32_t expected = 0;
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        expected += heed_sphere_intersects_sphere(probe, spheres[i]);
    }
    CHECK_EQUAL(page.count, expected);
    for (uint32_t i = 0; i < page.count; i++) {
        CHECK(heed_sphere_intersects_sphere(probe, spheres[slots[i]]));
    }
}

/// Each goes its own way at a run, and comes back at the far edge of the field.
static void move_randomly(void) {
    rng r = {3};
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        heed_vec3 step = random_point(&r, 0.3), *center = &spheres[i].center;
        center->x = remainderf(center->x + step.x, 2 * RANGE);
        center->z = remainderf(center->z + step.z, 2 * RANGE);
    }
}

static void the_index_of_movers_does_not_wear_out_and_recovers_when_all_teleport(void) {
    rng r = {1};
    scatter(&r);
    heed_world* world = create_populated_world(true, 0);
    uint32_t allocation_count = tracker.allocation_count;
    for (uint32_t frame = 1; frame <= 400; frame++) {
        if (frame == 301) {
            scatter(&r);
        }
        move_randomly();
        CHECK_OK(heed_world_move_spheres(world, ids, spheres, OBJECT_COUNT, sizeof spheres[0]));
        if (frame % 10 == 1) {
            check_random_query(world, &r);
        }
        update(world);
        if (frame % 100 == 0) {
            heed_world_stats stats = heed_world_get_stats(world);
            printf("  %u in the tree, %.0f tested\n", stats.resting_count, (double)stats.tested_count);
            CHECK(stats.resting_count > OBJECT_COUNT * 9 / 10 && stats.tested_count < OBJECT_COUNT / 3);
            check_invariants(world);
        }
    }
    CHECK_EQUAL(tracker.allocation_count, allocation_count);
    heed_world_destroy(world);
}

/// A query scans every object that is not in the tree.
static void check_fast_movers(float step) {
    rng r = {4};
    scatter(&r);
    heed_world* world = create_populated_world(true, 0);
    for (uint32_t frame = 0; frame < 80; frame++) {
        for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
            spheres[i].center.x += step * cosf((float)i);
            spheres[i].center.z += step * sinf((float)i);
        }
        CHECK_OK(heed_world_move_spheres(world, ids, spheres, OBJECT_COUNT, sizeof spheres[0]));
        update(world);
        CHECK(frame < 40 || heed_world_get_stats(world).resting_count > OBJECT_COUNT * 19 / 20);
    }
    check_random_query(world, &r);
    check_invariants(world);
    heed_world_destroy(world);
}

static void upkeep_keeps_pace_with_fast_movers(void) {
    check_fast_movers(2);
    check_fast_movers(10);
    check_fast_movers(30);
}

static uint64_t count_tests_at_rest(bool has_giants, bool optimizes) {
    rng r = {2};
    scatter(&r);
    for (uint32_t i = 0; i < OBJECT_COUNT && has_giants; i += 100) {
        spheres[i].radius = random_float(&r, RANGE / 2.0, 2 * RANGE);
    }
    heed_world* world = create_populated_world(false, HEED_OBJECT_STATIC);
    if (optimizes) {
        CHECK_OK(heed_world_optimize(world));
    }
    for (int i = 0; i < 80; i++) {
        update(world);
    }
    check_invariants(world);
    check_random_query(world, &r);
    uint64_t count = heed_world_get_stats(world).tested_count;
    heed_world_destroy(world);
    return count;
}

static void a_few_huge_objects_do_not_get_their_neighbours_tested(void) {
    for (int optimizes = 0; optimizes < 2; optimizes++) {
        uint64_t even = count_tests_at_rest(false, optimizes), mixed = count_tests_at_rest(true, optimizes);
        printf("  %.0f tested without them, %.0f with\n", (double)even, (double)mixed);
        CHECK(even < OBJECT_COUNT / 4 && mixed < 2 * even);
    }
}

int main(void) {
    RUN(the_index_of_movers_does_not_wear_out_and_recovers_when_all_teleport);
    RUN_SLOW(upkeep_keeps_pace_with_fast_movers);
    RUN(a_few_huge_objects_do_not_get_their_neighbours_tested);
}
