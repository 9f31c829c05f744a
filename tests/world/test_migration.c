// Objects move between the dynamic set and the tree by themselves, a few in each update.
#include "world/fixture.h"
#include "world/invariants.h"

#ifdef __SSE__
#include <pmmintrin.h>
#endif

enum {
    COUNT = 20000,
    RANGE = 300,
    /// Enough updates for an object to prove that it rests.
    TIMEOUT_UPDATES = 100,
};

static heed_object_id ids[COUNT];

static uint32_t resting_count(const heed_world* world) {
    return heed_world_get_stats(world).resting_count;
}

static heed_world* create_world_with_budget(uint32_t upkeep_budget) {
    heed_world_def def = make_banded_def();
    def.upkeep_budget = upkeep_budget;
    heed_world* world = create_world(def);
    add_view(world, make_simple_view());
    return world;
}

/// Returns the number of events.
static uint32_t wait_for_resting_count(heed_world* world, uint32_t update_count) {
    uint32_t event_count = 0;
    for (uint32_t i = 0; i < update_count; i++) {
        event_count += update(world).count;
    }
    return event_count;
}

static void translate_objects_up(heed_world* world, const heed_object_id* some, uint32_t count, float height) {
    for (uint32_t i = 0; i < count; i++) {
        heed_sphere sphere = get_object(world, some[i]).sphere;
        sphere.center.y += height;
        CHECK_OK(heed_world_move_sphere(world, some[i], sphere));
    }
}

static void objects_join_the_tree_when_they_stop_and_leave_when_they_start(void) {
    heed_world* world = create_world_with_budget(4096);
    scatter_spheres(world, &(rng){1}, 0, 0, RANGE, 2000, ids);
    for (int frame = 0; frame < TIMEOUT_UPDATES; frame++) {
        translate_objects_up(world, ids, 500, 0.01f);
        // Setting the same bounds is not a move.
        translate_objects_up(world, ids + 500, 500, 0);
        update(world);
    }
    CHECK_EQUAL(resting_count(world), 1500);
    CHECK_EQUAL(wait_for_resting_count(world, TIMEOUT_UPDATES), 0);
    CHECK_EQUAL(resting_count(world), 2000);
    translate_objects_up(world, ids, 300, 0.01f);
    wait_for_resting_count(world, 2);
    CHECK_EQUAL(resting_count(world), 1700);
    heed_world_destroy(world);
}

static void static_objects_need_not_prove_that_they_rest(void) {
    heed_world* world = create_world_with_budget(4096);
    rng r = {2};
    scatter_spheres(world, &r, HEED_OBJECT_STATIC, 0, RANGE, 700, ids);
    scatter_spheres(world, &r, 0, 0, RANGE, 300, ids + 700);
    CHECK_OK(heed_world_set_flags(world, ids + 700, &(uint32_t){HEED_OBJECT_STATIC}, 100, 0));
    wait_for_resting_count(world, TIMEOUT_UPDATES / 4);
    CHECK_EQUAL(resting_count(world), 800);
    heed_world_destroy(world);
}

static void history_survives_every_migration(void) {
    heed_world_def def = make_banded_def();
    def.bands.hysteresis = (float[]){5, 0};
    heed_world* world = create_world(def);
    heed_view_id view = add_view(world, make_simple_view());
    heed_object_id id = add_sphere_at(world, 0, -5);
    update(world);
    CHECK_OK(heed_world_move_sphere(world, id, make_sphere(0, -14)));
    CHECK(wait_for_resting_count(world, TIMEOUT_UPDATES) == 0 && explain(world, view, id).is_resting);
    CHECK_OK(heed_world_optimize(world));
    CHECK_OK(heed_world_move_sphere(world, id, make_sphere(0, -15)));
    CHECK(wait_for_resting_count(world, 1) == 0 && !explain(world, view, id).is_resting);
    CHECK_OK(heed_world_move_box(world, id, heed_box_from_sphere(make_sphere(0, -15))));
    CHECK(wait_for_resting_count(world, TIMEOUT_UPDATES) == 0 && explain(world, view, id).is_resting);
    CHECK(get_combined_state(world, id) == VISIBLE_IN(0) && explain(world, view, id).band_without_hysteresis == 1);
    heed_world_destroy(world);
}

/// Updates until `target` objects rest. Upkeep finishes the block of 64 that it has begun.
static void check_pace(heed_world* world, uint32_t budget, uint32_t target) {
    for (uint32_t frame = 0; resting_count(world) != target; frame++) {
        double before = resting_count(world);
        update(world);
        CHECK_NEAR(resting_count(world), before, budget + 64);
        CHECK(frame < 4 * COUNT / budget + TIMEOUT_UPDATES);
    }
}

static void the_budget_bounds_the_work_of_an_update(void) {
    heed_world* world = create_world_with_budget(500);
    scatter_spheres(world, &(rng){3}, HEED_OBJECT_STATIC, 0, RANGE, COUNT, ids);
    check_pace(world, 500, COUNT);
    translate_objects_up(world, ids, COUNT / 4, 1);
    check_pace(world, 500, COUNT - COUNT / 4);
    heed_world_destroy(world);
}

static void with_no_budget_only_optimize_builds_the_tree(void) {
    heed_world* world = create_world_with_budget(0);
    scatter_spheres(world, &(rng){4}, HEED_OBJECT_STATIC, 0, RANGE, 1000, ids);
    wait_for_resting_count(world, TIMEOUT_UPDATES);
    CHECK_EQUAL(resting_count(world), 0);
    CHECK_OK(heed_world_optimize(world));
    CHECK(resting_count(world) == 1000 && update(world).count == 0);
    heed_world_destroy(world);
}

/// A loader often adds an object first and positions it afterwards.
static void optimize_inserts_static_objects_that_have_just_moved(void) {
    heed_world* world = create_world_with_budget(4096);
    scatter_spheres(world, &(rng){5}, HEED_OBJECT_STATIC, 0, RANGE, 1000, ids);
    translate_objects_up(world, ids, 1000, 1);
    CHECK_OK(heed_world_optimize(world));
    update(world);
    CHECK_EQUAL(resting_count(world), 1000);
    heed_world_destroy(world);
}

/// As in a pool of objects that wait at the origin.
static void objects_at_one_position_still_make_a_shallow_tree(void) {
    heed_world* world = create_world_with_budget(4096);
    scatter_spheres(world, &(rng){6}, HEED_OBJECT_STATIC, 0, 0, COUNT, ids);
    wait_for_resting_count(world, 2 * TIMEOUT_UPDATES);
    CHECK(resting_count(world) == COUNT && check_invariants(world) <= 5);
    CHECK_OK(heed_world_optimize(world));
    CHECK(resting_count(world) == COUNT && check_invariants(world) == 3);
    heed_world_destroy(world);
}

#ifdef __SSE__
/// Games often have the CPU treat denormals as zero, which leaves no float that is just above 0.
static void objects_at_one_position_are_inserted_when_denormals_are_zero(void) {
    unsigned mode = _mm_getcsr();
    _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
    objects_at_one_position_still_make_a_shallow_tree();
    _mm_setcsr(mode);
}
#endif

/// A window of chunks follows the view along X. Each chunk leaves `survivor_count` objects behind for good.
static void check_streaming(uint32_t survivor_count) {
    enum {
        CHUNK = 500,
        WINDOW = COUNT / CHUNK,
        CHUNK_WIDTH = 40,
        FRAMES_PER_CHUNK = 4,
        ROUNDS = 8 * WINDOW,
    };
    heed_world_def def = make_banded_def();
    def.sphere_capacity = COUNT + ROUNDS * survivor_count;
    heed_world* world = create_world(def);
    heed_view_id view = add_view(world, make_simple_view());
    uint64_t bytes = heed_world_get_stats(world).bytes;
    rng r = {7};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        heed_object_id* chunk = ids + round % WINDOW * CHUNK;
        CHECK_OK(heed_world_remove_objects(world, chunk, round >= WINDOW ? CHUNK - survivor_count : 0));
        float x = (float)round * CHUNK_WIDTH;
        scatter_spheres(world, &r, HEED_OBJECT_STATIC, x, CHUNK_WIDTH / 2.0f, CHUNK, chunk);
        set_view(world, view, make_view_at(x - 500, HEED_COUNTS_BOTH));
        CHECK(wait_for_resting_count(world, FRAMES_PER_CHUNK) >= CHUNK);
        heed_world_stats stats = heed_world_get_stats(world);
        CHECK(stats.bytes == bytes && stats.object_count - stats.resting_count < COUNT / 5);
        CHECK(round < WINDOW || stats.skipped_count > stats.tested_count);
    }
    check_invariants(world);
    heed_world_destroy(world);
}

static void streaming_neither_grows_memory_nor_leaves_objects_flat(void) {
    check_streaming(0);
    check_streaming(3);
    check_streaming(40);
    check_streaming(250);
}

/// However nearly the inserted objects fill the pool of blocks, upkeep must still find free blocks to merge the thinned
/// leaves.
static void a_swap_that_fills_the_pool_does_not_stall_upkeep(void) {
    for (uint32_t swapped = COUNT / 6; swapped < COUNT / 3; swapped += 250) {
        heed_world_def def = make_banded_def();
        def.sphere_capacity = COUNT;
        heed_world* world = create_world(def);
        rng r = {8};
        scatter_spheres(world, &r, HEED_OBJECT_STATIC, 0, RANGE, COUNT, ids);
        CHECK_OK(heed_world_optimize(world));
        CHECK_OK(heed_world_remove_objects(world, ids, swapped));
        scatter_spheres(world, &r, HEED_OBJECT_STATIC, 5000, RANGE, swapped, ids);
        wait_for_resting_count(world, TIMEOUT_UPDATES);
        CHECK(resting_count(world) > COUNT - COUNT / 20);
        heed_world_destroy(world);
    }
}

static void a_leaf_whose_distances_overflow_is_tested_again(void) {
    heed_world_def def = make_banded_def();
    def.bands.hide_beyond_last_band = true;
    heed_world* world = create_world(def);
    scatter_spheres(world, &(rng){9}, HEED_OBJECT_STATIC, 0, 0, 1000, ids);
    CHECK_OK(heed_world_set_distance_scales(world, ids, &(float){1e37f}, 1000, 0));
    CHECK_OK(heed_world_optimize(world));
    heed_view view = heed_default_view();
    view.planes[view.plane_count++] = (heed_plane){{0, 1, 0}, -1000};
    view.reference.x = 50;
    heed_view_id id = add_view(world, view);
    update(world);
    view.reference.x = 0;
    set_view(world, id, view);
    CHECK_EQUAL(update(world).count, 1000);
    heed_world_destroy(world);
}

/// Puts 20 objects at a distance of 14 and 20 at 69 in one leaf, and waits until updates skip it.
static heed_world* create_resting_world(heed_bands bands) {
    heed_world* world = create_world_with_budget(0);
    CHECK_OK(heed_world_set_bands(world, &(heed_bands){0}));
    for (uint32_t i = 0; i < 40; i++) {
        ids[i] = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), make_sphere(0, i % 2 ? -70 : -15));
    }
    CHECK_OK(heed_world_optimize(world));
    update(world);
    CHECK_OK(heed_world_set_bands(world, &bands));
    wait_for_resting_count(world, 3);
    CHECK_EQUAL(heed_world_get_stats(world).skipped_count, 40);
    return world;
}

static void less_hysteresis_reaches_resting_objects(void) {
    heed_bands bands = make_banded_def().bands;
    bands.hysteresis = (float[]){10, 0};
    heed_world* world = create_resting_world(bands);
    CHECK_EQUAL(get_combined_state(world, ids[0]), VISIBLE_IN(0));
    bands.hysteresis = (float[]){1, 0};
    CHECK_OK(heed_world_set_bands(world, &bands));
    CHECK(update(world).count == 20 && get_combined_state(world, ids[0]) == VISIBLE_IN(1));
    heed_world_destroy(world);
}

static void hiding_beyond_the_last_band_reaches_resting_objects(void) {
    heed_bands bands = make_banded_def().bands;
    heed_world* world = create_resting_world(bands);
    bands.hide_beyond_last_band = true;
    CHECK_OK(heed_world_set_bands(world, &bands));
    CHECK(update(world).count == 20 && get_combined_state(world, ids[1]) == HIDDEN_IN(2));
    heed_world_destroy(world);
}

static void a_shift_reaches_resting_objects_though_the_view_is_put_back(void) {
    heed_world* world = create_resting_world(make_banded_def().bands);
    heed_view_id views[HEED_MAX_VIEWS];
    CHECK_EQUAL(heed_world_list_views(world, views), 1);
    CHECK_OK(heed_world_shift(world, (heed_vec3){0, 0, 8}));
    set_view(world, views[0], make_simple_view());
    CHECK(update(world).count == 20 && get_combined_state(world, ids[0]) == VISIBLE_IN(0));
    heed_world_destroy(world);
}

int main(void) {
    RUN(objects_join_the_tree_when_they_stop_and_leave_when_they_start);
    RUN(static_objects_need_not_prove_that_they_rest);
    RUN(history_survives_every_migration);
    RUN_SLOW(the_budget_bounds_the_work_of_an_update);
    RUN(with_no_budget_only_optimize_builds_the_tree);
    RUN(optimize_inserts_static_objects_that_have_just_moved);
    RUN(objects_at_one_position_still_make_a_shallow_tree);
#ifdef __SSE__
    RUN(objects_at_one_position_are_inserted_when_denormals_are_zero);
#endif
    RUN_SLOW(streaming_neither_grows_memory_nor_leaves_objects_flat);
    RUN_SLOW(a_swap_that_fills_the_pool_does_not_stall_upkeep);
    RUN(a_leaf_whose_distances_overflow_is_tested_again);
    RUN(less_hysteresis_reaches_resting_objects);
    RUN(hiding_beyond_the_last_band_reaches_resting_objects);
    RUN(a_shift_reaches_resting_objects_though_the_view_is_put_back);
}
