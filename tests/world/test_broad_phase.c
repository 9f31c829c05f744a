// Many views over many movers. Each view must have the states and events that it has in a world of its own, in which
// every mover is tested.
#include "world/fixture.h"
#include "world/invariants.h"

enum {
    MAX_OBJECT_COUNT = 20000,
    /// More than one group of views.
    MAX_VIEW_COUNT = 36,
    FIELD_RADIUS = 400,
};

typedef struct scene {
    rng r;
    uint32_t object_count, view_count;
    heed_vec3 origin;
    /// worlds[0] has all the views, and worlds[1 + i] has view i alone.
    heed_world* worlds[1 + MAX_VIEW_COUNT];
    heed_view views[MAX_VIEW_COUNT];
    heed_view_id shared_ids[MAX_VIEW_COUNT], own_ids[MAX_VIEW_COUNT];
    heed_object_id ids[MAX_OBJECT_COUNT];
    heed_sphere spheres[MAX_OBJECT_COUNT];
    heed_box boxes[MAX_OBJECT_COUNT];
} scene;

#define FOR_EACH_WORLD(s, world)                                                                                       \
    for (heed_world** world = (s)->worlds; (world) <= (s)->worlds + (s)->view_count; (world)++) // NOLINT

static heed_vec3 make_random_position(scene* s) {
    heed_vec3 position = random_point(&s->r, FIELD_RADIUS);
    return (heed_vec3){s->origin.x + position.x, s->origin.y + position.y / 40, s->origin.z + position.z};
}

static heed_view make_small_view(scene* s) {
    heed_vec3 eye = make_random_position(s), step = random_point(&s->r, 10);
    heed_lens lens;
    CHECK_OK(heed_lens_look_at(eye, (heed_vec3){eye.x + step.x, eye.y + step.y, eye.z + 5}, (heed_vec3){0, 1, 0}, 1.5f,
                               1, 0.1f, random_float(&s->r, 5, 60), &lens));
    heed_view view = heed_lens_view(&lens);
    if (random_one_in(&s->r, 10)) {
        view = heed_default_view();
    }
    view.reference = eye;
    view.counts = random_below(&s->r, 4);
    view.distance_scale = random_one_in(&s->r, 3) ? 0 : 1;
    view.layers = random_one_in(&s->r, 4) ? 1 + random_below(&s->r, 2) : HEED_ALL_LAYERS;
    view.margin = random_one_in(&s->r, 4) ? 5 : 0;
    view.exact = random_one_in(&s->r, 4);
    view.ignore_axis = random_one_in(&s->r, 4) ? HEED_AXIS_Y : HEED_AXIS_NONE;
    view.resolution.width = view.resolution.height =
        view.camera.kind != HEED_CAMERA_NONE && random_one_in(&s->r, 5) ? 64 : 0;
    return view;
}

static void set_random_bands(scene* s) {
    const float distances[] = {10, 25, random_one_in(&s->r, 4) ? 5000 : 50}, hysteresis[] = {1, 8, 12};
    heed_bands bands = {distances, hysteresis, random_below(&s->r, 4), random_one_in(&s->r, 3)};
    FOR_EACH_WORLD(s, world) {
        CHECK_OK(heed_world_set_bands(*world, &bands));
    }
}

/// The last quarter of the objects are boxes.
static uint32_t count_spheres(const scene* s) {
    return s->object_count / 4 * 3;
}

/// A few objects are huge, far outside the field, or have unusual properties.
static void add_random_object(scene* s, uint32_t i) {
    heed_object_def def = make_object_def(random_one_in(&s->r, 300) ? random_below(&s->r, 4) : 1, 0);
    def.flags = random_one_in(&s->r, 1000) ? HEED_OBJECT_ALWAYS_VISIBLE : 0;
    def.distance_scale = random_one_in(&s->r, 1000) ? 0.1f : 1;
    s->spheres[i] = (heed_sphere){make_random_position(s), random_float(&s->r, 0, random_one_in(&s->r, 500) ? 300 : 3)};
    s->spheres[i].center.y += random_one_in(&s->r, 500) ? 40 : 0;
    s->spheres[i].center.x += random_one_in(&s->r, 2000) ? 3e38f : 0;
    FOR_EACH_WORLD(s, world) {
        CHECK_OK(i < count_spheres(s)
                     ? heed_world_add_sphere(*world, &def, s->spheres[i], &s->ids[i])
                     : heed_world_add_box(*world, &def, heed_box_from_sphere(s->spheres[i]), &s->ids[i]));
    }
}

static void add_scene_view(scene* s, uint32_t v) {
    s->views[v] = make_small_view(s);
    s->shared_ids[v] = add_view(s->worlds[0], s->views[v]);
    s->own_ids[v] = add_view(s->worlds[1 + v], s->views[v]);
}

static void create_scene_worlds(scene* s, heed_kernel kernel, uint32_t worker_count) {
    FOR_EACH_WORLD(s, world) {
        heed_world_def def = heed_default_world_def();
        def.kernel = world == s->worlds ? kernel : HEED_KERNEL_BEST;
        def.workers = make_test_workers(world == s->worlds ? worker_count : 1);
        *world = create_world(def);
    }
    for (uint32_t v = 0; v < s->view_count; v++) {
        add_scene_view(s, v);
    }
    for (uint32_t i = 0; i < s->object_count; i++) {
        add_random_object(s, i);
    }
    // A floor through the middle of the field.
    heed_vec3 o = s->origin;
    heed_box slab = {{o.x - FIELD_RADIUS, o.y, o.z - FIELD_RADIUS}, {o.x + FIELD_RADIUS, o.y + 1, o.z + FIELD_RADIUS}};
    heed_occluder_id id;
    FOR_EACH_WORLD(s, world) {
        CHECK_OK(heed_scene_add_box(heed_world_get_scene(*world), slab, NULL, &id));
    }
    CHECK_OK(heed_world_set_rows(s->worlds[0], 0, s->ids, s->object_count / 4));
    set_random_bands(s);
}

/// One object in eight stays still, and so joins a tree.
static void move_scene_objects(scene* s) {
    for (uint32_t i = 0; i < s->object_count; i++) {
        heed_vec3 step = random_point(&s->r, i % 8 != 0 ? 2 : 0), *center = &s->spheres[i].center;
        *center = random_one_in(&s->r, 200) ? make_random_position(s)
                                            : (heed_vec3){center->x + step.x, center->y, center->z + step.z};
        s->boxes[i] = heed_box_from_sphere(s->spheres[i]);
    }
    uint32_t sphere_count = count_spheres(s);
    FOR_EACH_WORLD(s, world) {
        CHECK_OK(heed_world_move_spheres(*world, s->ids, s->spheres, sphere_count, sizeof(heed_sphere)));
        CHECK_OK(heed_world_move_boxes(*world, s->ids + sphere_count, s->boxes + sphere_count,
                                       s->object_count - sphere_count, sizeof(heed_box)));
    }
}

static void edit_scene(scene* s) {
    uint32_t v = random_below(&s->r, s->view_count), i = random_below(&s->r, s->object_count);
    uint32_t layers = random_below(&s->r, 4), flags = HEED_OBJECT_ALWAYS_VISIBLE;
    switch (random_below(&s->r, 8)) {
    case 0:
        CHECK_OK(heed_world_remove_view(s->worlds[0], s->shared_ids[v]));
        CHECK_OK(heed_world_remove_view(s->worlds[1 + v], s->own_ids[v]));
        add_scene_view(s, v);
        break;
    case 1:
    case 2:
        s->views[v] = make_small_view(s);
        set_view(s->worlds[0], s->shared_ids[v], s->views[v]);
        set_view(s->worlds[1 + v], s->own_ids[v], s->views[v]);
        break;
    case 3:
        FOR_EACH_WORLD(s, world) {
            CHECK_OK(heed_world_set_layers(*world, &s->ids[i], &layers, 1, 0));
            CHECK_OK(heed_world_set_flags(*world, &s->ids[i / 2], &flags, 1, 0));
        }
        break;
    case 4:
        if (random_one_in(&s->r, 3)) {
            set_random_bands(s);
        } else if (random_one_in(&s->r, 3)) {
            CHECK_OK(heed_world_optimize(s->worlds[0]));
        }
        break;
    default:
        FOR_EACH_WORLD(s, world) {
            CHECK_OK(heed_world_remove_object(*world, s->ids[i]));
        }
        add_random_object(s, i);
    }
}

static void check_scene_states(const scene* s) {
    static heed_state states[MAX_OBJECT_COUNT], expected[MAX_OBJECT_COUNT], visible[MAX_OBJECT_COUNT],
        bands[MAX_OBJECT_COUNT];
    uint32_t all_counts = 0;
    memset(visible, 0, sizeof visible);
    memset(bands, HEED_STATE_BAND_MASK, sizeof bands);
    for (uint32_t v = 0; v < s->view_count; v++) {
        CHECK_OK(heed_world_get_states(s->worlds[0], s->shared_ids[v], s->ids, s->object_count, states));
        CHECK_OK(heed_world_get_states(s->worlds[1 + v], s->own_ids[v], s->ids, s->object_count, expected));
        CHECK(memcmp(states, expected, s->object_count) == 0);
        heed_world_events events = get_view_events(s->worlds[0], s->shared_ids[v]);
        heed_world_events expected_events = get_view_events(s->worlds[1 + v], s->own_ids[v]);
        CHECK_EQUAL(events.count, expected_events.count);
        CHECK(events.count == 0 ||
              memcmp(events.items, expected_events.items, events.count * sizeof *events.items) == 0);

        uint32_t counts = s->views[v].counts &
                          (s->views[v].camera.kind != HEED_CAMERA_NONE ? HEED_COUNTS_BOTH : HEED_COUNTS_DISTANCE);
        all_counts |= counts;
        for (uint32_t i = 0; i < s->object_count; i++) {
            visible[i] |= counts & HEED_COUNTS_VISIBILITY ? states[i] & HEED_STATE_VISIBLE : 0;
            if (counts & HEED_COUNTS_DISTANCE && heed_state_band(states[i]) < bands[i]) {
                bands[i] = (heed_state)heed_state_band(states[i]);
            }
        }
    }
    CHECK_OK(heed_world_get_states(s->worlds[0], HEED_COMBINED, s->ids, s->object_count, states));
    for (uint32_t i = 0; i < s->object_count; i++) {
        CHECK_EQUAL(states[i], (all_counts & HEED_COUNTS_VISIBILITY ? visible[i] : HEED_STATE_VISIBLE) |
                                   (all_counts & HEED_COUNTS_DISTANCE ? bands[i] : 0));
    }
}

static void run_scene(scene* s, heed_kernel kernel, uint32_t worker_count, uint32_t frame_count) {
    create_scene_worlds(s, kernel, worker_count);
    uint64_t tested_count = 0, skipped_count = 0;
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        move_scene_objects(s);
        for (uint32_t i = random_below(&s->r, 4); i > 0; i--) {
            edit_scene(s);
        }
        FOR_EACH_WORLD(s, world) {
            update(*world);
        }
        check_scene_states(s);
        check_invariants(s->worlds[0]);
        tested_count += heed_world_get_stats(s->worlds[0]).tested_count;
        skipped_count += heed_world_get_stats(s->worlds[0]).skipped_count;
    }
    // The trees alone could skip an eighth.
    CHECK(skipped_count > tested_count / 4);
    FOR_EACH_WORLD(s, world) {
        heed_world_destroy(*world);
    }
}

static scene test_scene;

static void check_kernel(heed_kernel kernel) {
    test_scene = (scene){.r = {kernel}, .object_count = 3000, .view_count = 8};
    run_scene(&test_scene, kernel, 1, is_quick_run() ? 30 : 100);
}

static void each_view_has_the_results_of_a_world_of_its_own(void) {
    for_each_kernel(check_kernel);
}

static void results_hold_far_from_the_origin_and_with_two_groups_of_views(void) {
    test_scene = (scene){.r = {10}, .object_count = 4000, .view_count = MAX_VIEW_COUNT, .origin = {3e5f, -2e4f, 1e5f}};
    run_scene(&test_scene, HEED_KERNEL_BEST, 1, is_quick_run() ? 10 : 40);
}

static void results_hold_with_workers(void) {
    test_scene = (scene){.r = {11}, .object_count = MAX_OBJECT_COUNT, .view_count = 12};
    run_scene(&test_scene, HEED_KERNEL_BEST, 3, is_quick_run() ? 10 : 30);
}

static void views_that_see_nothing_test_few_movers(void) {
    static heed_object_id ids[MAX_OBJECT_COUNT];
    heed_world* world = create_world(heed_default_world_def());
    rng r = {12};
    scatter_spheres(world, &r, 0, 0, FIELD_RADIUS, MAX_OBJECT_COUNT, ids);
    for (uint32_t v = 0; v < HEED_MAX_VIEWS; v++) {
        heed_view view = make_view_at(random_float(&r, -FIELD_RADIUS, FIELD_RADIUS), HEED_COUNTS_VISIBILITY);
        view.camera.lens.position.y = 110;
        CHECK_OK(heed_world_add_view(world, &view, 0, &(heed_view_id){0}));
    }
    CHECK_EQUAL(update(world).count, MAX_OBJECT_COUNT);
    CHECK_EQUAL(update(world).count, 0);
    CHECK(heed_world_get_stats(world).tested_count < MAX_OBJECT_COUNT);
    heed_world_destroy(world);
}

int main(void) {
    RUN(each_view_has_the_results_of_a_world_of_its_own);
    RUN(results_hold_far_from_the_origin_and_with_two_groups_of_views);
    RUN(results_hold_with_workers);
    RUN(views_that_see_nothing_test_few_movers);
}
