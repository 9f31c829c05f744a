// After a pause, movers leave the tree and are stored in the order of the game's moves again.
#include "world/fixture.h"
#include "world/invariants.h"
#include "world/world.h"

enum {
    MOVER_COUNT = 12000,
    RANGE = 220,
    /// Far below MOVER_COUNT, as the default budget is in a large world.
    UPKEEP_BUDGET = 512,
    RECOVERY_UPDATES = 240,
};

typedef struct pause_case {
    uint32_t capacity, pause_updates;
    /// One mover in this many pauses.
    uint32_t paused_stride;
    bool moves_singly;
} pause_case;

static heed_object_id ids[MOVER_COUNT];
static heed_sphere spheres[MOVER_COUNT];

static heed_world* create_world_of_movers(uint32_t capacity) {
    heed_world_def def = make_banded_def();
    def.sphere_capacity = capacity;
    def.upkeep_budget = UPKEEP_BUDGET;
    heed_world* world = create_world(def);
    add_view(world, make_simple_view());
    scatter_spheres(world, &(rng){1}, 0, 0, RANGE, MOVER_COUNT, ids);
    for (uint32_t i = 0; i < MOVER_COUNT; i++) {
        spheres[i] = get_object(world, ids[i]).sphere;
    }
    return world;
}

static void run_frames(heed_world* world, pause_case test_case, uint32_t frame_count, bool is_paused) {
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        for (uint32_t i = 0; i < MOVER_COUNT; i++) {
            if (!is_paused || i % test_case.paused_stride != 0) {
                spheres[i].center.x += i % 2 == 0 ? 0.05f : -0.05f;
            }
            if (test_case.moves_singly) {
                CHECK_OK(heed_world_move_sphere(world, ids[i], spheres[i]));
            }
        }
        if (!test_case.moves_singly) {
            CHECK_OK(heed_world_move_spheres(world, ids, spheres, MOVER_COUNT, sizeof spheres[0]));
        }
        update(world);
    }
}

/// A batch of moves costs a look-up for each run of objects that are stored consecutively.
static uint32_t count_storage_runs(const heed_world* world, uint32_t first, uint32_t count) {
    uint32_t run_count = 1;
    for (uint32_t i = first + 1; i < first + count; i++) {
        run_count += heed_world_locate(world, ids[i]).index != heed_world_locate(world, ids[i - 1]).index + 1;
    }
    return run_count;
}

static void check_recovery(pause_case test_case) {
    heed_world* world = create_world_of_movers(test_case.capacity);
    uint64_t bytes = heed_world_get_stats(world).bytes;
    run_frames(world, test_case, test_case.pause_updates, true);
    CHECK(heed_world_get_stats(world).resting_count > MOVER_COUNT / 20);
    run_frames(world, test_case, RECOVERY_UPDATES, false);
    uint32_t block_count = world->stores[HEED_SHAPE_SPHERE].dynamic_blocks.count;
    printf("  %u runs in %u blocks\n", count_storage_runs(world, 0, MOVER_COUNT), block_count);
    CHECK_EQUAL(heed_world_get_stats(world).resting_count, 0);
    CHECK(count_storage_runs(world, 0, MOVER_COUNT) < MOVER_COUNT / 24);
    CHECK(block_count * HEED_BLOCK < MOVER_COUNT + MOVER_COUNT / 6);
    CHECK(heed_world_get_stats(world).bytes == bytes);
    check_invariants(world);
    heed_world_destroy(world);
}

static void movers_recover_from_a_pause_at_any_capacity(void) {
    check_recovery((pause_case){MOVER_COUNT, 300, 1, false});
    check_recovery((pause_case){2 * MOVER_COUNT, 300, 1, false});
}

static void movers_recover_from_a_short_or_partial_pause(void) {
    check_recovery((pause_case){MOVER_COUNT, 70, 1, false});
    check_recovery((pause_case){MOVER_COUNT, 150, 2, false});
    check_recovery((pause_case){MOVER_COUNT, 100, 10, true});
}

static void shuffle_movers(rng* r) {
    for (uint32_t i = 1; i < MOVER_COUNT; i++) {
        uint32_t other = random_below(r, i + 1);
        heed_object_id id = ids[i];
        heed_sphere sphere = spheres[i];
        ids[i] = ids[other];
        spheres[i] = spheres[other];
        ids[other] = id;
        spheres[other] = sphere;
    }
}

static void an_order_that_changes_in_every_frame_is_not_followed(void) {
    pause_case test_case = {MOVER_COUNT, 100, 1, false};
    heed_world* world = create_world_of_movers(test_case.capacity);
    run_frames(world, test_case, test_case.pause_updates, true);
    rng r = {2};
    uint32_t recording_count = 0;
    const heed_move_log* log = &world->stores[HEED_SHAPE_SPHERE].move_log;
    for (uint32_t frame = 0; frame < RECOVERY_UPDATES; frame++) {
        shuffle_movers(&r);
        run_frames(world, test_case, 1, false);
        recording_count += log->is_recording;
        CHECK(!log->is_order_stable);
    }
    CHECK(recording_count > 0 && !log->is_recording);
    CHECK_EQUAL(heed_world_get_stats(world).resting_count, 0);
    heed_world_destroy(world);
}

/// The game's list of movers is a range of `ids` that advances in each frame, so no move keeps its position.
static void a_list_that_loses_and_gains_movers_is_followed(void) {
    enum {
        LIST_COUNT = MOVER_COUNT * 3 / 4,
        FRAME_COUNT = 75,
        STEP_COUNT = (MOVER_COUNT - LIST_COUNT) / FRAME_COUNT,
    };
    pause_case test_case = {2 * MOVER_COUNT, 300, 1, false};
    heed_world* world = create_world_of_movers(test_case.capacity);
    run_frames(world, test_case, test_case.pause_updates, true);
    uint32_t first = 0;
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        first = frame * STEP_COUNT;
        for (uint32_t i = first; i < first + LIST_COUNT; i++) {
            spheres[i].center.x += 0.05f;
        }
        CHECK_OK(heed_world_move_spheres(world, ids + first, spheres + first, LIST_COUNT, sizeof spheres[0]));
        update(world);
    }
    printf("  %u runs\n", count_storage_runs(world, first, LIST_COUNT));
    CHECK(count_storage_runs(world, first, LIST_COUNT) < LIST_COUNT / 12);
    check_invariants(world);
    heed_world_destroy(world);
}

int main(void) {
    RUN_SLOW(movers_recover_from_a_pause_at_any_capacity);
    RUN_SLOW(movers_recover_from_a_short_or_partial_pause);
    RUN_SLOW(a_list_that_loses_and_gains_movers_is_followed);
    RUN_SLOW(an_order_that_changes_in_every_frame_is_not_followed);
}
