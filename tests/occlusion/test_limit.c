// A view's limit bounds the work of drawing and of tests, spares what hides most, and is the same on every kernel and
// for any number of workers.
#include "occlusion/city.h"
#include "occlusion/work_limit.h"

enum {
    LIMIT = 2000,
    PEBBLES = 6000,
    CELLS = 100,
    WALL_CELLS = 8,
    SIDE = 400,
    /// Enough objects to share among three threads.
    CROWD = 40000,
};

static heed_scene *beach, *meadow;

/// Stands behind the clutter. Its shadow holds `behind_the_wall`, and the clutter's does not.
static const heed_box far_wall = {{-20, -3, -60}, {20, 25, -60}};
static const heed_sphere behind_the_wall = {{0, 14, -80}, 8};

static heed_scene* create_cluttered_scene(void) {
    heed_scene* scene = create_scene();
    rng r = {1};
    for (int i = 0; i < PEBBLES; i++) {
        float z = random_float(&r, -40, -5), x = z * random_float(&r, -1, 1);
        add_wall(scene, (heed_box){{x, -3, z}, {x + 0.2f, -2.8f, z + 0.2f}});
    }
    add_wall(scene, far_wall);
    return scene;
}

static heed_vec3* add_cell(heed_vec3* out, heed_vec3 at, heed_vec3 across, heed_vec3 along, float bump) {
    heed_vec3 right = {at.x + across.x, at.y, at.z}, left = {at.x, at.y + along.y, at.z + along.z};
    heed_vec3 opposite = {right.x, left.y + bump, left.z};
    return write_quad(out, at, right, opposite, left);
}

/// The ground and a wall of many pieces are one mesh, so no choice among occluders could tell them apart.
static heed_scene* create_terrain_scene(void) {
    static heed_vec3 vertices[6 * (CELLS * CELLS + WALL_CELLS * WALL_CELLS)];
    heed_vec3* out = vertices;
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            heed_vec3 at = {0.2f * (float)column - 10, -8, -8 - 0.2f * (float)row};
            out = add_cell(out, at, (heed_vec3){0.2f, 0, 0}, (heed_vec3){0, 0, -0.2f}, 0.02f);
        }
    }
    for (int row = 0; row < WALL_CELLS; row++) {
        for (int column = 0; column < WALL_CELLS; column++) {
            heed_vec3 at = {far_wall.min.x + 5 * (float)column, far_wall.min.y + 3.5f * (float)row, far_wall.min.z};
            out = add_cell(out, at, (heed_vec3){5, 0, 0}, (heed_vec3){0, 3.5f, 0}, 0);
        }
    }
    heed_mesh_def def = heed_default_mesh_def();
    def.vertices = vertices;
    def.vertex_count = COUNT_OF(vertices);
    def.triangle_count = def.vertex_count / 3;
    heed_scene* scene = create_scene();
    add_occluder(scene, add_mesh(scene, def), make_translation(0, 0, 0));
    return scene;
}

static heed_view make_limited_view(uint32_t limit) {
    heed_view view = make_simple_view();
    view.resolution = (heed_resolution){SIDE, SIDE};
    view.occlusion_limit = limit;
    return view;
}

static heed_depth_buffer* draw_scene(const heed_scene* scene, heed_view view, heed_kernel kernel) {
    heed_depth_buffer* buffer = create_buffer(kernel);
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    return buffer;
}

static heed_depth_buffer_stats measure_draw_work(const heed_scene* scene, uint32_t limit) {
    heed_depth_buffer* buffer = draw_scene(scene, make_limited_view(limit), HEED_KERNEL_BEST);
    heed_depth_buffer_stats stats = heed_depth_buffer_get_stats(buffer);
    heed_depth_buffer_destroy(buffer);
    return stats;
}

/// Destroys both.
static void check_same_depths(heed_depth_buffer* a, heed_depth_buffer* b) {
    CHECK_EQUAL(heed_depth_buffer_get_stats(a).polygon_count, heed_depth_buffer_get_stats(b).polygon_count);
    float *first = read_depths(a), *second = read_depths(b);
    for (int i = 0; i < SIDE * SIDE; i++) {
        CHECK(first[i] == second[i]);
    }
    free(first);
    free(second);
    heed_depth_buffer_destroy(a);
    heed_depth_buffer_destroy(b);
}

static void the_work_stays_within_the_limit(void) {
    const heed_scene* scenes[] = {beach, meadow};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        CHECK(measure_draw_work(scenes[i], 0).polygon_count > 2 * LIMIT);
        CHECK(measure_draw_work(scenes[i], LIMIT).polygon_count > LIMIT / 20);
        for (uint32_t limit = 1; limit <= LIMIT; limit *= 3) {
            CHECK(measure_draw_work(scenes[i], limit).polygon_count <= limit);
        }
    }
}

static void walking_counts_even_if_nothing_is_drawn(void) {
    heed_scene* scene = create_scene();
    heed_mesh_def backward = make_square_def();
    backward.front = HEED_FRONT_RIGHT_HANDED_CW;
    heed_mesh_id mesh = add_mesh(scene, backward);
    for (int i = 0; i < LIMIT; i++) {
        add_occluder(scene, mesh, make_translation(0, 0, -0.01f * (float)i));
    }
    CHECK_EQUAL(measure_draw_work(scene, 0).polygon_count, 0);
    CHECK_EQUAL(measure_draw_work(scene, 0).occluder_count, LIMIT);
    CHECK(measure_draw_work(scene, LIMIT).occluder_count < LIMIT / 2);
    heed_scene_destroy(scene);
}

static void a_wall_behind_clutter_still_hides(void) {
    CHECK(scene_hides_from(beach, make_limited_view(LIMIT), behind_the_wall));
    CHECK(scene_hides_from(meadow, make_limited_view(LIMIT), behind_the_wall));
    CHECK(!scene_hides_from(beach, make_limited_view(LIMIT), (heed_sphere){{0, 10, -50}, 3}));
}

static void a_high_limit_changes_nothing(void) {
    check_same_depths(draw_scene(meadow, make_limited_view(0), HEED_KERNEL_BEST),
                      draw_scene(meadow, make_limited_view(UINT32_MAX), HEED_KERNEL_BEST));
}

static void check_kernel(heed_kernel kernel) {
    heed_view view = make_limited_view(LIMIT);
    check_same_depths(draw_scene(beach, view, kernel), draw_scene(beach, view, HEED_KERNEL_SCALAR));
    check_same_depths(draw_scene(meadow, view, kernel), draw_scene(meadow, view, HEED_KERNEL_SCALAR));
}

static void kernels_leave_out_the_same(void) {
    for_each_kernel(check_kernel);
}

static void a_buffer_is_for_one_limit(void) {
    heed_depth_buffer* buffer = draw_scene(beach, make_limited_view(LIMIT), HEED_KERNEL_BEST);
    heed_view other = make_limited_view(0);
    bool is_occluded = false;
    CHECK_EQUAL(heed_depth_buffer_test_sphere(buffer, &other, behind_the_wall, &is_occluded), HEED_ERROR_OTHER_VIEW);
    heed_depth_buffer_destroy(buffer);
}

static void a_world_draws_again_under_another_limit(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_limited_view(0));
    heed_object_id id = add_sphere_at(world, 0, -20);
    add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
    update(world);
    set_view(world, view, make_limited_view(1));
    CHECK(is_event(update(world).items[0], id, HIDDEN_IN(1), VISIBLE_IN(1)));
    set_view(world, view, make_limited_view(LIMIT));
    CHECK(is_event(update(world).items[0], id, VISIBLE_IN(1), HIDDEN_IN(1)));
    heed_world_destroy(world);
}

// ---- Tests of objects ----

typedef enum cull_call {
    CALL_BULK_TEST,
    CALL_STATELESS,
    CALL_GROUP,
    CALL_WORLD,
    CALL_DRAWS,
    CALL_COUNT,
} cull_call;

/// A wall of small tiles, so that the tests of the objects behind it differ in cost.
static void add_tiled_wall(heed_scene* scene) {
    for (int row = -4; row < 4; row++) {
        for (int column = -4; column < 4; column++) {
            add_wall(scene, (heed_box){{(float)column, (float)row, -10}, {(float)column + 1, (float)row + 1, -10}});
        }
    }
}

static uint32_t enqueue_count;

static void* count_and_enqueue(heed_work* task, void* argument, void* context) {
    enqueue_count++;
    return make_test_workers(1).enqueue(task, argument, context);
}

static void cull_with_buffer(cull_call call, const heed_scene* scene, heed_workers workers, const heed_view* view,
                             const heed_sphere* spheres, uint8_t* are_hidden) {
    static heed_state states[CROWD];
    static uint32_t indices[CROWD];
    heed_depth_buffer* buffer = draw_scene(scene, *view, HEED_KERNEL_BEST);
    if (call == CALL_BULK_TEST) {
        CHECK_OK(heed_depth_buffer_test_spheres(buffer, view, spheres, CROWD, sizeof *spheres, are_hidden));
    } else if (call == CALL_STATELESS) {
        heed_cull_def def = heed_default_cull_def();
        def.spheres = spheres;
        def.count = CROWD;
        def.depth_buffer = buffer;
        heed_buckets buckets;
        CHECK_OK(heed_cull_to_bands(view, &def, states, indices, &buckets,
                                    &(heed_cull_stats){.size = sizeof(heed_cull_stats)}));
    } else {
        heed_group_def def = heed_default_group_def();
        def.workers = workers;
        heed_group* group = NULL;
        CHECK_OK(heed_group_create(&def, &group));
        CHECK_OK(heed_group_update_occluded(group, view, buffer, spheres, CROWD, sizeof *spheres));
        CHECK_OK(heed_group_get_states(group, 0, CROWD, states));
        heed_group_destroy(group);
    }
    for (uint32_t i = 0; i < CROWD && call != CALL_BULK_TEST; i++) {
        are_hidden[i] = !heed_state_is_visible(states[i]);
    }
    heed_depth_buffer_destroy(buffer);
}

static void cull_with_world(cull_call call, heed_world* world, const heed_view* view, const heed_sphere* spheres,
                            uint32_t static_count, uint8_t* are_hidden) {
    static heed_object_id ids[CROWD];
    heed_object_def resting = make_object_def(1, HEED_OBJECT_STATIC), moving = make_object_def(1, 0);
    CHECK_OK(heed_world_add_spheres(world, &resting, spheres, static_count, sizeof *spheres, NULL, ids));
    CHECK_OK(heed_world_optimize(world));
    CHECK_OK(heed_world_add_spheres(world, &moving, spheres + static_count, CROWD - static_count, sizeof *spheres, NULL,
                                    ids + static_count));
    if (call == CALL_WORLD) {
        add_view(world, *view);
        update(world);
        for (uint32_t i = 0; i < CROWD; i++) {
            are_hidden[i] = !heed_state_is_visible(get_combined_state(world, ids[i]));
        }
        return;
    }
    heed_draw_list* list = create_draw_list();
    CHECK_OK(heed_world_cull_to_draws(world, view, 1, list));
    heed_draws draws = heed_draw_list_get(list);
    memset(are_hidden, 1, CROWD);
    for (uint32_t i = 0; i < draws.count; i++) {
        are_hidden[draws.indices[i]] = 0;
    }
    heed_draw_list_destroy(list);
}

/// Culls a crowd that is all in view, and mostly behind a wall. Checks that only objects within the wall's shadow are
/// hidden, and returns how many are.
static uint32_t cull_crowd(cull_call call, uint32_t limit, uint32_t worker_count, uint32_t static_count,
                           uint8_t are_hidden[CROWD]) {
    static heed_sphere spheres[CROWD];
    rng r = {1};
    for (int i = 0; i < CROWD; i++) {
        heed_vec3 p = random_point(&r, 22);
        spheres[i] = (heed_sphere){{p.x, p.y, p.z / 10 - 50}, random_float(&r, 0, 1)};
    }
    heed_world_def def = heed_default_world_def();
    def.workers = make_test_workers(worker_count);
    def.workers.enqueue = count_and_enqueue;
    heed_world* world = create_world(def);
    add_tiled_wall(heed_world_get_scene(world));
    heed_view view = make_limited_view(limit);
    if (call < CALL_WORLD) {
        cull_with_buffer(call, heed_world_get_scene(world), def.workers, &view, spheres, are_hidden);
    } else {
        cull_with_world(call, world, &view, spheres, static_count, are_hidden);
    }
    heed_world_destroy(world);
    uint32_t hidden_count = 0;
    for (int i = 0; i < CROWD; i++) {
        point center = to_point(spheres[i].center);
        double depth_in_shadow = (-0.4 * center.z - fmax(fabs(center.x), fabs(center.y))) / sqrt(1 + 0.4 * 0.4);
        CHECK(!are_hidden[i] || depth_in_shadow > spheres[i].radius - 0.001);
        hidden_count += are_hidden[i];
    }
    return hidden_count;
}

/// Without a tree, each hidden object has cost at least one search.
static void the_limit_bounds_the_tests_of_every_call(void) {
    static uint8_t are_hidden[CROWD];
    for (cull_call call = 0; call < CALL_COUNT; call++) {
        CHECK(cull_crowd(call, 0, 1, 0, are_hidden) > CROWD * 2 / 3);
        uint32_t hidden_count = 0;
        printf("  call %d:", (int)call);
        for (uint32_t limit = 100; limit <= 6400; limit *= 4) {
            hidden_count = cull_crowd(call, limit, 1, 0, are_hidden);
            printf(" %u", hidden_count);
            CHECK(hidden_count * HEED_COST_OF_SEARCH <= heed_convert_limit_to_units(limit));
        }
        printf("\n");
        CHECK(hidden_count > 1000);
    }
}

static void workers_leave_out_the_same(void) {
    static uint8_t expected[CROWD], are_hidden[CROWD];
    for (cull_call call = CALL_GROUP; call < CALL_COUNT; call++) {
        for (uint32_t limit = 8000; limit <= 16000; limit *= 2) {
            uint32_t hidden_count = cull_crowd(call, limit, 1, CROWD / 4, expected);
            CHECK(hidden_count > 0 && hidden_count < CROWD * 2 / 3);
            for (uint32_t worker_count = 2; worker_count <= 8; worker_count += 3) {
                enqueue_count = 0;
                cull_crowd(call, limit, worker_count, CROWD / 4, are_hidden);
                CHECK(enqueue_count > 0 && memcmp(are_hidden, expected, CROWD) == 0);
            }
        }
    }
}

static void a_limited_walk_hides_nothing_that_a_ray_reaches(void) {
    city *limited = create_city(make_banded_def(), 1), *unlimited = create_city(make_banded_def(), 1);
    rng r = {1};
    uint32_t limited_count = 0, unlimited_count = 0;
    for (uint32_t frame = 0; frame < 48; frame++) {
        city_change_occluders(limited);
        city_change_occluders(unlimited);
        heed_view view = make_walk_view(STYLE_LENS, frame);
        city_update(unlimited, &view);
        view.occlusion_limit = 100u << frame / 8;
        city_update(limited, &view);
        CHECK(city_check_hidden_objects(limited, &view, unlimited->states, 1, &r) > 0 || frame < 24);
        limited_count += get_view_stats(limited->world, limited->view_id).culled_by_occlusion;
        unlimited_count += get_view_stats(unlimited->world, unlimited->view_id).culled_by_occlusion;
    }
    printf("  %u of %u occluded\n", limited_count, unlimited_count);
    CHECK(limited_count > unlimited_count / 10 && limited_count < 0.9 * unlimited_count);
    destroy_city(limited);
    destroy_city(unlimited);
}

int main(void) {
    beach = create_cluttered_scene();
    meadow = create_terrain_scene();
    RUN(the_work_stays_within_the_limit);

    RUN(a_wall_behind_clutter_still_hides);
    RUN(a_high_limit_changes_nothing);
    RUN(kernels_leave_out_the_same);
    RUN(a_buffer_is_for_one_limit);
    RUN(a_world_draws_again_under_another_limit);
    RUN(the_limit_bounds_the_tests_of_every_call);
    RUN(workers_leave_out_the_same);
    RUN(a_limited_walk_hides_nothing_that_a_ray_reaches);
    RUN(walking_counts_even_if_nothing_is_drawn);
    heed_scene_destroy(beach);
    heed_scene_destroy(meadow);
}
