// A finely tessellated, non-planar wall hides what is behind it.
#include "occlusion/fixture.h"

enum {
    /// This makes 28,800 triangles.
    CELL_COUNT = 120,
    OBJECT_COUNT = 300,
    NO_CELL = -1,
};

/// The wall runs from -10 to 10, and is curved and rough.
static heed_vec3 make_wall_vertex(uint32_t cell_count, uint32_t column, uint32_t row) {
    float step = 20 / (float)cell_count, x = (float)column * step - 10, y = (float)row * step - 10;
    return (heed_vec3){x, y, x * x / 50 - 20 + random_float(&(rng){column * 1000 + row}, 0, step / 4)};
}

/// Each occluder is a square of `tile_size` cells. The cell at (`hole`, `hole`) is left out.
static void add_tessellated_wall(heed_scene* scene, uint32_t cell_count, uint32_t tile_size, int64_t hole) {
    heed_vec3* vertices = malloc(sizeof *vertices * 6 * tile_size * tile_size);
    CHECK(vertices != NULL);
    uint32_t tile_count = cell_count / tile_size;
    for (uint32_t tile = 0; tile < tile_count * tile_count; tile++) {
        heed_vec3* end = vertices;
        for (uint32_t cell = 0; cell < tile_size * tile_size; cell++) {
            uint32_t x = tile % tile_count * tile_size + cell % tile_size;
            uint32_t y = tile / tile_count * tile_size + cell / tile_size;
            if (x != hole || y != hole) {
                end = write_quad(end, make_wall_vertex(cell_count, x, y), make_wall_vertex(cell_count, x + 1, y),
                                 make_wall_vertex(cell_count, x + 1, y + 1), make_wall_vertex(cell_count, x, y + 1));
            }
        }
        add_triangles(scene, vertices, (uint32_t)(end - vertices), make_translation(0, 0, 0));
    }
    free(vertices);
}

static heed_view make_full_hd_view(heed_vec3 eye) {
    heed_lens lens = {eye, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, -1, 1, -0.5625f, 0.5625f, 0.1f, 500};
    heed_view view = heed_lens_view(&lens);
    view.resolution = (heed_resolution){1920, 1080};
    return view;
}

/// The objects are well within the wall's shadow from every eye here, and each spans up to 10 cells.
static heed_world* create_world_with_wall(uint32_t tile_size) {
    heed_world* world = create_world(heed_default_world_def());
    add_tessellated_wall(heed_world_get_scene(world), CELL_COUNT, tile_size, NO_CELL);
    rng r = {1};
    for (int i = 0; i < OBJECT_COUNT; i++) {
        heed_vec3 p = random_point(&r, 7);
        add_sphere_with_def(world, make_object_def(1, i % 2 ? HEED_OBJECT_STATIC : 0),
                            (heed_sphere){{p.x, p.y, p.z / 2 - 30}, random_float(&r, 0.1, 1)});
    }
    return world;
}

/// From the last eye, the wall fills a twentieth of the screen.
static void check_wall(uint32_t tile_size, size_t eye_count, uint32_t limit) {
    static const heed_vec3 eyes[] = {{0, 0, -10}, {0, 0, 0}, {3, 1, 0}, {0, 0, 40}};
    heed_world* world = create_world_with_wall(tile_size);
    heed_view_id view = add_view(world, make_full_hd_view(eyes[0]));
    uint32_t max_visible_count = 0;
    for (size_t i = 0; i < eye_count; i++) {
        heed_vec3 eye = eyes[i];
        printf("  visible:");
        for (int frame = 0; frame < 7; frame++) {
            eye.x -= 0.05f;
            heed_view moved = make_full_hd_view(eye);
            moved.occlusion_limit = limit;
            set_view(world, view, moved);
            update(world);
            uint32_t visible_count = get_view_stats(world, view).visible_count;
            max_visible_count = visible_count > max_visible_count ? visible_count : max_visible_count;
            printf(" %u", visible_count);
        }
        printf(", with %u polygons\n", heed_depth_buffer_get_stats(get_view_buffer(world, view)).polygon_count);
    }
    CHECK(max_visible_count <= OBJECT_COUNT / 50);
    heed_world_destroy(world);
}

static void one_mesh_hides(void) {
    check_wall(CELL_COUNT, 4, heed_default_view().occlusion_limit);
}

/// From farther away, each tile would count as a small, detailed prop.
static void tiles_of_1800_triangles_hide(void) {
    check_wall(30, 2, heed_default_view().occlusion_limit);
}

/// 14,400 occluders in view cost more than the default limit allows.
static void an_occluder_for_each_cell_hides(void) {
    check_wall(1, 4, 0);
}

/// The finer wall has more polygons than a buffer holds.
static void a_missing_cell_stays_open(void) {
    for (uint32_t cell_count = CELL_COUNT; cell_count <= 2 * CELL_COUNT; cell_count *= 2) {
        heed_scene* scene = create_scene();
        add_tessellated_wall(scene, cell_count, cell_count, cell_count / 2);
        heed_view view = make_full_hd_view((heed_vec3){0, 0, 0});
        view.occlusion_limit = 0;
        heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
        CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
        CHECK(heed_depth_buffer_get_stats(buffer).polygon_count > 10000);
        float behind_hole = 20 / (float)cell_count;
        for (int i = 0; i < 10; i++) {
            CHECK(!hides_sphere(buffer, &view, (heed_sphere){{behind_hole, behind_hole, -40}, ldexpf(8, -i)}));
        }
        heed_depth_buffer_destroy(buffer);
        heed_scene_destroy(scene);
    }
}

int main(void) {
    RUN(a_missing_cell_stays_open);
    RUN(one_mesh_hides);
    RUN_SLOW(an_occluder_for_each_cell_hides);
    RUN_SLOW(tiles_of_1800_triangles_hide);
}
