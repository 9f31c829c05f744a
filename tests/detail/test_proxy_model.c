// Random edits and camera paths in a city under nested proxies, against the model of proxies and timed fades.
#include "detail/proxy_model.h"
#include "world/fixture.h"
#include "world/invariants.h"
#include "world/reference.h"

enum {
    MAX_SLOTS = 6000,
    DISTRICT_SIDE = 160,
    VIEW_COUNT = 3,
    /// Durations and frame times are multiples of this, so that every weight is exact.
    TICK_NS = 1 << 24,
    FIRST_PROXY_TABLE = 4,
};

static const table_set TABLES = {{{3, {0.08f, 0.03f, 0.012f}, 0, 0.1f, 0},
                                  {2, {0.05f, 0.02f}, 0, 0, 0.3f},
                                  {3, {0.1f, 0.02f, 0}, 70, 0, 0},
                                  {1, {0}, 0, 0, 0},
                                  {2, {0.2f, 0}, 0, 0.15f, 0},
                                  {2, {0.25f, 0}, 0, 0, 0.25f},
                                  {1, {0}, 0, 0.1f, 0},
                                  {1, {0.1f}, 0, 0, 0}},
                                 8};
static const uint64_t DURATIONS_NS[MAX_TEST_TABLES] = {8 * TICK_NS, 0, 16 * TICK_NS, 0, 8 * TICK_NS, 0, 0, 4 * TICK_NS};
static const uint64_t NO_DURATIONS_NS[MAX_TEST_TABLES] = {0};

typedef struct run_def {
    uint64_t seed;
    uint32_t district_count, frame_count, worker_count;
    heed_kernel kernel;
    bool is_orthographic, indexes_movers;
    /// Lists the world's own views with heed_world_fill_draw_list.
    bool fills;
} run_def;

typedef struct model_run {
    run_def def;
    rng random;
    allocation_tracker tracker;
    heed_world* world;
    heed_draw_list* list;
    table_set tables;
    heed_view views[VIEW_COUNT];
    heed_view_id view_ids[VIEW_COUNT];
    point eye;
    double heading, height;
    uint32_t slot_count;
    proxy_model_object objects[MAX_SLOTS], next[MAX_SLOTS];
    expected_draw expected[MAX_SLOTS], actual[MAX_SLOTS];
    bool is_in_view[VIEW_COUNT][MAX_SLOTS], is_visible[MAX_SLOTS];
    /// By heed_fade_kind.
    uint64_t draw_counts[4];
} model_run;

static model_run g;

// ---- Edits ----

static void set_table(uint32_t slot, uint32_t table) {
    proxy_model_object* object = &g.objects[slot];
    if (object->table != table) {
        object->table = (uint16_t)table;
        object->levels = (level_memory){0};
    }
    CHECK_OK(heed_world_set_table_indices(g.world, &object->id, &object->table, 1, 0));
}

static uint32_t add_object(heed_vec3 center, float radius, uint32_t table) {
    heed_object_def def = make_object_def(1, random_one_in(&g.random, 8) ? 0 : HEED_OBJECT_STATIC);
    def.flags |= random_one_in(&g.random, 200) ? HEED_OBJECT_ALWAYS_VISIBLE : 0;
    heed_sphere sphere = {center, radius};
    heed_object_id id;
    CHECK_OK(random_one_in(&g.random, 3) ? heed_world_add_box(g.world, &def, heed_box_from_sphere(sphere), &id)
                                         : heed_world_add_sphere(g.world, &def, sphere, &id));
    CHECK(id.slot < MAX_SLOTS);
    g.slot_count = id.slot < g.slot_count ? g.slot_count : id.slot + 1;
    g.objects[id.slot] = (proxy_model_object){.id = id, .table = HEED_NO_TABLE, .parent = NO_PARENT};
    set_table(id.slot, table);
    return id.slot;
}

static void set_model_parent(uint32_t child, uint32_t parent) {
    uint32_t old_parent = g.objects[child].parent;
    g.objects[child].parent = parent;
    if (parent != NO_PARENT) {
        g.objects[parent].child_count++;
    }
    if (old_parent != NO_PARENT && --g.objects[old_parent].child_count == 0) {
        g.objects[old_parent].switches = (switch_memory){0};
    }
}

static void set_proxy(uint32_t proxy, float switch_size, uint32_t child) {
    uint32_t ancestor = proxy;
    while (ancestor != NO_PARENT && ancestor != child) {
        ancestor = g.objects[ancestor].parent;
    }
    heed_object_id id = proxy != NO_PARENT ? g.objects[proxy].id : (heed_object_id){0};
    CHECK_EQUAL(heed_world_set_proxy(g.world, id, switch_size, &g.objects[child].id, 1),
                ancestor == child ? HEED_ERROR_PROXY_CYCLE : HEED_OK);
    if (ancestor == child) {
        return;
    }
    set_model_parent(child, proxy);
    if (proxy != NO_PARENT) {
        g.objects[proxy].switch_size = switch_size;
    }
}

static void remove_object(uint32_t slot) {
    CHECK_OK(heed_world_remove_object(g.world, g.objects[slot].id));
    for (uint32_t child = 0; child < g.slot_count; child++) {
        if (g.objects[child].parent == slot) {
            set_model_parent(child, g.objects[slot].parent);
        }
    }
    set_model_parent(slot, NO_PARENT);
    g.objects[slot] = (proxy_model_object){.parent = NO_PARENT};
}

static heed_vec3 scatter_about(heed_vec3 center, double half_side) {
    heed_vec3 offset = random_point(&g.random, half_side);
    return (heed_vec3){center.x + offset.x, 0, center.z + offset.z};
}

static uint32_t choose_proxy_table(void) {
    return random_one_in(&g.random, 10) ? HEED_NO_TABLE : FIRST_PROXY_TABLE + random_below(&g.random, 4);
}

static uint32_t add_block(heed_vec3 center) {
    uint32_t block = add_object(center, 15, choose_proxy_table());
    for (uint32_t i = 0; i < 14; i++) {
        heed_vec3 position = scatter_about(center, 10);
        float radius = random_float(&g.random, 0.5, 3);
        set_proxy(block, 0.35f, add_object(position, radius, random_below(&g.random, FIRST_PROXY_TABLE)));
    }
    return block;
}

static void add_district(heed_vec3 center) {
    uint32_t district = add_object(center, 60, choose_proxy_table());
    for (uint32_t i = 0; i < 10; i++) {
        set_proxy(district, 0.7f, add_block(scatter_about(center, 50)));
    }
}

static uint32_t choose_object(bool is_proxy) {
    uint32_t slot = random_below(&g.random, g.slot_count);
    while (g.objects[slot].id.generation == 0 || (is_proxy && g.objects[slot].child_count == 0)) {
        slot = (slot + 1) % g.slot_count;
    }
    return slot;
}

static heed_sphere get_enclosing_sphere(uint32_t slot) {
    heed_view view = heed_default_view();
    heed_object object = get_object(g.world, g.objects[slot].id);
    reference_sphere sphere = reference_sphere_from_object(&view, &object);
    return (heed_sphere){point_to_float(sphere.center), (float)sphere.radius};
}

static void move_object(uint32_t slot) {
    heed_sphere sphere = get_enclosing_sphere(slot);
    sphere.center = scatter_about(sphere.center, random_one_in(&g.random, 4) ? 150 : 3);
    CHECK_OK(heed_world_move_sphere(g.world, g.objects[slot].id, sphere));
}

static void edit_world(void) {
    rng* r = &g.random;
    uint32_t proxy = choose_object(true), object = choose_object(random_one_in(r, 3));
    switch (random_below(r, 9)) {
    case 0:
        remove_object(object);
        break;
    case 1:
        set_proxy(random_one_in(r, 3) ? NO_PARENT : proxy, g.objects[proxy].switch_size, object);
        break;
    case 2:
        set_proxy(object, random_one_in(r, 8) ? INFINITY : random_float(r, 0.05, 1),
                  random_one_in(r, 2) ? proxy : choose_object(false));
        break;
    case 3:
        set_table(object, random_below(r, g.def.fills ? FIRST_PROXY_TABLE : MAX_TEST_TABLES + 1));
        break;
    case 4:
        set_proxy(proxy, g.objects[proxy].switch_size,
                  add_block(scatter_about(get_enclosing_sphere(proxy).center, 30)));
        break;
    default:
        move_object(object);
    }
}

// ---- Frames ----

static void choose_views(void) {
    heed_vec3 eye = point_to_float(g.eye), up = {0, 1, 0};
    g.eye = to_point(eye);
    for (uint32_t i = 0; i < VIEW_COUNT; i++) {
        double heading = g.heading + i;
        heed_vec3 target = {eye.x + (float)(50 * cos(heading)), 0, eye.z + (float)(50 * sin(heading))};
        heed_lens lens;
        CHECK_OK(heed_lens_look_at(eye, target, up, 1.2f, 1.5f, 0.1f, i == 0 ? 600 : 100, &lens));
        g.views[i] = heed_lens_view(&lens);
    }
    if (g.def.is_orthographic) {
        // It looks down from the eye, over twice the height's width.
        float scale = (float)(2 / g.height);
        heed_mat4 matrix = {
            {scale / 2, 0, 0, 0, 0, 0, -0.001f, 0, 0, scale, 0, 0, -eye.x * scale / 2, -eye.z * scale, 0.5f, 1}};
        g.views[0] = heed_default_view();
        g.views[0].camera =
            (heed_camera){.kind = HEED_CAMERA_MATRIX, .depth = HEED_DEPTH_ZERO_TO_ONE, .view_projection = matrix};
        g.views[0].reference = eye;
    }
}

/// Returns false if rounding could decide whether an object is in a view.
static bool find_visible_objects(void) {
    memset(g.is_visible, 0, sizeof g.is_visible);
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        volume space = make_volume(&g.views[view]);
        space.reference = g.eye;
        for (uint32_t slot = 0; slot < g.slot_count; slot++) {
            answer is_inside = SURELY_NO;
            if (g.objects[slot].id.generation != 0) {
                heed_object object = get_object(g.world, g.objects[slot].id);
                is_inside = object.flags & HEED_OBJECT_ALWAYS_VISIBLE ? SURELY_YES : touches_volume(&object, &space);
            }
            if (is_inside == TOO_CLOSE) {
                return false;
            }
            g.is_in_view[view][slot] = is_inside == SURELY_YES;
            g.is_visible[slot] |= is_inside == SURELY_YES;
        }
    }
    return true;
}

static bool evaluate_frame(double elapsed_ns) {
    choose_views();
    const heed_camera* camera = &g.views[0].camera;
    proxy_model_frame frame = {.world = g.world,
                               .tables = &g.tables,
                               .durations_ns = g.def.fills ? NO_DURATIONS_NS : DURATIONS_NS,
                               .eye = g.eye,
                               .factor = g.def.is_orthographic ? 2 / g.height : 1 / camera->lens.tan_top,
                               .is_orthographic = g.def.is_orthographic,
                               .elapsed_ns = elapsed_ns,
                               .is_visible = g.is_visible,
                               .retains_switches = g.def.fills};
    return find_visible_objects() && evaluate_proxy_model(&frame, g.objects, g.slot_count, g.next, g.expected);
}

static void check_view(uint32_t view, heed_draws draws) {
    read_faded_draws(draws, g.actual, g.slot_count);
    for (uint32_t slot = 0; slot < g.slot_count; slot++) {
        expected_draw actual = g.actual[slot], expected = g.expected[slot];
        CHECK_EQUAL(actual.is_drawn, expected.is_drawn && g.is_in_view[view][slot]);
        if (actual.is_drawn) {
            CHECK_EQUAL(actual.level, expected.level);
            CHECK_EQUAL(actual.kind, expected.kind);
            CHECK_NEAR(actual.fade, expected.fade, 1e-4);
            g.draw_counts[actual.kind]++;
        }
    }
}

static void check_culled_frame(double elapsed_ns) {
    if (isfinite(elapsed_ns)) {
        CHECK_OK(heed_draw_list_set_frame_time(g.list, (uint64_t)elapsed_ns));
    }
    // A call that runs out of memory is repeated, and must advance each fade once.
    heed_result result = HEED_ERROR_OUT_OF_MEMORY;
    for (uint32_t fail_in = 1; result == HEED_ERROR_OUT_OF_MEMORY; fail_in = 2) {
        g.tracker.fail_in = fail_in;
        result = heed_world_cull_to_draws(g.world, g.views, VIEW_COUNT, g.list);
    }
    g.tracker.fail_in = 0;
    CHECK_OK(result);
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        check_view(view, heed_draw_list_get_view(g.list, view));
    }
}

static void check_filled_frame(void) {
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        set_view(g.world, g.view_ids[view], g.views[view]);
    }
    update(g.world);
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        CHECK_OK(heed_world_fill_draw_list(g.world, g.view_ids[view], g.view_ids[0], g.list));
        check_view(view, heed_draw_list_get(g.list));
    }
}

/// The camera flies above the city, in steps that are too short to be cuts. Returns the frame's time.
static double move_camera(void) {
    rng* r = &g.random;
    if (random_one_in(r, 30)) {
        g.eye = to_point(scatter_about(get_enclosing_sphere(choose_object(false)).center, 100));
        g.eye.y = 25;
        return INFINITY;
    }
    double step = random_one_in(r, 4) ? 0 : random_double(r, -6, 9);
    g.heading += random_double(r, -0.2, 0.2);
    g.eye = add_scaled(g.eye, (point){cos(g.heading), 0, sin(g.heading)}, step);
    g.height = fmin(fmax(g.height * (1 + step / 60 - 0.02), 40), 300);
    return TICK_NS * (double)(1 + random_below(r, 3));
}

static void run_frame(void) {
    for (uint32_t i = random_below(&g.random, 4); i > 0; i--) {
        edit_world();
    }
    if (random_one_in(&g.random, 60)) {
        CHECK_OK(heed_world_optimize(g.world));
    }
    double elapsed_ns = move_camera();
    if (!isfinite(elapsed_ns) && random_one_in(&g.random, 2)) {
        CHECK_OK(heed_world_shift(g.world, (heed_vec3){64, 0, -32}));
    }
    while (!evaluate_frame(elapsed_ns)) {
        g.eye.x += 0.01;
        g.eye.y += 0.003;
        g.height += 0.01;
    }
    memcpy(g.objects, g.next, g.slot_count * sizeof g.objects[0]);
    if (g.def.fills) {
        check_filled_frame();
        return;
    }
    if (random_one_in(&g.random, 2)) {
        update(g.world);
    }
    check_culled_frame(elapsed_ns);
}

static void set_up(run_def def) {
    memset(&g, 0, sizeof g);
    g.def = def;
    g.random = (rng){def.seed};
    g.eye = (point){0, 25, 0};
    g.height = 100;
    heed_world_def world_def = heed_default_world_def();
    world_def.allocator = make_test_allocator(&g.tracker);
    world_def.kernel = def.kernel;
    world_def.workers = make_test_workers(def.worker_count);
    world_def.index_movers = def.indexes_movers;
    g.world = create_world(world_def);
    g.tables = TABLES;
    if (def.fills) {
        // That call forgets levels by other rules, so only a table with one level keeps its hysteresis.
        g.tables.items[0].hysteresis = g.tables.items[FIRST_PROXY_TABLE].hysteresis = 0;
    }
    heed_draw_list_def list_def = heed_default_draw_list_def();
    list_def.allocator = world_def.allocator;
    list_def.has_user_data = def.seed % 2;
    CHECK_OK(heed_draw_list_create(&list_def, &g.list));
    CHECK_OK(heed_draw_list_set_tables(g.list, g.tables.items, g.tables.count));
    CHECK_OK(heed_draw_list_set_fade_durations(g.list, DURATIONS_NS, g.tables.count));
    for (uint32_t i = 0; i < def.district_count; i++) {
        add_district(scatter_about((heed_vec3){0}, DISTRICT_SIDE * sqrt(def.district_count) / 2));
    }
    for (uint32_t view = 0; view < VIEW_COUNT && def.fills; view++) {
        g.view_ids[view] = add_view(g.world, make_simple_view());
    }
}

static void run_model(run_def def) {
    set_up(def);
    for (uint32_t frame = 0; frame < def.frame_count; frame++) {
        run_frame();
    }
    check_invariants(g.world);
    for (size_t kind = 0; kind < COUNT_OF(g.draw_counts); kind++) {
        CHECK(g.draw_counts[kind] > 0);
    }
    heed_draw_list_destroy(g.list);
    heed_world_destroy(g.world);
    CHECK_EQUAL(g.tracker.bytes, 0);
}

static void check_kernel(heed_kernel kernel) {
    run_model((run_def){.seed = kernel, .district_count = 6, .frame_count = 120, .kernel = kernel});
}

static void every_kernel_follows_the_model(void) {
    for_each_kernel(check_kernel);
}

static void workers_follow_the_model(void) {
    run_model((run_def){.seed = 11, .district_count = 30, .frame_count = 40, .worker_count = 3});
}

static void other_cameras_and_worlds_follow_the_model(void) {
    run_model((run_def){.seed = 12, .district_count = 6, .frame_count = 120, .is_orthographic = true});
    run_model((run_def){.seed = 13, .district_count = 6, .frame_count = 120, .indexes_movers = true});
}

static void the_worlds_own_views_follow_the_model(void) {
    run_model((run_def){.seed = 14, .district_count = 6, .frame_count = 150, .fills = true});
}

int main(void) {
    RUN(every_kernel_follows_the_model);
    RUN(workers_follow_the_model);
    RUN(other_cameras_and_worlds_follow_the_model);
    RUN(the_worlds_own_views_follow_the_model);
}
