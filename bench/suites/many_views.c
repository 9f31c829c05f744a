// A server: 128 players without cameras among 50,000 moving objects.
#include "baselines/culling.h"
#include "harness/agreement.h"
#include "harness/benchmark.h"
#include "harness/report.h"
#include "harness/world_fixture.h"
#include "suites/suites.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 50000,
    PLAYERS = 128
};

typedef struct server {
    world_fixture fixture;
    heed_view_id views[PLAYERS];
    heed_vec3 starts[PLAYERS], players[PLAYERS];
    baseline_loop loop;
    /// Each player's own bands, or null for the loop that keeps only the nearest player's.
    uint8_t* bands;
} server;

static void set_player_positions(void* self, const camera_pose* camera) {
    server* game = self;
    for (int i = 0; i < PLAYERS; i++) {
        game->players[i] = game->starts[i];
        game->players[i].x += camera->view.reference.x;
        game->players[i].z += camera->view.reference.z;
    }
}

static void run_world(void* self, const camera_pose* camera) {
    server* game = self;
    move_fixture_objects(&game->fixture, camera);
    heed_view view = heed_default_view();
    for (int i = 0; i < PLAYERS; i++) {
        view.reference = game->players[i];
        require(heed_world_set_view(game->fixture.world, game->views[i], &view));
    }
    require(heed_world_update(game->fixture.world));
}

static void run_baseline_loop(void* self, [[maybe_unused]] const camera_pose* camera) {
    server* game = self;
    if (game->bands != nullptr) {
        run_players_loop(&game->loop, game->players, PLAYERS, game->bands);
    } else {
        run_nearest_player_loop(&game->loop, game->players, PLAYERS);
    }
}

static void check_bands(const benchmark* bench, const camera_pose* camera) {
    const server* game = bench->implementations[0].self;
    const field* scene = game->fixture.scene;
    uint32_t band_mismatch_count = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        heed_state state;
        require(heed_world_get_state(game->fixture.world, HEED_COMBINED, game->fixture.ids[i], &state));
        if (state == game->loop.states[i]) {
            continue;
        }
        double nearest = INFINITY;
        for (int p = 0; p < PLAYERS; p++) {
            nearest = fmin(nearest, distance_to_sphere(game->players[p], scene->spheres[i]));
        }
        if (!is_near_threshold(scene, nearest) &&
            !can_hysteresis_explain(scene, nearest, state, game->loop.states[i])) {
            exit_with_message("%s: the implementations disagree on object %u in frame %u", bench->name, i,
                              camera->frame);
        }
        band_mismatch_count++;
    }
    // With one band for all, a player may hold an object in a band that another brought it into. In heed, none does.
    if (game->bands != nullptr) {
        check_hysteresis_mismatch_count(bench->name, scene, band_mismatch_count);
    }
}

static void measure_players(const char* name, const char* baseline_name, uint8_t* bands) {
    field scene = make_field(COUNT, COUNT / 16);
    start_movers(&scene, COUNT);
    server game = {.fixture = make_fixture(&scene, nullptr), .loop = make_loop(&scene), .bands = bands};
    require(heed_world_remove_view(game.fixture.world, game.fixture.view));
    rng r = {4};
    heed_view view = heed_default_view();
    for (int i = 0; i < PLAYERS; i++) {
        game.starts[i] = random_point(&r, scene.side / 2);
        game.starts[i].y = 0;
        require(heed_world_add_view(game.fixture.world, &view, 0, &game.views[i]));
    }
    implementation implementations[] = {
        {.name = "heed", .self = &game, .scene = &scene, .prepare = set_player_positions, .run = run_world},
        {.name = baseline_name,
         .self = &game,
         .scene = &scene,
         .prepare = set_player_positions,
         .run = run_baseline_loop}};
    benchmark bench = {name, implementations, 2, 200, check_bands};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);
    free_loop(&game.loop);
    free_fixture(&game.fixture);
    free_field(&scene);
}

static void measure_players_loop(const char* name) {
    uint8_t* bands = allocate_blocks(COUNT + BLOCK, PLAYERS);
    memset(bands, HEED_STATE_NEW, (COUNT + BLOCK) * PLAYERS);
    measure_players(name, "vector_loop", bands);
    free(bands);
}

static void measure_nearest_loop(const char* name) {
    measure_players(name, "loop", nullptr);
}

void run_many_views_suite(void) {
    run_if_selected("world.vs_vector_loop.views128_50k", measure_players_loop);
    run_if_selected("world.vs_nearest_loop.views128_50k", measure_nearest_loop);
}
