// Const calls from several threads at once, for ThreadSanitizer. test_world_threads.c has the world's own.
#include "robustness/game.h"

enum {
    READER_COUNT = 4,
    PROBE_COUNT = 100,
};

typedef struct reader {
    const game* game;
    const heed_scene* scene;
    uint32_t hash;
} reader;

#define MIX(self, value) hash_bytes(&(self)->hash, &(value), sizeof(value))

static void read_buffer(reader* self, const heed_depth_buffer* buffer, const heed_view* view) {
    heed_sphere spheres[PROBE_COUNT];
    for (uint32_t i = 0; i < PROBE_COUNT; i++) {
        spheres[i] = make_sphere((float)i - 50, -70);
    }
    uint8_t are_occluded[PROBE_COUNT], mask[(PROBE_COUNT + 7) / 8];
    CHECK_OK(heed_depth_buffer_test_spheres(buffer, view, spheres, PROBE_COUNT, sizeof *spheres, are_occluded));
    CHECK(memchr(are_occluded, 1, PROBE_COUNT) != NULL);
    heed_cull_def def = heed_default_cull_def();
    def.count = PROBE_COUNT;
    def.spheres = spheres;
    def.depth_buffer = buffer;
    CHECK_OK(heed_cull_to_mask(view, &def, mask, &(heed_cull_stats){.size = sizeof(heed_cull_stats)}));
    float* depths = read_depths(buffer);
    hash_bytes(&self->hash, depths, view->resolution.width * view->resolution.height * sizeof *depths);
    free(depths);
    MIX(self, are_occluded);
    MIX(self, mask);
}

static void read_occlusion(reader* self) {
    heed_view view = heed_default_view();
    const heed_depth_buffer* shared = NULL;
    CHECK_OK(heed_world_get_view(self->game->world, self->game->guest, &view));
    CHECK_OK(heed_world_get_depth_buffer(self->game->world, self->game->guest, &shared));
    read_buffer(self, shared, &view);
    heed_depth_buffer* own = create_buffer(HEED_KERNEL_BEST);
    CHECK_OK(heed_depth_buffer_draw(own, self->scene, &view));
    read_buffer(self, own, &view);
    heed_depth_buffer_destroy(own);
    CHECK_EQUAL(heed_scene_get_stats(self->scene).occluder_count, GAME_WALLS + 1);
}

static void read_group(reader* self) {
    heed_state states[GAME_MOVERS];
    uint32_t indices[GAME_MOVERS], cursor = 0, count = 0;
    const heed_group* group = self->game->group;
    CHECK_OK(heed_group_get_states(group, 0, GAME_MOVERS, states));
    CHECK_OK(heed_group_query(group, heed_visibility_filter(HEED_VISIBLE), &cursor, indices, GAME_MOVERS, &count));
    CHECK_EQUAL(heed_group_get_stats(group).visible_count, count);
    self->hash += heed_group_get_events(group).count;
    MIX(self, states);
}

static void read_timing(reader* self) {
    const game* g = self->game;
    float blends[GAME_TASKS];
    CHECK_OK(heed_scheduler_get_blends(g->scheduler, g->tasks, GAME_TASKS, blends));
    MIX(self, blends);
    for (uint32_t i = 0; i < GAME_OBJECTS; i += 4) {
        uint8_t tier = 0;
        CHECK_OK(heed_budget_get_tier(g->budget, 0, g->objects[i], &tier));
        CHECK_OK(heed_budget_get_blend(g->budget, 0, g->objects[i], blends));
        MIX(self, tier);
        MIX(self, blends[0]);
    }
    heed_channel_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_budget_read_channel_stats(g->budget, 0, &stats));
    CHECK_EQUAL(heed_budget_get_ticks(g->budget, 0).count, stats.tick_count);
    CHECK_EQUAL(heed_scheduler_get_ticks(g->scheduler).count, heed_scheduler_get_stats(g->scheduler).tick_count);
    MIX(self, stats.member_counts);
    self->hash += heed_budget_get_transitions(g->budget).count + heed_budget_get_stats(g->budget).member_count;
    self->hash += heed_queue_get_count(g->queue) + heed_queue_has_above(g->queue, 3);
}

static void read_everything(void* self) {
    read_occlusion(self);
    read_group(self);
    read_timing(self);
}

static void const_calls_of_every_layer_may_run_at_once(void) {
    static game g;
    game_start(&g, 0);
    heed_scene* scene = heed_world_get_scene(g.world);
    add_wall(scene, (heed_box){{-200, -50, -61}, {200, 50, -60}});
    while (g.frame < 30) {
        game_run_frame(&g);
    }
    // Pending changes would tempt a lazy implementation to write.
    CHECK_OK(heed_scene_move_occluder(scene, g.walls[0], NULL));
    CHECK_OK(heed_budget_set_leader(g.budget, g.objects[8], g.objects[12]));
    CHECK_OK(heed_group_reset(g.group, 0, 2));
    heed_workers threads = make_test_workers(READER_COUNT);
    reader readers[READER_COUNT], alone = {&g, scene, 0};
    void* handles[READER_COUNT];
    for (int i = 0; i < READER_COUNT; i++) {
        readers[i] = alone;
        handles[i] = threads.enqueue(read_everything, &readers[i], threads.context);
    }
    for (int i = 0; i < READER_COUNT; i++) {
        threads.wait(handles[i], threads.context);
    }
    read_everything(&alone);
    for (int i = 0; i < READER_COUNT; i++) {
        CHECK_EQUAL(readers[i].hash, alone.hash);
    }
    game_end(&g);
}

int main(void) {
    RUN(const_calls_of_every_layer_may_run_at_once);
    return 0;
}
