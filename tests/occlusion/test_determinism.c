// The same depths and answers from every kernel, compiler and number of workers.
#include "occlusion/city.h"
#include "occlusion/scenes.h"
#include "occlusion/town.h"

/// This may change with a version, but never within one. The last test prints the present value.
#define OCCLUSION_HASH 0x32E0F195u

enum {
    PROBES = 203,
    /// Enough work to share among three threads.
    CROWD = 100003,
    WALK_LENGTH = 36,
    /// With these, a walk has enough work to share too.
    EXTRA_VIEW_COUNT = 2,
};

/// FNV-1a.
static void hash_bytes(uint32_t* hash, const void* bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        *hash = (*hash ^ ((const uint8_t*)bytes)[i]) * 16777619u;
    }
}

static void hash_depths(uint32_t* hash, const heed_depth_buffer* buffer) {
    heed_depth_buffer_stats stats = heed_depth_buffer_get_stats(buffer);
    float* depths = read_depths(buffer);
    hash_bytes(hash, depths, sizeof *depths * stats.resolution.width * stats.resolution.height);
    hash_bytes(hash, &stats.polygon_count, sizeof stats.polygon_count);
    free(depths);
}

static void hash_test_results(uint32_t* hash, rng* r, const heed_depth_buffer* buffer, const test_camera* camera) {
    const float edge_cases[] = {NAN, INFINITY, -INFINITY, 3e38f, -1e20f, 1e-40f, -0.0f};
    heed_sphere spheres[PROBES];
    heed_box boxes[PROBES];
    uint8_t flags[2][PROBES];
    for (int i = 0; i < PROBES; i++) {
        // One draw to a statement, since compilers evaluate operands in different orders.
        spheres[i].center = point_to_float(random_visible_point(r, camera));
        spheres[i].radius = ldexpf(20, -(int)random_below(r, 10));
        boxes[i] = make_crate(spheres[i]);
        if (i % 20 == 0) {
            spheres[i].center.y = boxes[i].min.z = edge_cases[random_below(r, COUNT_OF(edge_cases))];
        }
    }
    CHECK_OK(heed_depth_buffer_test_spheres(buffer, &camera->view, spheres, PROBES, sizeof *spheres, flags[0]));
    CHECK_OK(heed_depth_buffer_test_boxes(buffer, &camera->view, boxes, PROBES, sizeof *boxes, flags[1]));
    hash_bytes(hash, flags, sizeof flags);
}

/// One buffer serves every scene, unless each is to have a fresh one.
static uint32_t hash_scenes(heed_kernel kernel, bool is_fresh) {
    static caster unused;
    rng r = {1};
    uint32_t hash = 0;
    heed_depth_buffer* buffer = create_buffer(kernel);
    for (uint32_t round = 0; round < STYLE_PLANES * SCENE_KIND_COUNT; round++) {
        test_camera camera = random_camera(&r, round % STYLE_PLANES, round % 5 ? 10 : 1e4, 100);
        camera.view.resolution = (heed_resolution){1 + round * 37 % 190, 1 + round * 23 % 110};
        camera.view.margin = round % 7 ? 0 : 0.25f;
        heed_scene* scene = create_scene();
        caster_start(&unused, &camera.view);
        add_random_occluders(&r, &camera, 100, round / STYLE_PLANES, scene, &unused);
        add_random_occluders(&r, &camera, 100, round % SCENE_KIND_COUNT, scene, &unused);
        if (is_fresh) {
            heed_depth_buffer_destroy(buffer);
            buffer = create_buffer(kernel);
        }
        CHECK_OK(heed_depth_buffer_draw(buffer, scene, &camera.view));
        hash_depths(&hash, buffer);
        hash_test_results(&hash, &r, buffer, &camera);
        heed_scene_destroy(scene);
    }
    heed_depth_buffer_destroy(buffer);
    return hash;
}

/// What the scalar kernel gives, on one thread.
static uint32_t scenes_hash, crowd_hash, walk_hash;

static void check_scenes(heed_kernel kernel) {
    CHECK_EQUAL(hash_scenes(kernel, false), scenes_hash);
}

static void kernels_agree_bit_for_bit(void) {
    scenes_hash = hash_scenes(HEED_KERNEL_SCALAR, true);
    for_each_kernel(check_scenes);
}

static uint32_t hash_crowd(heed_kernel kernel, uint32_t worker_count) {
    static heed_sphere spheres[CROWD];
    static heed_object_id ids[CROWD];
    static heed_state states[CROWD];
    rng r = {2};
    for (int i = 0; i < CROWD; i++) {
        spheres[i] = random_agent(&r);
    }
    heed_world_def def = make_banded_def();
    heed_group_def group_def = heed_default_group_def();
    def.kernel = group_def.kernel = kernel;
    def.workers = group_def.workers = make_test_workers(worker_count);
    heed_world* world = create_world(def);
    heed_group* group = NULL;
    CHECK_OK(heed_group_create(&group_def, &group));
    heed_object_def resting = make_object_def(1, HEED_OBJECT_STATIC), moving = make_object_def(1, 0);
    CHECK_OK(heed_world_add_spheres(world, &resting, spheres, 5000, sizeof *spheres, NULL, ids));
    CHECK_OK(heed_world_add_spheres(world, &moving, spheres + 5000, CROWD - 5000, sizeof *spheres, NULL, ids + 5000));
    heed_occluder_id buildings[BUILDINGS];
    build_town(heed_world_get_scene(world), buildings);
    heed_view_id views[] = {add_view(world, make_street_view(0, 0)), add_view(world, make_street_view(-40, 0.5f))};
    uint32_t hash = 0;
    for (int frame = 0; frame < 2; frame++) {
        heed_view view = make_street_view(-20 * (float)frame, -0.3f);
        set_view(world, views[0], view);
        update(world);
        const heed_depth_buffer* buffer = NULL;
        for (int v = 1; v >= 0; v--) {
            CHECK_OK(heed_world_get_states(world, views[v], ids, CROWD, states));
            hash_bytes(&hash, states, sizeof states);
            CHECK_OK(heed_world_get_depth_buffer(world, views[v], &buffer));
            hash_depths(&hash, buffer);
        }
        CHECK_OK(heed_group_update_occluded(group, &view, buffer, spheres, CROWD, sizeof *spheres));
        heed_group_events events = heed_group_get_events(group);
        heed_group_stats stats = heed_group_get_stats(group);
        hash_bytes(&hash, events.items, events.count * sizeof *events.items);
        hash_bytes(&hash, &stats.occluded_count, sizeof stats.occluded_count);
        CHECK(stats.occluded_count > 1000);
        CHECK_EQUAL(stats.worker_count, worker_count);
        CHECK_EQUAL(heed_world_get_stats(world).worker_count, worker_count);
    }
    heed_group_destroy(group);
    heed_world_destroy(world);
    return hash;
}

static void check_crowd(heed_kernel kernel) {
    CHECK_EQUAL(hash_crowd(kernel, 2 + kernel % 2), crowd_hash);
}

static void workers_agree_bit_for_bit(void) {
    crowd_hash = hash_crowd(HEED_KERNEL_SCALAR, 1);
    for_each_kernel(check_crowd);
}

static void hash_events(uint32_t* hash, heed_world_events events) {
    for (uint32_t i = 0; i < events.count; i++) {
        hash_bytes(hash, &events.items[i].id, sizeof events.items[i].id);
        hash_bytes(hash, &events.items[i].change, sizeof events.items[i].change);
    }
}

/// Each update depends on those before it. The second leg has a limit that binds, and the walk ends standing still.
static uint32_t hash_walk(heed_kernel kernel, uint32_t worker_count) {
    heed_world_def def = make_banded_def();
    def.kernel = kernel;
    def.workers = make_test_workers(worker_count);
    city* c = create_city(def, 3);
    heed_view_id extra_views[EXTRA_VIEW_COUNT];
    for (uint32_t i = 0; i < EXTRA_VIEW_COUNT; i++) {
        extra_views[i] = add_view(c->world, make_simple_view());
    }
    uint32_t hash = 0, max_worker_count = 0;
    for (uint32_t frame = 0; frame < WALK_LENGTH + MAX_LAG + 2; frame++) {
        uint32_t step = CUT_PERIOD / 2 + (frame < WALK_LENGTH ? frame : WALK_LENGTH);
        if (frame < WALK_LENGTH) {
            city_change_occluders(c);
        }
        city_move_objects(c);
        for (uint32_t i = 0; i < EXTRA_VIEW_COUNT; i++) {
            set_view(c->world, extra_views[i],
                     make_walk_view(i % 2 ? STYLE_UNITY : STYLE_ORTHOGRAPHIC, step + (i + 1) * CUT_PERIOD));
        }
        heed_view view = make_walk_view(STYLE_LENS, step);
        view.occlusion_limit = step < CUT_PERIOD ? view.occlusion_limit : 1500;
        city_update(c, &view);
        hash_bytes(&hash, c->states, sizeof c->states);
        hash_events(&hash, heed_world_get_events(c->world));
        hash_events(&hash, get_view_events(c->world, c->view_id));
        uint32_t used_count = heed_world_get_stats(c->world).worker_count;
        max_worker_count = used_count > max_worker_count ? used_count : max_worker_count;
        view = make_walk_view(STYLE_OFF_CENTRE, step);
        city_cull_to_draws(c, &view);
        heed_draws draws = heed_draw_list_get(c->draw_list);
        hash_bytes(&hash, draws.indices, draws.count * sizeof *draws.indices);
    }
    CHECK_EQUAL(max_worker_count > 1, worker_count > 1);
    destroy_city(c);
    return hash;
}

static void check_walk(heed_kernel kernel) {
    CHECK_EQUAL(hash_walk(kernel, 1 + kernel), walk_hash);
}

static void a_walk_is_the_same_on_every_kernel_and_with_any_workers(void) {
    walk_hash = hash_walk(HEED_KERNEL_SCALAR, 1);
    for_each_kernel(check_walk);
}

static void platforms_agree_bit_for_bit(void) {
    uint32_t hash = scenes_hash ^ crowd_hash ^ walk_hash;
    printf("  0x%08X\n", (unsigned)hash);
    CHECK_EQUAL(hash, OCCLUSION_HASH);
}

int main(void) {
    RUN(kernels_agree_bit_for_bit);
    RUN(workers_agree_bit_for_bit);
    RUN(a_walk_is_the_same_on_every_kernel_and_with_any_workers);
    RUN(platforms_agree_bit_for_bit);
}
