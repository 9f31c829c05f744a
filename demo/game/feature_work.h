// The work of each feature: what starts it, and one tick. A tick returns part of its result, for the checksum.
#pragma once

#include "game/crowd.h"

void choose_goal(crowd_state* crowd, agent* self);
vec3 update_steering(crowd_state* crowd, uint32_t index, float seconds);

void bind_rig(crowd_state* crowd, agent* self);
vec3 update_animation(const crowd_state* crowd, agent* self, float seconds);

typedef struct foot_ik_state {
    /// How far the ground under each foot is above that under the agent, smoothed over time.
    float ground_offsets[2];
} foot_ik_state;

void init_foot_ik(const town_map* town, agent* self);
vec3 update_foot_ik(const town_map* town, agent* self, float seconds);

enum {
    PARTICLE_COUNT = 16
};

typedef struct particle {
    vec3 position, velocity;
    float seconds_left;
} particle;

typedef struct emitter {
    particle particles[PARTICLE_COUNT];
} emitter;

void prewarm_dust(crowd_state* crowd, agent* self);
vec3 update_dust(crowd_state* crowd, agent* self, float seconds);
