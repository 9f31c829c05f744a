// The rules of heed_light, in small scenes before make_occluding_view, which looks down -Z from the origin.
#include "shadow/reference.h"

enum {
    MAX_OBJECTS = 128,
    MAX_VIEWS = 8,
    MIRROR_TAG = 4,
};

static const heed_vec3 down = {0, -1, 0}, rightward = {1, 0, 0};

static bool is_visible(const heed_world* world, heed_view_id view, heed_object_id id) {
    return heed_state_is_visible(get_state(world, view, id));
}

static bool is_drawn(heed_world* world, const heed_view* views, uint32_t view_count, uint32_t index,
                     heed_object_id id) {
    bool are_drawn[MAX_OBJECTS];
    heed_draw_list* list = create_draw_list();
    CHECK_OK(heed_world_cull_to_draws(world, views, view_count, list));
    read_drawn_slots(list, index, are_drawn, MAX_OBJECTS);
    heed_draw_list_destroy(list);
    return are_drawn[id.slot];
}

/// Whether the last of the views keeps the object. A draw list, an update and an explanation must agree.
static bool is_kept_among(heed_world* world, const heed_view* views, uint32_t view_count, heed_object_id id) {
    heed_view_id ids[MAX_VIEWS];
    for (uint32_t i = 0; i < view_count; i++) {
        ids[i] = add_view(world, views[i]);
    }
    update(world);
    bool is_kept = is_visible(world, ids[view_count - 1], id);
    CHECK_EQUAL(heed_state_is_visible(explain(world, ids[view_count - 1], id).state), is_kept);
    CHECK_EQUAL(is_drawn(world, views, view_count, view_count - 1, id), is_kept);
    for (uint32_t i = 0; i < view_count; i++) {
        CHECK_OK(heed_world_remove_view(world, ids[i]));
    }
    return is_kept;
}

static bool is_kept(heed_world* world, heed_view light_view, heed_object_id id) {
    return is_kept_among(world, (heed_view[]){make_occluding_view(), light_view}, 2, id);
}

static heed_object_id add_static_sphere(heed_world* world, float x, float y, float z) {
    heed_object_id id = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), (heed_sphere){{x, y, z}, 1});
    CHECK_OK(heed_world_optimize(world));
    return id;
}

static void the_range_the_ground_the_softness_and_the_margin_shape_the_volume(void) {
    heed_world* world = create_world(heed_default_world_def());
    // The top of the view is at y = 10 there.
    heed_object_id above = add_static_sphere(world, 0, 30, -10), beside = add_static_sphere(world, 15, 30, -10);
    CHECK(!is_kept(world, make_sun_view(down, 17), above) && is_kept(world, make_sun_view(down, 20), above));
    CHECK(!is_kept(world, make_sun_view((heed_vec3){0, 1, 0}, INFINITY), above));
    CHECK(is_kept(world, make_sun_view((heed_vec3){0, 1, 0}, 0), above));

    heed_view sun = make_sun_view(down, INFINITY);
    sun.light.up = (heed_vec3){0, 2, 0};
    sun.light.min_height = 2 * 13;
    CHECK(!is_kept(world, sun, above));
    sun.light.min_height = 2 * 9;
    CHECK(is_kept(world, sun, above));

    sun = make_sun_view(down, 40);
    CHECK(!is_kept(world, sun, beside));
    sun.light.softness = 0.1f;
    CHECK(is_kept(world, sun, beside));
    sun.light.softness = 0;
    sun.margin = 4;
    CHECK(is_kept(world, sun, beside));
    heed_world_destroy(world);
}

static void a_shadow_is_dropped_only_if_all_of_it_is_occluded(void) {
    heed_world* world = create_world(heed_default_world_def());
    add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
    heed_object_id behind = add_static_sphere(world, 0, 0, -20);
    CHECK(!is_kept(world, make_sun_view(rightward, 8), behind));
    CHECK(is_kept(world, make_sun_view(rightward, 10), behind));
    CHECK(!is_kept(world, make_sun_view((heed_vec3){0, 0, -1}, INFINITY), behind));
    // An occluder need not cast a shadow, so the volume goes through it, and through the eye.
    CHECK(is_kept(world, make_sun_view((heed_vec3){0, 0, 1}, 10), behind));
    CHECK(is_kept(world, make_sun_view((heed_vec3){0, 0, 1}, INFINITY), behind));
    CHECK_OK(heed_world_set_flags(world, &behind, &(uint32_t){HEED_OBJECT_ALWAYS_VISIBLE}, 1, 0));
    CHECK(is_kept(world, make_sun_view(rightward, 8), behind));
    heed_world_destroy(world);
}

static void the_part_of_a_tall_box_that_sinks_below_the_ground_does_not_show(void) {
    heed_world* world = create_world(heed_default_world_def());
    add_wall(heed_world_get_scene(world), (heed_box){{-5, -1, -10}, {5, 9, -10}});
    heed_object_id tower = add_box(world, (heed_box){{-1, -1, -21}, {1, 15, -19}});
    heed_view sun = make_sun_view((heed_vec3){0.2f, -1, 0}, INFINITY);
    sun.light.up.y = 1;
    sun.light.min_height = -1.5f;
    CHECK(!is_kept(world, sun, tower));
    sun.light.min_height = -2.5f;
    CHECK(is_kept(world, sun, tower));
    // Both ends of this volume are hidden, but it shows where it first reaches the ground.
    sun.light.direction = (heed_vec3){0, -1, -3};
    sun.light.min_height = -5;
    CHECK(is_kept(world, sun, tower));
    heed_world_destroy(world);
}

static heed_view make_camera_light(heed_mat4 projection, heed_depth depth, heed_vec3 position, heed_vec3 target) {
    heed_mat4 look;
    CHECK_OK(heed_mat4_look_at(position, target, (heed_vec3){0, 0, 1}, &look));
    heed_mat4 matrix = heed_mat4_multiply(&look, &projection);
    heed_view view = heed_matrix_view(&matrix, depth, position);
    view.light.range = 100;
    return view;
}

static void a_matrix_gives_the_direction_or_the_position(void) {
    heed_world* world = create_world(heed_default_world_def());
    heed_object_id above = add_static_sphere(world, 0, 30, -10);
    for (heed_depth depth = HEED_DEPTH_ZERO_TO_ONE; depth <= HEED_DEPTH_REVERSED; depth++) {
        heed_mat4 projections[2];
        CHECK_OK(heed_mat4_orthographic(50, 50, 0, 100, depth, &projections[0]));
        CHECK_OK(heed_mat4_perspective(1, 1, 0.1f, 100, depth, &projections[1]));
        for (uint32_t i = 0; i < 4; i++) {
            // The second round flips Y.
            projections[i % 2].m[5] *= i < 2 ? 1 : -1;
            heed_vec3 target = {0, 30, -10};
            CHECK(is_kept(world, make_camera_light(projections[i % 2], depth, (heed_vec3){0, 45, -10}, target), above));
            CHECK(
                !is_kept(world, make_camera_light(projections[i % 2], depth, (heed_vec3){0, 15, -10}, target), above));
        }
    }
    heed_world_destroy(world);
}

static void cascades_share_the_largest_margin_and_other_lights_do_not(void) {
    heed_world* world = create_world(heed_default_world_def());
    heed_object_id beside = add_static_sphere(world, 15, 30, -10);
    heed_view views[] = {make_simple_view(), make_sun_view(down, 40), make_sun_view((heed_vec3){1e-7f, -1, 0}, 40)};
    views[2].margin = 4;
    CHECK(is_drawn(world, views, 3, 1, beside) && is_drawn(world, views, 3, 2, beside));
    views[2].light.direction.x = -0.01f;
    CHECK(!is_drawn(world, views, 3, 1, beside) && is_drawn(world, views, 3, 2, beside));
    heed_world_destroy(world);
}

static void a_face_or_a_light_that_is_not_seen_draws_nothing(void) {
    heed_world* world = create_world(heed_default_world_def());
    // The light is inside this one, so no test of its volume can drop it.
    heed_object_id around = add_box(world, (heed_box){{-200, -200, -200}, {200, 200, 200}});
    heed_vec3 behind_camera = {0, 0, 5}, behind_wall = {0, 0, -30};
    for (uint32_t face = 0; face < FACE_COUNT; face++) {
        CHECK_EQUAL(is_kept(world, make_face_view(behind_camera, 50, face), around), face == 5);
        CHECK(!is_kept(world, make_face_view(behind_camera, 5, face), around));
        CHECK(is_kept(world, make_face_view(behind_wall, 8, face), around));
    }
    heed_view soft = make_face_view(behind_camera, 50, 0);
    soft.light.softness = 1;
    CHECK(is_kept(world, soft, around));
    add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
    CHECK(!is_kept(world, make_face_view(behind_wall, 8, 0), around));
    CHECK(is_kept(world, make_face_view(behind_wall, 18, 0), around));
    CHECK_OK(heed_world_set_flags(world, &around, &(uint32_t){HEED_OBJECT_ALWAYS_VISIBLE}, 1, 0));
    CHECK(is_kept(world, make_face_view(behind_wall, 8, 0), around));
    heed_world_destroy(world);
}

static void tags_add_receivers(void) {
    heed_world* world = create_world(heed_default_world_def());
    heed_object_id far_right = add_static_sphere(world, 300, 30, -10), above = add_static_sphere(world, 0, 30, -10);
    heed_view views[] = {make_simple_view(), make_view_at(300, HEED_COUNTS_NONE), make_sun_view(down, 40)};
    views[1].tags = MIRROR_TAG;
    CHECK(!is_kept_among(world, views, 3, far_right));
    views[2].light.receiver_tags = MIRROR_TAG | 1;
    CHECK(is_kept_among(world, views, 3, far_right) && is_kept_among(world, views, 3, above));
    // A shadow view is no receiver, whatever its tags.
    views[1].light.range = 100;
    CHECK(!is_kept_among(world, views, 3, far_right));
    views[0].light.range = 100;
    CHECK(is_kept_among(world, views, 3, far_right));
    heed_world_destroy(world);
}

/// Updates until nothing is tested any more, and returns whether the first of those updates found the object visible.
static bool is_visible_at_once(heed_world* world, heed_view_id view, heed_object_id id) {
    update(world);
    bool was_visible = is_visible(world, view, id);
    for (uint32_t i = 0; i < MAX_LAG; i++) {
        update(world);
        CHECK_EQUAL(is_visible(world, view, id), was_visible);
    }
    CHECK_EQUAL(heed_world_get_stats(world).tested_count, 0);
    return was_visible;
}

static void a_shadow_view_without_planes_drops_casters(void) {
    heed_world* world = create_world(heed_default_world_def());
    heed_view views[] = {make_occluding_view(), heed_default_view()};
    views[1].light = (heed_light){.range = 5, .direction = down};
    CHECK(is_kept_among(world, views, 2, add_static_sphere(world, 0, 0, -20)));
    CHECK(!is_kept_among(world, views, 2, add_static_sphere(world, 0, 0, 20)));
    heed_world_destroy(world);
}

static void a_still_shadow_view_follows_its_receivers(void) {
    heed_world* world = create_world(heed_default_world_def());
    heed_scene* scene = heed_world_get_scene(world);
    heed_object_id id = add_static_sphere(world, 0, 0, -20);
    heed_view player = make_occluding_view(), sun = make_sun_view(rightward, 5);
    heed_view_id player_id = add_view(world, player), sun_id = add_view(world, sun);
    CHECK(is_visible_at_once(world, sun_id, id));

    heed_occluder_id door = add_wall(scene, make_wall(-5, 5, -10));
    CHECK(!is_visible_at_once(world, sun_id, id) && !is_visible(world, HEED_COMBINED, id));
    CHECK_EQUAL(explain(world, sun_id, id).cause, HEED_CAUSE_SHADOW_UNSEEN);
    CHECK_EQUAL(get_view_stats(world, sun_id).culled_by_occlusion, 1);
    for (uint32_t i = 0; i < 2; i++) {
        CHECK_OK(heed_scene_enable_occluder(scene, door, i == 1));
        CHECK_EQUAL(is_visible_at_once(world, sun_id, id), i == 0);
    }

    // From here, only the shadow shows.
    player.camera.lens.position.x = 6;
    set_view(world, player_id, player);
    CHECK(is_visible_at_once(world, sun_id, id) && !is_visible(world, player_id, id));
    set_view(world, player_id, make_occluding_view());
    CHECK(!is_visible_at_once(world, sun_id, id));

    heed_view_id second_id = add_view(world, make_view_at(1, HEED_COUNTS_BOTH));
    CHECK(is_visible_at_once(world, sun_id, id));
    set_view(world, second_id, make_view_at(1, HEED_COUNTS_DISTANCE));
    CHECK(!is_visible_at_once(world, sun_id, id));
    set_view(world, second_id, make_view_at(1, HEED_COUNTS_VISIBILITY));
    CHECK(is_visible_at_once(world, sun_id, id));
    CHECK_OK(heed_world_remove_view(world, second_id));
    CHECK(explain(world, sun_id, id).cause == HEED_CAUSE_IN_VIEW);
    CHECK(!is_visible_at_once(world, sun_id, id));

    set_view(world, sun_id, make_sun_view(rightward, 0));
    CHECK(is_visible_at_once(world, sun_id, id));
    set_view(world, sun_id, sun);
    CHECK(!is_visible_at_once(world, sun_id, id));
    CHECK_OK(heed_scene_remove_occluder(scene, door));
    CHECK(is_visible_at_once(world, sun_id, id));
    heed_world_destroy(world);
}

static void a_shift_moves_the_ground(void) {
    heed_world* world = create_world(heed_default_world_def());
    heed_object_id above = add_static_sphere(world, 0, 30, -10);
    heed_view suns[] = {make_sun_view(down, INFINITY), make_sun_view(down, INFINITY)};
    heed_view_id ids[2];
    add_view(world, make_simple_view());
    for (uint32_t i = 0; i < 2; i++) {
        suns[i].light.up.y = 1;
        suns[i].light.min_height = i == 0 ? 9 : 13;
        ids[i] = add_view(world, suns[i]);
    }
    for (uint32_t i = 0; i < 2; i++) {
        CHECK_OK(heed_world_shift(world, (heed_vec3){7, i == 0 ? -100 : 300, 0}));
        CHECK(is_visible_at_once(world, ids[0], above) && !is_visible(world, ids[1], above));
    }
    heed_world_destroy(world);
}

static float pick_extreme(rng* r) {
    static const float magnitudes[] = {0, 1e-40f, 1e-20f, 1, 30, 1e14f, 1e19f, 3e38f};
    return magnitudes[random_below(r, COUNT_OF(magnitudes))] * random_float(r, -1, 1);
}

static heed_vec3 pick_extreme_point(rng* r) {
    heed_vec3 p = {pick_extreme(r), 0, 0};
    p.y = pick_extreme(r);
    p.z = pick_extreme(r);
    return p;
}

/// The first kernel to run sets the expected draws.
static void cull_extreme_values(heed_kernel kernel) {
    static bool expected[200][MAX_OBJECTS], has_expected;
    rng r = {1};
    heed_world_def def = heed_default_world_def();
    def.kernel = kernel;
    heed_world* world = create_world(def);
    heed_draw_list* list = create_draw_list();
    add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
    // Its size overflows, and it shows round the wall.
    heed_object_id everywhere = add_box(world, (heed_box){{-3e38f, -3e38f, -3e38f}, {3e38f, 3e38f, -20}});
    for (uint32_t i = 1; i < MAX_OBJECTS; i += 2) {
        heed_vec3 a = pick_extreme_point(&r), b = pick_extreme_point(&r);
        add_box(world, heed_box_merge((heed_box){a, a}, (heed_box){b, b}));
        if (i + 1 < MAX_OBJECTS) {
            add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), (heed_sphere){a, fabsf(b.x)});
        }
    }
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        heed_vec3 vector = pick_extreme_point(&r);
        vector.y = vector.y == 0 ? 1 : vector.y;
        heed_view views[] = {make_occluding_view(),
                             i % 2 ? make_sun_view(vector, 1) : make_face_view(vector, INFINITY, i / 2 % FACE_COUNT)};
        views[0].camera.lens.far_distance = INFINITY;
        views[1].light.range = i % 3 ? fabsf(pick_extreme(&r)) : INFINITY;
        views[1].light.softness = fabsf(pick_extreme(&r));
        views[1].light.up = i % 5 ? (heed_vec3){0, 1, 0} : pick_extreme_point(&r);
        views[1].light.min_height = -fabsf(pick_extreme(&r));
        bool are_drawn[MAX_OBJECTS];
        CHECK_OK(heed_world_cull_to_draws(world, views, 2, list));
        read_drawn_slots(list, 1, has_expected ? are_drawn : expected[i], MAX_OBJECTS);
        CHECK(!has_expected || memcmp(are_drawn, expected[i], sizeof are_drawn) == 0);
        CHECK(i % 2 == 0 || expected[i][everywhere.slot]);
    }
    has_expected = true;
    heed_draw_list_destroy(list);
    heed_world_destroy(world);
}

static void extreme_values_give_the_same_draws_on_every_kernel(void) {
    for_each_kernel(cull_extreme_values);
}

static void check_rejected(heed_view view, heed_result expected) {
    heed_world* world = create_world(heed_default_world_def());
    heed_draw_list* list = create_draw_list();
    heed_view views[] = {make_simple_view(), view}, stored = heed_default_view();
    heed_view_id id = add_view(world, views[0]), other_id;
    add_sphere_at(world, 0, -10);
    CHECK_OK(heed_world_cull_to_draws(world, views, 1, list));
    CHECK_EQUAL(heed_world_cull_to_draws(world, views, 2, list), expected);
    CHECK_EQUAL(heed_world_add_view(world, &view, 0, &other_id), expected);
    CHECK_EQUAL(heed_world_set_view(world, id, &view), expected);
    CHECK_OK(heed_world_get_view(world, id, &stored));
    CHECK(stored.light.range == 0 && heed_draw_list_get(list).count == 1);
    heed_draw_list_destroy(list);
    heed_world_destroy(world);
}

static void a_bad_light_is_rejected(void) {
    check_rejected(make_sun_view(down, -1), HEED_ERROR_LIGHT_RANGE);
    check_rejected(make_sun_view(down, NAN), HEED_ERROR_LIGHT_RANGE);
    check_rejected(make_sun_view((heed_vec3){0, 0, 0}, 1), HEED_ERROR_LIGHT_DIRECTION);
    check_rejected(make_sun_view((heed_vec3){0, INFINITY, 0}, 1), HEED_ERROR_NOT_FINITE);
    const float bad_values[] = {-1, NAN, INFINITY};
    for (uint32_t i = 0; i < COUNT_OF(bad_values); i++) {
        heed_view soft = make_sun_view(down, 1), high = soft, tilted = soft;
        soft.light.softness = high.light.min_height = tilted.light.up.x = bad_values[i];
        check_rejected(soft, HEED_ERROR_LIGHT_RANGE);
        if (i > 0) {
            check_rejected(high, HEED_ERROR_NOT_FINITE);
            check_rejected(tilted, HEED_ERROR_NOT_FINITE);
        }
    }
    // A warped shadow map: w varies across the light's direction, which is Z.
    heed_mat4 warped = {{[0] = 1, [5] = 1, [7] = 0.5f, [10] = 0.01f, [15] = 1}};
    heed_view view = heed_matrix_view(&warped, HEED_DEPTH_ZERO_TO_ONE, (heed_vec3){0, 0, 0});
    view.light.range = 10;
    check_rejected(view, HEED_ERROR_LIGHT_DIRECTION);
}

static void a_view_from_an_older_header_has_no_light(void) {
    heed_world* world = create_world(heed_default_world_def());
    heed_object_id above = add_static_sphere(world, 0, 30, -10);
    heed_view sun = make_sun_view(down, 1);
    sun.size = offsetof(heed_view, light);
    add_view(world, make_simple_view());
    CHECK(is_visible_at_once(world, add_view(world, sun), above));
    heed_world_destroy(world);
}

static void every_allocation_of_a_call_with_lights_may_fail(void) {
    heed_result result = HEED_ERROR_OUT_OF_MEMORY;
    for (uint32_t fail_in = 1; result != HEED_OK; fail_in++) {
        allocation_tracker tracker = {0};
        heed_world_def def = heed_default_world_def();
        def.allocator = make_test_allocator(&tracker);
        heed_world* world = create_world(def);
        heed_draw_list* list = create_draw_list();
        add_wall(heed_world_get_scene(world), make_wall(-5, 5, -10));
        add_static_sphere(world, 0, 0, -20);
        add_static_sphere(world, 15, 30, -20);
        heed_view views[] = {make_occluding_view(), make_occluding_view(), make_sun_view(down, 4),
                             make_sun_view(down, 50)};
        views[1].camera.lens.position.y = 0.1f;
        views[1].tags = views[2].light.receiver_tags = MIRROR_TAG;
        tracker.fail_in = fail_in;
        result = heed_world_cull_to_draws(world, views, COUNT_OF(views), list);
        CHECK(result == HEED_OK || (result == HEED_ERROR_OUT_OF_MEMORY && heed_draw_list_get_view(list, 3).count == 0));
        tracker.fail_in = 0;
        CHECK_OK(heed_world_cull_to_draws(world, views, COUNT_OF(views), list));
        CHECK(heed_draw_list_get_view(list, 2).count == 0 && heed_draw_list_get_view(list, 3).count == 2);
        heed_draw_list_destroy(list);
        heed_world_destroy(world);
        CHECK_EQUAL(tracker.bytes, 0);
    }
}

int main(void) {
    RUN(the_range_the_ground_the_softness_and_the_margin_shape_the_volume);
    RUN(a_shadow_is_dropped_only_if_all_of_it_is_occluded);
    RUN(the_part_of_a_tall_box_that_sinks_below_the_ground_does_not_show);
    RUN(a_matrix_gives_the_direction_or_the_position);
    RUN(cascades_share_the_largest_margin_and_other_lights_do_not);
    RUN(a_face_or_a_light_that_is_not_seen_draws_nothing);
    RUN(tags_add_receivers);
    RUN(a_shadow_view_without_planes_drops_casters);
    RUN(a_still_shadow_view_follows_its_receivers);
    RUN(a_shift_moves_the_ground);
    RUN(extreme_values_give_the_same_draws_on_every_kernel);
    RUN(a_bad_light_is_rejected);
    RUN(a_view_from_an_older_header_has_no_light);
    RUN(every_allocation_of_a_call_with_lights_may_fail);
    return 0;
}
