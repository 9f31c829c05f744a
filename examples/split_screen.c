// Two players share a world. Each has a view, and pooled enemies appear only where neither is looking.
#include "check.h"

#include <heed/heed.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PLAYERS = 2,
    POOL_SIZE = 200,
    SPAWN_POINTS = 24,
    FRAMES = 600
};

enum {
    LAYER_ENEMIES = 1,
    LAYER_SPAWN_POINTS = 2
};

enum {
    BAND_MELEE,
    BAND_NEAR,
    BAND_FAR
};

static const heed_vec3 player_positions[PLAYERS] = {{-10, 1, 0}, {10, 1, 0}};

typedef struct enemy {
    /// Stale or null while the enemy is in the pool.
    heed_object_id id;
    heed_sphere bounds;
} enemy;

typedef struct game_state {
    heed_world* world;
    heed_view_id views[PLAYERS];
    enemy pool[POOL_SIZE];
    int spawned, slain, popped_in;
} game_state;

static heed_view make_player_view(int player, int frame) {
    float angle = 0.01f * (float)frame + 2 * (float)player;
    heed_vec3 eye = player_positions[player], target = {eye.x + sinf(angle), eye.y, eye.z - cosf(angle)};
    heed_lens lens;
    check(heed_lens_look_at(eye, target, (heed_vec3){0, 1, 0}, 1.05f, 16.0f / 9, 0.1f, 150, &lens));
    return heed_lens_view(&lens);
}

/// Wider than an enemy, so that a frame's turn of a camera cannot reveal one that has just appeared.
static heed_sphere get_spawn_point(uint64_t index) {
    float angle = 6.2832f * (float)index / SPAWN_POINTS;
    return (heed_sphere){{60 * cosf(angle), 1, 60 * sinf(angle)}, 3};
}

static void start_game(game_state* game) {
    heed_world_def def = heed_default_world_def();
    def.sphere_capacity = POOL_SIZE + SPAWN_POINTS;
    const float distances[] = {2, 30};
    def.bands = (heed_bands){.distances = distances, .count = 2};
    check(heed_world_create(&def, &game->world));
    for (int player = 0; player < PLAYERS; player++) {
        heed_view view = make_player_view(player, 0);
        check(heed_world_add_view(game->world, &view, 0, &game->views[player]));
    }

    heed_object_def point = heed_default_object_def();
    point.layers = LAYER_SPAWN_POINTS;
    point.flags = HEED_OBJECT_STATIC;
    for (; point.user_data < SPAWN_POINTS; point.user_data++) {
        heed_object_id id;
        check(heed_world_add_sphere(game->world, &point, get_spawn_point(point.user_data), &id));
    }
}

/// Combined, hidden means hidden from every player, and the band is that of the nearest player.
static void spawn_enemy(game_state* game, int index) {
    uint64_t points[SPAWN_POINTS];
    heed_page page = heed_default_page();
    page.layers = LAYER_SPAWN_POINTS;
    page.user_data = points;
    page.capacity = SPAWN_POINTS;
    check(heed_world_query(game->world, HEED_COMBINED, heed_band_filter(HEED_HIDDEN, BAND_FAR, BAND_FAR), &page));
    if (page.count == 0) {
        return;
    }
    enemy* spawned = &game->pool[index];
    spawned->bounds = (heed_sphere){get_spawn_point(points[index % page.count]).center, 1};
    heed_object_def def = heed_default_object_def();
    def.layers = LAYER_ENEMIES;
    check(heed_world_add_sphere(game->world, &def, spawned->bounds, &spawned->id));
    game->spawned++;
}

static void chase_target(heed_world* world, enemy* chaser, heed_vec3 target) {
    heed_vec3* center = &chaser->bounds.center;
    float step = 0.25f / hypotf(target.x - center->x, target.z - center->z);
    center->x += step * (target.x - center->x);
    center->z += step * (target.z - center->z);
    check(heed_world_move_sphere(world, chaser->id, chaser->bounds));
}

/// Each enemy in the world walks on, and one in the pool gets its chance to spawn.
static void move_enemies(game_state* game, int frame) {
    for (int i = 0; i < POOL_SIZE; i++) {
        if (heed_world_has_object(game->world, game->pool[i].id)) {
            chase_target(game->world, &game->pool[i], player_positions[i % PLAYERS]);
        } else if (i == frame % POOL_SIZE) {
            spawn_enemy(game, i);
        }
    }
}

/// An enemy that reaches a player returns to the pool. Removing an object is safe while the events are being read.
static void handle_events(game_state* game) {
    heed_world_events events = heed_world_get_events(game->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const heed_world_event* event = &events.items[i];
        heed_object object;
        check(heed_world_get_objects(game->world, &event->id, 1, &object));
        if (object.layers != LAYER_ENEMIES) {
            continue;
        }
        game->popped_in += heed_is_first(event->change) && heed_became_visible(event->change);
        if (heed_state_band(event->change.current) == BAND_MELEE) {
            check(heed_world_remove_object(game->world, event->id));
            game->slain++;
        }
    }
}

/// A game might give the near bucket of slots name tags, and the far one markers.
static void print_enemies_in_sight(const game_state* game, int player) {
    uint32_t slots[POOL_SIZE];
    heed_page page = heed_default_page();
    page.layers = LAYER_ENEMIES;
    page.slots = slots;
    page.capacity = POOL_SIZE;
    heed_buckets buckets;
    check(heed_world_query_by_band(game->world, game->views[player], heed_visibility_filter(HEED_VISIBLE), &page,
                                   &buckets));
    printf("   player %d sees %2u near, %2u far", player + 1, buckets.starts[BAND_FAR] - buckets.starts[BAND_NEAR],
           buckets.starts[BAND_FAR + 1] - buckets.starts[BAND_FAR]);
}

int main(void) {
    static game_state game;
    start_game(&game);
    for (int frame = 1; frame <= FRAMES; frame++) {
        move_enemies(&game, frame);
        for (int player = 0; player < PLAYERS; player++) {
            heed_view view = make_player_view(player, frame);
            check(heed_world_set_view(game.world, game.views[player], &view));
        }
        check(heed_world_update(game.world));
        handle_events(&game);
        if (frame % 60 == 0) {
            printf("frame %3d", frame);
            for (int player = 0; player < PLAYERS; player++) {
                print_enemies_in_sight(&game, player);
            }
            printf("\n");
        }
    }
    printf("%d enemies spawned, %d in sight of a player, and %d were slain\n", game.spawned, game.popped_in,
           game.slain);
    heed_world_destroy(game.world);
    return game.slain > 0 && game.popped_in == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
