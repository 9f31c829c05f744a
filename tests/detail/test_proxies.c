// heed_world_set_proxy on small scenes with known results, and under bad input.
#include "detail/proxy_model.h"
#include "world/draws/pass.h"
#include "world/fixture.h"
#include "world/world.h"

enum {
    HOUSE,
    SHED,
    BLOCK,
    DISTRICT,
    OBJECT_COUNT,
};

/// The objects are at the origin. The block replaces its children beyond 40 m, and the district beyond 200 m.
typedef struct fixture {
    allocation_tracker tracker;
    heed_world* world;
    heed_draw_list* list;
    heed_object_id ids[OBJECT_COUNT];
} fixture;

static fixture g;

static void set_up(void) {
    static const float radii[OBJECT_COUNT] = {2, 1, 10, 20};
    memset(&g, 0, sizeof g);
    heed_world_def def = make_banded_def();
    def.allocator = make_test_allocator(&g.tracker);
    g.world = create_world(def);
    g.list = create_list(&(table_set){.count = 0});
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        g.ids[i] = add_sphere_with_def(g.world, make_object_def(1, HEED_OBJECT_STATIC), (heed_sphere){{0}, radii[i]});
    }
    CHECK_OK(heed_world_optimize(g.world));
}

static void set_up_nested_proxies(void) {
    set_up();
    CHECK_OK(heed_world_set_proxy(g.world, g.ids[BLOCK], 0.25f, &g.ids[HOUSE], 2));
    CHECK_OK(heed_world_set_proxy(g.world, g.ids[DISTRICT], 0.1f, &g.ids[BLOCK], 1));
}

static void tear_down(void) {
    heed_draw_list_destroy(g.list);
    heed_world_destroy(g.world);
    CHECK_EQUAL(g.tracker.bytes, 0);
}

/// An object's size is its radius over `distance`.
static heed_view make_view_from(float distance) {
    heed_view view = make_simple_view();
    view.reference.z = view.camera.lens.position.z = distance;
    view.camera.lens.far_distance = 1e6f;
    return view;
}

static uint32_t get_drawn_mask(uint32_t view) {
    heed_draws draws = heed_draw_list_get_view(g.list, view);
    uint32_t mask = 0;
    for (uint32_t i = 0; i < draws.count; i++) {
        mask |= 1u << draws.indices[i];
    }
    return mask;
}

/// A bit for each slot that is drawn, which must be the same in a second view that sees everything.
static uint32_t cull_from(float distance) {
    heed_view views[] = {make_view_from(distance), heed_default_view()};
    CHECK_OK(heed_world_cull_to_draws(g.world, views, 2, g.list));
    CHECK_EQUAL(get_drawn_mask(1), get_drawn_mask(0));
    return get_drawn_mask(0);
}

static const uint32_t CHILDREN = 1 << HOUSE | 1 << SHED;

static void exactly_one_layer_of_proxies_is_drawn(void) {
    set_up_nested_proxies();
    for (int distance = 1; distance < 300; distance++) {
        uint32_t far_mask = distance <= 200 ? 1 << BLOCK : 1 << DISTRICT;
        CHECK_EQUAL(cull_from((float)distance), distance <= 40 ? CHILDREN : far_mask);
    }
    tear_down();
}

static void children_are_drawn_when_their_proxy_is_out_of_view(void) {
    set_up_nested_proxies();
    CHECK_OK(heed_world_move_sphere(g.world, g.ids[BLOCK], (heed_sphere){{0, 0, 60}, 10}));
    heed_view view = make_view_from(30);
    CHECK_OK(heed_world_cull_to_draws(g.world, &view, 1, g.list));
    CHECK_EQUAL(get_drawn_mask(0), CHILDREN);
    tear_down();
}

static void a_switch_size_of_zero_or_infinity_holds_at_any_distance(void) {
    set_up_nested_proxies();
    CHECK_OK(heed_world_set_proxy(g.world, g.ids[DISTRICT], INFINITY, NULL, 0));
    CHECK(cull_from(0) == 1 << DISTRICT && cull_from(1e5f) == 1 << DISTRICT);
    CHECK_OK(heed_world_set_proxy(g.world, g.ids[DISTRICT], 0, NULL, 0));
    CHECK(cull_from(0) == CHILDREN && cull_from(1e5f) == 1 << BLOCK);
    tear_down();
}

static void a_level_can_stream(void) {
    set_up_nested_proxies();
    CHECK_OK(heed_world_remove_objects(g.world, &g.ids[HOUSE], 2));
    CHECK(cull_from(10) == 1 << BLOCK && cull_from(300) == 1 << DISTRICT);
    heed_object_id house = add_sphere_at(g.world, 0, 0);
    CHECK_EQUAL(cull_from(300), 1 << DISTRICT | 1 << house.slot);
    CHECK_OK(heed_world_set_proxy(g.world, g.ids[BLOCK], 0.25f, &house, 1));
    CHECK(cull_from(10) == 1u << house.slot && cull_from(100) == 1 << BLOCK);
    CHECK_OK(heed_world_remove_object(g.world, g.ids[BLOCK]));
    CHECK(cull_from(100) == 1u << house.slot && cull_from(300) == 1 << DISTRICT);
    CHECK_OK(heed_world_set_proxy(g.world, (heed_object_id){0}, 0, &house, 1));
    CHECK_EQUAL(cull_from(300), 1 << DISTRICT | 1 << house.slot);
    tear_down();
}

static void a_table_that_is_added_later_applies_to_a_proxy(void) {
    set_up_nested_proxies();
    const heed_detail_table tables[] = {{.level_count = 1}, {.level_count = 1, .hysteresis = 0.5f}};
    CHECK_OK(heed_world_set_table_indices(g.world, &g.ids[BLOCK], &(uint16_t){1}, 1, 0));
    CHECK_OK(heed_draw_list_set_tables(g.list, tables, 1));
    CHECK_EQUAL(cull_from(70), 1 << BLOCK);
    CHECK_OK(heed_draw_list_set_tables(g.list, tables, 2));
    CHECK(cull_from(30) == CHILDREN && cull_from(70) == CHILDREN && cull_from(90) == 1 << BLOCK);
    tear_down();
}

static void replaced_children_retain_their_states(void) {
    set_up_nested_proxies();
    heed_view_id view = add_view(g.world, make_view_from(300));
    CHECK_EQUAL(update(g.world).count, OBJECT_COUNT);
    CHECK_OK(heed_world_fill_draw_list(g.world, view, view, g.list));
    CHECK_EQUAL(get_drawn_mask(0), 1 << DISTRICT);
    CHECK_EQUAL(get_state(g.world, view, g.ids[HOUSE]), VISIBLE_IN(2));
    CHECK_OK(heed_world_set_proxy(g.world, (heed_object_id){0}, 0, g.ids, OBJECT_COUNT));
    CHECK_EQUAL(update(g.world).count, 0);
    tear_down();
}

static void replaced_children_are_skipped_until_their_proxy_grows(void) {
    enum {
        CHILD_COUNT = 8000
    };
    static heed_object_id children[CHILD_COUNT];
    set_up();
    scatter_spheres(g.world, &(rng){1}, HEED_OBJECT_STATIC, 0, 14, CHILD_COUNT, children);
    CHECK_OK(heed_world_set_proxy(g.world, g.ids[DISTRICT], 0.1f, children, CHILD_COUNT));
    CHECK_OK(heed_world_set_proxy(g.world, g.ids[DISTRICT], 0.1f, g.ids, DISTRICT));
    CHECK_OK(heed_world_optimize(g.world));
    CHECK_EQUAL(cull_from(300), 1 << DISTRICT);
    // Only the roots are items.
    CHECK(g.world->draw_pass->items.count <= HEED_TREE_COUNT);
    heed_view view = make_view_from(190);
    CHECK_OK(heed_world_cull_to_draws(g.world, &view, 1, g.list));
    CHECK_EQUAL(heed_draw_list_get(g.list).count, CHILD_COUNT + DISTRICT);
    // The children's ranges follow the proxy, even before an update has taken it out of its tree.
    CHECK_OK(heed_world_move_sphere(g.world, g.ids[DISTRICT], (heed_sphere){{0}, 40}));
    view = make_view_from(300);
    CHECK_OK(heed_world_cull_to_draws(g.world, &view, 1, g.list));
    CHECK_EQUAL(heed_draw_list_get(g.list).count, CHILD_COUNT + DISTRICT);
    tear_down();
}

static void nesting_has_no_limit(void) {
    enum {
        DEPTH = 50000
    };
    set_up_nested_proxies();
    heed_object_id bottom = g.ids[HOUSE];
    for (size_t i = 0; i < DEPTH; i++) {
        heed_object_id child = add_sphere_at(g.world, 0, 0);
        CHECK_OK(heed_world_set_proxy(g.world, bottom, 0.01f, &child, 1));
        bottom = child;
    }
    CHECK_EQUAL(heed_world_set_proxy(g.world, bottom, 1, &g.ids[DISTRICT], 1), HEED_ERROR_PROXY_CYCLE);
    heed_view view = make_view_from(10);
    CHECK_OK(heed_world_cull_to_draws(g.world, &view, 1, g.list));
    heed_draws draws = heed_draw_list_get(g.list);
    CHECK(draws.count == 2 && draws.indices[0] + draws.indices[1] == SHED + bottom.slot);
    tear_down();
}

static void rejected_calls_change_nothing(void) {
    set_up_nested_proxies();
    heed_object_id stale = {g.ids[SHED].slot, g.ids[SHED].generation + 2}, with_stale[] = {g.ids[HOUSE], stale};
    heed_object_id with_district[] = {g.ids[SHED], g.ids[DISTRICT]};
    CHECK_EQUAL(heed_world_set_proxy(NULL, g.ids[BLOCK], 1, g.ids, 1), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_set_proxy(g.world, g.ids[BLOCK], 1, NULL, 1), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_world_set_proxy(g.world, stale, 1, g.ids, 1), HEED_ERROR_NO_SUCH_OBJECT);
    CHECK_EQUAL(heed_world_set_proxy(g.world, g.ids[DISTRICT], 1, with_stale, 2), HEED_ERROR_NO_SUCH_OBJECT);
    CHECK_EQUAL(heed_world_set_proxy(g.world, g.ids[BLOCK], -1, NULL, 0), HEED_ERROR_SWITCH_SIZE);
    CHECK_EQUAL(heed_world_set_proxy(g.world, g.ids[BLOCK], NAN, NULL, 0), HEED_ERROR_SWITCH_SIZE);
    CHECK_EQUAL(heed_world_set_proxy(g.world, g.ids[HOUSE], 1, g.ids, 2), HEED_ERROR_PROXY_CYCLE);
    CHECK_EQUAL(heed_world_set_proxy(g.world, g.ids[HOUSE], 1, with_district, 2), HEED_ERROR_PROXY_CYCLE);
    CHECK_EQUAL(heed_world_set_proxy(g.world, g.ids[BLOCK], 1, with_district, 2), HEED_ERROR_PROXY_CYCLE);
    CHECK(cull_from(39) == CHILDREN && cull_from(41) == 1 << BLOCK && cull_from(201) == 1 << DISTRICT);
    tear_down();
}

static void failed_allocations_change_nothing(void) {
    uint32_t fail_in = 0;
    for (bool has_failed = true; has_failed;) {
        set_up();
        g.tracker.fail_in = ++fail_in;
        heed_result result = heed_world_set_proxy(g.world, g.ids[DISTRICT], 0.1f, g.ids, DISTRICT);
        has_failed = g.tracker.fail_in == 0;
        g.tracker.fail_in = 0;
        CHECK_EQUAL(result, has_failed ? HEED_ERROR_OUT_OF_MEMORY : HEED_OK);
        // A change of shape copies between the stores, of which only one may have links.
        CHECK_OK(heed_world_move_box(g.world, g.ids[SHED], (heed_box){{0, 0, 0}, {1, 1, 1}}));
        CHECK_OK(heed_world_move_sphere(g.world, g.ids[SHED], make_sphere(0, 0)));
        CHECK_OK(heed_world_optimize(g.world));
        CHECK_EQUAL(cull_from(300), has_failed ? (1 << OBJECT_COUNT) - 1 : 1 << DISTRICT);
        tear_down();
    }
    CHECK(fail_in > 4);
}

int main(void) {
    RUN(exactly_one_layer_of_proxies_is_drawn);
    RUN(children_are_drawn_when_their_proxy_is_out_of_view);
    RUN(a_switch_size_of_zero_or_infinity_holds_at_any_distance);
    RUN(a_level_can_stream);
    RUN(a_table_that_is_added_later_applies_to_a_proxy);
    RUN(replaced_children_retain_their_states);
    RUN(replaced_children_are_skipped_until_their_proxy_grows);
    RUN(nesting_has_no_limit);
    RUN(rejected_calls_change_nothing);
    RUN(failed_allocations_change_nothing);
}
