// A world decides what matters, and a budget with the game preset decides what runs.
#include "strategies/preset_check.h"
#include "strategies/strategy.h"

#include "heed/budget.h"
#include "heed/occlusion.h"

enum {
    AGENT_LAYER = 1,
    DOOR_LAYER = 2,
};

static const heed_resolution DISPLAY = {1920, 1080};

typedef struct heed_strategy_state {
    heed_world* world;
    heed_budget* budget;
    heed_view_id views[MAX_PLAYERS];
    uint32_t view_count;
    /// Zeros for no occlusion.
    heed_resolution resolution;
    /// By agent.
    heed_object_id* ids;
    /// Buffers for one frame's moves.
    heed_object_id* moved_ids;
    heed_sphere* moved_bounds;
} heed_strategy_state;

static void add_agent(heed_strategy_state* self, const crowd_state* crowd, uint32_t index, uint32_t flags) {
    heed_object_def def = heed_default_object_def();
    def.layers = AGENT_LAYER;
    def.flags = flags;
    def.user_data = index;
    require(heed_world_add_sphere(self->world, &def, crowd->bounds[index], &self->ids[index]));
    require(heed_budget_add_member(self->budget, self->ids[index]));
}

static void add_doors(heed_strategy_state* self, const town_map* town) {
    heed_object_def def = heed_default_object_def();
    def.layers = DOOR_LAYER;
    def.flags = HEED_OBJECT_STATIC;
    for (uint32_t i = 0; i < DOOR_COUNT; i++) {
        heed_object_id id;
        def.user_data = i;
        require(heed_world_add_sphere(self->world, &def, town->doors[i], &id));
    }
}

static void load(game_state* game) {
    const crowd_state* crowd = game->crowd;
    heed_strategy_state* self = game->state = allocate_zeroed(1, sizeof *self);
    self->ids = allocate_zeroed(crowd->count, sizeof *self->ids);
    self->moved_ids = allocate_zeroed(crowd->count, sizeof *self->moved_ids);
    self->moved_bounds = allocate_zeroed(crowd->count, sizeof *self->moved_bounds);

    heed_world_def world_def = heed_default_world_def();
    world_def.sphere_capacity = crowd->count + DOOR_COUNT;
    world_def.bands = (heed_bands){.distances = BAND_DISTANCES, .hysteresis = BAND_HYSTERESIS, .count = BAND_BEYOND};
    require(heed_world_create(&world_def, &self->world));

    heed_budget_def budget_def = heed_default_budget_def();
    budget_def.world = self->world;
    budget_def.capacity = crowd->count;
    budget_def.preset = HEED_PRESET_GAME;
    require(heed_budget_create(&budget_def, &self->budget));
    check_preset(self->budget);

    // Most agents will stay dormant. With the hint, they join the tree now and not during the first second of the run.
    for (uint32_t i = 0; i < crowd->count; i++) {
        add_agent(self, crowd, i, HEED_OBJECT_STATIC);
    }
    add_doors(self, crowd->town);
    require(heed_world_optimize(self->world));
}

static void load_with_occluders(game_state* game) {
    load(game);
    heed_strategy_state* self = game->state;
    self->resolution = DISPLAY;
    for (uint32_t i = 0; i < BUILDING_COUNT; i++) {
        heed_occluder_id id;
        require(heed_scene_add_box(heed_world_get_scene(self->world), game->crowd->town->buildings[i], NULL, &id));
    }
}

static void unload(game_state* game) {
    heed_strategy_state* self = game->state;
    heed_budget_destroy(self->budget);
    heed_world_destroy(self->world);
    free(self->ids);
    free(self->moved_ids);
    free(self->moved_bounds);
    free(self);
}

static void set_views(heed_strategy_state* self, const player_cameras* players) {
    while (self->view_count > players->count) {
        require(heed_world_remove_view(self->world, self->views[--self->view_count]));
    }
    for (uint32_t i = 0; i < players->count; i++) {
        heed_view view = heed_lens_view(&players->lenses[i]);
        view.resolution = self->resolution;
        if (i < self->view_count) {
            require(heed_world_set_view(self->world, self->views[i], &view));
        } else {
            require(heed_world_add_view(self->world, &view, 0, &self->views[self->view_count++]));
        }
    }
}

/// Only an agent whose AI has run can have moved.
static void report_moves(heed_strategy_state* self, const crowd_state* crowd) {
    heed_member_ticks ticks = heed_budget_get_ticks(self->budget, HEED_GAME_AI);
    for (uint32_t i = 0; i < ticks.count; i++) {
        self->moved_ids[i] = ticks.items[i].id;
        self->moved_bounds[i] = crowd->bounds[ticks.items[i].user_data];
    }
    require(
        heed_world_move_spheres(self->world, self->moved_ids, self->moved_bounds, ticks.count, sizeof(heed_sphere)));
}

static void run_spawn_director(game_state* game, const player_cameras* players) {
    heed_strategy_state* self = game->state;
    spawn_director* spawner = &game->spawner;
    heed_page page = heed_default_page();
    page.layers = DOOR_LAYER;
    page.user_data = spawner->doors;
    page.capacity = DOOR_COUNT;
    heed_filter unseen = heed_band_filter(HEED_HIDDEN, BAND_MEDIUM, BAND_MEDIUM);
    require(heed_world_query(self->world, HEED_COMBINED, unseen, &page));
    spawner->door_count = page.count;

    player_views views = make_player_views(players);
    spawn_wave(spawner, game->crowd, &views);
    for (uint32_t i = 0; i < spawner->spawned_count; i++) {
        require(heed_world_remove_object(self->world, self->ids[spawner->spawned_indices[i]]));
        add_agent(self, game->crowd, spawner->spawned_indices[i], 0);
    }
}

static void run_frame(game_state* game, const player_cameras* players, uint32_t frame) {
    heed_strategy_state* self = game->state;
    crowd_state* crowd = game->crowd;
    set_views(self, players);
    require(heed_world_update(self->world));
    // After a cut, pacing would only keep agents at the old location running, and delay those at the new one.
    if (players->is_cut) {
        require(heed_budget_snap(self->budget));
    }
    require(heed_budget_update(self->budget, FRAME_NS));

    // No agent is removed until the end of the frame, so no transition or tick needs skipping.
    heed_transitions transitions = heed_budget_get_transitions(self->budget);
    for (uint32_t i = 0; i < transitions.count; i++) {
        const heed_transition* change = &transitions.items[i];
        set_tier(crowd, (uint32_t)change->user_data, change->channel, change->tier);
    }
    for (feature_kind feature = 0; feature < FEATURE_COUNT; feature++) {
        heed_member_ticks ticks = heed_budget_get_ticks(self->budget, feature);
        for (uint32_t i = 0; i < ticks.count; i++) {
            run_feature(crowd, (uint32_t)ticks.items[i].user_data, feature, (float)ticks.items[i].elapsed_ns * 1e-9f);
        }
    }
    report_moves(self, crowd);
    if (is_wave_due(frame)) {
        run_spawn_director(game, players);
    }
}

const strategy_def HEED_STRATEGY = {.name = "heed", .load = load, .run_frame = run_frame, .unload = unload};
const strategy_def OCCLUDED_STRATEGY = {
    .name = "occluded", .has_occlusion = true, .load = load_with_occluders, .run_frame = run_frame, .unload = unload};
