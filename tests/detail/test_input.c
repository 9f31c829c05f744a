// Draw lists under bad input, failing allocations and older headers.
#include "detail/reference.h"
#include "world/fixture.h"

enum {
    COUNT = 3000
};

static const table_set TABLES = {{{3, {0.1f, 0.03f, 0}, 0, 0.2f, 0}, {3, {0.08f, 0.02f, 0}, 0, 0, 0.3f}}, 2};

/// The same objects, all in view, in arrays and in a world. `expected` is what drawing them all gives.
typedef struct fixture {
    allocation_tracker tracker;
    heed_sphere spheres[COUNT];
    uint16_t tables[COUNT];
    heed_object_id ids[COUNT];
    heed_view view;
    heed_world* world;
    heed_view_id view_id;
    heed_draw_list* list;
    draw expected[COUNT];
} fixture;

static fixture g;

static heed_result cull(const heed_view* view, const heed_view* camera, uint32_t count) {
    heed_cull_def def = heed_default_cull_def();
    def.spheres = g.spheres;
    def.count = count;
    heed_cull_stats stats = {.size = sizeof stats};
    return heed_cull_to_draws(view, camera, &def, g.tables, sizeof g.tables[0], g.list, &stats);
}

static heed_result cull_all(void) {
    return cull(&g.view, NULL, COUNT);
}

static heed_result query(void) {
    return heed_world_fill_draw_list(g.world, g.view_id, (heed_view_id){0}, g.list);
}

static heed_result assign_tables(void) {
    return heed_world_set_table_indices(g.world, g.ids, g.tables, COUNT, sizeof g.tables[0]);
}

static heed_result make_list(uint32_t capacity) {
    heed_draw_list_def def = heed_default_draw_list_def();
    def.allocator = make_test_allocator(&g.tracker);
    def.capacity = capacity;
    return heed_draw_list_create(&def, &g.list);
}

static void set_up(uint32_t capacity) {
    rng r = {1};
    for (uint32_t i = 0; i < COUNT; i++) {
        g.spheres[i] = make_sphere(random_float(&r, -3, 3), random_float(&r, -90, -5));
        g.tables[i] = (uint16_t)(i % 3);
    }
    g.view = make_simple_view();
    g.list = create_list(&TABLES);
    CHECK_OK(cull_all());
    read_draws(g.list, true, g.expected, COUNT);
    CHECK_EQUAL(heed_draw_list_get(g.list).count, COUNT);
    heed_draw_list_destroy(g.list);

    heed_world_def def = heed_default_world_def();
    def.allocator = make_test_allocator(&g.tracker);
    g.world = create_world(def);
    g.view_id = add_view(g.world, g.view);
    heed_object_def object = make_object_def(1, HEED_OBJECT_STATIC);
    CHECK_OK(heed_world_add_spheres(g.world, &object, g.spheres, COUNT, sizeof g.spheres[0], NULL, g.ids));
    update(g.world);
    CHECK_OK(make_list(capacity));
    CHECK_OK(heed_draw_list_set_tables(g.list, TABLES.items, TABLES.count));
}

static void tear_down(void) {
    heed_draw_list_destroy(g.list);
    heed_world_destroy(g.world);
    CHECK_EQUAL(g.tracker.bytes, 0);
}

static void check_list_has_first(uint32_t count) {
    static draw draws[COUNT];
    read_draws(g.list, false, draws, count);
    for (uint32_t i = 0; i < count; i++) {
        CHECK(draws[i].is_drawn && draws[i].level == g.expected[i].level && draws[i].table == g.expected[i].table);
        CHECK_NEAR(draws[i].fade, g.expected[i].fade, 1e-4);
    }
}

static void bad_tables_are_rejected(void) {
    static const struct {
        heed_detail_table table;
        heed_result error;
    } cases[] = {
        {{0, {1}, 0, 0, 0}, HEED_ERROR_LEVEL_COUNT},
        {{HEED_MAX_LEVELS + 1, {1}, 0, 0, 0}, HEED_ERROR_LEVEL_COUNT},
        {{2, {1, 2}, 0, 0, 0}, HEED_ERROR_SIZE_ORDER},
        {{2, {1, 1}, 0, 0, 0}, HEED_ERROR_SIZE_ORDER},
        {{2, {1, -1}, 0, 0, 0}, HEED_ERROR_SIZE_ORDER},
        {{2, {1, NAN}, 0, 0, 0}, HEED_ERROR_SIZE_ORDER},
        {{1, {INFINITY}, 0, 0, 0}, HEED_ERROR_SIZE_ORDER},
        {{1, {1}, -1, 0, 0}, HEED_ERROR_DRAW_DISTANCE},
        {{1, {1}, NAN, 0, 0}, HEED_ERROR_DRAW_DISTANCE},
        {{1, {1}, 0, 1, 0}, HEED_ERROR_LEVEL_BLEND},
        {{1, {1}, 0, -0.1f, 0}, HEED_ERROR_LEVEL_BLEND},
        {{1, {1}, 0, NAN, 0}, HEED_ERROR_LEVEL_BLEND},
        {{1, {1}, 0, 0, -1}, HEED_ERROR_LEVEL_BLEND},
        {{1, {1}, 0, 0, NAN}, HEED_ERROR_LEVEL_BLEND},
        {{1, {1}, 0, 0, INFINITY}, HEED_ERROR_LEVEL_BLEND},
        {{1, {1}, 0, 0.1f, 0.1f}, HEED_ERROR_LEVEL_BLEND},
    };
    set_up(0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        heed_detail_table pair[] = {TABLES.items[1], cases[i].table};
        CHECK_EQUAL(heed_draw_list_set_tables(g.list, pair, 2), cases[i].error);
    }
    CHECK_EQUAL(heed_draw_list_set_tables(g.list, TABLES.items, 65536), HEED_ERROR_TOO_MANY_TABLES);
    CHECK_EQUAL(heed_draw_list_set_tables(g.list, NULL, 1), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_draw_list_set_tables(NULL, TABLES.items, 1), HEED_ERROR_NULL_POINTER);
    CHECK_OK(cull_all());
    check_list_has_first(COUNT);
    tear_down();
}

static void the_highest_table_index_works(void) {
    set_up(0);
    heed_detail_table* tables = malloc(HEED_NO_TABLE * sizeof *tables);
    CHECK(tables != NULL);
    for (uint32_t i = 0; i < HEED_NO_TABLE; i++) {
        tables[i] = TABLES.items[i % 2];
    }
    CHECK_OK(heed_draw_list_set_tables(g.list, tables, HEED_NO_TABLE));
    free(tables);
    for (uint32_t i = 0; i < COUNT; i++) {
        g.tables[i] = g.expected[i].table = (uint16_t)(i % 3 == 2 ? HEED_NO_TABLE : 65534 - i / 3 * 2 - i % 3);
    }
    CHECK_OK(cull_all());
    check_list_has_first(COUNT);
    CHECK_OK(assign_tables());
    CHECK_OK(query());
    check_list_has_first(COUNT);
    tear_down();
}

static void rejected_calls_leave_the_list(void) {
    set_up(0);
    CHECK_EQUAL(heed_draw_list_get(g.list).count, 0);
    CHECK_OK(cull(&g.view, NULL, 20));
    heed_view bare = heed_default_view();
    CHECK_EQUAL(cull(&bare, NULL, COUNT), HEED_ERROR_NO_CAMERA);
    CHECK_EQUAL(cull(&g.view, &bare, COUNT), HEED_ERROR_NO_CAMERA);
    CHECK_EQUAL(cull(NULL, &g.view, COUNT), HEED_ERROR_NULL_POINTER);
    static const float biases[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(biases); i++) {
        heed_view biased = g.view;
        biased.detail_bias = biases[i];
        CHECK_EQUAL(cull(&g.view, &biased, COUNT), HEED_ERROR_DETAIL_BIAS);
        // A world may reject it at either call.
        heed_result result = heed_world_set_view(g.world, g.view_id, &biased);
        CHECK_EQUAL(result == HEED_OK ? query() : result, HEED_ERROR_DETAIL_BIAS);
    }
    set_view(g.world, g.view_id, g.view);
    heed_view odd = g.view;
    odd.reference.y = NAN;
    CHECK_EQUAL(cull(&g.view, &odd, COUNT), HEED_ERROR_NOT_FINITE);
    odd.size += 8;
    CHECK_EQUAL(cull(&g.view, &odd, COUNT), HEED_ERROR_STRUCT_SIZE);

    heed_cull_def def = heed_default_cull_def();
    def.spheres = g.spheres;
    def.count = COUNT;
    heed_cull_stats stats = {.size = sizeof stats}, unsized = {0};
    CHECK_EQUAL(heed_cull_to_draws(&g.view, NULL, &def, NULL, 2, g.list, &stats), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_cull_to_draws(&g.view, NULL, NULL, g.tables, 2, g.list, &stats), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_cull_to_draws(&g.view, NULL, &def, g.tables, 2, NULL, &stats), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_cull_to_draws(&g.view, NULL, &def, g.tables, 1, g.list, &stats), HEED_ERROR_STRIDE);
    CHECK_EQUAL(heed_cull_to_draws(&g.view, NULL, &def, g.tables, 2, g.list, &unsized), HEED_ERROR_STRUCT_SIZE);

    heed_view_id listener = add_view(g.world, bare);
    CHECK_EQUAL(heed_world_fill_draw_list(g.world, g.view_id, listener, g.list), HEED_ERROR_NO_CAMERA);
    CHECK_OK(heed_world_remove_view(g.world, listener));
    CHECK_EQUAL(heed_world_fill_draw_list(g.world, listener, g.view_id, g.list), HEED_ERROR_NO_SUCH_VIEW);
    CHECK_EQUAL(heed_world_fill_draw_list(g.world, HEED_COMBINED, g.view_id, g.list), HEED_ERROR_NO_SUCH_VIEW);
    CHECK_EQUAL(heed_world_fill_draw_list(g.world, g.view_id, listener, g.list), HEED_ERROR_NO_SUCH_VIEW);
    CHECK_EQUAL(heed_world_fill_draw_list(NULL, g.view_id, g.view_id, g.list), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_fill_draw_list(g.world, g.view_id, g.view_id, NULL), HEED_ERROR_NULL_POINTER);
    check_list_has_first(20);

    CHECK_OK(cull(&g.view, NULL, 0));
    CHECK_EQUAL(heed_draw_list_get(g.list).batch_count, 0);
    heed_draw_list_destroy(NULL);
    tear_down();
}

static void a_rejected_batch_changes_no_table(void) {
    set_up(0);
    CHECK_OK(assign_tables());
    heed_object_id ids[] = {g.ids[0], {g.ids[1].slot, g.ids[1].generation + 2}};
    uint16_t tables[] = {1, 0};
    CHECK_EQUAL(heed_world_set_table_indices(g.world, ids, tables, 2, 2), HEED_ERROR_NO_SUCH_OBJECT);
    CHECK_EQUAL(heed_world_set_table_indices(g.world, g.ids, tables, 2, 1), HEED_ERROR_STRIDE);
    CHECK_EQUAL(heed_world_set_table_indices(g.world, g.ids, NULL, 2, 2), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_set_table_indices(g.world, NULL, tables, 2, 2), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_set_table_indices(NULL, g.ids, tables, 2, 2), HEED_ERROR_NULL_POINTER);
    CHECK_OK(query());
    check_list_has_first(COUNT);
    tear_down();
}

static void a_world_without_tables_draws_all_at_level_0(void) {
    set_up(0);
    for (int frame = 0; frame < 3; frame++) {
        CHECK_OK(query());
        heed_draws draws = heed_draw_list_get(g.list);
        CHECK(draws.count == COUNT && draws.batch_count == 1 && draws.batches[0].table == HEED_NO_TABLE);
        update(g.world);
    }
    tear_down();
}

static heed_result set_more_tables(void) {
    heed_detail_table tables[40] = {TABLES.items[0], TABLES.items[1]};
    for (size_t i = 2; i < COUNT_OF(tables); i++) {
        tables[i] = TABLES.items[0];
    }
    heed_result result = heed_draw_list_set_tables(g.list, tables, COUNT_OF(tables));
    return result == HEED_OK ? heed_draw_list_set_tables(g.list, TABLES.items, TABLES.count) : result;
}

static heed_result assign_tables_and_query(void) {
    heed_result result = assign_tables();
    return result == HEED_OK ? query() : result;
}

static heed_result grow_the_world(void) {
    heed_result result = heed_world_reserve(g.world, 2 * COUNT, 100);
    return result == HEED_OK ? heed_world_optimize(g.world) : result;
}

/// Fails each of a call's allocations in turn, from a fresh start.
static void fail_each_allocation(heed_result (*prepare)(void), heed_result (*call)(void)) {
    uint32_t fail_in = 0;
    for (bool has_failed = true; has_failed;) {
        set_up(0);
        CHECK_OK(prepare != NULL ? prepare() : HEED_OK);
        CHECK_OK(cull(&g.view, NULL, 20));
        heed_draws before = heed_draw_list_get(g.list);
        g.tracker.fail_in = ++fail_in;
        heed_result result = call();
        has_failed = g.tracker.fail_in == 0;
        g.tracker.fail_in = 0;
        CHECK_EQUAL(result, has_failed ? HEED_ERROR_OUT_OF_MEMORY : HEED_OK);
        if (has_failed || call == set_more_tables) {
            heed_draws after = heed_draw_list_get(g.list);
            CHECK(after.batches == before.batches && after.indices == before.indices && after.fades == before.fades);
            check_list_has_first(20);
        }
        update(g.world);
        CHECK_OK(assign_tables_and_query());
        check_list_has_first(COUNT);
        CHECK_OK(grow_the_world());
        CHECK_OK(query());
        check_list_has_first(COUNT);
        tear_down();
    }
    CHECK(fail_in > 2);
}

static void failed_allocations_lose_nothing(void) {
    fail_each_allocation(NULL, cull_all);
    fail_each_allocation(NULL, set_more_tables);
    fail_each_allocation(NULL, assign_tables_and_query);
    fail_each_allocation(assign_tables_and_query, grow_the_world);
    uint32_t fail_in = 1;
    for (g.tracker.fail_in = 1; make_list(100) == HEED_ERROR_OUT_OF_MEMORY; g.tracker.fail_in = ++fail_in) {
        CHECK_EQUAL(g.tracker.bytes, 0);
    }
    CHECK(fail_in > 1 && g.tracker.fail_in > 0);
    g.tracker.fail_in = 0;
    heed_draw_list_destroy(g.list);
    CHECK_EQUAL(make_list(UINT32_MAX), HEED_ERROR_TOO_MANY_OBJECTS);
}

static void nothing_is_allocated_once_reserved(void) {
    set_up(COUNT);
    uint32_t allocation_count = g.tracker.allocation_count;
    CHECK_OK(cull_all());
    CHECK_EQUAL(g.tracker.allocation_count, allocation_count);
    CHECK_OK(assign_tables_and_query());
    allocation_count = g.tracker.allocation_count;
    for (int frame = 0; frame < 50; frame++) {
        g.view.detail_bias *= 0.95f;
        set_view(g.world, g.view_id, g.view);
        update(g.world);
        CHECK_OK(assign_tables_and_query());
        CHECK_OK(cull_all());
    }
    CHECK_EQUAL(g.tracker.allocation_count, allocation_count);
    tear_down();
}

static void an_older_view_has_a_bias_of_1(void) {
    set_up(0);
    // It ends where its block does, so that AddressSanitizer sees any access past it.
    g.view.size = offsetof(heed_view, exact);
    void* old = malloc(g.view.size);
    CHECK(old != NULL);
    memcpy(old, &g.view, g.view.size);
    CHECK_OK(cull(old, NULL, COUNT));
    check_list_has_first(COUNT);
    CHECK_OK(cull(old, old, COUNT));
    check_list_has_first(COUNT);
    CHECK_OK(heed_world_set_view(g.world, g.view_id, old));
    CHECK_OK(assign_tables_and_query());
    check_list_has_first(COUNT);
    free(old);
    tear_down();
}

int main(void) {
    RUN(bad_tables_are_rejected);
    RUN(the_highest_table_index_works);
    RUN(rejected_calls_leave_the_list);
    RUN(a_rejected_batch_changes_no_table);
    RUN(a_world_without_tables_draws_all_at_level_0);
    RUN(failed_allocations_lose_nothing);
    RUN(nothing_is_allocated_once_reserved);
    RUN(an_older_view_has_a_bias_of_1);
}
