// Large bounds close behind a wall that is seen at an angle, so that part of the wall is deeper than part of them.
#include "occlusion/fixture.h"
#include "occlusion/ray_caster.h"

#define TURN 6.283185307179586

enum {
    MAX_CELLS = 24,
    WALL_SIZE = 400,
    EYE_DISTANCE = 80,
    HALF_SIZE = 12,
};

/// The wall is the plane through the origin with this normal.
typedef struct wall_case {
    point normal, across, upward;
    heed_view view;
} wall_case;

static uint64_t seed;
static caster reference;

static point make_perpendicular(point a, point b) {
    point product = cross_product(a, b);
    return add_scaled((point){0, 0, 0}, product, 1 / norm(product));
}

/// `angle` is between the normal and the line of sight, in radians.
static wall_case make_random_case(rng* r, camera_style style, double angle) {
    wall_case wall = {.normal = random_one_in(r, 2) ? (point){0, 0, 1} : random_direction(r)};
    wall.across = make_perpendicular(wall.normal, random_one_in(r, 2) ? (point){0, 1, 0} : random_direction(r));
    wall.upward = cross_product(wall.normal, wall.across);
    double edge = style == STYLE_ORTHOGRAPHIC ? 60 : 1;
    test_camera camera = {.style = style,
                          .left_edge = -edge,
                          .right_edge = edge,
                          .bottom_edge = -0.6 * edge,
                          .top_edge = 0.6 * edge,
                          .near_distance = 0.5,
                          .far_distance = 1000};
    camera.forward = add_scaled(add_scaled((point){0, 0, 0}, wall.normal, -cos(angle)), wall.across, -sin(angle));
    camera.eye = add_scaled((point){0, 0, 0}, camera.forward, -EYE_DISTANCE);
    camera.right = make_perpendicular(camera.forward, random_one_in(r, 2) ? wall.upward : random_direction(r));
    camera.up = cross_product(camera.right, camera.forward);
    complete_camera(r, &camera);
    wall.view = camera.view;
    wall.view.resolution = (heed_resolution){1920, 1152};
    return wall;
}

/// The cells are smallest in the middle. Their lines zigzag, so that they are not merged.
static heed_vec3 make_wall_vertex(const wall_case* wall, uint32_t cell_count, uint32_t column, uint32_t row) {
    double u = (2 * column + 0.3 * (row % 2)) / cell_count - 1, v = (2 * row + 0.3 * (column % 2)) / cell_count - 1;
    point p = add_scaled((point){0, 0, 0}, wall->across, u * fabs(u) * WALL_SIZE / 2);
    return point_to_float(add_scaled(p, wall->upward, v * fabs(v) * WALL_SIZE / 2));
}

static void draw_wall(heed_depth_buffer* buffer, const wall_case* wall, uint32_t cell_count) {
    static heed_vec3 vertices[6 * MAX_CELLS * MAX_CELLS];
    heed_vec3* end = vertices;
    for (uint32_t row = 0; row < cell_count; row++) {
        for (uint32_t column = 0; column < cell_count; column++) {
            end = write_quad(end, make_wall_vertex(wall, cell_count, column, row),
                             make_wall_vertex(wall, cell_count, column + 1, row),
                             make_wall_vertex(wall, cell_count, column + 1, row + 1),
                             make_wall_vertex(wall, cell_count, column, row + 1));
        }
    }
    heed_mat4 identity = make_translation(0, 0, 0);
    heed_scene* scene = create_scene();
    add_triangles(scene, vertices, (uint32_t)(end - vertices), identity);
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &wall->view));
    heed_scene_destroy(scene);
    caster_start(&reference, &wall->view);
    caster_add_mesh(&reference, vertices, NULL, (uint32_t)(end - vertices), &identity, 0);
}

/// Bounds whose nearest point to the wall is `gap` behind the origin.
static heed_object make_object_behind(const wall_case* wall, bool is_box, double gap) {
    point n = wall->normal;
    double support = HALF_SIZE * (is_box ? fabs(n.x) + fabs(n.y) + fabs(n.z) : 1);
    heed_sphere sphere = {point_to_float(add_scaled((point){0, 0, 0}, n, -support - gap)), HALF_SIZE};
    return (heed_object){.sphere = sphere, .box = heed_box_from_sphere(sphere), .is_box = is_box};
}

static void check_walls(uint32_t cell_count) {
    static const camera_style styles[] = {STYLE_LENS, STYLE_UNITY, STYLE_ORTHOGRAPHIC};
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    rng r = {seed};
    uint32_t total_visible_count = 0;
    for (int degrees = 0; degrees <= 60; degrees += 15) {
        uint32_t visible_counts[2] = {0};
        for (uint32_t round = 0; round < 60; round++) {
            wall_case wall = make_random_case(&r, styles[round % COUNT_OF(styles)], TURN * degrees / 360);
            draw_wall(buffer, &wall, cell_count);
            for (int is_box = 0; is_box < 2; is_box++) {
                uint64_t ray_count = 0;
                heed_object behind = make_object_behind(&wall, is_box, random_double(&r, 0.1, 1));
                CHECK(!caster_reaches_object(&reference, &r, &behind, 20, &ray_count) && ray_count > 0);
                visible_counts[is_box] += !hides_bounds(buffer, &wall.view, &behind);
                heed_object protruding = make_object_behind(&wall, is_box, -pow(2, random_double(&r, -8, 0)));
                CHECK(!hides_bounds(buffer, &wall.view, &protruding));
            }
        }
        printf("  %d degrees: %u spheres and %u boxes of 60 are visible\n", degrees, visible_counts[0],
               visible_counts[1]);
        total_visible_count += visible_counts[0] + visible_counts[1];
    }
    CHECK_EQUAL(total_visible_count, 0);
    heed_depth_buffer_destroy(buffer);
}

static void one_quad_hides_what_is_behind_it_and_not_what_protrudes(void) {
    check_walls(1);
}

static void a_tessellated_wall_hides_what_is_behind_it_and_not_what_protrudes(void) {
    check_walls(MAX_CELLS);
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(one_quad_hides_what_is_behind_it_and_not_what_protrudes);
    RUN(a_tessellated_wall_hides_what_is_behind_it_and_not_what_protrudes);
}
