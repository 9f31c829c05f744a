// Draw lists by level of detail, against a visible list without levels and against a vector loop.
#include "baselines/detail_loop.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/world_fixture.h"
#include "suites/suites.h"

#include <stdlib.h>

enum {
    MILLION = 1000000,
    TABLE_COUNT = 12,
};

/// At the far plane of a field of a million, sizes run from 0.0007 to 0.003, so these draw most of what is visible.
static const heed_detail_table TABLES[TABLE_COUNT] = {
    {4, {0.05f, 0.015f, 0.004f, 0.0005f}, 0, 0, 0},
    {3, {0.02f, 0.005f, 0.001f}, 0, 0, 0},
    {3, {0.03f, 0.003f, 0}, 1000, 0, 0},
    {4, {0.1f, 0.02f, 0.006f, 0.0008f}, 0, 0, 0},
    {4, {0.04f, 0.01f, 0.003f, 0.0006f}, 0, 0.1f, 0},
    {3, {0.015f, 0.004f, 0.001f}, 0, 0.1f, 0},
    {4, {0.06f, 0.012f, 0.0025f, 0.0004f}, 0, 0.05f, 0},
    {3, {0.025f, 0.006f, 0.0007f}, 900, 0.2f, 0},
    {4, {0.05f, 0.01f, 0.003f, 0.0007f}, 0, 0, 0.1f},
    {3, {0.02f, 0.004f, 0.001f}, 0, 0, 0.2f},
    {4, {0.08f, 0.02f, 0.005f, 0.0009f}, 0, 0, 0.15f},
    {3, {0.01f, 0.0025f, 0.0005f}, 1100, 0, 0.1f},
};

static uint16_t* assign_random_tables(const field* scene) {
    uint16_t* tables = allocate_blocks(scene->count, sizeof *tables);
    rng r = {3};
    for (uint32_t i = 0; i < scene->count; i++) {
        tables[i] = (uint16_t)random_below(&r, TABLE_COUNT);
    }
    return tables;
}

/// heed's side of a benchmark. Without a world in `fixture`, it makes the stateless call.
typedef struct renderer {
    world_fixture fixture;
    uint16_t* tables;
    heed_draw_list* list;
} renderer;

static renderer make_renderer(const field* scene, bool has_world) {
    renderer self = {.fixture = {.scene = scene}, .tables = assign_random_tables(scene)};
    heed_draw_list_def def = heed_default_draw_list_def();
    def.capacity = scene->count / 4;
    require(heed_draw_list_create(&def, &self.list));
    require(heed_draw_list_set_tables(self.list, TABLES, TABLE_COUNT));
    if (has_world) {
        self.fixture = make_optimized_fixture(scene, nullptr);
        require(heed_world_set_table_indices(self.fixture.world, self.fixture.ids, self.tables, scene->count,
                                             sizeof *self.tables));
    }
    return self;
}

static void free_renderer(renderer* self) {
    free_fixture(&self->fixture);
    free(self->tables);
    heed_draw_list_destroy(self->list);
}

static void draw_world(void* data, const camera_pose* camera) {
    renderer* self = data;
    move_fixture_objects(&self->fixture, camera);
    update_fixture(&self->fixture, camera);
    require(heed_world_fill_draw_list(self->fixture.world, self->fixture.view, self->fixture.view, self->list));
}

static void draw_array(void* data, const camera_pose* camera) {
    renderer* self = data;
    heed_cull_def def = heed_default_cull_def();
    def.count = self->fixture.scene->count;
    def.spheres = self->fixture.scene->spheres;
    def.kernel = get_selected_kernel();
    heed_cull_stats stats = {.size = sizeof stats};
    require(heed_cull_to_draws(&camera->view, nullptr, &def, self->tables, sizeof *self->tables, self->list, &stats));
}

// ---- Against a visible list without levels ----

static void check_draws_are_visible(const benchmark* bench, [[maybe_unused]] const camera_pose* camera) {
    const renderer* heed_side = bench->implementations[0].self;
    const world_fixture* without_levels = bench->implementations[1].self;
    bool* is_listed = allocate_zeroed(without_levels->scene->count, sizeof *is_listed);
    for (uint32_t i = 0; i < without_levels->visible_count; i++) {
        is_listed[without_levels->visible[i]] = true;
    }
    heed_draws draws = heed_draw_list_get(heed_side->list);
    for (uint32_t i = 0; i < draws.count; i++) {
        if (!is_listed[draws.indices[i]]) {
            exit_with_message("%s: object %u is drawn twice, or is not visible", bench->name, draws.indices[i]);
        }
        is_listed[draws.indices[i]] = false;
    }
    if (draws.count < without_levels->visible_count / 4 * 3) {
        exit_with_message("%s: only %u of %u visible objects are drawn", bench->name, draws.count,
                          without_levels->visible_count);
    }
    free(is_listed);
}

static void measure_visible_list(const char* name, uint32_t mover_count, uint32_t frames) {
    if (!is_selected(name)) {
        return;
    }
    field scene = make_field(MILLION, MILLION);
    if (mover_count > 0) {
        start_movers(&scene, mover_count);
    }
    renderer heed_side = make_renderer(&scene, true);
    world_fixture without_levels = make_optimized_fixture(&scene, nullptr);
    implementation implementations[] = {
        {.name = "draws", .self = &heed_side, .scene = &scene, .run = draw_world},
        {.name = "visible_list", .self = &without_levels, .scene = &scene, .run = run_fixture_frame}};
    benchmark bench = {name, implementations, 2, frames, check_draws_are_visible};
    run_benchmark(&bench);
    report_ratio(&bench, "", 0, 1);
    report_figure(implementations[0].result.p99_us / implementations[1].result.p99_us, "%s.p99", name);
    report_figure((double)heed_draw_list_get(heed_side.list).count / without_levels.visible_count, "%s.drawn_share",
                  name);
    free_fixture(&without_levels);
    free_renderer(&heed_side);
    free_field(&scene);
}

// ---- Against a vector loop ----

/// An object's table, level and fade as one number, which is 0 if it is not drawn.
static double encode_draw(uint32_t table, uint32_t level, float fade) {
    return 1.0 + table * (LOOP_MAX_LEVELS + 1) + level + fade;
}

static void check_against_loop(const benchmark* bench, [[maybe_unused]] const camera_pose* camera) {
    const renderer* heed_side = bench->implementations[0].self;
    double* differences = allocate_zeroed(heed_side->fixture.scene->count, sizeof *differences);
    heed_draws draws = heed_draw_list_get(heed_side->list);
    for (uint32_t b = 0; b < draws.batch_count; b++) {
        heed_draw_batch batch = draws.batches[b];
        for (uint32_t i = batch.first; i < batch.first + batch.count; i++) {
            differences[draws.indices[i]] +=
                encode_draw(batch.table, batch.level, batch.is_fading ? draws.fades[i] : 0);
        }
    }
    for (uint32_t table = 0; table < TABLE_COUNT; table++) {
        for (uint32_t row = 0; row < LOOP_UNDRAWN_ROW; row++) {
            loop_batch batch = get_loop_batch(bench->implementations[1].self, table, row);
            for (uint32_t i = 0; i < batch.count; i++) {
                differences[batch.indices[i]] -= encode_draw(table, row / 2, row % 2 == 1 ? batch.fades[i] : 0);
            }
        }
    }
    uint32_t differing_count = 0;
    for (uint32_t i = 0; i < heed_side->fixture.scene->count; i++) {
        differing_count += fabs(differences[i]) > 1e-3;
    }
    // Rounding puts a few objects on the other side of a plane or a size, and hysteresis may keep them there.
    if (differing_count > 2 + draws.count / 10000) {
        exit_with_message("%s: %u of %u draws differ", bench->name, differing_count, draws.count);
    }
    free(differences);
}

static void measure_loop(const char* name, bool has_world, uint32_t count, uint32_t mover_count, uint32_t frames) {
    if (!is_selected(name)) {
        return;
    }
    field scene = make_field(count, count);
    if (mover_count > 0) {
        start_movers(&scene, mover_count);
    }
    renderer heed_side = make_renderer(&scene, has_world);
    detail_loop* loop = make_detail_loop(&scene, TABLES, TABLE_COUNT, heed_side.tables, has_world);
    implementation implementations[] = {
        {.name = "heed", .self = &heed_side, .scene = &scene, .run = has_world ? draw_world : draw_array},
        {.name = "vector_loop", .self = loop, .scene = &scene, .run = run_detail_loop}};
    benchmark bench = {name, implementations, 2, frames, check_against_loop};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);
    free_detail_loop(loop);
    free_renderer(&heed_side);
    free_field(&scene);
}

void run_detail_suite(void) {
    measure_visible_list("detail.over_visible_list.1m", 0, 1000);
    measure_visible_list("detail.over_visible_list.tenth_moving_1m", MILLION / 10, 300);
    measure_loop("detail.vs_vector_loop.world.static_1m", true, MILLION, 0, 300);
    measure_loop("detail.vs_vector_loop.world.tenth_moving_1m", true, MILLION, MILLION / 10, 300);
    measure_loop("detail.vs_vector_loop.stateless.10k", false, 10000, 0, 3000);
    measure_loop("detail.vs_vector_loop.stateless.1m", false, MILLION, 0, 200);
}
