// A renderer's cull loop in one stateless call, which sorts what is visible into batches by mesh and level of detail.
#include "check.h"

#include <heed/heed.h>

#include <stdio.h>

enum {
    ROWS = 100,
    TREES = ROWS * ROWS
};

enum {
    OAK,
    BUSH,
    SPECIES
};

/// A level lasts down to this fraction of the screen's height. Below the last, a tree is not drawn.
static const heed_detail_table tables[SPECIES] = {
    [OAK] = {.level_count = 3, .sizes = {0.12f, 0.04f, 0}},
    [BUSH] = {.level_count = 2, .sizes = {0.04f, 0.01f}},
};
static const char* const meshes[SPECIES][3] = {
    [OAK] = {"full oaks", "simple oaks", "billboards"},
    [BUSH] = {"full bushes", "simple bushes"},
};

typedef struct tree {
    heed_sphere bounds;
    uint16_t species;
} tree;

static tree forest[TREES];

static void plant_forest(void) {
    for (int i = 0; i < TREES; i++) {
        int column = i % ROWS - ROWS / 2;
        int row = i / ROWS - ROWS / 2;
        uint16_t species = i % 3 == 0 ? OAK : BUSH;
        forest[i] = (tree){{{5 * (float)column, 2, 5 * (float)row}, species == OAK ? 2 : 0.5f}, species};
    }
}

static void draw_forest(const heed_view* view, heed_draw_list* list) {
    heed_cull_def def = heed_default_cull_def();
    def.count = TREES;
    // The strides let heed read the bounds and the species where they are.
    def.spheres = &forest[0].bounds;
    def.sphere_stride = sizeof forest[0];
    heed_cull_stats stats = {.size = sizeof stats};
    check(heed_cull_to_draws(view, NULL, &def, &forest[0].species, sizeof forest[0], list, &stats));

    // A renderer would make one instanced draw of each batch, whose trees start at draws.indices[batch.first].
    heed_draws draws = heed_draw_list_get(list);
    for (uint32_t i = 0; i < draws.batch_count; i++) {
        heed_draw_batch batch = draws.batches[i];
        printf("  %4u %s", batch.count, meshes[batch.table][batch.level]);
    }
    printf("  %5u not drawn\n", TREES - draws.count);
}

int main(void) {
    plant_forest();
    heed_draw_list_def def = heed_default_draw_list_def();
    heed_draw_list* list;
    check(heed_draw_list_create(&def, &list));
    check(heed_draw_list_set_tables(list, tables, SPECIES));

    // The camera starts outside the forest, and flies through it.
    for (int z = 350; z >= -250; z -= 150) {
        heed_vec3 eye = {1, 2, (float)z}, ahead = {eye.x, eye.y, eye.z - 1}, up = {0, 1, 0};
        heed_lens lens;
        check(heed_lens_look_at(eye, ahead, up, 1.05f, 16.0f / 9, 0.1f, 200, &lens));
        heed_view view = heed_lens_view(&lens);
        printf("z %4d:", z);
        draw_forest(&view, list);
    }
    heed_draw_list_destroy(list);
    return 0;
}
