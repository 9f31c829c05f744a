// Occlusion in a world: the tree changes no answer but by lag, and the world says why an object is hidden.
#include "occlusion/scenes.h"
#include "occlusion/town.h"
#include "world/invariants.h"

enum {
    COUNT = 6000,
    VIEWS = 2,
};

static uint64_t seed;

static void a_resolution_is_all_that_it_takes(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_occluding_view());
    heed_object_id id = add_sphere_at(world, 0, -20);
    update(world);
    CHECK(get_view_buffer(world, view) == NULL);
    heed_scene* scene = heed_world_get_scene(world);
    heed_occluder_id door = add_wall(scene, make_wall(-5, 5, -10));
    heed_scene_destroy(scene);
    CHECK(is_event(update(world).items[0], id, VISIBLE_IN(1), HIDDEN_IN(1)));
    heed_view drawn_for = make_occluding_view();
    CHECK(hides_sphere(get_view_buffer(world, view), &drawn_for, make_sphere(0, -20)));
    CHECK_OK(heed_scene_enable_occluder(scene, door, false));
    CHECK(is_event(update(world).items[0], id, HIDDEN_IN(1), VISIBLE_IN(1)));
    CHECK_OK(heed_scene_enable_occluder(scene, door, true));
    CHECK_EQUAL(update(world).count, 1);
    CHECK_OK(heed_world_shift(world, (heed_vec3){512, 0, 64}));
    CHECK_EQUAL(update(world).count, 0);
    set_view(world, view, make_view_at(512, HEED_COUNTS_BOTH));
    update(world);
    CHECK(get_view_buffer(world, view) == NULL);
    heed_world_destroy(world);
}

static void explain_and_the_stats_tell_occlusion_from_the_frustum(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view seen = make_occluding_view();
    seen.layers = 1;
    heed_view_id view = add_view(world, seen);
    add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
    const heed_object_id ids[] = {
        add_sphere_at(world, 0, -20),
        add_box(world, make_wall(-1, 1, -30)),
        add_sphere_at(world, 0, -200),
        add_sphere_at(world, 15, -20),
        add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_ALWAYS_VISIBLE), make_sphere(0, -20)),
        add_sphere_with_def(world, make_object_def(2, 0), make_sphere(0, -20))};
    const heed_cause causes[] = {HEED_CAUSE_OCCLUDED, HEED_CAUSE_OCCLUDED,       HEED_CAUSE_PLANE,
                                 HEED_CAUSE_IN_VIEW,  HEED_CAUSE_ALWAYS_VISIBLE, HEED_CAUSE_LAYER};
    update(world);
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        heed_explanation explanation = explain(world, view, ids[i]);
        CHECK_EQUAL(explanation.cause, causes[i]);
        CHECK_EQUAL(explanation.state, get_state(world, view, ids[i]));
    }
    heed_view_stats stats = get_view_stats(world, view);
    CHECK(stats.visible_count == 2 && stats.culled_by_occlusion == 2);
    CHECK(stats.culled_by_planes == 1 && stats.culled_by_layer == 1);
    CHECK(strcmp(heed_cause_text(HEED_CAUSE_OCCLUDED), heed_cause_text(HEED_CAUSE_OCCLUDED + 100)) != 0);

    seen.camera.lens.position.x = 0.1f;
    set_view(world, view, seen);
    heed_explanation moved = explain(world, view, ids[0]);
    CHECK(moved.cause == HEED_CAUSE_IN_VIEW && moved.state == VISIBLE_IN(1) && moved.last_state == HIDDEN_IN(1));
    CHECK_EQUAL(get_view_stats(world, view).culled_by_occlusion, 2);
    heed_world_destroy(world);
}

static bool explanation_has_occluder(heed_explanation explanation, heed_occluder_id id) {
    return explanation.occluder.slot == id.slot && explanation.occluder.generation == id.generation;
}

static void explain_names_an_occluder_that_hides(void) {
    heed_world* world = create_world(make_banded_def());
    heed_scene* scene = heed_world_get_scene(world);
    heed_view_id view = add_view(world, make_occluding_view());
    // Nearer than the one that hides are a switched-off one, one on no layer, a back and one behind the eye.
    CHECK_OK(heed_scene_enable_occluder(scene, add_wall(scene, make_wall(-5, 5, -6)), false));
    heed_occluder_id unseen = add_wall(scene, make_wall(-5, 5, -7));
    CHECK_OK(heed_scene_set_layers(scene, &unseen, &(uint32_t){0}, 1, 0));
    heed_mesh_def back = make_square_def();
    back.front = HEED_FRONT_RIGHT_HANDED_CW;
    add_occluder(scene, add_mesh(scene, back), make_translation(0, 0, 2));
    add_wall(scene, make_wall(-5, 5, 3));
    heed_mat4 mirror = make_translation(0, 0, 0);
    mirror.m[0] = -1;
    heed_occluder_id square = add_occluder(scene, add_mesh(scene, make_square_def()), mirror), none = {0};
    heed_occluder_id aside = add_wall(scene, make_wall(8, 10.5f, -10));
    add_wall(scene, make_wall(-5, 5, -30));
    heed_object_id behind = add_sphere_at(world, 0, -20), in_front = add_sphere_at(world, 0, -9);
    heed_object_id at_the_edge = add_box(world, (heed_box){{19, -1, -21}, {40, 1, -20}});
    update(world);
    CHECK(explanation_has_occluder(explain(world, view, behind), square));
    CHECK(explanation_has_occluder(explain(world, view, at_the_edge), aside));
    CHECK(explanation_has_occluder(explain(world, view, in_front), none));

    heed_explanation released = {.size = offsetof(heed_explanation, occluder), .occluder = aside};
    CHECK_OK(heed_world_explain(world, view, behind, &released));
    CHECK(released.cause == HEED_CAUSE_OCCLUDED && explanation_has_occluder(released, aside));

    CHECK_OK(heed_scene_remove_occluder(scene, square));
    CHECK(explain(world, view, behind).cause == HEED_CAUSE_OCCLUDED &&
          explanation_has_occluder(explain(world, view, behind), none));

    // The line to the sphere's centre passes through this slit, which is too narrow to stay open.
    heed_occluder_id left = add_wall(scene, make_wall(-5, -0.0001f, -10)),
                     right = add_wall(scene, make_wall(0.0001f, 5, -10));
    update(world);
    CHECK(explanation_has_occluder(explain(world, view, behind), left) ||
          explanation_has_occluder(explain(world, view, behind), right));
    heed_world_destroy(world);
}

/// On the line to the box's centre, the wall is deeper than the box's nearest point.
static void explain_names_an_oblique_wall(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_occluding_view());
    const heed_vec3 a = {2, -90, -1}, b = {2, -90, -90}, c = {2, 90, -90}, d = {2, 90, -1};
    heed_occluder_id wall =
        add_triangles(heed_world_get_scene(world), (heed_vec3[]){a, b, c, a, c, d}, 6, make_translation(0, 0, 0));
    heed_object_id id = add_box(world, (heed_box){{2.5f, -1, -30}, {3, 1, -5}});
    update(world);
    heed_explanation explanation = explain(world, view, id);
    CHECK_EQUAL(explanation.cause, HEED_CAUSE_OCCLUDED);
    CHECK(explanation_has_occluder(explanation, wall));
    heed_world_destroy(world);
}

static void explain_says_when_occlusion_is_left_out(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_occluding_view());
    heed_object_id id = add_sphere_at(world, 0, -20), beside = add_sphere_at(world, 15, -20),
                   outside = add_sphere_at(world, 0, 20);
    CHECK(!explain(world, view, id).is_occlusion_left_out);
    add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
    CHECK(explain(world, view, id).is_occlusion_left_out);
    for (int change = 0; change < 5; change++) {
        heed_view seen = make_occluding_view();
        set_view(world, view, seen);
        update(world);
        CHECK(!explain(world, view, id).is_occlusion_left_out && !explain(world, view, beside).is_occlusion_left_out);
        seen.camera.lens.position.x += change == 0 ? 0.001f : 0;
        seen.resolution = change == 4 ? (heed_resolution){0, 0} : (heed_resolution){200 + (change == 1), 200};
        seen.layers = change == 2 ? 1 : seen.layers;
        seen.occlusion_limit += change == 3;
        set_view(world, view, seen);
        CHECK_EQUAL(explain(world, view, id).cause, HEED_CAUSE_IN_VIEW);
        CHECK_EQUAL(explain(world, view, id).is_occlusion_left_out, change != 4);
        CHECK(!explain(world, view, outside).is_occlusion_left_out);
    }
    heed_world_destroy(world);
}

static void hidden_nodes_are_skipped_whole(void) {
    static heed_object_id ids[COUNT];
    rng r = {seed};
    heed_world* world = create_world(heed_default_world_def());
    for (int i = 0; i < COUNT; i++) {
        heed_vec3 p = random_point(&r, 20);
        ids[i] = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC),
                                     (heed_sphere){{p.x, p.y, p.z - 60}, 0.5f});
    }
    CHECK_OK(heed_world_optimize(world));
    heed_view_id view = add_view(world, make_occluding_view());
    heed_occluder_id door = add_wall(heed_world_get_scene(world), (heed_box){{-9, -9, -10}, {9, 9, -10}});
    for (int frame = 0; frame < 6; frame++) {
        bool is_shut = frame != 3;
        CHECK_OK(heed_scene_enable_occluder(heed_world_get_scene(world), door, is_shut));
        update(world);
        CHECK_EQUAL(get_view_stats(world, view).culled_by_occlusion, is_shut ? COUNT : 0);
        CHECK_EQUAL(heed_state_is_visible(get_combined_state(world, ids[frame])), !is_shut);
        if (frame % 3 == 2) {
            CHECK(heed_world_get_stats(world).skipped_count > 0.9 * COUNT);
        }
    }
    heed_world_destroy(world);
}

/// The same calls go to each, except that the last is never given occluders.
typedef struct three_worlds {
    heed_world* worlds[3];
    heed_view_id views[VIEWS];
    heed_object_id ids[COUNT];
} three_worlds;

enum {
    WITH_TREE,
    FLAT,
    UNOCCLUDED
};

static void add_objects(three_worlds* t, rng* r, heed_sphere (*random_bounds)(rng* r)) {
    for (int i = 0; i < COUNT; i++) {
        heed_sphere sphere = random_bounds(r);
        uint32_t flags = (i % 8 ? HEED_OBJECT_STATIC : 0) | (i % 1009 ? 0 : HEED_OBJECT_ALWAYS_VISIBLE);
        heed_object_def def = make_object_def(i % 997 == 1 ? 2 : 1, flags);
        for (int w = 0; w < 3; w++) {
            CHECK_OK(i % 3 ? heed_world_add_sphere(t->worlds[w], &def, sphere, &t->ids[i])
                           : heed_world_add_box(t->worlds[w], &def, make_crate(sphere), &t->ids[i]));
        }
    }
}

static three_worlds* create_three_worlds(rng* r, heed_sphere (*random_bounds)(rng* r)) {
    static three_worlds t;
    for (int w = 0; w < 3; w++) {
        heed_world_def def = make_banded_def();
        def.bands.hysteresis = (float[]){1, 4};
        def.upkeep_budget = w == WITH_TREE ? 1000 : 0;
        t.worlds[w] = create_world(def);
        for (int v = 0; v < VIEWS; v++) {
            t.views[v] = add_view(t.worlds[w], make_simple_view());
        }
    }
    add_objects(&t, r, random_bounds);
    return &t;
}

static void update_three_worlds(const three_worlds* t, const heed_view views[VIEWS]) {
    for (int w = 0; w < 3; w++) {
        for (int v = 0; v < VIEWS; v++) {
            set_view(t->worlds[w], t->views[v], views[v]);
        }
        update(t->worlds[w]);
    }
}

/// Checks a view of one world against its own depth buffer, and returns how many objects it occludes. With `may_lag`,
/// objects that the buffer hides may still be visible.
static uint32_t check_view(const three_worlds* t, int w, heed_view_id id, const heed_view* view, bool may_lag) {
    static heed_state states[COUNT], baseline[COUNT];
    static heed_object objects[COUNT];
    CHECK_OK(heed_world_get_objects(t->worlds[w], t->ids, COUNT, objects));
    CHECK_OK(heed_world_get_states(t->worlds[w], id, t->ids, COUNT, states));
    CHECK_OK(heed_world_get_states(t->worlds[UNOCCLUDED], id, t->ids, COUNT, baseline));
    const heed_depth_buffer* buffer = get_view_buffer(t->worlds[w], id);
    CHECK_EQUAL(buffer != NULL, view->resolution.width > 0);
    uint32_t occluded_count = 0;
    for (int i = 0; i < COUNT; i++) {
        bool is_occluded = buffer != NULL && heed_state_is_visible(baseline[i]) &&
                           !(objects[i].flags & HEED_OBJECT_ALWAYS_VISIBLE) && hides_bounds(buffer, view, &objects[i]);
        heed_state expected = is_occluded ? heed_state_band(baseline[i]) : baseline[i];
        CHECK(states[i] == expected || (may_lag && states[i] == baseline[i]));
        if (i % 50 == 0) {
            heed_explanation why = explain(t->worlds[w], id, t->ids[i]);
            CHECK_EQUAL(why.cause == HEED_CAUSE_OCCLUDED, is_occluded);
            CHECK_EQUAL(why.occluder.generation != 0, is_occluded);
        }
        occluded_count += states[i] != baseline[i];
    }
    CHECK_EQUAL(get_view_stats(t->worlds[w], id).culled_by_occlusion, occluded_count);
    return occluded_count;
}

/// Updates all three, and returns how many pairs of an object and a view were occluded in the one with a tree.
static uint32_t check_frame(const three_worlds* t, const heed_view views[VIEWS], bool may_lag) {
    update_three_worlds(t, views);
    uint32_t total = 0;
    for (int v = 0; v < VIEWS; v++) {
        uint32_t occluded_count = check_view(t, WITH_TREE, t->views[v], &views[v], may_lag);
        CHECK(check_view(t, FLAT, t->views[v], &views[v], may_lag) == occluded_count || may_lag);
        total += occluded_count;
    }
    return total;
}

static void destroy_three_worlds(three_worlds* t) {
    CHECK(heed_world_get_stats(t->worlds[WITH_TREE]).resting_count > COUNT / 2);
    CHECK_EQUAL(heed_world_get_stats(t->worlds[FLAT]).resting_count, 0);
    for (int w = 0; w < 3; w++) {
        check_invariants(t->worlds[w]);
        heed_world_destroy(t->worlds[w]);
    }
}

static void change_town(const three_worlds* t, rng* r, const heed_occluder_id buildings[BUILDINGS]) {
    heed_occluder_id building = buildings[random_below(r, BUILDINGS)];
    heed_object_id object = t->ids[random_below(r, COUNT)];
    heed_sphere sphere = random_agent(r);
    heed_mat4 transform = make_translation(random_float(r, -10, 10), 0, 0);
    uint32_t action = random_below(r, 7), bits = random_below(r, 4);
    for (int w = 0; w < (action <= 3 ? UNOCCLUDED : 3); w++) {
        heed_scene* scene = heed_world_get_scene(t->worlds[w]);
        CHECK_OK(action <= 1   ? heed_scene_enable_occluder(scene, building, bits != 0)
                 : action == 2 ? heed_scene_move_occluder(scene, building, &transform)
                 : action == 3 ? heed_scene_set_layers(scene, &building, &bits, 1, 0)
                 : action == 4 ? heed_world_set_flags(t->worlds[w], &object, &bits, 1, 0)
                               : heed_world_move_sphere(t->worlds[w], object, sphere));
    }
}

/// One view drifts and the other stands still, which is when the tree trusts its old answers most.
static void the_tree_changes_nothing_in_a_changing_town(void) {
    rng r = {seed};
    three_worlds* t = create_three_worlds(&r, random_agent);
    heed_occluder_id buildings[BUILDINGS];
    for (int w = 0; w < UNOCCLUDED; w++) {
        build_town(heed_world_get_scene(t->worlds[w]), buildings);
    }
    uint32_t occluded_count = 0;
    for (int frame = 0; frame < 100; frame++) {
        for (uint32_t changes = random_one_in(&r, 2) ? 0 : 12; changes > 0; changes--) {
            change_town(t, &r, buildings);
        }
        heed_view views[] = {make_street_view(60 - 0.05f * (float)frame, 0.002f * (float)frame),
                             make_street_view(70, -0.5f)};
        views[0].margin = frame >= 70 ? 0.5f : 0;
        views[1].layers = frame % 40 < 30 ? 1 : 3;
        for (int v = 0; v < VIEWS; v++) {
            views[v].resolution = (frame + 9 * v) % 23 < 4 ? (heed_resolution){0, 0} : views[v].resolution;
        }
        occluded_count += check_frame(t, views, true);
        if (frame % 10 == 9) {
            for (int still_count = 1; still_count < MAX_LAG; still_count++) {
                update_three_worlds(t, views);
            }
            check_frame(t, views, false);
        }
    }
    CHECK(occluded_count > 30 * COUNT);
    destroy_three_worlds(t);
}

static heed_sphere random_small_sphere(rng* r) {
    heed_vec3 center = random_point(r, 50);
    return (heed_sphere){center, random_float(r, 0, 2)};
}

static void the_tree_changes_nothing_for_any_camera(void) {
    static caster unused;
    rng r = {seed};
    three_worlds* t = create_three_worlds(&r, random_small_sphere);
    CHECK_OK(heed_world_optimize(t->worlds[WITH_TREE]));
    uint32_t occluded_count = 0;
    for (uint32_t frame = 0; frame < 2 * STYLE_PLANES; frame++) {
        test_camera camera = random_camera(&r, frame % STYLE_PLANES, 30, 80);
        camera.view.resolution = (heed_resolution){20 + 13 * frame, 150 - 5 * frame};
        uint64_t scene_seed = random_bits(&r);
        for (int w = 0; w < UNOCCLUDED; w++) {
            caster_start(&unused, &camera.view);
            add_random_occluders(&(rng){scene_seed}, &camera, 80, frame % 2 ? SCENE_BOXES : SCENE_TILES,
                                 heed_world_get_scene(t->worlds[w]), &unused);
        }
        heed_view views[] = {camera.view, camera.view};
        views[1].margin = 1;
        occluded_count += check_frame(t, views, false);
    }
    CHECK(occluded_count > COUNT / 2);
    destroy_three_worlds(t);
}

static void a_margin_keeps_a_node_just_behind_an_edge(void) {
    heed_world* world = create_world(heed_default_world_def());
    // The wall's shadow ends at an x of 40 here.
    for (int i = 0; i < 200; i++) {
        add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), make_sphere(32 + 0.01f * (float)i, -80));
    }
    CHECK_OK(heed_world_optimize(world));
    add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
    heed_view seen = make_occluding_view();
    heed_view_id view = add_view(world, seen);
    update(world);
    CHECK_EQUAL(get_view_stats(world, view).visible_count, 0);
    seen.margin = 10;
    set_view(world, view, seen);
    update(world);
    CHECK_EQUAL(get_view_stats(world, view).visible_count, 200);
    heed_world_destroy(world);
}

static void a_still_view_notices_every_change_to_the_scene(void) {
    for (int change = 0; change < 5; change++) {
        heed_world* world = create_world(make_banded_def());
        heed_scene* scene = heed_world_get_scene(world);
        add_view(world, make_occluding_view());
        heed_object_id id = add_sphere_at(world, 0, -20);
        // This one keeps the scene from ever being empty.
        add_wall(scene, make_wall(-5, 5, -90));
        update(world);
        heed_occluder_id door = add_wall(scene, make_wall(-5, 5, -10));
        update(world);
        CHECK_EQUAL(get_combined_state(world, id), HIDDEN_IN(1));
        heed_mat4 aside = make_translation(20, 0, 0);
        CHECK_OK(change == 0   ? heed_scene_remove_occluder(scene, door)
                 : change == 1 ? heed_scene_set_layers(scene, &door, &(uint32_t){0}, 1, 0)
                 : change == 2 ? heed_scene_shift(scene, (heed_vec3){20, 0, 0})
                 : change == 3 ? heed_scene_move_occluder(scene, door, &aside)
                               : heed_scene_enable_occluder(scene, door, false));
        update(world);
        CHECK_EQUAL(get_combined_state(world, id), VISIBLE_IN(1));
        heed_world_destroy(world);
    }
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(a_resolution_is_all_that_it_takes);
    RUN(explain_and_the_stats_tell_occlusion_from_the_frustum);
    RUN(explain_names_an_occluder_that_hides);
    RUN(explain_names_an_oblique_wall);
    RUN(explain_says_when_occlusion_is_left_out);
    RUN(hidden_nodes_are_skipped_whole);
    RUN_SLOW(the_tree_changes_nothing_in_a_changing_town);
    RUN(the_tree_changes_nothing_for_any_camera);
    RUN(a_margin_keeps_a_node_just_behind_an_edge);
    RUN(a_still_view_notices_every_change_to_the_scene);
}
