// A server with its own copy of a scene, which uses heed or the baseline.
#pragma once

#include "harness/event_log.h"

typedef enum server_strategy {
    /// heed, with the entities moved by row or by id.
    SERVE_BY_ROW = 0,
    SERVE_BY_ID,
    SERVE_BY_GRID,
} server_strategy;

typedef struct server_def {
    const char* name;
    server_scene_def scene;
    server_strategy strategy;
    // These are for heed.
    /// Whether a tick ends with its events, and makes no send lists.
    bool omits_sends;
    /// Whether the entities that move are marked as changed, and only those are sent.
    bool tracks_changes;
    /// Whether two threads share the updates and the send lists.
    bool has_two_workers;
    /// Whether ticks are timed by the wall clock, and not in CPU time.
    bool uses_wall_clock;
    /// Whether a budget runs the server preset's AI channel over all entities.
    bool has_budget;

    bool logs_events;
} server_def;

typedef struct server_fixture {
    server_def def;
    server_scene scene;
    heed_world* world;
    heed_interest* interest;
    heed_budget* budget;
    heed_object_id* ids;
    heed_observer_id* observers;
    grid_baseline* grid;
    event_log* record;
    /// Totals over all ticks.
    uint64_t event_count, ai_tick_count;
    /// The second worker's sends are counted apart.
    send_totals sends, second_sends;
} server_fixture;

server_fixture* make_server(server_def def);
void free_server(server_fixture* server);

/// Steps the scene and serves it. Returns the time of the serving alone, in microseconds.
double run_server_tick(server_fixture* server, bool teleports_all);
