// After any shifts of the origin, a wall does not hide its own bounds, and still hides what is behind it.
#include "world/fixture.h"

enum {
    MAX_SHIFTS = 500,
    WALLS_PER_CASE = 6
};

/// What the game resubmits from its own copy, which it keeps in doubles.
typedef enum resubmission {
    RESUBMIT_NOTHING,
    RESUBMIT_BOUNDS,
    RESUBMIT_TRANSFORM_AFTER_EACH_SHIFT,
    ADD_OCCLUDER_AFTER_SHIFTS,
    RESUBMISSION_COUNT
} resubmission;

typedef struct shift_sequence {
    heed_vec3 offsets[MAX_SHIFTS];
    uint32_t count;
} shift_sequence;

static heed_mat4 make_translation(point position) {
    heed_vec3 p = point_to_float(position);
    return (heed_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, p.x, p.y, p.z, 1}};
}

static heed_box translate_box(heed_box box, point position) {
    return (heed_box){point_to_float(add_scaled(position, to_point(box.min), 1)),
                      point_to_float(add_scaled(position, to_point(box.max), 1))};
}

/// Applies `count` offsets, and then their negations in reverse order. Each is `step` plus up to `jitter` per axis.
static shift_sequence make_round_trip(rng* r, heed_vec3 step, float jitter, uint32_t count) {
    shift_sequence sequence = {.count = 2 * count};
    for (uint32_t i = 0; i < count; i++) {
        heed_vec3 offset = point_to_float(add_scaled(to_point(step), to_point(random_point(r, 1)), jitter));
        sequence.offsets[i] = offset;
        sequence.offsets[2 * count - 1 - i] = (heed_vec3){-offset.x, -offset.y, -offset.z};
    }
    return sequence;
}

/// Checks a wall at the origin from both sides. `pivot` is the origin of the wall's mesh.
static void check_wall(const shift_sequence* sequence, float half_thickness, point pivot, resubmission resubmitted) {
    heed_box bounds = {{-4, -3, -half_thickness}, {4, 3, half_thickness}};
    heed_world* world = create_world(make_banded_def());
    heed_scene* scene = heed_world_get_scene(world);
    heed_mesh_id mesh;
    CHECK_OK(heed_scene_add_box_mesh(scene, translate_box(bounds, add_scaled((point){0}, pivot, -1)), &mesh));
    bounds = translate_box(translate_box(bounds, add_scaled((point){0}, pivot, -1)), pivot);
    heed_mat4 transform = make_translation(pivot);
    heed_occluder_id occluder = {0};
    if (resubmitted != ADD_OCCLUDER_AFTER_SHIFTS) {
        CHECK_OK(heed_scene_add_occluder(scene, mesh, &transform, &occluder));
    }
    heed_object_id wall = add_box(world, bounds);
    heed_object_id behind[2] = {add_sphere_at(world, 0, -6), add_sphere_at(world, 0, 6)};

    for (uint32_t i = 0; i < sequence->count; i++) {
        CHECK_OK(heed_world_shift(world, sequence->offsets[i]));
        pivot = add_scaled(pivot, to_point(sequence->offsets[i]), 1);
        transform = make_translation(pivot);
        if (resubmitted == RESUBMIT_TRANSFORM_AFTER_EACH_SHIFT) {
            CHECK_OK(heed_scene_move_occluder(scene, occluder, &transform));
        }
    }
    if (resubmitted == RESUBMIT_BOUNDS) {
        CHECK_OK(heed_world_move_box(world, wall, bounds));
    } else if (resubmitted == ADD_OCCLUDER_AFTER_SHIFTS) {
        CHECK_OK(heed_scene_add_occluder(scene, mesh, &transform, &occluder));
    }

    for (int side = 0; side < 2; side++) {
        heed_lens lens;
        CHECK_OK(heed_lens_look_at((heed_vec3){0, 0, side == 0 ? 8.0f : -8.0f}, (heed_vec3){0, 0, 0},
                                   (heed_vec3){0, 1, 0}, 0.4f, 1.5f, 0.1f, 100, &lens));
        heed_view view = heed_lens_view(&lens);
        view.resolution = (heed_resolution){192, 128};
        heed_view_id view_id = add_view(world, view);
        update(world);
        CHECK(heed_state_is_visible(get_state(world, view_id, wall)));
        CHECK(!heed_state_is_visible(get_state(world, view_id, behind[side])));
    }
    heed_world_destroy(world);
}

static void check_walls(rng* r, shift_sequence sequence) {
    for (resubmission resubmitted = 0; resubmitted < RESUBMISSION_COUNT; resubmitted++) {
        for (int i = 0; i < WALLS_PER_CASE; i++) {
            point pivot = to_point(random_point(r, i % 2 == 0 ? 1.0f : 3000.0f));
            check_wall(&sequence, random_float(r, 0.05f, 0.3f), pivot, resubmitted);
        }
    }
}

static void round_trips_in_steps_of_a_power_of_two(void) {
    static const uint32_t counts[] = {1, 2, 5, 25, 250};
    rng r = {1};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        check_walls(&r, make_round_trip(&r, (heed_vec3){0, 0, -4096}, 0, counts[i]));
    }
}

static void round_trips_in_arbitrary_steps(void) {
    rng r = {2};
    for (int repetition = 0; repetition < 5; repetition++) {
        check_walls(&r, make_round_trip(&r, (heed_vec3){0, 0, 0}, 1e6f, 1));
        check_walls(&r, make_round_trip(&r, (heed_vec3){0, 0, 0}, 5000, 250));
        check_walls(&r, make_round_trip(&r, random_point(&r, 1000), 0, 100));
    }
}

static void a_huge_object_or_a_moving_occluder_does_not_disable_occlusion(void) {
    heed_world* world = create_world(make_banded_def());
    heed_scene* scene = heed_world_get_scene(world);
    heed_occluder_id wall, truck;
    CHECK_OK(heed_scene_add_box(scene, (heed_box){{-2, -2, -5}, {2, 2, -4}}, NULL, &wall));
    CHECK_OK(heed_scene_add_box(scene, (heed_box){{50, 0, 0}, {52, 2, 5}}, NULL, &truck));
    add_sphere_at(world, 1e11f, 0);
    heed_object_id hidden = add_sphere_at(world, 0, -7);
    for (int i = 0; i < 1000; i++) {
        heed_mat4 transform = make_translation((point){0.01 * i, 0, 0});
        CHECK_OK(heed_scene_move_occluder(scene, truck, &transform));
        CHECK_OK(heed_world_shift(world, (heed_vec3){5000.3f, 0, 0}));
        CHECK_OK(heed_world_shift(world, (heed_vec3){-5000.3f, 0, 0}));
    }
    heed_view view = make_simple_view();
    view.resolution = (heed_resolution){192, 128};
    add_view(world, view);
    update(world);
    CHECK(!heed_state_is_visible(get_combined_state(world, hidden)));
    heed_world_destroy(world);
}

int main(void) {
    RUN(round_trips_in_steps_of_a_power_of_two);
    RUN(round_trips_in_arbitrary_steps);
    RUN(a_huge_object_or_a_moving_occluder_does_not_disable_occlusion);
}
