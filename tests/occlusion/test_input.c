// Every rejection names its cause and changes nothing.
#include "occlusion/fixture.h"

typedef struct fixture {
    heed_scene* scene;
    heed_mesh_id mesh;
    heed_occluder_id occluder;
    heed_depth_buffer* buffer;
    heed_view view;
} fixture;

static fixture create_fixture(void) {
    fixture s = {.scene = create_scene(), .buffer = create_buffer(HEED_KERNEL_BEST), .view = make_occluding_view()};
    s.mesh = add_mesh(s.scene, make_square_def());
    s.occluder = add_occluder(s.scene, s.mesh, make_translation(0, 0, 0));
    CHECK_OK(heed_depth_buffer_draw(s.buffer, s.scene, &s.view));
    return s;
}

static void check_unchanged_and_end(fixture s) {
    heed_scene_stats stats = heed_scene_get_stats(s.scene);
    CHECK(stats.mesh_count == 1 && stats.occluder_count == 1);
    CHECK(scene_hides(s.scene, make_sphere(0, -20)) && !scene_hides(s.scene, make_sphere(14, -20)));
    CHECK(hides_sphere(s.buffer, &s.view, make_sphere(0, -20)));
    CHECK_OK(heed_scene_remove_occluder(s.scene, s.occluder));
    CHECK_OK(heed_scene_remove_mesh(s.scene, s.mesh));
    CHECK_EQUAL(heed_scene_get_stats(s.scene).mesh_count, 0);
    heed_depth_buffer_destroy(s.buffer);
    heed_scene_destroy(s.scene);
}

static void bad_defs_make_nothing(void) {
    heed_scene* scene = NULL;
    heed_scene_def def = heed_default_scene_def();
    CHECK_EQUAL(heed_scene_create(NULL, &scene), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_scene_create(&def, NULL), HEED_ERROR_NULL_POINTER);
    def.allocator.allocate = make_test_allocator(NULL).allocate;
    CHECK_EQUAL(heed_scene_create(&def, &scene), HEED_ERROR_INCOMPLETE_HOOKS);
    def.size = 4;
    CHECK_EQUAL(heed_scene_create(&def, &scene), HEED_ERROR_STRUCT_SIZE);

    heed_depth_buffer* buffer = NULL;
    const heed_depth_buffer_def good = heed_default_depth_buffer_def();
    heed_depth_buffer_def bad[] = {good, good, good, good, good, good};
    bad[0].size = 4;
    bad[1].kernel = heed_kernel_is_supported(HEED_KERNEL_NEON) ? HEED_KERNEL_AVX2 : HEED_KERNEL_NEON;
    bad[2].resolution = (heed_resolution){HEED_MAX_RESOLUTION + 1, 1};
    bad[3].resolution = (heed_resolution){0, 1};
    bad[4].allocator = def.allocator;
    bad[5].occlusion_mode = HEED_OCCLUSION_STRICT + 1;
    const heed_result causes[] = {HEED_ERROR_STRUCT_SIZE, HEED_ERROR_UNSUPPORTED_KERNEL, HEED_ERROR_RESOLUTION,
                                  HEED_ERROR_RESOLUTION,  HEED_ERROR_INCOMPLETE_HOOKS,   HEED_ERROR_UNKNOWN_OPTION};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        CHECK_EQUAL(heed_depth_buffer_create(&bad[i], &buffer), causes[i]);
    }
    CHECK_EQUAL(heed_depth_buffer_create(NULL, &buffer), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_depth_buffer_create(&good, NULL), HEED_ERROR_NULL_POINTER);
    CHECK(scene == NULL && buffer == NULL);
    heed_scene_destroy(NULL);
    heed_depth_buffer_destroy(NULL);
}

static void bad_meshes_are_rejected(void) {
    fixture s = create_fixture();
    const heed_mesh_def good = make_square_def();
    heed_mesh_def bad[] = {good, good, good, good, good, good, good, good, good, good};
    bad[0].size = 4;
    bad[1].front = HEED_FRONT_BOTH_SIDES + 1;
    bad[2].index_size = 1;
    bad[3].triangle_count = HEED_MAX_TRIANGLES + 1;
    bad[4].vertices = NULL;
    bad[5].vertex_count = 3;
    bad[6].indices = NULL;
    bad[7].indices = (uint16_t[]){0, 1, 2, 0, 2, 0xFFFF};
    bad[7].index_size = 2;
    bad[8].vertices = (heed_vec3[4]){[3] = {0, 0, NAN}};
    bad[9].vertices = (heed_vec3[4]){[0] = {-INFINITY, 0, 0}};
    const heed_result causes[] = {HEED_ERROR_STRUCT_SIZE,        HEED_ERROR_UNKNOWN_OPTION,
                                  HEED_ERROR_INDEX_SIZE,         HEED_ERROR_TOO_MANY_TRIANGLES,
                                  HEED_ERROR_NULL_POINTER,       HEED_ERROR_INDEX_OUT_OF_RANGE,
                                  HEED_ERROR_INDEX_OUT_OF_RANGE, HEED_ERROR_INDEX_OUT_OF_RANGE,
                                  HEED_ERROR_NOT_FINITE,         HEED_ERROR_NOT_FINITE};
    heed_mesh_id mesh = {0};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        CHECK_EQUAL(heed_scene_add_mesh(s.scene, &bad[i], &mesh), causes[i]);
    }
    CHECK_EQUAL(heed_scene_add_mesh(s.scene, NULL, &mesh), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_scene_add_mesh(s.scene, &good, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_scene_add_mesh(NULL, &good, &mesh), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_scene_add_box_mesh(s.scene, make_wall(1, -1, 0), &mesh), HEED_ERROR_INVERTED_BOUNDS);
    CHECK_EQUAL(heed_scene_add_box_mesh(s.scene, make_wall(0, INFINITY, 0), &mesh), HEED_ERROR_NOT_FINITE);
    CHECK_EQUAL(heed_scene_add_box_mesh(s.scene, make_wall(0, 1, 0), NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(mesh.generation, 0);
    check_unchanged_and_end(s);
}

static void one_bad_transform_rejects_the_batch(void) {
    fixture s = create_fixture();
    heed_occluder_id ids[2] = {s.occluder, s.occluder};
    for (int element = 0; element < 15; element += element % 4 == 2 ? 2 : 1) {
        heed_mat4 pair[] = {make_translation(7, 0, 0), make_translation(7, 0, 0)};
        pair[1].m[element] = element % 2 ? NAN : INFINITY;
        CHECK_EQUAL(heed_scene_add_occluders(s.scene, s.mesh, pair, 2, sizeof *pair, ids), HEED_ERROR_NOT_FINITE);
        CHECK_EQUAL(heed_scene_move_occluders(s.scene, ids, pair, 2, sizeof *pair), HEED_ERROR_NOT_FINITE);
        CHECK_EQUAL(heed_scene_add_box(s.scene, make_wall(0, 9, -10), &pair[1], ids), HEED_ERROR_NOT_FINITE);
    }
    CHECK_EQUAL(heed_scene_add_box(s.scene, make_wall(9, 0, -10), NULL, ids), HEED_ERROR_INVERTED_BOUNDS);
    CHECK_EQUAL(heed_scene_add_box(s.scene, make_wall(0, 9, -10), NULL, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_scene_add_occluder(s.scene, s.mesh, NULL, NULL), HEED_ERROR_NULL_POINTER);
    heed_mat4 transposed = make_translation(0, 0, 0);
    transposed.m[3] = 7;
    CHECK_EQUAL(heed_scene_add_occluder(s.scene, s.mesh, &transposed, ids), HEED_ERROR_NOT_AFFINE);
    CHECK_EQUAL(heed_scene_move_occluder(s.scene, s.occluder, &transposed), HEED_ERROR_NOT_AFFINE);
    heed_mat4 one = make_translation(7, 0, 0);
    CHECK_EQUAL(heed_scene_add_occluders(s.scene, s.mesh, &one, HEED_MAX_OBJECTS + 1, 0, ids),
                HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK_EQUAL(heed_scene_shift(s.scene, (heed_vec3){7, NAN, 0}), HEED_ERROR_NOT_FINITE);
    heed_occluder_id remote = add_occluder(s.scene, s.mesh, make_translation(3e38f, 0, 0));
    CHECK_EQUAL(heed_scene_shift(s.scene, (heed_vec3){3e38f, 0, 0}), HEED_ERROR_NOT_FINITE);
    CHECK_OK(heed_scene_remove_occluder(s.scene, remote));
    check_unchanged_and_end(s);
}

static void one_bad_id_rejects_the_batch(void) {
    fixture s = create_fixture();
    heed_mesh_id old_mesh = add_mesh(s.scene, make_square_def());
    heed_occluder_id old = add_occluder(s.scene, old_mesh, make_translation(0, 0, 0));
    CHECK_OK(heed_scene_remove_mesh(s.scene, old_mesh));
    CHECK_EQUAL(heed_scene_remove_mesh(s.scene, old_mesh), HEED_ERROR_NO_SUCH_MESH);
    CHECK_OK(heed_scene_remove_occluder(s.scene, old));
    const heed_mesh_id meshes[] = {old_mesh, {0, 0}, {1000, 1}};
    const heed_occluder_id occluders[] = {old, {0, 0}, {1000, 1}};
    heed_mat4 aside = make_translation(7, 0, 0);
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        heed_occluder_id ids[] = {s.occluder, occluders[i]};
        CHECK_EQUAL(heed_scene_remove_mesh(s.scene, meshes[i]), HEED_ERROR_NO_SUCH_MESH);
        CHECK_EQUAL(heed_scene_add_occluder(s.scene, meshes[i], &aside, ids), HEED_ERROR_NO_SUCH_MESH);
        CHECK_EQUAL(heed_scene_remove_occluders(s.scene, ids, 2), HEED_ERROR_NO_SUCH_OCCLUDER);
        CHECK_EQUAL(heed_scene_move_occluders(s.scene, ids, &aside, 2, 0), HEED_ERROR_NO_SUCH_OCCLUDER);
        CHECK_EQUAL(heed_scene_enable_occluders(s.scene, ids, 2, false), HEED_ERROR_NO_SUCH_OCCLUDER);
        CHECK_EQUAL(heed_scene_set_layers(s.scene, ids, &(uint32_t){0}, 2, 0), HEED_ERROR_NO_SUCH_OCCLUDER);
    }
    heed_occluder_id twice[] = {s.occluder, s.occluder};
    CHECK_EQUAL(heed_scene_remove_occluders(s.scene, twice, 2), HEED_ERROR_DUPLICATE_ID);
    CHECK_EQUAL(heed_scene_remove_occluders(s.scene, NULL, 1), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_scene_set_layers(s.scene, twice, NULL, 1, 0), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_scene_enable_occluder(NULL, s.occluder, false), HEED_ERROR_NULL_POINTER);
    CHECK_OK(heed_scene_remove_occluders(s.scene, NULL, 0));
    CHECK_OK(heed_scene_add_occluders(s.scene, s.mesh, NULL, 0, 0, NULL));
    check_unchanged_and_end(s);
}

static void bad_views_are_rejected(void) {
    fixture s = create_fixture();
    heed_view bad[] = {s.view, s.view, s.view, s.view, s.view, s.view, s.view};
    bad[0].size = 4;
    bad[1].resolution.height = 0;
    bad[2].resolution.width = 0;
    bad[3].resolution.height = HEED_MAX_RESOLUTION + 1;
    bad[4].camera = (heed_camera){0};
    bad[5].occlusion_mode = 2;
    bad[6].margin = -1;
    const heed_result causes[] = {HEED_ERROR_STRUCT_SIZE, HEED_ERROR_RESOLUTION, HEED_ERROR_RESOLUTION,
                                  HEED_ERROR_RESOLUTION,  HEED_ERROR_NO_CAMERA,  HEED_ERROR_UNKNOWN_OPTION,
                                  HEED_ERROR_MARGIN};
    heed_world* world = create_world(heed_default_world_def());
    heed_view_id id = add_view(world, s.view);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        CHECK_EQUAL(heed_depth_buffer_draw(s.buffer, s.scene, &bad[i]), causes[i]);
        CHECK_EQUAL(heed_world_set_view(world, id, &bad[i]), causes[i]);
        CHECK_EQUAL(heed_world_add_view(world, &bad[i], 0, &id), causes[i]);
    }
    const heed_depth_buffer* drawn = NULL;
    CHECK_EQUAL(heed_world_get_depth_buffer(world, HEED_COMBINED, &drawn), HEED_ERROR_NO_SUCH_VIEW);
    CHECK_EQUAL(heed_world_get_depth_buffer(world, id, NULL), HEED_ERROR_NULL_POINTER);
    heed_world_destroy(world);
    heed_view baseline = make_simple_view();
    CHECK_EQUAL(heed_depth_buffer_draw(s.buffer, s.scene, &baseline), HEED_ERROR_RESOLUTION);
    CHECK_EQUAL(heed_depth_buffer_draw(s.buffer, s.scene, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_depth_buffer_draw(s.buffer, NULL, &s.view), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_depth_buffer_draw(NULL, s.scene, &s.view), HEED_ERROR_NULL_POINTER);
    check_unchanged_and_end(s);
}

static void check_every_use(const heed_depth_buffer* buffer, heed_view view, heed_result expected) {
    heed_sphere sphere = make_sphere(0, -20);
    heed_box box = heed_box_from_sphere(sphere);
    bool is_occluded = false;
    uint8_t flag = 0;
    CHECK_EQUAL(heed_depth_buffer_test_sphere(buffer, &view, sphere, &is_occluded), expected);
    CHECK_EQUAL(heed_depth_buffer_test_box(buffer, &view, box, &is_occluded), expected);
    CHECK_EQUAL(heed_depth_buffer_test_spheres(buffer, &view, &sphere, 1, 0, &flag), expected);
    CHECK_EQUAL(heed_depth_buffer_test_boxes(buffer, &view, &box, 1, 0, &flag), expected);
    CHECK(is_occluded == (expected == HEED_OK) && flag == is_occluded);

    heed_cull_def def = heed_default_cull_def();
    def.spheres = &sphere;
    def.count = 1;
    def.depth_buffer = buffer;
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_EQUAL(heed_cull_to_mask(&view, &def, &flag, &stats), expected);

    heed_group_def group_def = heed_default_group_def();
    heed_group* group = NULL;
    CHECK_OK(heed_group_create(&group_def, &group));
    CHECK_EQUAL(heed_group_update_occluded(group, &view, buffer, &sphere, 1, 0), expected);
    CHECK_EQUAL(heed_group_get_events(group).count, expected == HEED_OK);
    heed_group_destroy(group);
}

static void a_buffer_serves_only_the_view_that_it_was_drawn_for(void) {
    fixture s = create_fixture();
    heed_view others[] = {s.view, s.view, s.view, s.view, s.view, make_simple_view()};
    others[0].camera.lens.position.x = 1e-6f;
    others[1].camera.lens.near_distance = 11;
    others[2].camera.lens.tan_top = 1.1f;
    others[3].resolution.height++;
    others[4].layers = 1;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        check_every_use(s.buffer, others[i], HEED_ERROR_OTHER_VIEW);
    }
    heed_depth_buffer* blank = create_buffer(HEED_KERNEL_BEST);
    check_every_use(blank, s.view, HEED_ERROR_OTHER_VIEW);

    heed_mat4 projection;
    CHECK_OK(heed_mat4_perspective(1.5f, 1, 1, 100, HEED_DEPTH_ZERO_TO_ONE, &projection));
    heed_view by_matrix = s.view;
    by_matrix.camera = heed_matrix_camera(&projection, HEED_DEPTH_ZERO_TO_ONE);
    CHECK_OK(heed_depth_buffer_draw(blank, s.scene, &by_matrix));
    check_every_use(blank, by_matrix, HEED_OK);
    by_matrix.camera.depth = HEED_DEPTH_MINUS_ONE_TO_ONE;
    check_every_use(blank, by_matrix, HEED_ERROR_OTHER_VIEW);
    heed_depth_buffer_destroy(blank);

    // None of these changes what the camera sees.
    heed_view same = s.view;
    same.occlusion_mode = HEED_OCCLUSION_STRICT;
    same.reference.x = same.distance_scale = same.margin = 2;
    same.camera.view_projection.m[0] = NAN;
    check_every_use(s.buffer, same, HEED_OK);
    check_unchanged_and_end(s);
}

static void null_outputs_are_rejected(void) {
    fixture s = create_fixture();
    heed_sphere sphere = make_sphere(0, -20);
    uint8_t flag = 0;
    float depth = 0;
    CHECK_EQUAL(heed_depth_buffer_test_sphere(s.buffer, &s.view, sphere, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_depth_buffer_test_box(s.buffer, &s.view, make_wall(0, 1, 0), NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_depth_buffer_test_spheres(NULL, &s.view, &sphere, 1, 0, &flag), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_depth_buffer_test_spheres(s.buffer, NULL, &sphere, 1, 0, &flag), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_depth_buffer_test_boxes(s.buffer, &s.view, NULL, 1, 0, &flag), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_depth_buffer_test_spheres(s.buffer, &s.view, &sphere, HEED_MAX_OBJECTS + 1, 0, &flag),
                HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK_OK(heed_depth_buffer_test_boxes(s.buffer, &s.view, NULL, 0, 0, NULL));
    CHECK_EQUAL(heed_depth_buffer_get_depths(s.buffer, NULL, 200 * 200), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_depth_buffer_get_depths(s.buffer, &depth, 200 * 200 - 1), HEED_ERROR_BUFFER_TOO_SMALL);
    CHECK(flag == 0 && depth == 0);
    CHECK_EQUAL(heed_scene_read_stats(s.scene, &(heed_scene_stats){0}), HEED_ERROR_STRUCT_SIZE);
    CHECK_EQUAL(heed_depth_buffer_read_stats(s.buffer, &(heed_depth_buffer_stats){0}), HEED_ERROR_STRUCT_SIZE);
    check_unchanged_and_end(s);
}

int main(void) {
    RUN(bad_defs_make_nothing);
    RUN(bad_meshes_are_rejected);
    RUN(one_bad_transform_rejects_the_batch);
    RUN(one_bad_id_rejects_the_batch);
    RUN(bad_views_are_rejected);
    RUN(a_buffer_serves_only_the_view_that_it_was_drawn_for);
    RUN(null_outputs_are_rejected);
}
