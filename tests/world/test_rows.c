// Moves without ids. The model test mixes them with every other call.
#include "world/fixture.h"
#include "world/invariants.h"
#include "world/world.h"

enum {
    OBJECT_COUNT = 6400
};

static const heed_object_id null_id = {0};
static heed_object_id objects[OBJECT_COUNT];
static heed_sphere spheres[OBJECT_COUNT];
static allocation_tracker tracker;

static heed_world* create_populated_world(uint32_t flags, uint32_t count) {
    heed_world_def def = make_banded_def();
    def.sphere_capacity = count;
    def.allocator = make_test_allocator(&tracker);
    heed_world* world = create_world(def);
    add_view(world, make_simple_view());
    scatter_spheres(world, &(rng){1}, flags, 0, 100, count, objects);
    return world;
}

static float get_x(const heed_world* world, heed_object_id id) {
    return get_object(world, id).sphere.center.x;
}

/// Moves each row's object to an X of `base` plus its row.
static void assign_sequential_rows(heed_world* world, uint32_t count, float base) {
    for (uint32_t row = 0; row < count; row++) {
        spheres[row] = make_sphere(base + (float)row, 0);
    }
    CHECK_OK(heed_world_move_sphere_rows(world, 0, spheres, count, sizeof spheres[0]));
}

static void a_move_by_row_reaches_queries_at_once_and_states_in_the_update(void) {
    heed_world* world = create_populated_world(0, 0);
    heed_object_id id = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), make_sphere(0, -5));
    CHECK_OK(heed_world_optimize(world));
    update(world);
    CHECK_OK(heed_world_set_rows(world, 70, &id, 1));
    CHECK_EQUAL(update(world).count, 0);

    heed_sphere behind = make_sphere(0, 30);
    uint32_t slot;
    heed_page page = make_slot_page(&slot, 1);
    CHECK_OK(heed_world_move_sphere_rows(world, 0, &behind, 1000, 0));
    CHECK_OK(heed_world_query_sphere(world, behind, &page));
    CHECK(page.count == 1 && !page.has_more && get_combined_state(world, id) == VISIBLE_IN(0));
    heed_world_events events = update(world);
    CHECK(events.count == 1 && is_event(events.items[0], id, VISIBLE_IN(0), HIDDEN_IN(1)));
    heed_world_destroy(world);
}

static void an_object_that_loses_its_row_stays_where_it_was_and_comes_to_rest(void) {
    heed_world* world = create_populated_world(0, 4);
    CHECK_OK(heed_world_set_rows(world, 0, objects, 4));
    assign_sequential_rows(world, 4, 10);
    // The last takes the first one's row, the second's is emptied, and the third is removed.
    CHECK_OK(heed_world_set_rows(world, 0, (heed_object_id[]){objects[3], null_id}, 2));
    CHECK_OK(heed_world_remove_object(world, objects[2]));
    heed_object_id reused_id = add_sphere_at(world, -1, 0);
    assign_sequential_rows(world, 4, 20);
    CHECK(get_x(world, objects[0]) == 10 && get_x(world, objects[1]) == 11 && get_x(world, objects[3]) == 20);
    CHECK(reused_id.slot == objects[2].slot && get_x(world, reused_id) == -1);
    for (int i = 0; i < 100; i++) {
        update(world);
    }
    CHECK_EQUAL(heed_world_get_stats(world).resting_count, 3);
    heed_world_destroy(world);
}

static void bad_ids_change_no_row_and_leave_a_cursor_good(void) {
    heed_world* world = create_populated_world(0, 4);
    CHECK_OK(heed_world_set_rows(world, 0, objects, 3));
    CHECK_OK(heed_world_remove_object(world, objects[3]));
    uint32_t slot;
    heed_page page = make_slot_page(&slot, 1);
    heed_sphere everywhere = {{0}, 1000};
    CHECK_OK(heed_world_query_sphere(world, everywhere, &page));

    CHECK_EQUAL(heed_world_set_rows(NULL, 0, objects, 1), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_set_rows(world, 0, NULL, 1), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_set_rows(world, HEED_MAX_OBJECTS, objects, 1), HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK_EQUAL(heed_world_set_rows(world, 2, objects, UINT32_MAX), HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK_EQUAL(heed_world_set_rows(world, 0, objects + 1, 3), HEED_ERROR_NO_SUCH_OBJECT);
    CHECK_EQUAL(heed_world_set_rows(world, 0, &(heed_object_id){1, 0}, 1), HEED_ERROR_NO_SUCH_OBJECT);
    CHECK_EQUAL(heed_world_set_rows(world, 0, (heed_object_id[]){objects[2], null_id, objects[2]}, 3),
                HEED_ERROR_DUPLICATE_ID);
    tracker.fail_in = 1;
    CHECK_EQUAL(heed_world_set_rows(world, 100000, objects, 1), HEED_ERROR_OUT_OF_MEMORY);

    check_invariants(world);
    assign_sequential_rows(world, 3, 0);
    CHECK(get_x(world, objects[0]) == 0 && get_x(world, objects[1]) == 1 && get_x(world, objects[2]) == 2);
    CHECK_OK(heed_world_query_sphere(world, everywhere, &page));
    CHECK_OK(heed_world_set_rows(world, 0, &null_id, 1));
    CHECK_EQUAL(heed_world_query_sphere(world, everywhere, &page), HEED_ERROR_STALE_CURSOR);
    heed_world_destroy(world);
}

static void check_bad_moves(heed_kernel kernel) {
    heed_world_def def = make_banded_def();
    def.kernel = kernel;
    heed_world* world = create_world(def);
    scatter_spheres(world, &(rng){1}, 0, 0, 100, 100, objects);
    heed_box box = heed_box_from_sphere(make_sphere(0, 0));
    heed_object_id crate = add_box(world, box);
    CHECK_OK(heed_world_set_rows(world, 0, objects, 100));
    CHECK_OK(heed_world_set_rows(world, 140, &crate, 1));
    assign_sequential_rows(world, 140, 0);

    heed_sphere far[141];
    for (size_t i = 0; i < COUNT_OF(far); i++) {
        far[i] = make_sphere(-500, 0);
    }
    CHECK_OK(heed_world_move_sphere_rows(world, 0, NULL, 0, 0));
    CHECK_EQUAL(heed_world_move_sphere_rows(NULL, 0, far, 1, 0), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_move_sphere_rows(world, 0, NULL, 1, 0), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_move_sphere_rows(world, 1, far, HEED_MAX_OBJECTS, 0), HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK_EQUAL(heed_world_move_sphere_rows(world, 0, far, 2, 4), HEED_ERROR_STRIDE);
    CHECK_EQUAL(heed_world_move_sphere_rows(world, 0, far, 141, sizeof *far), HEED_ERROR_ROW_SHAPE);
    CHECK_EQUAL(heed_world_move_box_rows(world, 99, &box, 2, 0), HEED_ERROR_ROW_SHAPE);
    CHECK_EQUAL(heed_world_move_box(world, objects[0], box), HEED_ERROR_ROW_SHAPE);
    CHECK_EQUAL(heed_world_move_sphere(world, crate, far[0]), HEED_ERROR_ROW_SHAPE);
    CHECK_EQUAL(heed_world_move_box_rows(world, 140, &(heed_box){box.max, box.min}, 1, 0), HEED_ERROR_INVERTED_BOUNDS);
    // The last 40 are for empty rows.
    for (size_t i = 0; i < 140; i++) {
        far[i].radius = -1;
        CHECK_EQUAL(heed_world_move_sphere_rows(world, 0, far, 140, sizeof *far), HEED_ERROR_INVERTED_BOUNDS);
        far[i] = make_sphere(i % 2 ? NAN : INFINITY, 0);
        CHECK_EQUAL(heed_world_move_sphere_rows(world, 0, far, 140, sizeof *far), HEED_ERROR_NOT_FINITE);
        far[i] = make_sphere(-500, 0);
    }
    for (uint32_t row = 0; row < 100; row++) {
        CHECK_EQUAL(get_x(world, objects[row]), row);
    }
    heed_world_destroy(world);
}

static void a_bad_move_moves_nothing(void) {
    for_each_kernel(check_bad_moves);
}

static void emptying_rows_that_were_never_set_takes_no_memory(void) {
    heed_world* world = create_populated_world(0, 4);
    uint32_t allocation_count = tracker.allocation_count;
    CHECK_OK(heed_world_set_rows(world, HEED_MAX_OBJECTS - 1, &null_id, 1));
    CHECK_OK(heed_world_set_rows(world, HEED_MAX_OBJECTS, NULL, 0));
    CHECK_EQUAL(tracker.allocation_count, allocation_count);
    heed_world_destroy(world);
}

static void a_full_world_can_turn_all_of_its_rows_by_one_without_growing(void) {
    static heed_object_id ids[OBJECT_COUNT];
    heed_world* world = create_populated_world(0, OBJECT_COUNT);
    uint64_t bytes = tracker.bytes;
    CHECK_OK(heed_world_set_rows(world, 0, objects, OBJECT_COUNT));
    CHECK(tracker.bytes < bytes + 1000);
    uint32_t allocation_count = tracker.allocation_count;
    for (uint32_t step = 0; step < 3; step++) {
        for (uint32_t row = 0; row < OBJECT_COUNT; row++) {
            ids[row] = objects[(row + step % 2) % OBJECT_COUNT];
        }
        CHECK_OK(heed_world_set_rows(world, 0, ids, OBJECT_COUNT));
        assign_sequential_rows(world, OBJECT_COUNT, 0);
        update(world);
        for (uint32_t row = 0; row < OBJECT_COUNT; row++) {
            CHECK_EQUAL(get_x(world, ids[row]), row);
        }
    }
    CHECK_EQUAL(tracker.allocation_count, allocation_count);
    heed_world_destroy(world);
}

/// Sparse rows use up the blocks, and the world may not grow, so every call is at the edge of what fits.
static void rows_are_right_when_capacity_is_nearly_exhausted(void) {
    enum {
        COUNT = 600,
        ROWS = 64 * 60
    };
    heed_world* world = create_populated_world(HEED_OBJECT_STATIC, COUNT);
    uint32_t rows[COUNT], failure_count = 0, tight_count = 0;
    memset(rows, 0xFF, sizeof rows);
    CHECK_OK(heed_world_set_rows(world, ROWS - 1, objects, 1));
    rows[0] = ROWS - 1;
    rng r = {2};
    for (uint32_t call = 0; call < 4000; call++) {
        heed_object_id ids[COUNT];
        uint32_t count = 1 + random_below(&r, 1u << random_below(&r, 9)), first = random_below(&r, ROWS - count);
        uint32_t start = random_below(&r, COUNT), sparseness = 1u << random_below(&r, 6);
        for (uint32_t i = 0; i < count; i++) {
            ids[i] = random_one_in(&r, sparseness) ? objects[(start + 7 * i) % COUNT] : null_id;
        }
        tracker.fail_in = 1;
        heed_result result = heed_world_set_rows(world, first, ids, count);
        CHECK_EQUAL(result, tracker.fail_in == 0 ? HEED_ERROR_OUT_OF_MEMORY : HEED_OK);
        failure_count += result != HEED_OK;
        tight_count += result == HEED_OK && heed_store_count_available_blocks(&world->stores[HEED_SHAPE_SPHERE]) == 0;
        for (uint32_t i = 0; i < COUNT && result == HEED_OK; i++) {
            rows[i] = rows[i] - first < count ? UINT32_MAX : rows[i];
        }
        for (uint32_t i = 0; i < count && result == HEED_OK; i++) {
            if (ids[i].generation != 0) {
                rows[ids[i].slot] = first + i;
            }
        }
        if (call % 16 == 0) {
            tracker.fail_in = 1;
            float base = (float)(call * ROWS);
            assign_sequential_rows(world, ROWS, base);
            update(world);
            CHECK_EQUAL(tracker.fail_in, 1);
            check_invariants(world);
            for (uint32_t i = 0; i < COUNT; i++) {
                float x = get_x(world, objects[i]);
                CHECK(rows[i] != UINT32_MAX ? x == base + (float)rows[i] : x < base || call == 0);
            }
        }
    }
    tracker.fail_in = 0;
    printf("  %u rejected, %u took the last block\n", failure_count, tight_count);
    CHECK(failure_count > 100 && tight_count > 100);
    CHECK_OK(heed_world_optimize(world));
    check_invariants(world);
    heed_world_destroy(world);
}

// ---- Large batches ----

enum {
    /// Enough for four jobs. The batch starts and ends inside a block.
    LARGE_ROW_COUNT = 70001,
    LARGE_FIRST_ROW = 37,
};

static heed_object_id large_ids[LARGE_ROW_COUNT];
static heed_sphere large_spheres[LARGE_ROW_COUNT];
static uint32_t enqueued_count;

static void* enqueue_counted_task(heed_work* task, void* argument, void* context) {
    enqueued_count++;
    return make_test_workers(2).enqueue(task, argument, context);
}

static heed_result move_large_batch(heed_world* world) {
    return heed_world_move_sphere_rows(world, LARGE_FIRST_ROW, large_spheres, LARGE_ROW_COUNT, sizeof *large_spheres);
}

static void fill_large_batch(float z) {
    for (uint32_t i = 0; i < LARGE_ROW_COUNT; i++) {
        large_spheres[i] = make_sphere((float)i, z);
    }
}

static heed_world* create_large_row_world(uint32_t worker_count) {
    heed_world_def def = make_banded_def();
    def.workers = make_test_workers(worker_count);
    def.workers.enqueue = enqueue_counted_task;
    heed_world* world = create_world(def);
    heed_object_def object_def = heed_default_object_def();
    fill_large_batch(0);
    CHECK_OK(heed_world_add_spheres(world, &object_def, large_spheres, LARGE_ROW_COUNT, sizeof *large_spheres, NULL,
                                    large_ids));
    CHECK_OK(heed_world_set_rows(world, LARGE_FIRST_ROW, large_ids, LARGE_ROW_COUNT));
    return world;
}

static void check_large_batch_positions(const heed_world* world, float z) {
    for (uint32_t i = 0; i < LARGE_ROW_COUNT; i++) {
        heed_vec3 center = get_object(world, large_ids[i]).sphere.center;
        CHECK(center.x == (float)i && center.z == z);
    }
}

static void workers_share_a_large_move_and_reject_it_whole(void) {
    for (uint32_t worker_count = 1; worker_count <= 4; worker_count++) {
        heed_world* world = create_large_row_world(worker_count);
        enqueued_count = 0;
        fill_large_batch(1);
        CHECK_OK(move_large_batch(world));
        CHECK_EQUAL(enqueued_count, 2 * (worker_count - 1));
        check_large_batch_positions(world, 1);

        // The first invalid element decides the error, unless any row has the other shape.
        fill_large_batch(2);
        large_spheres[LARGE_ROW_COUNT - 1].center.y = NAN;
        CHECK_EQUAL(move_large_batch(world), HEED_ERROR_NOT_FINITE);
        large_spheres[5].radius = -1;
        CHECK_EQUAL(move_large_batch(world), HEED_ERROR_INVERTED_BOUNDS);
        heed_object_id box = add_box(world, (heed_box){{0, 0, 0}, {1, 1, 1}});
        CHECK_OK(heed_world_set_rows(world, LARGE_FIRST_ROW + LARGE_ROW_COUNT - 2, &box, 1));
        CHECK_EQUAL(move_large_batch(world), HEED_ERROR_ROW_SHAPE);
        check_large_batch_positions(world, 1);
        heed_world_destroy(world);
    }
}

static void an_update_without_views_visits_only_new_objects(void) {
    heed_world* world = create_large_row_world(1);
    CHECK_EQUAL(update(world).count, LARGE_ROW_COUNT);
    CHECK_OK(move_large_batch(world));
    CHECK_EQUAL(update(world).count, 0);
    CHECK_EQUAL(heed_work_list_get_count(&world->work), 0);

    heed_object_id id = add_sphere_at(world, 0, 0);
    CHECK_OK(heed_world_set_rows(world, 0, &id, 1));
    heed_world_events events = update(world);
    CHECK(events.count == 1 && is_event(events.items[0], id, HEED_STATE_NEW, VISIBLE_IN(0)));
    CHECK_EQUAL(heed_work_list_get_count(&world->work), 1);
    heed_world_destroy(world);
}

int main(void) {
    RUN(workers_share_a_large_move_and_reject_it_whole);
    RUN(an_update_without_views_visits_only_new_objects);
    RUN(a_move_by_row_reaches_queries_at_once_and_states_in_the_update);
    RUN(an_object_that_loses_its_row_stays_where_it_was_and_comes_to_rest);
    RUN(bad_ids_change_no_row_and_leave_a_cursor_good);
    RUN(a_bad_move_moves_nothing);
    RUN(emptying_rows_that_were_never_set_takes_no_memory);
    RUN(a_full_world_can_turn_all_of_its_rows_by_one_without_growing);
    RUN(rows_are_right_when_capacity_is_nearly_exhausted);
    CHECK_EQUAL(tracker.bytes, 0);
}
