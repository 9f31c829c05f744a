#include "support/cameras.h"
#include "support/check.h"

#include <float.h>

static void check_point(heed_vec3 actual, double x, double y, double z, double tolerance) {
    CHECK_NEAR(get_distance(to_point(actual), (point){x, y, z}), 0, tolerance);
}

/// The frustum of make_simple_view.
static void check_simple_frustum(const heed_frustum* frustum) {
    const double s = sqrt(0.5);
    const double expected[6][4] = {{0, 0, 1, 1}, {0, 0, -1, -100}, {-s, 0, s, 0},
                                   {s, 0, s, 0}, {0, s, s, 0},     {0, -s, s, 0}};
    for (int i = 0; i < 6; i++) {
        check_point(frustum->planes[i].normal, expected[i][0], expected[i][1], expected[i][2], 1e-6);
        CHECK_NEAR(frustum->planes[i].offset, expected[i][3], i == HEED_SIDE_FAR ? 0.02 : 1e-5);
    }
    heed_vec3 corners[8];
    CHECK_OK(heed_frustum_get_corners(frustum, corners));
    for (int i = 0; i < 8; i++) {
        double depth = i < 4 ? 1 : 100;
        bool is_right = i % 4 == 1 || i % 4 == 2;
        check_point(corners[i], is_right ? depth : -depth, i % 4 < 2 ? depth : -depth, -depth, 3e-4 * depth);
    }
}

static void every_source_gives_the_same_planes_and_corners(void) {
    heed_frustum frustum;
    heed_view view = make_simple_view();
    CHECK_OK(heed_frustum_from_lens(&view.camera.lens, &frustum));
    check_simple_frustum(&frustum);

    for (heed_depth depth = HEED_DEPTH_ZERO_TO_ONE; depth <= HEED_DEPTH_REVERSED; depth++) {
        heed_mat4 projection;
        CHECK_OK(heed_mat4_perspective(1.5707964f, 1, 1, 100, depth, &projection));
        CHECK_OK(heed_frustum_from_matrix(&projection, depth, &frustum));
        check_simple_frustum(&frustum);
    }

    heed_plane outward[6] = {{{0, 0, 2}, 2}, {{0, 0, -3}, -300}, {{-1, 0, 1}, 0},
                             {{5, 0, 5}, 0}, {{0, 1, 1}, 0},     {{0, -1, 1}, 0}};
    CHECK_OK(heed_frustum_from_planes(outward, &frustum));
    check_simple_frustum(&frustum);

    heed_plane unity[6] = {{{1, 0, -1}, 0},  {{-1, 0, -1}, 0}, {{0, 1, -1}, 0},
                           {{0, -1, -1}, 0}, {{0, 0, -1}, -1}, {{0, 0, 1}, 100}};
    CHECK_OK(heed_frustum_from_unity_planes(unity, &frustum));
    check_simple_frustum(&frustum);
}

static void check_open_far_plane(const heed_frustum* frustum) {
    check_point(frustum->planes[HEED_SIDE_FAR].normal, 0, 0, 0, 0);
    CHECK_EQUAL(frustum->planes[HEED_SIDE_FAR].offset, -FLT_MAX);
    CHECK_EQUAL(heed_frustum_contains_point(frustum, (heed_vec3){0, 0, -1e30f}), HEED_CONTAINS);
    CHECK_EQUAL(heed_frustum_contains_point(frustum, (heed_vec3){0, 0, 3}), HEED_DISJOINT);
    heed_vec3 corners[8];
    CHECK_EQUAL(heed_frustum_get_corners(frustum, corners), HEED_ERROR_UNBOUNDED_FRUSTUM);
}

static void a_far_plane_that_is_infinite_or_lost_to_rounding_stays_open(void) {
    heed_frustum frustum;
    heed_mat4 projection;
    for (heed_depth depth = HEED_DEPTH_ZERO_TO_ONE; depth <= HEED_DEPTH_REVERSED; depth++) {
        CHECK_OK(heed_mat4_perspective(1, 1, 0.05f, INFINITY, depth, &projection));
        CHECK_OK(heed_frustum_from_matrix(&projection, depth, &frustum));
        check_open_far_plane(&frustum);
    }
    CHECK_OK(heed_mat4_perspective(1, 1, 0.02f, 3e6f, HEED_DEPTH_MINUS_ONE_TO_ONE, &projection));
    CHECK_OK(heed_frustum_from_matrix(&projection, HEED_DEPTH_MINUS_ONE_TO_ONE, &frustum));
    check_open_far_plane(&frustum);

    heed_lens lens = make_simple_view().camera.lens;
    lens.far_distance = INFINITY;
    CHECK_OK(heed_frustum_from_lens(&lens, &frustum));
    check_open_far_plane(&frustum);
}

static void a_lens_keeps_a_distant_far_plane_exact(void) {
    heed_lens lens = make_simple_view().camera.lens;
    lens.near_distance = 0.02f;
    lens.far_distance = 3e6f;
    heed_frustum frustum;
    CHECK_OK(heed_frustum_from_lens(&lens, &frustum));
    CHECK_EQUAL(frustum.planes[HEED_SIDE_FAR].offset, -3e6f);
}

static void a_far_plane_that_misses_an_edge_leaves_no_corners(void) {
    heed_view view = make_simple_view();
    heed_frustum frustum;
    CHECK_OK(heed_frustum_from_lens(&view.camera.lens, &frustum));
    frustum.planes[HEED_SIDE_FAR] = (heed_plane){{0.8f, 0, -0.6f}, -50};
    heed_vec3 corners[8];
    CHECK_EQUAL(heed_frustum_get_corners(&frustum, corners), HEED_ERROR_UNBOUNDED_FRUSTUM);
}

static void random_frustums_hold_what_their_cameras_see(void) {
    rng r = {5};
    for (int i = 0; i < 3000; i++) {
        double scale = random_scale(&r);
        test_camera camera = random_camera(&r, random_below(&r, STYLE_COUNT), scale, scale);
        const heed_camera* source = &camera.view.camera;
        heed_frustum frustum;
        CHECK_OK(source->kind == HEED_CAMERA_LENS ? heed_frustum_from_lens(&source->lens, &frustum)
                 : source->kind == HEED_CAMERA_MATRIX
                     ? heed_frustum_from_matrix(&source->view_projection, source->depth, &frustum)
                     : heed_frustum_from_planes(camera.view.planes, &frustum));
        for (int k = 0; k < 20; k++) {
            CHECK(heed_frustum_intersects_point(&frustum, point_to_float(random_visible_point(&r, &camera))));
        }
        heed_vec3 corners[8];
        if (source->kind != HEED_CAMERA_MATRIX) {
            CHECK_OK(heed_frustum_get_corners(&frustum, corners));
            point ray =
                add_scaled(add_scaled(camera.forward, camera.right, camera.left_edge), camera.up, camera.bottom_edge);
            CHECK_NEAR(get_distance(to_point(corners[7]), add_scaled(camera.eye, ray, camera.far_distance)), 0,
                       1e-4 * scale);
        }
    }
}

static void bad_cameras_are_rejected_by_cause(void) {
    heed_frustum frustum;
    heed_mat4 matrix = {{0}};
    CHECK_EQUAL(heed_frustum_from_matrix(&matrix, HEED_DEPTH_REVERSED, &frustum), HEED_ERROR_EMPTY_MATRIX);
    CHECK_EQUAL(heed_frustum_from_matrix(&matrix, 0, &frustum), HEED_ERROR_UNKNOWN_OPTION);
    CHECK_EQUAL(heed_frustum_from_matrix(NULL, HEED_DEPTH_REVERSED, &frustum), HEED_ERROR_NULL_POINTER);
    matrix.m[7] = NAN;
    CHECK_EQUAL(heed_frustum_from_matrix(&matrix, HEED_DEPTH_REVERSED, &frustum), HEED_ERROR_NOT_FINITE);

    heed_lens lenses[6];
    for (int i = 0; i < 6; i++) {
        lenses[i] = make_simple_view().camera.lens;
    }
    lenses[0].position.y = INFINITY;
    lenses[1].up = (heed_vec3){0, 0, 0};
    lenses[2].forward.y = -0.2f;
    lenses[3].tan_left = 1;
    lenses[4].far_distance = 1;
    lenses[5].near_distance = -1;
    const heed_result causes[] = {HEED_ERROR_NOT_FINITE,    HEED_ERROR_ZERO_DIRECTION, HEED_ERROR_LENS_AXES,
                                  HEED_ERROR_FIELD_OF_VIEW, HEED_ERROR_CLIP_DISTANCES, HEED_ERROR_CLIP_DISTANCES};
    for (int i = 0; i < 6; i++) {
        CHECK_EQUAL(heed_frustum_from_lens(&lenses[i], &frustum), causes[i]);
    }
    heed_plane planes[6] = {[4] = {{0, 1, 0}, NAN}};
    CHECK_EQUAL(heed_frustum_from_planes(planes, &frustum), HEED_ERROR_NOT_FINITE);
}

int main(void) {
    RUN(every_source_gives_the_same_planes_and_corners);
    RUN(a_far_plane_that_is_infinite_or_lost_to_rounding_stays_open);
    RUN(a_lens_keeps_a_distant_far_plane_exact);
    RUN(a_far_plane_that_misses_an_edge_leaves_no_corners);
    RUN(random_frustums_hold_what_their_cameras_see);
    RUN(bad_cameras_are_rejected_by_cause);
}
