// Two games receive the same calls. The tested one has a tree, the best kernel and an allocator that fails. The
// reference one has none of these and never receives a call that the tested one rejected. Any difference between them
// is a fault.
#pragma once

#include "input.h"
#include "support/hosts.h"

enum {
    MAX_BATCH = 200,
    MAX_IDS = 600,
    MAX_ROWS = 2048,
    MAX_FUZZED_VIEWS = 6,
};

/// All ids have one layout.
typedef union id_array {
    heed_object_id objects[MAX_BATCH];
    heed_view_id views[MAX_BATCH];
    heed_mesh_id meshes[MAX_BATCH];
    heed_occluder_id occluders[MAX_BATCH];
    heed_task_id tasks[MAX_BATCH];
    heed_item_id items[MAX_BATCH];
} id_array;

typedef struct id_pool {
    heed_object_id live[MAX_IDS];
    uint32_t count;
    /// The id that was removed last, or null.
    heed_object_id stale;
} id_pool;

typedef struct id_batch {
    id_array ids;
    uint32_t count;
    bool has_stale, has_duplicate;
} id_batch;

typedef struct game {
    allocation_tracker tracker;
    heed_group* group;
    heed_world* world;
    heed_scheduler* scheduler;
    heed_queue* queue;
    heed_budget* budget;
    heed_throttle* throttle;
    /// The ids that the last creating call returned.
    id_array created_ids;
} game;

typedef struct game_pair {
    fuzz_input input;
    game tested, reference;
    heed_result result;
    id_pool objects, views, meshes, occluders, tasks, items, members;
    /// Only the tested world has rows. An id here may be that of an object that has been removed.
    heed_object_id rows[MAX_ROWS];
    /// How many updates have been made a cut for occlusion.
    uint32_t cut_count;
    /// What the events and transitions have reported, by index or slot.
    heed_state group_states[MAX_BATCH];
    uint32_t group_count;
    heed_state states[MAX_IDS], view_states[MAX_FUZZED_VIEWS][MAX_IDS];
    uint8_t tiers[HEED_MAX_CHANNELS][MAX_IDS];
    /// By slot: the time that a task has accumulated and not yet received in a tick.
    uint64_t pending_ns[MAX_IDS];
} game_pair;

/// `call` names its game as `g`. The outcome is left in `pair->result`.
#define ON_BOTH(pair, call)                                                                                            \
    do {                                                                                                               \
        game* g = &(pair)->tested;                                                                                     \
        (pair)->result = (call);                                                                                       \
        g = &(pair)->reference;                                                                                        \
        CHECK((pair)->result != HEED_OK || (call) == HEED_OK);                                                         \
    } while (0)

#define CHECK_SAME(a, b, count) CHECK((count) == 0 || memcmp(a, b, (count) * sizeof *(a)) == 0)

/// Up to `limit` live ids, occasionally with a stale or a repeated one among them.
id_batch read_ids(game_pair* pair, const id_pool* pool, uint32_t limit);

/// One id, which is stale if the pool is empty.
id_batch read_id(game_pair* pair, const id_pool* pool);

/// How many ids to add, within the free capacity of `pool`.
uint32_t read_add_count(game_pair* pair, const id_pool* pool);

/// Each follows a call, and says whether it was accepted. They check that it was rejected if it had to be.
bool check_ids_used(const game_pair* pair, const id_batch* batch);
bool check_ids_removed(const game_pair* pair, id_pool* pool, const id_batch* batch);
bool check_ids_created(const game_pair* pair, id_pool* pool, uint32_t count);

void remove_id(id_pool* pool, heed_object_id id);

heed_rate read_rate(fuzz_input* input);
heed_cap read_cap(fuzz_input* input);
uint64_t read_ns(fuzz_input* input);

void call_group(game_pair* pair);
void call_objects(game_pair* pair);
void call_rows(game_pair* pair);
void call_world(game_pair* pair);
void call_scene(game_pair* pair);
void call_scheduler(game_pair* pair);
void call_queue(game_pair* pair);
void call_budget(game_pair* pair);
void call_throttle(game_pair* pair);

void update_world(game_pair* pair);
void update_budget(game_pair* pair);
