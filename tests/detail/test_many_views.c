// heed_world_cull_to_draws on a scene that is large enough to be split among workers, and under bad input.
#include "detail/many_views.h"
#include "world/draws/pass.h"
#include "world/fixture.h"
#include "world/world.h"

enum {
    MAX_COUNT = 24000,
    SIGHT = 300,
    VIEW_COUNT = 9,
};

static const table_set TABLES = {{{3, {0.05f, 0.015f, 0.004f}, 0, 0.2f, 0},
                                  {2, {0.03f, 0.006f}, 0, 0, 0.3f},
                                  {1, {0}, 90, 0, 0.2f},
                                  {2, {0.02f, 0.008f}, 150, 0, 0}},
                                 4};

/// A third of the objects move, half of those by row. The rest are static.
typedef struct fixture {
    allocation_tracker tracker;
    heed_world* world;
    heed_draw_list* list;
    uint32_t count;
    drawn_object objects[MAX_COUNT];
    list_history histories[MAX_COUNT];
    test_camera camera;
    heed_view views[VIEW_COUNT];
    rng random;
} fixture;

static fixture g;

static uint64_t make_user_data(uint32_t slot) {
    return 0x123400000000u + (uint64_t)slot * 7;
}

static void add_random_object(uint32_t slot) {
    rng* r = &g.random;
    heed_sphere sphere = {random_point(r, SIGHT), 0};
    sphere.center.y /= 30;
    sphere.radius = random_float(r, 0.2, random_one_in(r, 20) ? 12 : 1);
    bool is_static = slot >= g.count / 3, is_in_row = slot < g.count / 6;
    heed_object_def def = make_object_def(random_one_in(r, 50) ? 2 : 1, is_static ? HEED_OBJECT_STATIC : 0);
    def.flags |= random_one_in(r, 500) ? HEED_OBJECT_ALWAYS_VISIBLE : 0;
    def.user_data = make_user_data(slot);
    drawn_object* object = &g.objects[slot];
    *object = (drawn_object){.table = (uint16_t)random_below(r, TABLES.count), .history = &g.histories[slot]};
    object->table = random_one_in(r, 300) ? HEED_NO_TABLE : object->table;
    CHECK_OK(!is_in_row && random_one_in(r, 3)
                 ? heed_world_add_box(g.world, &def, heed_box_from_sphere(sphere), &object->id)
                 : heed_world_add_sphere(g.world, &def, sphere, &object->id));
    CHECK_OK(heed_world_set_table_indices(g.world, &object->id, &object->table, 1, 0));
    CHECK_OK(heed_world_set_rows(g.world, slot, &object->id, is_in_row));
}

static void choose_views(void) {
    g.camera = random_camera(&g.random, STYLE_LENS, 20, SIGHT);
    g.views[0] = g.camera.view;
    for (size_t i = 1; i < VIEW_COUNT; i++) {
        g.views[i] = random_draw_view(&g.random, SIGHT / 2.0, true);
    }
}

static void set_up(uint32_t count, heed_kernel kernel, uint32_t worker_count) {
    memset(&g, 0, sizeof g);
    g.count = count;
    heed_world_def def = heed_default_world_def();
    def.allocator = make_test_allocator(&g.tracker);
    def.kernel = kernel;
    def.workers = make_test_workers(worker_count);
    g.world = create_world(def);
    for (uint32_t slot = 0; slot < count; slot++) {
        add_random_object(slot);
    }
    CHECK_OK(heed_world_optimize(g.world));
    heed_occluder_id wall;
    CHECK_OK(
        heed_scene_add_box(heed_world_get_scene(g.world), (heed_box){{-60, -40, -41}, {60, 40, -40}}, NULL, &wall));
    heed_draw_list_def list_def = heed_default_draw_list_def();
    list_def.allocator = def.allocator;
    list_def.has_user_data = true;
    CHECK_OK(heed_draw_list_create(&list_def, &g.list));
    CHECK_OK(heed_draw_list_set_tables(g.list, TABLES.items, TABLES.count));
    choose_views();
}

static void tear_down(void) {
    heed_draw_list_destroy(g.list);
    heed_world_destroy(g.world);
    CHECK_EQUAL(g.tracker.bytes, 0);
}

static heed_result cull_views(void) {
    return heed_world_cull_to_draws(g.world, g.views, VIEW_COUNT, g.list);
}

static void check_user_data(uint32_t view) {
    heed_draws draws = heed_draw_list_get_view(g.list, view);
    const uint64_t* user_data = heed_draw_list_get_user_data(g.list, view);
    for (uint32_t i = 0; i < draws.count; i++) {
        CHECK(user_data[i] == make_user_data(draws.indices[i]));
    }
}

static void check_results(void) {
    draw_counts coverage = {0};
    many_views_call call = {g.world, g.list, &TABLES, &g.camera, g.views, VIEW_COUNT};
    check_many_views(&call, g.objects, g.count, &coverage);
    CHECK(coverage.checked > 0);
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        check_user_data(view);
    }
}

static uint64_t mix_hash(uint64_t hash, uint32_t value) {
    return (hash ^ value) * 0x100000001B3u;
}

static uint64_t hash_results(uint64_t hash) {
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        heed_draws draws = heed_draw_list_get_view(g.list, view);
        for (const heed_draw_batch* batch = draws.batches; batch < draws.batches + draws.batch_count; batch++) {
            hash = mix_hash(mix_hash(hash, batch->count), (uint32_t)batch->table << 16 | batch->level);
            for (uint32_t i = batch->first; i < batch->first + batch->count; i++) {
                uint32_t fade_bits = 0;
                memcpy(&fade_bits, &draws.fades[i], batch->is_fading ? sizeof fade_bits : 0);
                hash = mix_hash(mix_hash(hash, draws.indices[i]), fade_bits);
            }
        }
    }
    return hash;
}

static uint64_t run_frames(heed_kernel kernel, uint32_t worker_count, bool checks_results) {
    set_up(MAX_COUNT, kernel, worker_count);
    uint64_t hash = 0;
    for (int frame = 0; frame < 5; frame++) {
        choose_views();
        CHECK_OK(cull_views());
        hash = hash_results(hash);
        if (checks_results) {
            check_results();
        }
    }
    tear_down();
    return hash;
}

static uint64_t expected_hash;

static void check_kernel_hash(heed_kernel kernel) {
    CHECK(run_frames(kernel, 0, false) == expected_hash);
}

static void every_kernel_and_worker_count_gives_the_same_bits(void) {
    expected_hash = run_frames(HEED_KERNEL_BEST, 2, true);
    CHECK(run_frames(HEED_KERNEL_BEST, 7, false) == expected_hash);
    for_each_kernel(check_kernel_hash);
}

static void a_world_view_lends_its_depth_buffer(void) {
    set_up(600, HEED_KERNEL_BEST, 0);
    heed_view view = make_simple_view();
    CHECK_OK(heed_world_cull_to_draws(g.world, &view, 1, g.list));
    uint32_t unoccluded_count = heed_draw_list_get(g.list).count;
    view.resolution = (heed_resolution){640, 640};
    heed_view_id id = add_view(g.world, view);
    update(g.world);
    // The first occluded call needs some working memory, but far less than a depth buffer of its own.
    uint64_t max_bytes = g.tracker.bytes + 100000;
    CHECK_OK(heed_world_cull_to_draws(g.world, &view, 1, g.list));
    uint32_t count = heed_draw_list_get(g.list).count;
    CHECK(count < unoccluded_count && g.tracker.bytes < max_bytes);

    CHECK_OK(heed_world_fill_draw_list(g.world, id, id, g.list));
    CHECK_EQUAL(heed_draw_list_get(g.list).count, count);
    check_user_data(0);
    // The buffer of the last update does not have the new occluder.
    heed_occluder_id wall;
    CHECK_OK(heed_scene_add_box(heed_world_get_scene(g.world), (heed_box){{-9, -9, -3}, {9, 9, -2}}, NULL, &wall));
    CHECK_OK(heed_world_cull_to_draws(g.world, &view, 1, g.list));
    CHECK(heed_draw_list_get(g.list).count < count && g.tracker.bytes > max_bytes);
    tear_down();
}

static uint32_t count_visited_blocks(void) {
    heed_view view = make_simple_view();
    view.camera.lens.far_distance = 1e4f;
    view.layers = 1;
    CHECK_OK(heed_world_cull_to_draws(g.world, &view, 1, g.list));
    return g.world->draw_pass->output_block_count;
}

/// Most props are limited by size, some by distance, and some by nothing but are on a layer that is not drawn.
static void props_that_are_too_small_are_not_visited(void) {
    set_up(0, HEED_KERNEL_BEST, 0);
    for (uint32_t i = 0; i < MAX_COUNT; i++) {
        uint16_t table = i % 20 == 0 ? 2 : 0;
        table = i % 50 == 1 ? HEED_NO_TABLE : table;
        heed_object_def def = make_object_def(table == HEED_NO_TABLE ? 2 : 1, HEED_OBJECT_STATIC);
        heed_sphere sphere = {{random_float(&g.random, -2000, 2000), 0, random_float(&g.random, -4000, 0)}, 0.3f};
        heed_object_id id = add_sphere_with_def(g.world, def, sphere);
        CHECK_OK(heed_world_set_table_indices(g.world, &id, &table, 1, 0));
    }
    CHECK_OK(heed_world_optimize(g.world));
    uint32_t block_count = count_visited_blocks();
    CHECK(block_count < MAX_COUNT / 64 / 10);

    heed_draw_list *limited = g.list, *unlimited = create_list(&(table_set){.count = 0});
    for (int frame = 0; frame < 3; frame++) {
        g.list = unlimited;
        CHECK(count_visited_blocks() > MAX_COUNT / 64 / 2);
        g.list = limited;
        CHECK_EQUAL(count_visited_blocks(), block_count);
    }
    heed_draw_list_destroy(unlimited);
    tear_down();
}

static void appended_tables_apply_to_existing_objects(void) {
    set_up(3000, HEED_KERNEL_BEST, 0);
    CHECK_OK(heed_draw_list_set_tables(g.list, TABLES.items + 1, 1));
    CHECK_OK(cull_views());
    for (uint32_t count = 2; count <= TABLES.count; count++) {
        table_set tables = TABLES;
        tables.count = count;
        CHECK_OK(heed_draw_list_set_tables(g.list, tables.items, count));
        CHECK_OK(cull_views());
        many_views_call call = {g.world, g.list, &tables, &g.camera, g.views, VIEW_COUNT};
        check_many_views(&call, g.objects, g.count, &(draw_counts){0});
    }
    tear_down();
}

static void rejected_calls_leave_the_list(void) {
    set_up(600, HEED_KERNEL_BEST, 0);
    CHECK_OK(cull_views());
    uint64_t hash = hash_results(0);
    CHECK_EQUAL(heed_world_cull_to_draws(NULL, g.views, 1, g.list), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_cull_to_draws(g.world, NULL, 1, g.list), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_cull_to_draws(g.world, g.views, 1, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_cull_to_draws(g.world, g.views, 0, g.list), HEED_ERROR_TOO_MANY_VIEWS);
    CHECK_EQUAL(heed_world_cull_to_draws(g.world, g.views, HEED_MAX_VIEWS + 1, g.list), HEED_ERROR_TOO_MANY_VIEWS);
    g.views[5].margin = -1;
    CHECK_EQUAL(cull_views(), HEED_ERROR_MARGIN);
    g.views[5] = (heed_view){0};
    CHECK_EQUAL(cull_views(), HEED_ERROR_STRUCT_SIZE);
    g.views[0] = g.views[5] = heed_default_view();
    CHECK_EQUAL(cull_views(), HEED_ERROR_NO_CAMERA);
    CHECK(hash_results(0) == hash);
    CHECK(heed_draw_list_get_user_data(g.list, VIEW_COUNT) == NULL && heed_draw_list_get_user_data(NULL, 0) == NULL);
    tear_down();
}

static void failed_allocations_lose_nothing(void) {
    uint32_t fail_in = 0;
    for (bool has_failed = true; has_failed;) {
        set_up(300, HEED_KERNEL_BEST, 0);
        g.views[1] = make_simple_view();
        g.views[1].resolution = (heed_resolution){32, 32};
        heed_view_id id = add_view(g.world, g.views[0]);
        update(g.world);
        CHECK_OK(heed_world_fill_draw_list(g.world, id, id, g.list));
        uint64_t hash = hash_results(0);
        g.tracker.fail_in = ++fail_in;
        heed_result result = cull_views();
        has_failed = g.tracker.fail_in == 0;
        g.tracker.fail_in = 0;
        CHECK_EQUAL(result, has_failed ? HEED_ERROR_OUT_OF_MEMORY : HEED_OK);
        CHECK(!has_failed || hash_results(0) == hash);
        CHECK_OK(cull_views());
        check_results();

        uint32_t allocation_count = g.tracker.allocation_count;
        CHECK_OK(cull_views());
        CHECK_EQUAL(g.tracker.allocation_count, allocation_count);
        tear_down();
    }
    CHECK(fail_in > 10);
}

static void the_maximum_number_of_older_views_works(void) {
    set_up(600, HEED_KERNEL_BEST, 0);
    heed_view view = make_simple_view();
    CHECK_OK(heed_world_cull_to_draws(g.world, &view, 1, g.list));
    uint32_t expected_count = heed_draw_list_get(g.list).count;
    view.size = offsetof(heed_view, exact);
    char* views = malloc((size_t)HEED_MAX_VIEWS * view.size);
    CHECK(views != NULL && expected_count > 0);
    for (size_t i = 0; i < HEED_MAX_VIEWS; i++) {
        memcpy(views + i * view.size, &view, view.size);
    }
    CHECK_OK(heed_world_cull_to_draws(g.world, (const void*)views, HEED_MAX_VIEWS, g.list));
    for (uint32_t i = 0; i < HEED_MAX_VIEWS; i++) {
        CHECK_EQUAL(heed_draw_list_get_view(g.list, i).count, expected_count);
    }
    free(views);
    tear_down();
}

int main(void) {
    RUN(every_kernel_and_worker_count_gives_the_same_bits);
    RUN(a_world_view_lends_its_depth_buffer);
    RUN(props_that_are_too_small_are_not_visited);
    RUN(appended_tables_apply_to_existing_objects);
    RUN(rejected_calls_leave_the_list);
    RUN(failed_allocations_lose_nothing);
    RUN(the_maximum_number_of_older_views_works);
}
