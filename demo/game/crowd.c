#include "game/crowd.h"

#include "game/feature_work.h"

enum {
    /// A prime, so that the spectators do not share a phase when ticks are staggered by index.
    AGENTS_PER_SPECTATOR = 101
};

static void remove_from_cell(crowd_state* crowd, uint32_t index) {
    uint32_t* link = &crowd->cells[crowd->agents[index].cell];
    while (*link != index) {
        link = &crowd->agents[*link].next_in_cell;
    }
    *link = crowd->agents[index].next_in_cell;
}

void move_agent(crowd_state* crowd, uint32_t index, vec3 position) {
    agent* self = &crowd->agents[index];
    position.y = get_ground_height(crowd->town, position);
    self->position = position;
    crowd->bounds[index] = (heed_sphere){add(position, (vec3){0, AGENT_RADIUS, 0}), AGENT_RADIUS};
    uint32_t cell = get_cell_index(position);
    if (cell != self->cell) {
        if (self->cell != NO_AGENT) {
            remove_from_cell(crowd, index);
        }
        self->cell = cell;
        self->next_in_cell = crowd->cells[cell];
        crowd->cells[cell] = index;
    }
}

static void spawn_agent(crowd_state* crowd, uint32_t index, vec3 position, bool is_spectator) {
    agent* self = &crowd->agents[index];
    *self = (agent){.cell = NO_AGENT, .goal = position, .is_spectator = is_spectator};
    self->top_speed = random_float(&crowd->random, 1.1, 1.7);
    self->body_scale = random_float(&crowd->random, 0.9, 1.1);
    crowd->tiers[index] = OFF_TIERS;
    move_agent(crowd, index, position);
}

static vec3 pick_street_position(rng* random) {
    float along = random_float(random, 0, TOWN_SIDE);
    float across = (float)(random_below(random, LOTS_PER_SIDE + 1) * LOT_SIDE);
    across += random_float(random, 1 - HALF_STREET, HALF_STREET - 1);
    return random_one_in(random, 2) ? (vec3){along, 0, across} : (vec3){across, 0, along};
}

/// A golden-angle spiral, which spaces the spectators about evenly.
static vec3 get_square_position(uint32_t rank) {
    float angle = 2.4f * (float)rank;
    return add_scaled(SQUARE_CENTER, (vec3){cosf(angle), 0, sinf(angle)}, 0.55f * sqrtf((float)rank));
}

crowd_state* make_crowd(const town_map* town, uint32_t count) {
    crowd_state* crowd = allocate_zeroed(1, sizeof *crowd);
    *crowd = (crowd_state){.town = town,
                           .count = count,
                           .agents = allocate_zeroed(count, sizeof(agent)),
                           .bounds = allocate_zeroed(count, sizeof(heed_sphere)),
                           .tiers = allocate_zeroed(count, sizeof(tier_set)),
                           .cells = allocate_zeroed(CELLS_PER_SIDE * CELLS_PER_SIDE, sizeof(uint32_t)),
                           .rigs = make_pool(count, sizeof(rig)),
                           .foot_ik_states = make_pool(count, sizeof(foot_ik_state)),
                           .emitters = make_pool(count, sizeof(emitter)),
                           .idle = make_clip(0.05f),
                           .walk = make_clip(1),
                           .random = {2}};
    for (uint32_t i = 0; i < CELLS_PER_SIDE * CELLS_PER_SIDE; i++) {
        crowd->cells[i] = NO_AGENT;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_spectator = i % AGENTS_PER_SPECTATOR == 0;
        vec3 position =
            is_spectator ? get_square_position(i / AGENTS_PER_SPECTATOR) : pick_street_position(&crowd->random);
        spawn_agent(crowd, i, position, is_spectator);
    }
    return crowd;
}

void free_crowd(crowd_state* crowd) {
    free_pool(&crowd->rigs);
    free_pool(&crowd->foot_ik_states);
    free_pool(&crowd->emitters);
    free(crowd->agents);
    free(crowd->bounds);
    free(crowd->tiers);
    free(crowd->cells);
    free(crowd);
}

static void enable_feature(crowd_state* crowd, agent* self, feature_kind feature) {
    if (feature == FEATURE_AI) {
        choose_goal(crowd, self);
    } else if (feature == FEATURE_ANIMATION) {
        self->body = acquire_item(&crowd->rigs);
        bind_rig(crowd, self);
    } else if (feature == FEATURE_IK) {
        self->feet = acquire_item(&crowd->foot_ik_states);
        init_foot_ik(crowd->town, self);
    } else {
        self->dust = acquire_item(&crowd->emitters);
        prewarm_dust(crowd, self);
    }
}

static void disable_feature(crowd_state* crowd, agent* self, feature_kind feature) {
    if (feature == FEATURE_AI) {
        self->velocity = (vec3){0};
    } else if (feature == FEATURE_ANIMATION) {
        release_item(&crowd->rigs, self->body);
        self->body = NULL;
    } else if (feature == FEATURE_IK) {
        release_item(&crowd->foot_ik_states, self->feet);
        self->feet = NULL;
    } else {
        release_item(&crowd->emitters, self->dust);
        self->dust = NULL;
    }
}

void set_tier(crowd_state* crowd, uint32_t index, feature_kind feature, uint8_t tier) {
    uint8_t previous = crowd->tiers[index].by_feature[feature];
    if (tier == previous) {
        return;
    }
    crowd->tiers[index].by_feature[feature] = tier;
    crowd->work.tier_changes++;
    if (previous == OFF_TIERS.by_feature[feature]) {
        enable_feature(crowd, &crowd->agents[index], feature);
    } else if (tier == OFF_TIERS.by_feature[feature]) {
        disable_feature(crowd, &crowd->agents[index], feature);
    }
}

static vec3 tick_feature(crowd_state* crowd, uint32_t index, feature_kind feature, float seconds) {
    agent* self = &crowd->agents[index];
    switch (feature) {
    case FEATURE_AI:
        return update_steering(crowd, index, seconds);
    case FEATURE_ANIMATION:
        return update_animation(crowd, self, seconds);
    case FEATURE_IK:
        return update_foot_ik(crowd->town, self, seconds);
    default:
        return update_dust(crowd, self, seconds);
    }
}

void run_feature(crowd_state* crowd, uint32_t index, feature_kind feature, float seconds) {
    vec3 result = tick_feature(crowd, index, feature, seconds);
    float sum = result.x + result.y + result.z;
    uint32_t bits;
    memcpy(&bits, &sum, sizeof bits);
    crowd->checksum = (crowd->checksum ^ bits) * 16777619u;
    crowd->work.ticks[feature]++;
}

void respawn_agent(crowd_state* crowd, uint32_t index, vec3 position) {
    for (feature_kind feature = 0; feature < FEATURE_COUNT; feature++) {
        set_tier(crowd, index, feature, OFF_TIERS.by_feature[feature]);
    }
    remove_from_cell(crowd, index);
    spawn_agent(crowd, index, position, false);
}
