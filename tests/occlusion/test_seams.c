// Meshes that merely meet or cross hide things together, at every resolution.
#include "occlusion/fixture.h"
#include "occlusion/ray_caster.h"

enum {
    /// A wall has this many courses of this many bricks, and each brick is BRICK_SIZE square.
    COURSE_COUNT = 6,
    BRICK_SIZE = 8,
    PROBE_COUNT = 10,
};

static const heed_resolution resolutions[] = {{64, 64},     {320, 180},   {1280, 720}, {1920, 1080},
                                              {3840, 2160}, {7680, 4320}, {8192, 8192}};
static uint64_t seed;
static caster reference;
static heed_depth_buffer* buffer;

static heed_mat4 make_transform(point x_axis, point y_axis, point origin) {
    point z_axis = cross_product(x_axis, y_axis);
    const point rows[] = {x_axis, y_axis, add_scaled((point){0, 0, 0}, z_axis, 1 / norm(x_axis)), origin};
    heed_mat4 transform = make_translation(0, 0, 0);
    for (int i = 0; i < 4; i++) {
        heed_vec3 row = point_to_float(rows[i]);
        memcpy(&transform.m[4 * i], &row, sizeof row);
    }
    return transform;
}

/// The corners are integers and the transform is shared, so the bricks meet exactly. Every joint is a T-junction.
static void add_bricks(heed_scene* scene, const heed_mat4* transform) {
    for (int course = -COURSE_COUNT / 2; course < COURSE_COUNT / 2; course++) {
        for (int brick = -COURSE_COUNT / 2; brick < COURSE_COUNT / 2; brick++) {
            float x = (float)(brick * BRICK_SIZE + 3 * (course & 1)), y = (float)(course * BRICK_SIZE);
            heed_occluder_id id;
            CHECK_OK(
                heed_scene_add_box(scene, (heed_box){{x, y, 0}, {x + BRICK_SIZE, y + BRICK_SIZE, 0}}, transform, &id));
        }
    }
}

/// Draws a turned and tilted wall, and adds to the counts of the probes behind its middle and of the visible ones.
static void probe_random_wall(rng* r, camera_style style, heed_resolution resolution, uint32_t* probe_count,
                              uint32_t* visible_count) {
    double sight = random_scale(r), origin_distance = random_one_in(r, 2) ? 1 : 100;
    test_camera camera = random_camera(r, style, origin_distance * sight, sight);
    camera.view.resolution = resolution;
    caster_start(&reference, &camera.view);
    double x = random_double(r, 0, resolution.width), y = random_double(r, 0, resolution.height);
    double depth = fmax(0.3 * sight, 1.5 * camera.near_distance), probe_depth = 0.9 * sight;
    point origin = caster_unproject(&reference, x, y, depth);
    double unit = depth * pow(2, random_double(r, -10, -6));
    point normal = add_scaled(camera.forward, random_direction(r), 0.3);
    point x_axis = cross_product(normal, random_direction(r)), y_axis = cross_product(normal, x_axis);
    heed_mat4 transform = make_transform(add_scaled((point){0, 0, 0}, x_axis, unit / norm(x_axis)),
                                         add_scaled((point){0, 0, 0}, y_axis, unit / norm(y_axis)), origin);
    heed_scene* scene = create_scene();
    add_bricks(scene, &transform);
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &camera.view));
    // The same wall in one piece tells which probes its outline and the near plane let it hide.
    heed_sphere probes[PROBE_COUNT];
    uint8_t are_hidden[PROBE_COUNT], are_expected[PROBE_COUNT];
    for (int i = 0; i < PROBE_COUNT; i++) {
        point center = add_scaled(caster_unproject(&reference, x, y, probe_depth), random_direction(r), 8 * unit);
        probes[i] = make_enclosing_sphere(center, unit * random_double(r, 0, 10));
    }
    CHECK_OK(heed_depth_buffer_test_spheres(buffer, &camera.view, probes, PROBE_COUNT, sizeof *probes, are_hidden));
    heed_scene_destroy(scene);
    scene = create_scene();
    const float half_size = BRICK_SIZE * COURSE_COUNT / 2.0f - 4;
    heed_occluder_id id;
    CHECK_OK(
        heed_scene_add_box(scene, (heed_box){{-half_size, -half_size, 0}, {half_size, half_size, 0}}, &transform, &id));
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &camera.view));
    CHECK_OK(heed_depth_buffer_test_spheres(buffer, &camera.view, probes, PROBE_COUNT, sizeof *probes, are_expected));
    heed_scene_destroy(scene);
    for (int i = 0; i < PROBE_COUNT; i++) {
        *probe_count += are_expected[i];
        *visible_count += are_expected[i] && !are_hidden[i];
    }
}

static void t_junctions_hide_as_one_piece_does(void) {
    uint32_t total_visible_count = 0, round_count = (is_quick_run() ? 2 : 15) * STYLE_PLANES;
    for (size_t i = 0; i < COUNT_OF(resolutions); i++) {
        uint32_t probe_count = 0, visible_count = 0;
        for (uint32_t round = 0; round < round_count; round++) {
            probe_random_wall(&(rng){seed << 32 | round}, round % STYLE_PLANES, resolutions[i], &probe_count,
                              &visible_count);
        }
        printf("  %u wide: %u of %u visible\n", resolutions[i].width, visible_count, probe_count);
        CHECK(probe_count > round_count * PROBE_COUNT / 2);
        total_visible_count += visible_count;
    }
    CHECK_EQUAL(total_visible_count, 0);
}

/// Each brick has another scale, so rounding leaves seams of about a float's precision between them.
static heed_scene* create_scaled_bricks(rng* r) {
    heed_scene* scene = create_scene();
    for (int i = 0; i < 100; i++) {
        int course = i / 10;
        float scale = random_float(r, 0.3, 3);
        heed_mat4 transform =
            make_translation((float)(i % 10) - 5 + 0.37f * (float)(course % 2), (float)course - 5, -10);
        transform.m[0] = transform.m[5] = scale;
        heed_occluder_id id;
        CHECK_OK(heed_scene_add_box(scene, (heed_box){{0, 0, 0}, {1 / scale, 1 / scale, 0}}, &transform, &id));
    }
    return scene;
}

static void bricks_with_their_own_transforms_hide_together(void) {
    rng r = {seed};
    uint32_t total_visible_count = 0;
    for (size_t i = 0; i < COUNT_OF(resolutions); i++) {
        uint32_t visible_count = 0;
        for (int round = 0; round < 20; round++) {
            heed_scene* scene = create_scaled_bricks(&r);
            heed_lens lens;
            heed_vec3 position = random_point(&r, 1), up = {random_float(&r, -2, 2), 1, 0};
            CHECK_OK(heed_lens_look_at(position, (heed_vec3){0, 0, -10}, up, 1.2f, 1.6f, 0.1f, 100, &lens));
            heed_view view = heed_lens_view(&lens);
            view.resolution = resolutions[i];
            CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
            visible_count += !hides_sphere(buffer, &view, (heed_sphere){{0, 0, -30}, 3});
            heed_scene_destroy(scene);
        }
        printf("  %u wide: %u visible\n", resolutions[i].width, visible_count);
        total_visible_count += visible_count;
    }
    CHECK_EQUAL(total_visible_count, 0);
}

static void walls_that_cross_hide_together(void) {
    const heed_sphere sphere = {{0, 0, -20}, 4};
    for (size_t i = 0; i < COUNT_OF(resolutions); i++) {
        heed_scene* scene = create_scene();
        heed_view view = make_simple_view();
        view.resolution = resolutions[i];
        for (int side = -1; side <= 1; side += 2) {
            CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
            CHECK(!hides_sphere(buffer, &view, sphere));
            // Each starts before the sphere, and cuts through its side.
            heed_vec3 a = {-4 * (float)side, -9, -4.5f}, b = {9 * (float)side, -9, -30};
            heed_vec3 c = {b.x, 9, b.z}, d = {a.x, 9, a.z};
            add_triangles(scene, (heed_vec3[]){a, b, c, a, c, d}, 6, make_translation(0, 0, 0));
        }
        CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
        CHECK(hides_sphere(buffer, &view, sphere));
        heed_scene_destroy(scene);
    }
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    buffer = create_buffer(HEED_KERNEL_BEST);
    RUN(walls_that_cross_hide_together);
    RUN(bricks_with_their_own_transforms_hide_together);
    RUN(t_junctions_hide_as_one_piece_does);
    heed_depth_buffer_destroy(buffer);
}
