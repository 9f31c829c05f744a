#include "support/cameras.h"
#include "support/check.h"

static heed_view make_shadow_view(const heed_view* seen_by, heed_vec3 light) {
    heed_view view = heed_default_view();
    view.reference = seen_by->reference;
    CHECK_OK(heed_shadow_caster_planes(&seen_by->camera, light, view.planes, &view.plane_count));
    return view;
}

static bool is_sphere_visible(const heed_view* view, heed_sphere sphere) {
    uint32_t index, count;
    CHECK_OK(heed_cull_spheres(view, &sphere, 1, sizeof sphere, &index, &count));
    return count == 1;
}

static void an_overhead_sun_keeps_what_is_above_the_frustum(void) {
    heed_view camera = make_simple_view();
    heed_view casters = make_shadow_view(&camera, (heed_vec3){0, -1, 0});
    heed_sphere cloud = {{0, 900, -40}, 1};
    CHECK(!is_sphere_visible(&camera, cloud));
    CHECK(is_sphere_visible(&casters, cloud));
    CHECK(!is_sphere_visible(&casters, (heed_sphere){{0, -60, -40}, 1}));
    CHECK(!is_sphere_visible(&casters, (heed_sphere){{50, 900, -40}, 1}));
    CHECK(!is_sphere_visible(&casters, (heed_sphere){{0, 900, -110}, 1}));
    CHECK(!is_sphere_visible(&casters, (heed_sphere){{0, 900, 10}, 1}));
}

static void a_light_into_an_endless_frustum_keeps_everything(void) {
    heed_view camera = make_simple_view();
    camera.camera.lens.far_distance = INFINITY;
    heed_view casters = make_shadow_view(&camera, (heed_vec3){0, 0, -1});
    CHECK(casters.plane_count > 0);
    CHECK(is_sphere_visible(&casters, (heed_sphere){{500, 0, 500}, 1}));
}

/// Whether a ray from `start` along `light` comes within `margin` of every plane at once.
static bool does_shadow_hit_frustum(const test_camera* camera, point start, point light, double margin) {
    double enter = 0, leave = INFINITY;
    for (int i = 0; i < 6; i++) {
        double rate = dot(camera->planes[i].normal, light);
        double crossing = (margin - get_plane_distance(camera->planes[i], start)) / rate;
        enter = rate < 0 ? fmax(enter, crossing) : enter;
        leave = rate >= 0 ? fmin(leave, crossing) : leave;
    }
    return enter <= leave;
}

static void random_volumes_hold_the_casters_and_little_else(void) {
    rng r = {8};
    int rejected = 0;
    for (int i = 0; i < 2000; i++) {
        double scale = random_scale(&r);
        test_camera camera = random_camera(&r, random_below(&r, STYLE_PLANES), scale, scale);
        heed_vec3 light = point_to_float(i % 8 == 0 ? camera.forward : i % 8 == 1 ? camera.up : random_direction(&r));
        heed_view casters = make_shadow_view(&camera.view, light);
        for (int k = 0; k < 20; k++) {
            point caster = add_scaled(random_visible_point(&r, &camera), to_point(light), -scale * (k % 5) * k);
            CHECK(is_sphere_visible(&casters, (heed_sphere){point_to_float(caster), 0}));
            heed_vec3 other = random_point(&r, 3 * scale);
            if (camera.view.camera.kind == HEED_CAMERA_LENS &&
                !does_shadow_hit_frustum(&camera, to_point(other), to_point(light), 0.01 * scale)) {
                CHECK(!is_sphere_visible(&casters, (heed_sphere){other, 0}));
                rejected++;
            }
        }
    }
    CHECK(rejected > 2000);
}

/// A game may test against the planes itself, without the slack that a view adds.
static void silhouettes_hold_the_frustum_after_rounding(void) {
    rng r = {9};
    int checked = 0;
    for (int i = 0; i < 200; i++) {
        heed_view camera = make_simple_view();
        camera.camera.lens.position = random_point(&r, 1e6);
        point light = random_direction(&r);
        heed_view casters = make_shadow_view(&camera, point_to_float(light));
        for (const heed_plane* plane = casters.planes; plane < casters.planes + casters.plane_count; plane++) {
            point ahead = add_scaled(to_point(camera.camera.lens.position), (point){0, 0, -1}, 1);
            if (fabs(dot(to_point(plane->normal), light)) < 1e-6) {
                // Just on a corner of the near plane.
                CHECK(dot(to_point(plane->normal), add_scaled(ahead, (point){1, 1, 0}, 1)) + plane->offset <= 0);
                checked++;
            }
        }
    }
    CHECK(checked > 500);
}

static void bad_input_is_rejected_by_cause(void) {
    heed_view view = make_simple_view();
    heed_camera none = {0};
    uint32_t count = 77;
    heed_vec3 down = {0, -1, 0};
    CHECK_EQUAL(heed_shadow_caster_planes(&none, down, view.planes, &count), HEED_ERROR_NO_CAMERA);
    CHECK_EQUAL(heed_shadow_caster_planes(&view.camera, (heed_vec3){0}, view.planes, &count),
                HEED_ERROR_ZERO_DIRECTION);
    CHECK_EQUAL(heed_shadow_caster_planes(&view.camera, (heed_vec3){NAN, 1, 0}, view.planes, &count),
                HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(count, 77);
}

int main(void) {
    RUN(an_overhead_sun_keeps_what_is_above_the_frustum);
    RUN(a_light_into_an_endless_frustum_keeps_everything);
    RUN_SLOW(random_volumes_hold_the_casters_and_little_else);
    RUN(silhouettes_hold_the_frustum_after_rounding);
    RUN(bad_input_is_rejected_by_cause);
}
