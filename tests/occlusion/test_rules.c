// What hides what, one example to a rule.
#include "occlusion/fixture.h"

static void a_wall_hides_only_what_is_wholly_behind_it(void) {
    heed_scene* scene = create_scene();
    CHECK(!scene_hides(scene, make_sphere(0, -20)));
    add_wall(scene, make_wall(-5, 5, -10));
    CHECK(scene_hides(scene, make_sphere(0, -20)));
    CHECK(scene_hides(scene, make_sphere(0, -11.2f)));
    CHECK(scene_hides(scene, make_sphere(7.5f, -20)));
    CHECK(!scene_hides(scene, make_sphere(9.5f, -20)));
    CHECK(!scene_hides(scene, make_sphere(0, -10.9f)));
    CHECK(!scene_hides(scene, make_sphere(0, -5)));
    CHECK(!scene_hides(scene, make_sphere(0, 0)));
    heed_scene_destroy(scene);
}

static void invalid_bounds_are_not_occluded(void) {
    heed_scene* scene = create_scene();
    add_wall(scene, (heed_box){{-50, -50, -10}, {50, 50, -10}});
    heed_view view = make_occluding_view();
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    heed_box box = heed_box_from_sphere(make_sphere(0, -20));
    CHECK(hides_box(buffer, &view, box));
    for (size_t i = 0; i < 6; i++) {
        heed_box invalid_box = box;
        heed_sphere invalid_sphere = make_sphere(0, -20);
        memcpy((char*)&invalid_box + i * sizeof(float), &(float){NAN}, sizeof(float));
        memcpy((char*)&invalid_sphere + i % 4 * sizeof(float), &(float){NAN}, sizeof(float));
        CHECK(!hides_box(buffer, &view, invalid_box));
        CHECK(!hides_sphere(buffer, &view, invalid_sphere));
    }
    CHECK(!hides_box(buffer, &view, (heed_box){{1, -1, -21}, {-1, 1, -19}}));
    CHECK(!hides_box(buffer, &view, (heed_box){{-1, -1, -19}, {1, 1, -21}}));
    const float huge[] = {15, 1e19f, 1e30f, 3e38f, INFINITY};
    for (size_t i = 0; i < COUNT_OF(huge); i++) {
        float size = huge[i];
        CHECK(!hides_sphere(buffer, &view, (heed_sphere){{0, 0, -20}, size}));
        CHECK(!hides_sphere(buffer, &view, (heed_sphere){{0, 0, -20}, -size}));
        CHECK(!hides_box(buffer, &view, (heed_box){{-size, -size, -size}, {size, size, size}}));
        CHECK(!hides_box(buffer, &view, (heed_box){{-size, -size, -size}, {size, size, -5}}));
    }
    CHECK(hides_sphere(buffer, &view, (heed_sphere){{0, 0, -20}, -1}));
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(scene);
}

static void a_margin_grows_the_bounds(void) {
    heed_scene* scene = create_scene();
    add_wall(scene, make_wall(-5, 5, -10));
    heed_view view = make_occluding_view();
    CHECK(scene_hides_from(scene, view, make_sphere(7.5f, -20)));
    CHECK(scene_hides_from(scene, view, make_sphere(0, -12)));
    view.margin = 2;
    CHECK(!scene_hides_from(scene, view, make_sphere(7.5f, -20)));
    CHECK(!scene_hides_from(scene, view, make_sphere(0, -12)));
    CHECK(scene_hides_from(scene, view, make_sphere(0, -20)));
    heed_scene_destroy(scene);
}

static void a_mesh_never_hides_its_own_bounds(void) {
    rng r = {1};
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    for (uint32_t i = 0; i < 600; i++) {
        double sight = random_scale(&r);
        test_camera camera = random_camera(&r, i % STYLE_PLANES, i % 5 == 0 ? 1000 * sight : sight, sight);
        camera.view.resolution = (heed_resolution){97, 61};
        heed_vec3 middle = point_to_float(add_scaled(camera.eye, camera.forward, 0.7 * sight));
        heed_box box = heed_box_from_sphere((heed_sphere){middle, (float)(sight / 10)});
        box.min.z = i % 7 < 3 ? box.max.z : box.min.z;
        heed_scene* scene = create_scene();
        add_wall(scene, box);
        CHECK_OK(heed_depth_buffer_draw(buffer, scene, &camera.view));
        if (heed_depth_buffer_get_stats(buffer).polygon_count > 0) {
            CHECK(!hides_box(buffer, &camera.view, box));
            CHECK(!hides_sphere(buffer, &camera.view, heed_sphere_from_box(box)));
        }
        heed_scene_destroy(scene);
    }
    heed_scene* scene = create_scene();
    add_occluder(scene, add_mesh(scene, make_square_def()), make_translation(0, 0, 0));
    heed_view view = make_occluding_view();
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    CHECK(!hides_box(buffer, &view, make_wall(-5, 5, -10)));
    // A decal lies in the wall's own plane.
    CHECK(!hides_box(buffer, &view, (heed_box){{-1, -1, -10}, {1, 1, -10}}));
    heed_scene_destroy(scene);
    heed_depth_buffer_destroy(buffer);
}

static void a_box_hides_nothing_from_inside(void) {
    heed_scene* scene = create_scene();
    heed_occluder_id room = add_wall(scene, (heed_box){{-5, -5, -5}, {5, 5, 5}});
    CHECK(!scene_hides(scene, make_sphere(0, -20)));
    heed_mat4 ahead = make_translation(0, 0, -7);
    CHECK_OK(heed_scene_move_occluder(scene, room, &ahead));
    CHECK(scene_hides(scene, make_sphere(0, -20)));
    // The near plane cuts the box open, though the camera is outside it.
    ahead = make_translation(0, 0, -5.5f);
    CHECK_OK(heed_scene_move_occluder(scene, room, &ahead));
    CHECK(!scene_hides(scene, make_sphere(0, -20)));
    heed_scene_destroy(scene);
}

static void only_what_is_beyond_the_near_plane_hides(void) {
    heed_scene* scene = create_scene();
    add_wall(scene, make_wall(-5, 5, -0.99f));
    CHECK(!scene_hides(scene, make_sphere(0, -20)));
    add_wall(scene, (heed_box){{2, -50, -50}, {3, 50, 50}});
    CHECK(scene_hides(scene, make_sphere(10, -20)));
    CHECK(!scene_hides(scene, make_sphere(-10, -20)));
    add_wall(scene, make_wall(-5, 5, -1.01f));
    CHECK(scene_hides(scene, make_sphere(0, -20)));
    heed_scene_destroy(scene);
}

static void a_lens_may_have_no_near_distance(void) {
    heed_scene* scene = create_scene();
    add_wall(scene, (heed_box){{2, -50, -50}, {3, 50, 50}});
    heed_view view = make_occluding_view();
    view.camera.lens.near_distance = 0;
    view.camera.lens.far_distance = INFINITY;
    CHECK(scene_hides_from(scene, view, make_sphere(10, -20)));
    CHECK(!scene_hides_from(scene, view, make_sphere(-10, -20)));
    CHECK(!scene_hides_from(scene, view, (heed_sphere){{0.5f, 0, -1}, 0.1f}));
    heed_scene_destroy(scene);
}

static void huge_occluders_are_ordinary(void) {
    const float sizes[] = {1e3f, 1e5f, 1e7f, 1e12f, 1e20f, 3e38f};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        heed_scene* scene = create_scene();
        add_wall(scene, (heed_box){{-sizes[i], -2, -sizes[i]}, {sizes[i], -2, sizes[i]}});
        CHECK(!scene_hides(scene, make_sphere(0, -20)));
        CHECK(!scene_hides(scene, (heed_sphere){{0, -1.5f, -5}, 0.2f}));
        // Past that, the error bound may leave it visible.
        CHECK(scene_hides(scene, (heed_sphere){{0, -12, -20}, 1}) || sizes[i] > 1e5f);
        heed_scene_destroy(scene);
    }
}

static void the_front_is_as_stated_and_survives_a_mirror(void) {
    heed_view from_behind = make_occluding_view();
    from_behind.camera.lens.position.z = -20;
    from_behind.camera.lens.forward.z = 1;
    for (heed_front front = 0; front <= HEED_FRONT_BOTH_SIDES; front++) {
        for (int is_mirrored = 0; is_mirrored < 2; is_mirrored++) {
            heed_scene* scene = create_scene();
            heed_mesh_def def = make_square_def();
            def.front = front;
            heed_mat4 transform = make_translation(0, 0, 0);
            transform.m[0] = is_mirrored ? -1 : 1;
            add_occluder(scene, add_mesh(scene, def), transform);
            bool faces_us = front == HEED_FRONT_RIGHT_HANDED_CCW || front == HEED_FRONT_LEFT_HANDED_CW;
            CHECK_EQUAL(scene_hides(scene, make_sphere(0, -20)), faces_us || front == HEED_FRONT_BOTH_SIDES);
            CHECK_EQUAL(scene_hides_from(scene, from_behind, make_sphere(0, 0)), !faces_us);
            heed_scene_destroy(scene);
        }
    }
}

static void an_orthographic_view_may_start_behind_its_camera(void) {
    heed_scene* scene = create_scene();
    add_wall(scene, make_wall(-5, 5, 10));
    heed_mat4 projection;
    CHECK_OK(heed_mat4_orthographic(20, 20, -30, 30, HEED_DEPTH_REVERSED, &projection));
    heed_view view = heed_matrix_view(&projection, HEED_DEPTH_REVERSED, (heed_vec3){0, 0, 0});
    view.resolution = (heed_resolution){100, 100};
    CHECK(scene_hides_from(scene, view, make_sphere(3, 5)));
    CHECK(scene_hides_from(scene, view, make_sphere(3, -25)));
    CHECK(!scene_hides_from(scene, view, make_sphere(4.5f, -25)));
    CHECK(!scene_hides_from(scene, view, make_sphere(0, 15)));
    heed_scene_destroy(scene);
}

static void depths_come_in_rows_from_the_top(void) {
    heed_scene* scene = create_scene();
    add_wall(scene, (heed_box){{-20, 0, -10}, {0, 20, -10}});
    add_wall(scene, (heed_box){{-10, 10, -20}, {-5, 15, -20}});
    add_wall(scene, make_wall(-5, 5, 10));
    heed_view view = make_occluding_view();
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    float* depths = read_depths(buffer);
    for (int i = 0; i < 200 * 200; i++) {
        CHECK(i % 200 < 100 && i / 200 < 100 ? depths[i] >= 10 && depths[i] < 10.01f : depths[i] == INFINITY);
    }
    free(depths);
    // One wall is hidden by the first, and the other is behind the camera.
    heed_depth_buffer_stats stats = heed_depth_buffer_get_stats(buffer);
    CHECK_EQUAL(stats.occluder_count, 1);
    CHECK(stats.polygon_count == 1 || stats.polygon_count == 2);
    CHECK_EQUAL(stats.kernel, heed_best_kernel());
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(scene);
}

/// Slightly uneven depths make more tiles wait for their turn than the drawing order has capacity for.
static void every_tile_of_a_vast_mosaic_is_drawn(void) {
    const uint32_t side = 160;
    rng r = {1};
    heed_scene* scene = create_scene();
    heed_mesh_id tile = {0};
    CHECK_OK(heed_scene_add_box_mesh(scene, (heed_box){{-10, -10, -10}, {-9.875f, -9.875f, -10}}, &tile));
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            add_occluder(scene, tile, make_translation((float)column / 8, (float)row / 8, random_float(&r, 0, 0.001)));
        }
    }
    heed_view view = make_simple_view();
    view.resolution = (heed_resolution){2 * side, 2 * side};
    view.occlusion_limit = 0;
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    float* depths = read_depths(buffer);
    for (uint32_t pixel = 0; pixel < 4 * side * side; pixel++) {
        CHECK_NEAR(depths[pixel], 10, 0.1);
    }
    free(depths);
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(scene);
}

static bool grid_hides(uint32_t side, float distance) {
    static heed_vec3 vertices[6 * 40 * 40];
    heed_mesh_def def = make_square_def();
    for (uint32_t i = 0; i < 6 * side * side; i++) {
        uint32_t column = i / 6 % side, row = i / 6 / side;
        heed_vec3 corner = def.vertices[((const uint32_t*)def.indices)[i % 6]];
        column += corner.x > 0;
        row += corner.y > 0;
        // The lines zigzag, or the cells would be joined into a few large ones.
        vertices[i] = (heed_vec3){(float)column * 10 / (float)side - 5 + (float)(row % 2) / 64,
                                  (float)row * 10 / (float)side - 5 + (float)(column % 2) / 64, -distance};
    }
    def.vertices = vertices;
    def.indices = NULL;
    def.vertex_count = 6 * side * side;
    def.triangle_count = 2 * side * side;
    heed_scene* scene = create_scene();
    add_occluder(scene, add_mesh(scene, def), make_translation(0, 0, 0));
    bool is_hidden = scene_hides(scene, make_sphere(0, -90));
    heed_scene_destroy(scene);
    return is_hidden;
}

static void only_an_occluder_both_small_and_dense_is_left_out(void) {
    CHECK(grid_hides(40, 20) && grid_hides(16, 70));
    CHECK(!grid_hides(40, 70));
}

int main(void) {
    RUN(a_wall_hides_only_what_is_wholly_behind_it);
    RUN(invalid_bounds_are_not_occluded);
    RUN(a_margin_grows_the_bounds);
    RUN(a_mesh_never_hides_its_own_bounds);
    RUN(a_box_hides_nothing_from_inside);
    RUN(only_what_is_beyond_the_near_plane_hides);
    RUN(a_lens_may_have_no_near_distance);
    RUN(huge_occluders_are_ordinary);
    RUN(the_front_is_as_stated_and_survives_a_mirror);
    RUN(an_orthographic_view_may_start_behind_its_camera);
    RUN(depths_come_in_rows_from_the_top);
    RUN(only_an_occluder_both_small_and_dense_is_left_out);
    RUN(every_tile_of_a_vast_mosaic_is_drawn);
}
