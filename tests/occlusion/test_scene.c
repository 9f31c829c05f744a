// Meshes and occluders: the forms that they come in, and each change showing in the next draw.
#include "occlusion/fixture.h"

static uint64_t seed;

static void a_door_opens_moves_and_goes(void) {
    heed_scene* scene = create_scene();
    heed_occluder_id door = add_wall(scene, make_wall(-2, 2, -10));
    CHECK(scene_hides(scene, make_sphere(0, -20)));
    CHECK_OK(heed_scene_enable_occluder(scene, door, false));
    CHECK(!scene_hides(scene, make_sphere(0, -20)));
    heed_mat4 aside = make_translation(5, 0, 0);
    CHECK_OK(heed_scene_move_occluder(scene, door, &aside));
    CHECK(!scene_hides(scene, make_sphere(10, -20)));
    CHECK_OK(heed_scene_enable_occluder(scene, door, true));
    CHECK(scene_hides(scene, make_sphere(10, -20)));
    CHECK(!scene_hides(scene, make_sphere(0, -20)));
    CHECK_OK(heed_scene_remove_occluder(scene, door));
    CHECK(!scene_hides(scene, make_sphere(10, -20)));
    CHECK_EQUAL(heed_scene_get_stats(scene).mesh_count, 0);
    heed_occluder_id next = add_wall(scene, make_wall(-2, 2, -10));
    CHECK(next.slot == door.slot && next.generation != door.generation);
    heed_scene_destroy(scene);
}

static void a_removed_mesh_lasts_as_long_as_its_occluders(void) {
    heed_scene* scene = create_scene();
    heed_mesh_id mesh = add_mesh(scene, make_square_def());
    CHECK(!scene_hides(scene, make_sphere(0, -20)));
    heed_occluder_id left = add_occluder(scene, mesh, make_translation(-7, 0, 0));
    heed_occluder_id right = add_occluder(scene, mesh, make_translation(7, 0, 0));
    CHECK_OK(heed_scene_remove_mesh(scene, mesh));
    // A new mesh must not take the old one's place in its occluders.
    heed_mesh_id other;
    CHECK_OK(heed_scene_add_box_mesh(scene, make_wall(50, 60, 10), &other));
    CHECK(scene_hides(scene, make_sphere(-14, -20)) && scene_hides(scene, make_sphere(14, -20)) &&
          !scene_hides(scene, make_sphere(0, -20)));
    CHECK_OK(heed_scene_remove_occluder(scene, left));
    CHECK(!scene_hides(scene, make_sphere(-14, -20)) && scene_hides(scene, make_sphere(14, -20)));
    heed_scene_stats before = heed_scene_get_stats(scene);
    CHECK(before.mesh_count == 2 && before.occluder_count == 1);
    CHECK_OK(heed_scene_remove_occluder(scene, right));
    heed_scene_stats after = heed_scene_get_stats(scene);
    CHECK(after.mesh_count == 1 && after.occluder_count == 0 && after.bytes < before.bytes);
    heed_scene_destroy(scene);
}

static void an_occluder_hides_only_in_views_of_its_layers(void) {
    heed_scene* scene = create_scene();
    heed_occluder_id id = add_wall(scene, make_wall(-5, 5, -10));
    heed_view view = make_occluding_view();
    view.layers = 1u << 31;
    CHECK(scene_hides_from(scene, view, make_sphere(0, -20)));
    CHECK_OK(heed_scene_set_layers(scene, &id, &(uint32_t){6}, 1, 0));
    CHECK(!scene_hides_from(scene, view, make_sphere(0, -20)));
    view.layers = 3;
    CHECK(scene_hides_from(scene, view, make_sphere(0, -20)));
    heed_scene_destroy(scene);
}

static void every_layout_gives_the_same_mesh(void) {
    const heed_mesh_def square = make_square_def();
    for (uint32_t index_size = 0; index_size <= 4; index_size += 2) {
        for (size_t stride = sizeof(heed_vec3); stride < 20; stride += 7) {
            uint32_t vertex_count = index_size == 0 ? 6 : 4;
            // Blocks that start at an odd address and end with the data let a sanitiser catch any stray read.
            char* vertices = malloc(1 + (vertex_count - 1) * stride + sizeof(heed_vec3));
            char* indices = malloc(1 + 6 * index_size);
            CHECK(vertices != NULL && indices != NULL);
            for (uint32_t i = 0; i < 6; i++) {
                uint32_t wide = ((const uint32_t*)square.indices)[i];
                uint16_t narrow = (uint16_t)wide;
                memcpy(vertices + 1 + (index_size == 0 ? i : wide) * stride, &square.vertices[wide], sizeof(heed_vec3));
                memcpy(indices + 1 + i * index_size, index_size == 2 ? (void*)&narrow : (void*)&wide, index_size);
            }
            heed_mesh_def def = square;
            def.vertices = (const heed_vec3*)(vertices + 1);
            def.vertex_stride = stride;
            def.vertex_count = vertex_count;
            def.indices = index_size == 0 ? NULL : indices + 1;
            def.index_size = index_size == 0 ? 4 : index_size;
            heed_scene* scene = create_scene();
            heed_occluder_id id;
            CHECK_OK(heed_scene_add_occluder(scene, add_mesh(scene, def), NULL, &id));
            free(vertices);
            free(indices);
            CHECK(scene_hides(scene, (heed_sphere){{0, 0, -30}, 8}));
            CHECK(!scene_hides(scene, make_sphere(10, -20)));
            heed_scene_destroy(scene);
        }
    }
}

static void the_highest_16_bit_index_is_a_vertex(void) {
    static heed_vec3 vertices[65536];
    heed_mesh_def def = make_square_def();
    memcpy(&vertices[65532], def.vertices, 4 * sizeof *vertices);
    def.vertices = vertices;
    def.vertex_count = COUNT_OF(vertices);
    def.indices = (uint16_t[]){65532, 65533, 65534, 65532, 65534, 65535};
    def.index_size = 2;
    heed_scene* scene = create_scene();
    add_occluder(scene, add_mesh(scene, def), make_translation(0, 0, 0));
    CHECK(scene_hides(scene, (heed_sphere){{0, 0, -30}, 8}));
    heed_scene_destroy(scene);
}

static void what_has_no_area_hides_nothing(void) {
    heed_scene* scene = create_scene();
    heed_mesh_def def = make_square_def();
    def.indices = (uint32_t[]){0, 0, 0, 0, 2, 2};
    add_occluder(scene, add_mesh(scene, def), make_translation(0, 0, 0));
    def.triangle_count = 0;
    add_occluder(scene, add_mesh(scene, def), make_translation(0, 0, 0));
    add_occluder(scene, add_mesh(scene, make_square_def()), (heed_mat4){{[14] = -10, [15] = 1}});
    add_wall(scene, (heed_box){{0, 0, -10}, {0, 0, -10}});
    CHECK(!scene_hides(scene, (heed_sphere){{0.1f, 0.1f, -20}, 0.05f}));
    CHECK_EQUAL(heed_scene_get_stats(scene).occluder_count, 4);
    heed_scene_destroy(scene);
}

static void repeated_triangles_are_ordinary(void) {
    static uint32_t indices[3 * 20000];
    heed_mesh_def def = make_square_def();
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        indices[i] = ((const uint32_t*)def.indices)[i % 6];
    }
    def.indices = indices;
    def.triangle_count = COUNT_OF(indices) / 3;
    heed_scene* scene = create_scene();
    add_occluder(scene, add_mesh(scene, def), make_translation(0, 0, 0));
    CHECK(scene_hides(scene, (heed_sphere){{0, 0, -30}, 8}));
    heed_scene_destroy(scene);
}

static void occluders_follow_a_floating_origin(void) {
    heed_scene* scene = create_scene();
    add_wall(scene, make_wall(-5, 5, -10));
    heed_occluder_id shut_off = add_wall(scene, make_wall(5, 10, -10));
    CHECK_OK(heed_scene_enable_occluder(scene, shut_off, false));
    CHECK_OK(heed_scene_shift(scene, (heed_vec3){1000, 0, 0}));
    CHECK(!scene_hides(scene, make_sphere(0, -20)));
    heed_view view = make_occluding_view();
    view.camera.lens.position.x = 1000;
    CHECK(scene_hides_from(scene, view, make_sphere(1000, -20)));
    CHECK(!scene_hides_from(scene, view, make_sphere(1015, -20)));
    CHECK_OK(heed_scene_enable_occluder(scene, shut_off, true));
    CHECK(scene_hides_from(scene, view, make_sphere(1015, -20)));
    heed_scene_destroy(scene);
}

enum {
    SIDE = 16,
    /// Tiles in the cells after these lie off the screen.
    SHOWN_CELLS = SIDE * SIDE,
    CELLS = 3 * SHOWN_CELLS,
    TILES = 900,
    BATCH = 5,
};

typedef struct tile {
    heed_occluder_id id;
    uint32_t cell, layers;
    bool exists, is_enabled;
} tile;

static heed_vec3 get_cell_center(uint32_t cell, float depth) {
    uint32_t line = cell / SIDE;
    return (heed_vec3){((float)(cell % SIDE) - 7.5f) * depth / 8, ((float)line - 7.5f) * depth / 8, -depth};
}

/// Changes a run of tiles that all exist or all do not, through unaligned and strided arrays.
static void change_tiles(rng* r, heed_scene* scene, heed_mesh_id mesh, tile* tiles, uint32_t removal_odds) {
    enum {
        STRIDE = sizeof(heed_mat4) + 5
    };
    char records[1 + BATCH * STRIDE], id_bytes[1 + BATCH * sizeof(heed_occluder_id)];
    const heed_mat4* transforms = (const heed_mat4*)(records + 1);
    const uint32_t* layers = (const uint32_t*)(records + 1 + sizeof(heed_mat4));
    heed_occluder_id* ids = (heed_occluder_id*)(id_bytes + 1);
    bool is_new = !tiles[0].exists, is_removal = !is_new && random_one_in(r, removal_odds);
    uint32_t count = 0, action = random_below(r, 4);
    for (; count < BATCH && tiles[count].exists != is_new; count++) {
        tile* t = &tiles[count];
        t->cell = is_new || action == 0 ? random_below(r, CELLS) : t->cell;
        t->layers = is_new ? HEED_ALL_LAYERS : action == 1 ? random_below(r, 4) : t->layers;
        t->is_enabled = is_new || (action >= 2 ? action == 2 : t->is_enabled);
        t->exists = !is_removal;
        heed_vec3 middle = get_cell_center(t->cell, 8);
        heed_mat4 transform = make_translation(middle.x, middle.y, middle.z);
        memcpy(records + 1 + count * STRIDE, &transform, sizeof transform);
        memcpy(records + 1 + count * STRIDE + sizeof transform, &t->layers, sizeof t->layers);
        memcpy(id_bytes + 1 + count * sizeof t->id, &t->id, sizeof t->id);
    }
    CHECK_OK(is_new        ? heed_scene_add_occluders(scene, mesh, transforms, count, STRIDE, ids)
             : is_removal  ? heed_scene_remove_occluders(scene, ids, count)
             : action == 0 ? heed_scene_move_occluders(scene, ids, transforms, count, STRIDE)
             : action == 1 ? heed_scene_set_layers(scene, ids, layers, count, STRIDE)
                           : heed_scene_enable_occluders(scene, ids, count, action == 2));
    for (uint32_t i = 0; i < count; i++) {
        memcpy(&tiles[i].id, id_bytes + 1 + i * sizeof tiles[i].id, sizeof tiles[i].id);
    }
}

static void random_changes_always_show_in_the_next_draw(void) {
    static tile tiles[TILES];
    rng r = {seed};
    heed_scene* scene = create_scene();
    heed_mesh_id mesh;
    CHECK_OK(heed_scene_add_box_mesh(scene, (heed_box){{-0.5f, -0.5f, 0}, {0.5f, 0.5f, 0}}, &mesh));
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    heed_view view = make_occluding_view();
    for (uint32_t frame = 0; frame < 300; frame++) {
        for (uint32_t changes = random_below(&r, 60); changes > 0; changes--) {
            change_tiles(&r, scene, mesh, &tiles[random_below(&r, TILES - BATCH)], frame / 50 % 2 ? 1 : 8);
        }
        view.layers = 1 + frame % 3;
        CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
        bool is_covered[CELLS] = {false};
        uint32_t count = 0;
        for (const tile* t = tiles; t < tiles + TILES; t++) {
            is_covered[t->cell] |= t->exists && t->is_enabled && (t->layers & view.layers) != 0;
            count += t->exists;
        }
        CHECK_EQUAL(heed_scene_get_stats(scene).occluder_count, count);
        for (uint32_t cell = 0; cell < SHOWN_CELLS; cell++) {
            CHECK_EQUAL(hides_sphere(buffer, &view, (heed_sphere){get_cell_center(cell, 16), 0.2f}), is_covered[cell]);
        }
    }
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(scene);
}

/// Rows, stacks and ever wider gaps are what make a tree of bounds lopsided.
static void many_occluders_may_come_in_order(void) {
    for (int pattern = 0; pattern < 3; pattern++) {
        heed_scene* scene = create_scene();
        heed_mesh_id mesh = add_mesh(scene, make_square_def());
        float distance = 0;
        for (int i = 0; i < 5000; i++) {
            add_occluder(scene, mesh, make_translation(0, 0, -distance));
            if (pattern > 0) {
                distance = pattern == 1 ? distance + 0.01f : distance * 1.015f + 0.01f;
            }
        }
        CHECK(scene_hides(scene, make_sphere(0, -12)));
        CHECK(!scene_hides(scene, make_sphere(15, -20)));
        heed_scene_destroy(scene);
    }
}

int main(int argc, char** argv) {
    seed = parse_seed(argc, argv);
    RUN(a_door_opens_moves_and_goes);
    RUN(a_removed_mesh_lasts_as_long_as_its_occluders);
    RUN(an_occluder_hides_only_in_views_of_its_layers);
    RUN(every_layout_gives_the_same_mesh);
    RUN(the_highest_16_bit_index_is_a_vertex);
    RUN(what_has_no_area_hides_nothing);
    RUN(repeated_triangles_are_ordinary);
    RUN(occluders_follow_a_floating_origin);
    RUN(random_changes_always_show_in_the_next_draw);
    RUN(many_occluders_may_come_in_order);
}
