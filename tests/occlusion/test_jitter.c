// A view with a resolution sees one pixel past each edge of the screen, where a jittered frame may look.
#include "occlusion/fixture.h"
#include "occlusion/ray_caster.h"

static uint64_t seed;
static caster reference;

/// Checks that the stateless call, a group, a world and a draw list agree.
static bool is_visible_in_every_call(const heed_view* view, heed_sphere sphere) {
    heed_cull_def def = heed_default_cull_def();
    def.spheres = &sphere;
    def.count = 1;
    heed_cull_stats stats = {.size = sizeof stats};
    uint8_t mask = 0;
    CHECK_OK(heed_cull_to_mask(view, &def, &mask, &stats));

    heed_group_def group_def = heed_default_group_def();
    heed_group* group = NULL;
    CHECK_OK(heed_group_create(&group_def, &group));
    CHECK_OK(heed_group_update(group, view, &sphere, 1, 0));
    CHECK_EQUAL(heed_group_get_stats(group).visible_count, stats.visible_count);
    heed_group_destroy(group);

    heed_world* world = create_world(heed_default_world_def());
    heed_view_id view_id = add_view(world, *view);
    add_sphere_with_def(world, make_object_def(1, 0), sphere);
    add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), sphere);
    CHECK_OK(heed_world_optimize(world));
    update(world);
    CHECK_EQUAL(get_view_stats(world, view_id).visible_count, 2 * stats.visible_count);
    heed_draw_list* list = create_draw_list();
    CHECK_OK(heed_world_cull_to_draws(world, view, 1, list));
    CHECK_EQUAL(heed_draw_list_get(list).count, 2 * stats.visible_count);
    heed_draw_list_destroy(list);
    heed_world_destroy(world);
    return stats.visible_count == 1;
}

/// A point that is `distance` pixels past one of the four edges, and `fraction` of the way along it.
static point unproject_past_edge(uint32_t edge, double fraction, double distance, double depth) {
    double size[2] = {reference.resolution.width, reference.resolution.height};
    double position[2] = {fraction * size[0], fraction * size[1]};
    position[edge % 2] = edge < 2 ? -distance : size[edge % 2] + distance;
    return caster_unproject(&reference, position[0], position[1], depth);
}

/// Also starts the reference. Its near plane is far enough away for the matrix's floats to hold a far plane.
static heed_view make_random_view(rng* r, camera_style style) {
    test_camera camera = random_camera(r, style, 10, 100);
    camera.near_distance = 1;
    complete_camera(r, &camera);
    camera.view.resolution.width = 16 + random_below(r, 2000);
    camera.view.resolution.height = 16 + random_below(r, 2000);
    camera.view.exact = random_one_in(r, 3);
    caster_start(&reference, &camera.view);
    return camera.view;
}

static void a_resolution_widens_the_frustum_by_one_pixel(void) {
    rng r = {seed};
    uint32_t case_count = 0;
    for (uint32_t round = 0; round < 20 * STYLE_PLANES; round++) {
        heed_view view = make_random_view(&r, round % STYLE_PLANES), unjittered = view;
        unjittered.resolution = (heed_resolution){0, 0};
        uint32_t edge = random_below(&r, 4);
        double fraction = random_double(&r, 0, 1), depth = random_double(&r, 20, 80);
        point inside = unproject_past_edge(edge, fraction, random_one_in(&r, 2) ? JITTER : 0.7, depth);
        point outside = unproject_past_edge(edge, fraction, JITTER + 0.7, depth);
        if (caster_is_between_caps(&reference, inside)) {
            CHECK(is_visible_in_every_call(&view, make_enclosing_sphere(inside, 0)));
            CHECK(!is_visible_in_every_call(&unjittered, make_enclosing_sphere(inside, 0)));
            CHECK(!is_visible_in_every_call(&view, make_enclosing_sphere(outside, 0)));
            case_count++;
        }
    }
    CHECK(case_count > 15 * STYLE_PLANES);
}

/// The wall covers the screen and more, but ends `wall_distance` pixels past `edge`.
static bool is_hidden_by_wall(heed_depth_buffer* buffer, const heed_view* view, uint32_t edge, double wall_distance,
                              heed_sphere sphere) {
    heed_vec3 vertices[6];
    write_quad(vertices, point_to_float(unproject_past_edge(edge, -0.5, wall_distance, 10)),
               point_to_float(unproject_past_edge(edge, 1.5, wall_distance, 10)),
               point_to_float(unproject_past_edge(edge ^ 2, 1.5, 5, 10)),
               point_to_float(unproject_past_edge(edge ^ 2, -0.5, 5, 10)));
    heed_scene* scene = create_scene();
    add_triangles(scene, vertices, 6, make_translation(0, 0, 0));
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, view));
    heed_scene_destroy(scene);
    return hides_sphere(buffer, view, sphere);
}

static void a_wall_must_cover_that_pixel_too(void) {
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    rng r = {seed};
    for (uint32_t round = 0; round < 20 * STYLE_PLANES; round++) {
        heed_view view = make_random_view(&r, round % STYLE_PLANES);
        uint32_t edge = random_below(&r, 4);
        double fraction = random_double(&r, 0, 1);
        point center = unproject_past_edge(edge, fraction, 0, 80);
        heed_sphere sphere =
            make_enclosing_sphere(center, get_distance(center, unproject_past_edge(edge, fraction, 2, 80)));
        CHECK(!is_hidden_by_wall(buffer, &view, edge, random_double(&r, 0, 0.9), sphere));
        CHECK(is_hidden_by_wall(buffer, &view, edge, JITTER + 0.2, sphere));
    }
    heed_depth_buffer_destroy(buffer);
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(a_resolution_widens_the_frustum_by_one_pixel);
    RUN(a_wall_must_cover_that_pixel_too);
}
