// A small game that uses every layer at once, and replaces its objects, occluders, views, tasks and items as it goes.
#pragma once

#include "occlusion/fixture.h"

enum {
    GAME_OBJECTS = 300,
    GAME_MOVERS = 16,
    /// The last this many objects have rows.
    GAME_ROWS = 48,
    GAME_WALLS = 12,
    GAME_TASKS = 80,
};

typedef struct game {
    allocation_tracker tracker;
    heed_world* world;
    heed_budget* budget;
    heed_group* group;
    heed_scheduler* scheduler;
    heed_queue* queue;
    heed_object_id objects[GAME_OBJECTS];
    heed_occluder_id walls[GAME_WALLS];
    heed_task_id tasks[GAME_TASKS];
    heed_view_id player, guest;
    rng r;
    uint32_t frame;
    /// Of all that the library has reported.
    uint32_t hash;
    /// Objects tested, events, transitions and ticks.
    uint64_t work;
    uint32_t failure_count;
} game;

/// Retries `call` after HEED_ERROR_OUT_OF_MEMORY, so it must have no side effects of its own.
#define RETRY_UNTIL_OK(g, call)                                                                                        \
    for (heed_result result_; (result_ = (call)) != HEED_OK; (g)->failure_count++) {                                   \
        CHECK_EQUAL(result_, HEED_ERROR_OUT_OF_MEMORY);                                                                \
    }

/// The allocation that `fail_in` counts to fails, unless it is 0.
void game_start(game* g, uint32_t fail_in);
void game_run_frame(game* g);

/// Checks that all memory has been released.
void game_end(game* g);

/// FNV-1a.
void hash_bytes(uint32_t* hash, const void* bytes, size_t size);
