// A server has no cameras. Each client is an observer, and distance decides what it is sent and which creatures think.
#include "check.h"

#include <heed/heed.h>

#include <stdio.h>

enum {
    CREATURES = 1000,
    CLIENTS = 2,
    TICKS_PER_SECOND = 20,
    TICK_NS = 1000000000 / TICKS_PER_SECOND,
    PACKET_BYTES = 1200,
    SPAWN_BYTES = 100,
    SNAPSHOT_BYTES = 40,
    MAX_SENDS = PACKET_BYTES / SNAPSHOT_BYTES
};

typedef struct server {
    heed_world* world;
    heed_interest* interest;
    heed_budget* budget;
    heed_observer_id clients[CLIENTS];
    uint32_t client_count;
} server;

static server start_server(void) {
    server game = {0};
    heed_world_def world_def = heed_default_world_def();
    // The preset takes these as close, medium and far. Whatever lies beyond is dormant, and unknown to the client.
    const float distances[] = {20, 60, 120};
    world_def.bands = (heed_bands){.distances = distances, .count = 3};
    check(heed_world_create(&world_def, &game.world));

    heed_interest_def interest_def = heed_default_interest_def();
    interest_def.world = game.world;
    check(heed_interest_create(&interest_def, &game.interest));

    heed_budget_def budget_def = heed_default_budget_def();
    budget_def.world = game.world;
    budget_def.preset = HEED_PRESET_SERVER;
    check(heed_budget_create(&budget_def, &game.budget));
    // Send lists do this channel's job, for each client.
    check(heed_budget_set_paused(game.budget, HEED_SERVER_REPLICATION, true));
    return game;
}

static heed_object_id spawn_object(server* game, float x) {
    heed_object_def def = heed_default_object_def();
    heed_object_id id;
    check(heed_world_add_sphere(game->world, &def, (heed_sphere){{x, 0, 0}, 0.5f}, &id));
    heed_payload payload = {.bytes = SNAPSHOT_BYTES, .first_bytes = SPAWN_BYTES};
    check(heed_interest_set_payloads(game->interest, &id, &payload, 1, 0));
    return id;
}

static heed_object_id add_client(server* game, float x) {
    heed_observer observer = heed_default_observer();
    observer.target = spawn_object(game, x);
    check(heed_interest_add_observer(game->interest, &observer, &game->clients[game->client_count++]));
    // However crowded it gets, a client hears of its own avatar in every packet.
    const float weight = 1000;
    check(heed_interest_set_weights(game->interest, game->clients[game->client_count - 1], &observer.target, &weight, 1,
                                    0));
    return observer.target;
}

static void drop_newest_client(server* game, heed_object_id avatar) {
    check(heed_interest_remove_observer(game->interest, game->clients[--game->client_count]));
    check(heed_world_remove_object(game->world, avatar));
}

/// This counts the messages that a server would write, and the creatures that it would step.
static void run_one_second(server* game, const char* name) {
    uint32_t spawns = 0, snapshots = 0, despawns = 0, ai_ticks = 0;
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
        check(heed_world_update(game->world));
        check(heed_interest_update(game->interest));
        check(heed_budget_update(game->budget, TICK_NS));
        ai_ticks += heed_budget_get_ticks(game->budget, HEED_SERVER_AI).count;

        for (uint32_t c = 0; c < game->client_count; c++) {
            heed_interest_events events;
            check(heed_interest_get_observer_events(game->interest, game->clients[c], &events));
            for (uint32_t i = 0; i < events.count; i++) {
                despawns += (events.items[i].flags & HEED_INTEREST_WAS_SENT) != 0;
            }

            // Spawning on the first send spreads a new client's spawns over as many packets as they need.
            heed_send sends[MAX_SENDS];
            uint32_t count;
            check(heed_interest_pick_sends(game->interest, game->clients[c], PACKET_BYTES, sends, MAX_SENDS, &count));
            for (uint32_t i = 0; i < count; i++) {
                spawns += sends[i].is_first != 0;
                snapshots += sends[i].is_first == 0;
            }
        }
    }
    printf("%-16s %3u spawns, %4u snapshots, %u despawns, %4u AI ticks\n", name, spawns, snapshots, despawns, ai_ticks);
}

int main(void) {
    server game = start_server();
    heed_object_id creatures[CREATURES];
    for (int i = 0; i < CREATURES; i++) {
        creatures[i] = spawn_object(&game, 2 * (float)i + 1);
    }
    check(heed_budget_add_members(game.budget, creatures, CREATURES));

    heed_object_id ann = add_client(&game, 500);
    run_one_second(&game, "Ann joins:");
    heed_object_id bob = add_client(&game, 600);
    run_one_second(&game, "Bob joins:");
    check(heed_world_remove_object(game.world, creatures[275]));
    run_one_second(&game, "a creature dies:");
    drop_newest_client(&game, bob);
    run_one_second(&game, "Bob leaves:");
    drop_newest_client(&game, ann);
    run_one_second(&game, "Ann leaves:");

    heed_budget_destroy(game.budget);
    heed_interest_destroy(game.interest);
    heed_world_destroy(game.world);
    return 0;
}
