// One hash of many results, the same for every kernel, compiler and number of workers. Objects crowd the very edge
// of the slack, where a single different bit would show.
#include "support/cameras.h"
#include "support/check.h"
#include "support/hosts.h"

/// These may change with a version, but never within one.
#define CULL_HASH 0xF506CF01u
#define GROUP_HASH 0x2D3C5272u

/// FNV-1a.
static void hash_bytes(uint32_t* hash, const void* bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        *hash = (*hash ^ ((const uint8_t*)bytes)[i]) * 16777619u;
    }
}

static heed_sphere make_borderline_sphere(rng* r, const test_camera* camera, const float thresholds[3]) {
    // One draw to a statement, since compilers evaluate operands in different orders.
    point visible = random_visible_point(r, camera);
    heed_vec3 center = point_to_float(add_scaled(visible, random_direction(r), 3));
    double distance = get_distance(to_point(center), to_point(camera->view.reference));
    double excess = distance - thresholds[random_below(r, 3)];
    if (random_one_in(r, 2)) {
        excess = -INFINITY;
        for (int side = 0; side < 6; side++) {
            excess = fmax(excess, get_plane_distance(camera->planes[side], to_point(center)));
        }
    }
    return (heed_sphere){center, (float)fmax(0, excess - distance * random_double(r, 1.5e-6, 2.5e-6))};
}

static const float thresholds[] = {5, 30, 70};

static void check_cull_hash(heed_kernel kernel) {
    enum {
        COUNT = 1000
    };
    static heed_sphere spheres[COUNT];
    static heed_box boxes[COUNT];
    static heed_mat4 transforms[COUNT];
    static heed_state states[COUNT];
    static uint32_t indices[COUNT];
    const float edge_cases[] = {NAN, INFINITY, -INFINITY, 3e38f, -1e20f, 1e-40f, -0.0f};
    rng r = {1};
    uint32_t hash = 0;
    for (int round = 0; round < 4 * STYLE_COUNT; round++) {
        test_camera camera = random_camera(&r, round % STYLE_COUNT, 10, 100);
        camera.view.reference.x += (float)(round % 2);
        for (int i = 0; i < COUNT; i++) {
            spheres[i] = make_borderline_sphere(&r, &camera, thresholds);
            boxes[i] = (heed_box){spheres[i].center, spheres[i].center};
            boxes[i].max.x += spheres[i].radius;
            transforms[i] = (heed_mat4){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
            transforms[i].m[i % 15] += random_float(&r, -1e-5, 1e-5);
            if (random_one_in(&r, 10)) {
                float edge_case = edge_cases[random_below(&r, COUNT_OF(edge_cases))];
                spheres[i].center.y = boxes[i].min.z = boxes[i - i % 2].max.z = edge_case;
                transforms[i - i % 3].m[i % 16] = spheres[i - i % 5].radius = edge_case;
            }
        }
        for (int parts = 1; parts < 8; parts += parts == 3 ? 2 : 1) {
            heed_cull_def def = heed_default_cull_def();
            def.count = COUNT;
            def.spheres = parts & 1 ? spheres : NULL;
            def.boxes = parts & 2 ? boxes : NULL;
            def.transforms = parts & 4 ? transforms : NULL;
            def.bands = (heed_bands){.distances = thresholds, .count = 3};
            def.kernel = kernel;
            heed_buckets buckets;
            heed_cull_stats stats = {.size = sizeof stats};
            CHECK_OK(heed_cull_to_bands(&camera.view, &def, states, indices, &buckets, &stats));
            hash_bytes(&hash, states, sizeof states);
            hash_bytes(&hash, &stats.invalid_count, sizeof stats.invalid_count);
        }
    }
    CHECK_EQUAL(hash, CULL_HASH);
}

static void kernels_agree_bit_for_bit(void) {
    for_each_kernel(check_cull_hash);
}

static void check_group_hash(heed_kernel kernel) {
    enum {
        COUNT = 100003
    };
    static heed_sphere spheres[COUNT];
    for (uint32_t workers = 1; workers <= 3; workers++) {
        heed_group_def def = heed_default_group_def();
        def.bands = (heed_bands){thresholds, (float[]){1, 0, 4}, 3, true};
        def.workers = make_test_workers(workers);
        def.kernel = kernel;
        heed_group* group = NULL;
        CHECK_OK(heed_group_create(&def, &group));
        rng r = {2};
        uint32_t hash = 0;
        for (int frame = 0; frame < 4; frame++) {
            test_camera camera = random_camera(&r, frame, 10, 100);
            for (int i = 0; i < COUNT; i += 1 + 10 * frame) {
                spheres[i] = make_borderline_sphere(&r, &camera, thresholds);
            }
            CHECK_OK(heed_group_update(group, &camera.view, spheres, COUNT, sizeof spheres[0]));
            heed_group_events events = heed_group_get_events(group);
            hash_bytes(&hash, events.items, events.count * sizeof *events.items);
        }
        CHECK_EQUAL(heed_group_get_stats(group).worker_count, workers);
        CHECK_EQUAL(hash, GROUP_HASH);
        heed_group_destroy(group);
    }
}

static void a_group_is_the_same_with_any_workers(void) {
    for_each_kernel(check_group_hash);
}

int main(void) {
    RUN(kernels_agree_bit_for_bit);
    RUN(a_group_is_the_same_with_any_workers);
}
