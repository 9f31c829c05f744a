// Effects: dust that the feet kick up, which falls and bounces.
#include "game/feature_work.h"

#define LIFE_SECONDS 0.8f
#define GRAVITY 4.0f
#define DRAG 1.5f

enum {
    PREWARM_STEPS = 24
};

static particle emit_particle(rng* random, const agent* self) {
    vec3 velocity = add_scaled(random_point(random, 0.4), self->velocity, 0.3f);
    velocity.y += 1;
    return (particle){self->position, velocity, LIFE_SECONDS};
}

vec3 update_dust(crowd_state* crowd, agent* self, float seconds) {
    vec3 sum = {0};
    for (int i = 0; i < PARTICLE_COUNT; i++) {
        particle* current = &self->dust->particles[i];
        current->seconds_left -= seconds;
        if (current->seconds_left <= 0) {
            *current = emit_particle(&crowd->random, self);
        }
        current->velocity = scale(current->velocity, 1 / (1 + DRAG * seconds));
        current->velocity.y -= GRAVITY * seconds;
        current->position = add_scaled(current->position, current->velocity, seconds);
        float ground = get_ground_height(crowd->town, current->position);
        if (current->position.y < ground) {
            current->position.y = ground;
            current->velocity.y *= -0.3f;
        }
        sum = add(sum, current->position);
    }
    return sum;
}

/// Simulates one particle lifetime, so that the emitter starts in its steady state.
void prewarm_dust(crowd_state* crowd, agent* self) {
    for (int i = 0; i < PARTICLE_COUNT; i++) {
        self->dust->particles[i] = (particle){self->position, {0, 0, 0}, LIFE_SECONDS * (float)i / PARTICLE_COUNT};
    }
    for (int step = 0; step < PREWARM_STEPS; step++) {
        update_dust(crowd, self, LIFE_SECONDS / PREWARM_STEPS);
    }
}
