// Every strided call rejects elements that overlap, which is what a stride in floats or a swapped argument gives.
#include "occlusion/fixture.h"

static const size_t SHORT = 3;
static const heed_sphere SPHERES[2];
static const heed_box BOXES[2];
static const uint64_t WORDS[2];

#define REJECTED(call) CHECK_EQUAL(call, HEED_ERROR_STRIDE)

static void culling_and_geometry_reject_short_strides(void) {
    heed_view view = make_simple_view();
    uint32_t indices[2], count;
    REJECTED(heed_cull_spheres(&view, SPHERES, 2, sizeof(heed_sphere) - 1, indices, &count));
    REJECTED(heed_cull_boxes(&view, BOXES, 2, sizeof(heed_sphere), indices, &count));
    heed_cull_def def = heed_default_cull_def();
    def.transform_stride = 12 * sizeof(float);
    REJECTED(heed_cull_to_indices(&view, &def, indices, &(heed_cull_stats){.size = sizeof(heed_cull_stats)}));
    REJECTED(heed_box_from_points(&BOXES[0].min, 2, SHORT, &(heed_box){0}));
    REJECTED(heed_sphere_from_points(&BOXES[0].min, 2, SHORT, &(heed_sphere){0}));
    heed_group_def group_def = heed_default_group_def();
    heed_group* group;
    CHECK_OK(heed_group_create(&group_def, &group));
    REJECTED(heed_group_update(group, &view, SPHERES, 2, SHORT));
    heed_group_destroy(group);
}

static void a_world_and_its_scene_reject_short_strides(void) {
    heed_world* world = create_world(make_banded_def());
    heed_object_def def = heed_default_object_def();
    heed_object_id ids[] = {add_sphere_at(world, 0, 0), add_sphere_at(world, 0, 0)};
    REJECTED(heed_world_add_spheres(world, &def, SPHERES, 2, SHORT, NULL, ids));
    REJECTED(heed_world_move_boxes(world, ids, BOXES, 2, SHORT));
    REJECTED(heed_world_set_layers(world, ids, (uint32_t[2]){0}, 2, SHORT));
    REJECTED(heed_world_set_flags(world, ids, (uint32_t[2]){0}, 2, SHORT));
    REJECTED(heed_world_set_distance_scales(world, ids, (float[2]){0}, 2, SHORT));
    REJECTED(heed_world_set_user_data(world, ids, WORDS, 2, SHORT));

    heed_scene* scene = heed_world_get_scene(world);
    heed_mesh_def square = make_square_def();
    heed_mesh_id mesh = add_mesh(scene, square);
    heed_mat4 transforms[] = {make_translation(0, 0, 0), make_translation(0, 0, 0)};
    heed_occluder_id occluder = add_occluder(scene, mesh, transforms[0]);
    square.vertex_stride = SHORT;
    REJECTED(heed_scene_add_mesh(scene, &square, &mesh));
    REJECTED(heed_scene_move_occluders(scene, &occluder, transforms, 1, 16));
    REJECTED(heed_scene_set_layers(scene, &occluder, (uint32_t[2]){0}, 1, SHORT));
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    heed_view view = make_occluding_view();
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    REJECTED(heed_depth_buffer_test_spheres(buffer, &view, SPHERES, 2, SHORT, (uint8_t[2]){0}));
    heed_depth_buffer_destroy(buffer);
    heed_world_destroy(world);
}

static void a_scheduler_rejects_short_strides(void) {
    heed_scheduler_def def = heed_default_scheduler_def();
    heed_scheduler* scheduler;
    heed_task_id ids[2];
    CHECK_OK(heed_scheduler_create(&def, &scheduler));
    REJECTED(heed_scheduler_add_tasks(scheduler, (heed_rate[2]){{0}}, 2, SHORT, NULL, ids));
    heed_scheduler_destroy(scheduler);
}

int main(void) {
    RUN(culling_and_geometry_reject_short_strides);
    RUN(a_world_and_its_scene_reject_short_strides);
    RUN(a_scheduler_rejects_short_strides);
}
