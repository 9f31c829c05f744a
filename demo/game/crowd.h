// The agents, and set_tier and run_feature, through which every strategy updates them.
#pragma once

#include "game/rules.h"
#include "game/skeleton.h"
#include "game/town.h"
#include "support/random.h"
#include "utility/pool.h"

#define AGENT_RADIUS 1.0f
#define NO_AGENT UINT32_MAX

enum {
    /// Also how far an agent looks for neighbours.
    CELL_SIDE = 3,
    CELLS_PER_SIDE = GROUND_SIDE / CELL_SIDE,
};

typedef struct agent {
    /// Between the feet.
    vec3 position;
    vec3 velocity;
    uint32_t cell, next_in_cell;
    vec3 goal;
    float top_speed, body_scale;
    /// Stands in the square, where the others walk the streets.
    bool is_spectator;
    /// Each comes from a pool while its feature is on, and otherwise null.
    rig* body;
    struct foot_ik_state* feet;
    struct emitter* dust;
} agent;

typedef struct work_counts {
    uint32_t ticks[FEATURE_COUNT];
    uint32_t tier_changes;
} work_counts;

typedef struct crowd_state {
    const town_map* town;
    uint32_t count;
    agent* agents;
    /// Separate from `agents`, so that a loop over all of them reads little memory.
    heed_sphere* bounds;
    tier_set* tiers;
    /// The first agent in each cell of the neighbour grid.
    uint32_t* cells;
    pool rigs, foot_ik_states, emitters;
    clip idle, walk;
    rng random;
    work_counts work;
    /// Of the result of every tick.
    uint32_t checksum;
} crowd_state;

/// Every agent starts with every feature off.
crowd_state* make_crowd(const town_map* town, uint32_t count);
void free_crowd(crowd_state* crowd);

/// Switches the feature on or off if the new tier calls for it.
void set_tier(crowd_state* crowd, uint32_t index, feature_kind feature, uint8_t tier);

/// The feature must be on.
void run_feature(crowd_state* crowd, uint32_t index, feature_kind feature, float seconds);

/// Replaces the agent at `index` with a new one at `position`, with every feature off.
void respawn_agent(crowd_state* crowd, uint32_t index, vec3 position);

/// Puts the agent on the ground, and keeps its bounds and its cell up to date.
void move_agent(crowd_state* crowd, uint32_t index, vec3 position);

static inline uint32_t get_cell_index(vec3 position) {
    // The outer ring stays empty, so that every cell in use has eight neighbours.
    uint32_t x = (uint32_t)clamp((position.x + GROUND_MARGIN) / CELL_SIDE, 1, CELLS_PER_SIDE - 2);
    uint32_t z = (uint32_t)clamp((position.z + GROUND_MARGIN) / CELL_SIDE, 1, CELLS_PER_SIDE - 2);
    return z * CELLS_PER_SIDE + x;
}
