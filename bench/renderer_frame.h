// A renderer's frame, as docs/renderer.md recommends it. It uses only the public API, and is also valid C17.
#pragma once

#include <heed/heed.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct renderer {
    heed_world* world;
    heed_draw_list* list;
    uint32_t mover_count, view_count;
} renderer;

static void check_renderer_result(heed_result result) {
    if (result != HEED_OK) {
        fprintf(stderr, "renderer: %s\n", heed_result_text(result));
        abort();
    }
}

/// Makes an empty renderer. `world_def` may give the world workers and a profiler.
static renderer* create_empty_renderer(const heed_world_def* world_def, const heed_detail_table* tables,
                                       uint32_t table_count, uint32_t view_count) {
    renderer* self = calloc(1, sizeof *self);
    check_renderer_result(self != NULL ? HEED_OK : HEED_ERROR_OUT_OF_MEMORY);
    self->view_count = view_count;
    heed_draw_list_def list_def = heed_default_draw_list_def();
    check_renderer_result(heed_world_create(world_def, &self->world));
    check_renderer_result(heed_draw_list_create(&list_def, &self->list));
    check_renderer_result(heed_draw_list_set_tables(self->list, tables, table_count));
    return self;
}

/// Adds the objects, which are `spheres` or, if that is null, `boxes`. The first `mover_count` move in every frame, and
/// the others never do.
static void load_renderer(renderer* self, const heed_sphere* spheres, const heed_box* boxes,
                          const uint16_t* table_indices, uint32_t count, uint32_t mover_count) {
    heed_world* world = self->world;
    heed_object_id* ids = calloc(count, sizeof *ids);
    check_renderer_result(ids != NULL ? HEED_OK : HEED_ERROR_OUT_OF_MEMORY);
    heed_object_def def = heed_default_object_def();
    def.flags = HEED_OBJECT_STATIC;
    check_renderer_result(spheres != NULL
                              ? heed_world_add_spheres(world, &def, spheres, count, sizeof *spheres, NULL, ids)
                              : heed_world_add_boxes(world, &def, boxes, count, sizeof *boxes, NULL, ids));
    check_renderer_result(heed_world_set_table_indices(world, ids, table_indices, count, sizeof *table_indices));
    check_renderer_result(heed_world_set_rows(world, 0, ids, mover_count));
    check_renderer_result(heed_world_optimize(world));
    self->mover_count = mover_count;
    free(ids);
}

/// Does the world's upkeep, and writes each view's draws. views[0] is the main camera, which chooses all levels.
static void cull_views(renderer* self, const heed_view* views, heed_draws* draws) {
    check_renderer_result(heed_world_update(self->world));
    check_renderer_result(heed_world_cull_to_draws(self->world, views, self->view_count, self->list));
    for (uint32_t i = 0; i < self->view_count; i++) {
        draws[i] = heed_draw_list_get_view(self->list, i);
    }
}

static void destroy_renderer(renderer* self) {
    heed_draw_list_destroy(self->list);
    heed_world_destroy(self->world);
    free(self);
}

// ---- With spheres and default settings ----

static inline renderer* create_renderer(const heed_sphere* spheres, const uint16_t* table_indices, uint32_t count,
                                        uint32_t mover_count, const heed_detail_table* tables, uint32_t table_count,
                                        const heed_view* views, uint32_t view_count) {
    (void)views;
    heed_world_def def = heed_default_world_def();
    renderer* self = create_empty_renderer(&def, tables, table_count, view_count);
    load_renderer(self, spheres, NULL, table_indices, count, mover_count);
    return self;
}

static inline void cull_frame(renderer* self, const heed_sphere* movers, const heed_view* views, heed_draws* draws) {
    check_renderer_result(heed_world_move_sphere_rows(self->world, 0, movers, self->mover_count, sizeof *movers));
    cull_views(self, views, draws);
}
