// What a view measures from when its `reference` was never set.
#include "world/fixture.h"

/// At (400, 0, 0), looking towards negative `z`.
static heed_view make_unset_view(void) {
    heed_view view = heed_default_view();
    view.camera = make_view_at(400, HEED_COUNTS_BOTH).camera;
    return view;
}

/// Keeps everything with x >= 300.
static heed_view make_plane_view(void) {
    heed_view view = heed_default_view();
    view.planes[0] = (heed_plane){{-1, 0, 0}, 300};
    view.plane_count = 1;
    return view;
}

/// The sphere's state with `hide_beyond_last_band`, on which the stateless call, a group and a world must agree.
static heed_state classify_sphere(heed_view view, heed_sphere sphere) {
    heed_world_def world_def = make_banded_def();
    world_def.bands.hide_beyond_last_band = true;
    heed_world* world = create_world(world_def);
    heed_view_id view_id = add_view(world, view);
    heed_object_id id = add_sphere_with_def(world, heed_default_object_def(), sphere);
    update(world);
    heed_state state = get_state(world, view_id, id);
    heed_world_destroy(world);

    heed_group_def group_def = heed_default_group_def();
    group_def.bands = world_def.bands;
    heed_group* group = NULL;
    CHECK_OK(heed_group_create(&group_def, &group));
    CHECK_OK(heed_group_update(group, &view, &sphere, 1, sizeof sphere));
    CHECK_EQUAL(heed_group_get_events(group).items[0].change.current, state);
    heed_group_destroy(group);

    heed_cull_def cull_def = heed_default_cull_def();
    cull_def.count = 1;
    cull_def.spheres = &sphere;
    cull_def.bands = world_def.bands;
    heed_state stateless_state = 0;
    uint32_t index;
    heed_buckets buckets;
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_cull_to_bands(&view, &cull_def, &stateless_state, &index, &buckets, &stats));
    CHECK_EQUAL(stateless_state, state);
    return state;
}

static float measure_distance(heed_view view, heed_vec3 position) {
    heed_world* world = create_world(make_banded_def());
    heed_object_id id = add_sphere_with_def(world, heed_default_object_def(), (heed_sphere){position, 0});
    float distance = explain(world, add_view(world, view), id).distance;
    heed_world_destroy(world);
    return distance;
}

static void a_lens_measures_from_its_position(void) {
    CHECK_EQUAL(classify_sphere(make_unset_view(), make_sphere(400, -5)), VISIBLE_IN(0));
    CHECK_EQUAL(classify_sphere(make_unset_view(), make_sphere(400, -20)), VISIBLE_IN(1));
}

static void a_matrix_measures_from_its_eye_or_its_orthographic_near_plane(void) {
    heed_mat4 view_matrix;
    CHECK_OK(heed_mat4_look_at((heed_vec3){400, 30, 7}, (heed_vec3){403, 26, 7}, (heed_vec3){0, 1, 0}, &view_matrix));
    heed_vec3 ten_ahead = {406, 22, 7};
    for (heed_depth depth = HEED_DEPTH_ZERO_TO_ONE; depth <= HEED_DEPTH_REVERSED; depth++) {
        heed_mat4 projections[2];
        CHECK_OK(heed_mat4_perspective(1, 1.5f, 2, 100, depth, &projections[0]));
        CHECK_OK(heed_mat4_orthographic(30, 20, 2, 100, depth, &projections[1]));
        for (int i = 0; i < 2; i++) {
            heed_mat4 view_projection = heed_mat4_multiply(&view_matrix, &projections[i]);
            heed_view view = heed_default_view();
            view.camera = heed_matrix_camera(&view_projection, depth);
            CHECK_NEAR(measure_distance(view, ten_ahead), i == 0 ? 10 : 8, 1e-3);
        }
    }
}

static void an_explicit_origin_stays_the_origin(void) {
    heed_view view = make_unset_view();
    view.reference = (heed_vec3){0, 0, 0};
    CHECK_EQUAL(classify_sphere(view, make_sphere(400, -5)), HIDDEN_IN(2));
    view.reference = (heed_vec3){-0.0f, -0.0f, -0.0f};
    CHECK_EQUAL(classify_sphere(view, make_sphere(400, -5)), HIDDEN_IN(2));
}

static void the_unset_value_acts_as_the_origin_in_the_callers_code(void) {
    heed_view view = make_unset_view();
    CHECK(view.reference.x + 1 == 1 && view.reference.y + 1 == 1 && view.reference.z + 1 == 1);
    view.reference.y = 3;
    CHECK_NEAR(measure_distance(view, (heed_vec3){0, 3, 0}), 0, 0);
    view.reference = heed_default_view().reference;
    CHECK_NEAR(measure_distance(view, (heed_vec3){400, 0, -5}), 5, 0);
    CHECK_NEAR(measure_distance(heed_default_view(), (heed_vec3){0, 0, -5}), 5, 0);

    heed_world* world = create_world(make_banded_def());
    heed_view_id id;
    view.reference.z = NAN;
    CHECK_EQUAL(heed_world_add_view(world, &view, 0, &id), HEED_ERROR_NOT_FINITE);
    heed_world_destroy(world);
}

static void planes_alone_do_not_count_for_distance(void) {
    CHECK_EQUAL(classify_sphere(make_plane_view(), make_sphere(400, -5)), VISIBLE_IN(0));
    CHECK_NEAR(measure_distance(make_plane_view(), (heed_vec3){400, 0, -5}), 0, 0);

    heed_world* world = create_world(make_banded_def());
    add_view(world, make_unset_view());
    heed_view shadow = make_plane_view();
    heed_view_id shadow_id = add_view(world, shadow);
    heed_object_id at_origin = add_sphere_at(world, 0, 0), behind_camera = add_sphere_at(world, 400, 20);
    update(world);
    CHECK_EQUAL(get_combined_state(world, at_origin), HIDDEN_IN(2));
    CHECK_EQUAL(get_combined_state(world, behind_camera), VISIBLE_IN(1));

    shadow.reference = (heed_vec3){0, 0, 0};
    set_view(world, shadow_id, shadow);
    update(world);
    CHECK_EQUAL(get_combined_state(world, at_origin), HIDDEN_IN(0));
    CHECK_EQUAL(get_state(world, shadow_id, behind_camera), VISIBLE_IN(2));
    heed_world_destroy(world);
}

static void the_reference_stays_unset_through_a_shift_and_get_view(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id player = add_view(world, make_unset_view()), shadow = add_view(world, make_plane_view());
    heed_view_id listener = add_view(world, heed_default_view());
    heed_object_id id = add_sphere_at(world, 400, 0);
    CHECK_OK(heed_world_shift(world, (heed_vec3){1024, 0, 0}));
    CHECK_NEAR(explain(world, shadow, id).distance, 0, 0);
    CHECK_NEAR(explain(world, listener, id).distance, 399, 0);

    heed_view view = {.size = sizeof view};
    CHECK_OK(heed_world_get_view(world, player, &view));
    view.camera.lens.position.z = 21;
    set_view(world, player, view);
    CHECK_NEAR(explain(world, player, id).distance, 20, 0);
    heed_world_destroy(world);
}

int main(void) {
    RUN(a_lens_measures_from_its_position);
    RUN(a_matrix_measures_from_its_eye_or_its_orthographic_near_plane);
    RUN(an_explicit_origin_stays_the_origin);
    RUN(the_unset_value_acts_as_the_origin_in_the_callers_code);
    RUN(planes_alone_do_not_count_for_distance);
    RUN(the_reference_stays_unset_through_a_shift_and_get_view);
}
