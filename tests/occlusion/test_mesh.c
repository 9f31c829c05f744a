// Preparing large meshes: no triangle is lost, partners are found in any order, and the parts are true median splits.
#include "bvh/bulk_partition.h"
#include "occlusion/fixture.h"

enum {
    CELLS = 100,
    TRIANGLES = 2 * CELLS * CELLS,
    MAX_ITEMS = 40003,
};

static void a_wall_of_many_triangles_is_whole_in_any_order(void) {
    static heed_vec3 triangles[TRIANGLES][3];
    for (int i = 0; i < TRIANGLES; i++) {
        int column = i / 2 % CELLS, row = i / 2 / CELLS;
        float x = (float)column / 8 - 6, y = (float)row / 8 - 6, step = i % 2 ? 0.125f : 0;
        heed_vec3 low = {x, y, -10}, high = {x + 0.125f, y + 0.125f, -10};
        triangles[i][0] = i % 2 ? low : high;
        triangles[i][1] = i % 2 ? high : low;
        triangles[i][2] = (heed_vec3){high.x - step, low.y + step, -10};
        // Every line of the grid zigzags, so that no two cells make a larger quad.
        for (heed_vec3* c = triangles[i]; c < triangles[i] + 3; c++) {
            *c = (heed_vec3){c->x + (float)((int)(c->y * 8) & 1) / 64, c->y + (float)((int)(c->x * 8) & 1) / 64, c->z};
        }
    }
    rng r = {1};
    for (uint32_t shuffled = 0; shuffled <= TRIANGLES; shuffled += TRIANGLES / 2) {
        for (uint32_t i = 1; i < shuffled; i++) {
            heed_vec3 held[3];
            uint32_t other = random_below(&r, i);
            memcpy(held, triangles[i], sizeof held);
            memcpy(triangles[i], triangles[other], sizeof held);
            memcpy(triangles[other], held, sizeof held);
        }
        heed_mesh_def def = heed_default_mesh_def();
        def.vertices = triangles[0];
        def.vertex_count = 3 * TRIANGLES;
        def.triangle_count = TRIANGLES;
        heed_scene* scene = create_scene();
        add_occluder(scene, add_mesh(scene, def), make_translation(0, 0, 0));
        heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
        heed_view view = make_occluding_view();
        CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
        CHECK(hides_box(buffer, &view, (heed_box){{-11.5f, -11.5f, -21}, {12.5f, 12.5f, -20}}));
        // The table of diagonals gives up on a few.
        CHECK_NEAR(heed_depth_buffer_get_stats(buffer).polygon_count, CELLS * CELLS, CELLS);
        heed_depth_buffer_destroy(buffer);
        heed_scene_destroy(scene);
    }
}

enum {
    SIDE = 8
};

/// Draws a wall of unit cells at a distance of 10: those of `cells`, by row. One vertex inside is moved by `dent`.
static uint32_t draw_cells(heed_depth_buffer* buffer, const heed_view* view, uint64_t cells, heed_vec3 dent) {
    heed_vec3 vertices[(SIDE + 1) * (SIDE + 1)];
    uint32_t indices[6 * SIDE * SIDE], count = 0;
    for (uint32_t i = 0; i < COUNT_OF(vertices); i++) {
        int column = (int)i % (SIDE + 1) - SIDE / 2, row = (int)i / (SIDE + 1) - SIDE / 2;
        heed_vec3 moved = column == 0 && row == 0 ? dent : (heed_vec3){0};
        vertices[i] = (heed_vec3){(float)column + moved.x, (float)row + moved.y, moved.z - 10};
    }
    for (uint32_t cell = 0; cell < SIDE * SIDE; cell++) {
        uint32_t low = cell + cell / SIDE, high = low + SIDE + 1;
        if (cells >> cell & 1) {
            memcpy(indices + count, (uint32_t[]){low, low + 1, high + 1, low, high + 1, high}, 6 * sizeof *indices);
            count += 6;
        }
    }
    heed_mesh_def def = heed_default_mesh_def();
    def.vertices = vertices;
    def.vertex_count = COUNT_OF(vertices);
    def.indices = indices;
    def.triangle_count = count / 3;
    heed_scene* scene = create_scene();
    add_occluder(scene, add_mesh(scene, def), make_translation(0, 0, 0));
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, view));
    heed_scene_destroy(scene);
    return heed_depth_buffer_get_stats(buffer).polygon_count;
}

static void flat_neighbours_join_and_keep_their_holes(void) {
    heed_depth_buffer* buffer = create_buffer(HEED_KERNEL_BEST);
    heed_view view = make_occluding_view();
    CHECK(draw_cells(buffer, &view, UINT64_MAX, (heed_vec3){0}) <= 4);
    heed_box in_dent = {{-0.01f, -0.01f, -10.5f}, {0.01f, 0.01f, -10.4f}};
    CHECK(hides_box(buffer, &view, in_dent));
    draw_cells(buffer, &view, UINT64_MAX, (heed_vec3){0, 0, -1});
    CHECK(!hides_box(buffer, &view, in_dent));
    rng r = {2};
    for (int round = 0; round < 50; round++) {
        uint64_t cells = 0;
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            cells |= (uint64_t)(random_below(&r, 4) != 0) << cell;
        }
        draw_cells(buffer, &view, cells, (heed_vec3){round % 2 ? 0.125f : 0, 0, 0});
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            int column = cell % SIDE, row = cell / SIDE;
            float x = (float)(2 * column - SIDE + 1), y = (float)(2 * row - SIDE + 1);
            heed_box behind = {{x - 0.1f, y - 0.1f, -20.1f}, {x + 0.1f, y + 0.1f, -20}};
            CHECK_EQUAL(hides_box(buffer, &view, behind), cells >> cell & 1);
        }
    }
    heed_depth_buffer_destroy(buffer);
}

/// Checks that some axis parts the two sides of every split, and adds up the sizes of the parts.
static double check_splits(const heed_item* items, uint32_t count, uint32_t first, uint32_t parts, float slack) {
    uint32_t all = heed_divide_up(count, 8), begin = heed_partition_get_start(count, all, first);
    uint32_t end = heed_partition_get_start(count, all, first + parts);
    if (parts == 1) {
        heed_box box = heed_items_compute_bounds(items + begin, end - begin);
        return ((double)box.max.x - box.min.x) + ((double)box.max.y - box.min.y) + ((double)box.max.z - box.min.z);
    }
    uint32_t left = heed_partition_count_left_parts(parts, 8),
             middle = heed_partition_get_start(count, all, first + left);
    heed_box a = heed_items_compute_bounds(items + begin, middle - begin),
             b = heed_items_compute_bounds(items + middle, end - middle);
    CHECK(a.max.x - slack <= b.min.x || a.max.y - slack <= b.min.y || a.max.z - slack <= b.min.z);
    return check_splits(items, count, first, left, slack) +
           check_splits(items, count, first + left, parts - left, slack);
}

static void check_partition(uint32_t count, double reach, bool has_ties) {
    static heed_item bulk[MAX_ITEMS], baseline[MAX_ITEMS];
    static bool is_seen[MAX_ITEMS];
    rng r = {count};
    for (uint32_t i = 0; i < count; i++) {
        heed_vec3 at = random_point(&r, reach);
        bulk[i] = baseline[i] = heed_make_item(has_ties ? (heed_vec3){floorf(at.x), 0, floorf(at.z)} : at, i);
        is_seen[i] = false;
    }
    heed_tracked_allocator tracker;
    uint32_t parts = heed_divide_up(count, 8);
    CHECK_OK(heed_tracked_allocator_init(&tracker, &(heed_allocator){0}));
    CHECK_OK(heed_partition_in_bulk(&tracker, bulk, count, parts, 8));
    CHECK_EQUAL(tracker.bytes, 0);
    for (uint32_t i = 0; i < count; i++) {
        CHECK(!is_seen[bulk[i].value]);
        is_seen[bulk[i].value] = true;
    }
    heed_partition(baseline, count, parts, 8);
    double size = check_splits(bulk, count, 0, parts, (float)(reach * 1e-6));
    CHECK(size <= 1.05 * check_splits(baseline, count, 0, parts, 0));
}

static void bulk_partitions_are_as_compact_as_median_splits(void) {
    const uint32_t counts[] = {511, 512, 8192, 8193, MAX_ITEMS};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        check_partition(counts[i], 100, false);
        check_partition(counts[i], 30, true);
    }
    check_partition(MAX_ITEMS, 0, false);
    check_partition(9000, 1e30, false);
    check_partition(9000, 1e-42, false);
}

int main(void) {
    RUN(a_wall_of_many_triangles_is_whole_in_any_order);
    RUN(flat_neighbours_join_and_keep_their_holes);
    RUN(bulk_partitions_are_as_compact_as_median_splits);
}
