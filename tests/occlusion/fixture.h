// Shorthand for setting up occluders before make_simple_view. Every call must succeed.
#pragma once

#include "world/fixture.h"

enum {
    /// The most updates by which a world's hiding may lag.
    MAX_LAG = 8
};

/// The first argument, which replays a test with other random numbers.
static inline uint64_t parse_seed(int argc, char** argv) {
    return argc > 1 ? strtoull(argv[1], NULL, 0) : 1;
}

static inline heed_scene* create_scene(void) {
    heed_scene_def def = heed_default_scene_def();
    heed_scene* scene = NULL;
    CHECK_OK(heed_scene_create(&def, &scene));
    return scene;
}

static inline heed_depth_buffer* create_buffer(heed_kernel kernel) {
    heed_depth_buffer_def def = heed_default_depth_buffer_def();
    def.kernel = kernel;
    heed_depth_buffer* buffer = NULL;
    CHECK_OK(heed_depth_buffer_create(&def, &buffer));
    return buffer;
}

/// At a depth of 10, a pixel is a tenth of a unit wide.
static inline heed_view make_occluding_view(void) {
    heed_view view = make_simple_view();
    view.resolution = (heed_resolution){200, 200};
    return view;
}

static inline heed_mat4 make_translation(float x, float y, float z) {
    return (heed_mat4){{[0] = 1, [5] = 1, [10] = 1, [12] = x, [13] = y, [14] = z, [15] = 1}};
}

/// A flat box across the Z axis, 10 high.
static inline heed_box make_wall(float left, float right, float z) {
    return (heed_box){{left, -5, z}, {right, 5, z}};
}

static inline heed_occluder_id add_wall(heed_scene* scene, heed_box box) {
    heed_occluder_id id = {0};
    CHECK_OK(heed_scene_add_box(scene, box, NULL, &id));
    return id;
}

/// Two triangles over make_wall(-5, 5, -10), which run anticlockwise as make_simple_view sees them.
static inline heed_mesh_def make_square_def(void) {
    static const heed_vec3 vertices[] = {{-5, -5, -10}, {5, -5, -10}, {5, 5, -10}, {-5, 5, -10}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    heed_mesh_def def = heed_default_mesh_def();
    def.vertices = vertices;
    def.vertex_count = 4;
    def.indices = indices;
    def.triangle_count = 2;
    return def;
}

static inline heed_mesh_id add_mesh(heed_scene* scene, heed_mesh_def def) {
    heed_mesh_id id = {0};
    CHECK_OK(heed_scene_add_mesh(scene, &def, &id));
    return id;
}

static inline heed_occluder_id add_occluder(heed_scene* scene, heed_mesh_id mesh, heed_mat4 transform) {
    heed_occluder_id id = {0};
    CHECK_OK(heed_scene_add_occluder(scene, mesh, &transform, &id));
    return id;
}

/// Each three of the vertices make a triangle, which hides from both sides.
static inline heed_occluder_id add_triangles(heed_scene* scene, const heed_vec3* vertices, uint32_t vertex_count,
                                             heed_mat4 transform) {
    heed_mesh_def def = heed_default_mesh_def();
    def.front = HEED_FRONT_BOTH_SIDES;
    def.vertices = vertices;
    def.vertex_count = vertex_count;
    def.triangle_count = vertex_count / 3;
    return add_occluder(scene, add_mesh(scene, def), transform);
}

/// Writes the two triangles of a quad, and returns the end of their six vertices.
static inline heed_vec3* write_quad(heed_vec3* vertices, heed_vec3 a, heed_vec3 b, heed_vec3 c, heed_vec3 d) {
    const heed_vec3 corners[] = {a, b, c, a, c, d};
    memcpy(vertices, corners, sizeof corners);
    return vertices + COUNT_OF(corners);
}

/// A sphere in floats that contains all points within `radius` of `center`.
static inline heed_sphere make_enclosing_sphere(point center, double radius) {
    heed_vec3 rounded = point_to_float(center);
    return (heed_sphere){rounded, (float)(1.000001 * (radius + get_distance(center, to_point(rounded))))};
}

static inline bool hides_sphere(const heed_depth_buffer* buffer, const heed_view* view, heed_sphere sphere) {
    bool is_occluded = false;
    CHECK_OK(heed_depth_buffer_test_sphere(buffer, view, sphere, &is_occluded));
    return is_occluded;
}

static inline bool hides_box(const heed_depth_buffer* buffer, const heed_view* view, heed_box box) {
    bool is_occluded = false;
    CHECK_OK(heed_depth_buffer_test_box(buffer, view, box, &is_occluded));
    return is_occluded;
}

/// Draws the scene, and tests the sphere and its box, which must agree.
static inline bool scene_hides_from(const heed_scene* scene, heed_view view, heed_sphere sphere) {
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    bool is_occluded = hides_sphere(buffer, &view, sphere);
    CHECK_EQUAL(hides_box(buffer, &view, heed_box_from_sphere(sphere)), is_occluded);
    heed_depth_buffer_destroy(buffer);
    return is_occluded;
}

static inline bool scene_hides(const heed_scene* scene, heed_sphere sphere) {
    return scene_hides_from(scene, make_occluding_view(), sphere);
}

/// The caller frees the result.
static inline float* read_depths(const heed_depth_buffer* buffer) {
    heed_resolution resolution = heed_depth_buffer_get_stats(buffer).resolution;
    uint32_t count = resolution.width * resolution.height;
    CHECK(count > 0);
    float* depths = malloc(count * sizeof *depths);
    CHECK(depths != NULL);
    CHECK_OK(heed_depth_buffer_get_depths(buffer, depths, count));
    return depths;
}

static inline const heed_depth_buffer* get_view_buffer(const heed_world* world, heed_view_id view) {
    const heed_depth_buffer* buffer = NULL;
    CHECK_OK(heed_world_get_depth_buffer(world, view, &buffer));
    return buffer;
}

static inline heed_view_stats get_view_stats(const heed_world* world, heed_view_id view) {
    heed_view_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_world_read_view_stats(world, view, &stats));
    return stats;
}

static inline bool hides_bounds(const heed_depth_buffer* buffer, const heed_view* view, const heed_object* object) {
    return object->is_box ? hides_box(buffer, view, object->box) : hides_sphere(buffer, view, object->sphere);
}

static inline heed_draw_list* create_draw_list(void) {
    heed_draw_list_def def = heed_default_draw_list_def();
    heed_draw_list* list = NULL;
    CHECK_OK(heed_draw_list_create(&def, &list));
    return list;
}
