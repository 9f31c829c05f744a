// Views, projections and their product, judged by where they send points.
#include "support/check.h"
#include "support/random.h"

#include <float.h>

#define PI 3.14159265358979323846
#define ITERATION_COUNT 5000

static const heed_vec3 origin = {0, 0, 0};
static const heed_vec3 ahead = {0, 0, -1};
static const heed_vec3 y_up = {0, 1, 0};
static const heed_depth any_depth = HEED_DEPTH_ZERO_TO_ONE;

static const struct {
    heed_depth depth;
    double at_near, at_far;
} depth_ranges[] = {{HEED_DEPTH_ZERO_TO_ONE, 0, 1}, {HEED_DEPTH_MINUS_ONE_TO_ONE, -1, 1}, {HEED_DEPTH_REVERSED, 1, 0}};

static double compute_length(heed_vec3 v) {
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

static double transform_coordinate(const heed_mat4* matrix, int axis, double x, double y, double z) {
    const float* m = matrix->m + axis;
    return m[0] * x + m[4] * y + m[8] * z + m[12];
}

static double project_coordinate(const heed_mat4* matrix, int axis, double x, double y, double z) {
    return transform_coordinate(matrix, axis, x, y, z) / transform_coordinate(matrix, 3, x, y, z);
}

static void check_matrix(heed_mat4 actual, heed_mat4 expected, double tolerance) {
    for (int i = 0; i < 16; i++) {
        CHECK_NEAR(actual.m[i], expected.m[i], tolerance);
    }
}

static void multiply_applies_first_then_second(void) {
    heed_mat4 move = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1}};
    heed_mat4 turn = {{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1}};
    check_matrix(heed_mat4_multiply(&move, &turn), (heed_mat4){{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 2, 0, -2, 1, 6, 1}}, 0);
    check_matrix(heed_mat4_multiply(&turn, &move), (heed_mat4){{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1}}, 0);
    CHECK(isnan(heed_mat4_multiply(NULL, &move).m[0]));
    CHECK(isnan(heed_mat4_multiply(&move, NULL).m[15]));
}

static void multiply_rounds_once(void) {
    heed_mat4 cancelling = {{1e8f, 1, -1e8f, 2}};
    heed_mat4 ones = {{[0] = 1, [4] = 1, [8] = 1, [12] = 1}};
    CHECK_EQUAL(heed_mat4_multiply(&cancelling, &ones).m[0], 3);
}

static void look_at_example(void) {
    heed_mat4 view;
    CHECK_OK(heed_mat4_look_at((heed_vec3){1, 2, 3}, (heed_vec3){9, 2, 3}, (heed_vec3){4, 3, 0}, &view));
    check_matrix(view, (heed_mat4){{0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, -3, -2, 1, 1}}, 0);
}

static void look_at_is_a_rigid_move_onto_minus_z(void) {
    rng r = {1};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        heed_vec3 eye = random_point(&r, random_scale(&r));
        heed_vec3 target = random_point(&r, random_scale(&r));
        heed_vec3 up = random_point(&r, random_scale(&r));
        heed_mat4 view;
        CHECK_OK(heed_mat4_look_at(eye, target, up, &view));

        double distance = compute_length((heed_vec3){target.x - eye.x, target.y - eye.y, target.z - eye.z});
        for (int axis = 0; axis < 3; axis++) {
            CHECK_NEAR(transform_coordinate(&view, axis, eye.x, eye.y, eye.z), 0, 6e-8 * compute_length(eye));
            CHECK_NEAR(transform_coordinate(&view, axis, target.x, target.y, target.z), axis == 2 ? -distance : 0,
                       3e-7 * (compute_length(eye) + distance));
        }
        const float* m = view.m;
        CHECK_NEAR(m[0] * up.x + m[4] * up.y + m[8] * up.z, 0, 3e-7 * compute_length(up));
        CHECK(m[1] * up.x + m[5] * up.y + m[9] * up.z > 0);
        // X cross Y is Z, with unit length: right-handed, and no scale.
        CHECK_NEAR(m[4] * m[9] - m[8] * m[5], m[2], 3e-7);
        CHECK_NEAR(m[8] * m[1] - m[0] * m[9], m[6], 3e-7);
        CHECK_NEAR(m[0] * m[5] - m[4] * m[1], m[10], 3e-7);
    }
}

static void look_at_accepts_a_camera_nudged_off_the_vertical(void) {
    heed_mat4 view;
    CHECK_OK(heed_mat4_look_at((heed_vec3){0, 100, 1e-4f}, origin, y_up, &view));
    CHECK_NEAR(view.m[0], 1, 1e-7);
}

static void perspective_examples(void) {
    heed_mat4 m;
    CHECK_OK(heed_mat4_perspective((float)(PI / 2), 2, 1, 3, HEED_DEPTH_MINUS_ONE_TO_ONE, &m));
    check_matrix(m, (heed_mat4){{[0] = 0.5f, [5] = 1, [10] = -2, [11] = -1, [14] = -3}}, 2e-7);
    CHECK_OK(heed_mat4_perspective((float)(PI / 2), 2, 0.25f, INFINITY, HEED_DEPTH_REVERSED, &m));
    check_matrix(m, (heed_mat4){{[0] = 0.5f, [5] = 1, [11] = -1, [14] = 0.25f}}, 2e-7);
    CHECK_EQUAL(m.m[10], 0);
}

static void perspective_sends_corners_to_corners(void) {
    rng r = {2};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        float fov_y = random_float(&r, 0.01, 3.1);
        float aspect = random_float(&r, 0.2, 5);
        float near_distance = (float)random_scale(&r);
        float far_distance = random_one_in(&r, 4) ? INFINITY : near_distance * (float)(2 + random_scale(&r));
        double tan_y = tan(0.5 * fov_y);
        for (size_t i = 0; i < COUNT_OF(depth_ranges); i++) {
            heed_mat4 m;
            CHECK_OK(heed_mat4_perspective(fov_y, aspect, near_distance, far_distance, depth_ranges[i].depth, &m));
            CHECK_NEAR(project_coordinate(&m, 0, tan_y * aspect, tan_y, -1), 1, 1e-7);
            CHECK_NEAR(project_coordinate(&m, 1, tan_y * aspect, tan_y, -1), 1, 1e-7);
            CHECK_NEAR(project_coordinate(&m, 2, 0, 0, -near_distance), depth_ranges[i].at_near, 5e-7);
            CHECK_NEAR(project_coordinate(&m, 2, 0, 0, -fmin(far_distance, 1e30)), depth_ranges[i].at_far, 5e-7);
        }
    }
}

static void orthographic_sends_corners_to_corners(void) {
    rng r = {3};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        double scale = random_scale(&r);
        float width = (float)random_scale(&r);
        float height = (float)random_scale(&r);
        float near_distance = random_float(&r, -scale, scale);
        float far_distance = near_distance + random_float(&r, 0.5 * scale, 10 * scale);
        for (size_t i = 0; i < COUNT_OF(depth_ranges); i++) {
            heed_mat4 m;
            CHECK_OK(heed_mat4_orthographic(width, height, near_distance, far_distance, depth_ranges[i].depth, &m));
            CHECK_NEAR(project_coordinate(&m, 0, width / 2, height / 2, -far_distance), 1, 1e-7);
            CHECK_NEAR(project_coordinate(&m, 1, width / 2, height / 2, -far_distance), 1, 1e-7);
            CHECK_NEAR(project_coordinate(&m, 2, 0, 0, -near_distance), depth_ranges[i].at_near, 1e-6);
            CHECK_NEAR(project_coordinate(&m, 2, 0, 0, -far_distance), depth_ranges[i].at_far, 1e-6);
        }
    }
}

static void lens_sees_what_the_matrices_see(void) {
    rng r = {4};
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        heed_vec3 eye = random_point(&r, random_scale(&r));
        heed_vec3 target = random_point(&r, random_scale(&r));
        float fov_y = random_float(&r, 0.01, 3.1);
        float aspect = random_float(&r, 0.2, 5);
        heed_lens lens;
        heed_mat4 view;
        CHECK_OK(heed_lens_look_at(eye, target, y_up, fov_y, aspect, 0.5f, 70, &lens));
        CHECK_OK(heed_mat4_look_at(eye, target, y_up, &view));

        const heed_vec3 axes[3] = {lens.right, lens.up, {-lens.forward.x, -lens.forward.y, -lens.forward.z}};
        for (int i = 0; i < 3; i++) {
            CHECK(axes[i].x == view.m[i] && axes[i].y == view.m[4 + i] && axes[i].z == view.m[8 + i]);
        }
        CHECK(lens.position.x == eye.x && lens.position.y == eye.y && lens.position.z == eye.z);
        CHECK(lens.near_distance == 0.5f && lens.far_distance == 70);
        CHECK(lens.tan_left == -lens.tan_right && lens.tan_bottom == -lens.tan_top);
        double tan_y = tan(0.5 * fov_y);
        CHECK(lens.tan_top >= tan_y && lens.tan_top <= tan_y * (1 + 2e-7));
        CHECK(lens.tan_right >= tan_y * aspect && lens.tan_right <= tan_y * aspect * (1 + 2e-7));
    }
}

static void only_a_lens_can_start_at_the_eye(void) {
    heed_lens lens;
    heed_mat4 m;
    CHECK_OK(heed_lens_look_at(origin, ahead, y_up, 1, 1, 0, INFINITY, &lens));
    CHECK(lens.near_distance == 0 && lens.far_distance == INFINITY);
    CHECK_EQUAL(heed_mat4_perspective(1, 1, 0, 10, any_depth, &m), HEED_ERROR_CLIP_DISTANCES);
}

// ---- Rejections ----

static void check_untouched(const void* output, size_t size) {
    for (size_t i = 0; i < size; i++) {
        CHECK_EQUAL(((const unsigned char*)output)[i], 0);
    }
}

static void bad_views_are_rejected(void) {
    const struct {
        heed_vec3 position, target, up;
        heed_result result;
    } cases[] = {
        {{NAN, 0, 0}, ahead, y_up, HEED_ERROR_NOT_FINITE},
        {origin, {0, INFINITY, 0}, y_up, HEED_ERROR_NOT_FINITE},
        {origin, ahead, {0, 1, NAN}, HEED_ERROR_NOT_FINITE},
        {ahead, ahead, y_up, HEED_ERROR_ZERO_DIRECTION},
        {origin, ahead, origin, HEED_ERROR_ZERO_DIRECTION},
        {origin, {0, -5, 0}, y_up, HEED_ERROR_PARALLEL_UP},
        {origin, {1, 2, 3}, {0.1f, 0.2f, 0.3f}, HEED_ERROR_PARALLEL_UP},
    };
    heed_mat4 m = {0};
    heed_lens lens = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_EQUAL(heed_mat4_look_at(cases[i].position, cases[i].target, cases[i].up, &m), cases[i].result);
        CHECK_EQUAL(heed_lens_look_at(cases[i].position, cases[i].target, cases[i].up, 1, 1, 1, 2, &lens),
                    cases[i].result);
    }
    check_untouched(&m, sizeof m);
    check_untouched(&lens, sizeof lens);
}

static void bad_perspectives_are_rejected(void) {
    const struct {
        float fov_y, aspect, near_distance, far_distance;
        heed_result result;
    } cases[] = {
        {NAN, 1, 1, 2, HEED_ERROR_NOT_FINITE},
        {1, INFINITY, 1, 2, HEED_ERROR_NOT_FINITE},
        {1, 1, INFINITY, INFINITY, HEED_ERROR_NOT_FINITE},
        {1, 1, 1, NAN, HEED_ERROR_NOT_FINITE},
        {0, 1, 1, 2, HEED_ERROR_FIELD_OF_VIEW},
        {(float)PI, 1, 1, 2, HEED_ERROR_FIELD_OF_VIEW},
        {60, 1, 1, 2, HEED_ERROR_FIELD_OF_VIEW},
        {1, 0, 1, 2, HEED_ERROR_FIELD_OF_VIEW},
        {1, 1, -1, 2, HEED_ERROR_CLIP_DISTANCES},
        {1, 1, 2, 2, HEED_ERROR_CLIP_DISTANCES},
        {1, 1, 2, -INFINITY, HEED_ERROR_CLIP_DISTANCES},
    };
    heed_mat4 m = {0};
    heed_lens lens = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float fov_y = cases[i].fov_y, aspect = cases[i].aspect;
        float near_distance = cases[i].near_distance, far_distance = cases[i].far_distance;
        CHECK_EQUAL(heed_mat4_perspective(fov_y, aspect, near_distance, far_distance, any_depth, &m), cases[i].result);
        CHECK_EQUAL(heed_lens_look_at(origin, ahead, y_up, fov_y, aspect, near_distance, far_distance, &lens),
                    cases[i].result);
    }
    CHECK_EQUAL(heed_mat4_perspective(1, 1, 1, 2, 0, &m), HEED_ERROR_UNKNOWN_OPTION);
    check_untouched(&m, sizeof m);
    check_untouched(&lens, sizeof lens);
}

static void bad_orthographics_are_rejected(void) {
    heed_mat4 m = {0};
    CHECK_EQUAL(heed_mat4_orthographic(INFINITY, 1, 0, 1, any_depth, &m), HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_mat4_orthographic(1, NAN, 0, 1, any_depth, &m), HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_mat4_orthographic(1, 1, NAN, 1, any_depth, &m), HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_mat4_orthographic(1, 1, 0, INFINITY, any_depth, &m), HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_mat4_orthographic(0, 1, 0, 1, any_depth, &m), HEED_ERROR_FIELD_OF_VIEW);
    CHECK_EQUAL(heed_mat4_orthographic(1, -1, 0, 1, any_depth, &m), HEED_ERROR_FIELD_OF_VIEW);
    CHECK_EQUAL(heed_mat4_orthographic(1, 1, 1, 1, any_depth, &m), HEED_ERROR_CLIP_DISTANCES);
    CHECK_EQUAL(heed_mat4_orthographic(1, 1, 0, 1, 0, &m), HEED_ERROR_UNKNOWN_OPTION);
    check_untouched(&m, sizeof m);
}

static void results_that_overflow_are_rejected(void) {
    heed_mat4 m = {0};
    heed_lens lens = {0};
    CHECK_EQUAL(heed_mat4_look_at((heed_vec3){FLT_MAX, 0, FLT_MAX}, origin, y_up, &m), HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_mat4_perspective(1e-30f, 1e-30f, 1, 2, any_depth, &m), HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_mat4_orthographic(1e-40f, 1, 0, 1, any_depth, &m), HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_lens_look_at(origin, ahead, y_up, 3, FLT_MAX, 1, 2, &lens), HEED_ERROR_NOT_FINITE);
    check_untouched(&m, sizeof m);
    check_untouched(&lens, sizeof lens);
}

static void null_outputs_are_rejected(void) {
    CHECK_EQUAL(heed_mat4_look_at(origin, ahead, y_up, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_mat4_perspective(1, 1, 1, 2, any_depth, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_mat4_orthographic(1, 1, 1, 2, any_depth, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_lens_look_at(origin, ahead, y_up, 1, 1, 1, 2, NULL), HEED_ERROR_NULL_POINTER);
}

int main(void) {
    RUN(multiply_applies_first_then_second);
    RUN(multiply_rounds_once);
    RUN(look_at_example);
    RUN(look_at_is_a_rigid_move_onto_minus_z);
    RUN(look_at_accepts_a_camera_nudged_off_the_vertical);
    RUN(perspective_examples);
    RUN(perspective_sends_corners_to_corners);
    RUN(orthographic_sends_corners_to_corners);
    RUN(lens_sees_what_the_matrices_see);
    RUN(only_a_lens_can_start_at_the_eye);
    RUN(bad_views_are_rejected);
    RUN(bad_perspectives_are_rejected);
    RUN(bad_orthographics_are_rejected);
    RUN(results_that_overflow_are_rejected);
    RUN(null_outputs_are_rejected);
    return 0;
}
