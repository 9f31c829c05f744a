// AI: walk from junction to junction, round other agents and clear of walls.
#include "game/feature_work.h"

#define AVOIDANCE_DISTANCE 0.7f
#define LOOK_AHEAD_SECONDS 2.0f
#define WALL_CLEARANCE 1.0f

static float round_to_street(float coordinate) {
    return roundf(coordinate / LOT_SIDE) * LOT_SIDE;
}

void choose_goal(crowd_state* crowd, agent* self) {
    if (self->is_spectator) {
        return;
    }
    rng* random = &crowd->random;
    vec3 junction = {round_to_street(self->position.x), 0, round_to_street(self->position.z)};
    vec3 offset = flatten(subtract(self->position, junction));
    bool is_at_junction = fabsf(offset.x) < HALF_STREET && fabsf(offset.z) < HALF_STREET;
    bool goes_along_x = is_at_junction ? random_one_in(random, 2) : fabsf(offset.x) > fabsf(offset.z);
    if (is_at_junction || random_one_in(random, 2)) {
        float* along = goes_along_x ? &junction.x : &junction.z;
        *along = clamp(*along + copysignf(LOT_SIDE, goes_along_x ? offset.x : offset.z), 0, TOWN_SIDE);
    }
    self->goal = add(junction, flatten(random_point(random, HALF_STREET - 1)));
}

/// Away from where the two will be closest, and harder the sooner that is.
static vec3 avoid_agent(const agent* self, const agent* other) {
    vec3 separation = flatten(subtract(self->position, other->position));
    if (dot(separation, separation) > CELL_SIDE * CELL_SIDE) {
        return (vec3){0};
    }
    vec3 relative_velocity = subtract(self->velocity, other->velocity);
    float seconds = clamp(-dot(separation, relative_velocity) / (dot(relative_velocity, relative_velocity) + 1e-6f), 0,
                          LOOK_AHEAD_SECONDS);
    vec3 closest_separation = add_scaled(separation, relative_velocity, seconds);
    float overlap = AVOIDANCE_DISTANCE - length(closest_separation);
    return overlap > 0 ? scale(normalize(closest_separation), 2 * overlap / (seconds + 0.5f)) : (vec3){0};
}

static vec3 avoid_neighbours(const crowd_state* crowd, uint32_t index) {
    const agent* self = &crowd->agents[index];
    vec3 push = {0};
    for (int z = -1; z <= 1; z++) {
        for (int x = -1; x <= 1; x++) {
            uint32_t other = crowd->cells[(int)self->cell + z * CELLS_PER_SIDE + x];
            for (; other != NO_AGENT; other = crowd->agents[other].next_in_cell) {
                if (other != index) {
                    push = add(push, avoid_agent(self, &crowd->agents[other]));
                }
            }
        }
    }
    return push;
}

static vec3 avoid_walls(const town_map* town, vec3 position) {
    const heed_box* box = find_nearest_building(town, position);
    if (box == NULL) {
        return (vec3){0};
    }
    vec3 wall = {clamp(position.x, box->min.x, box->max.x), position.y, clamp(position.z, box->min.z, box->max.z)};
    vec3 away = subtract(position, wall);
    float overlap = WALL_CLEARANCE - length(away);
    return overlap > 0 ? scale(normalize(away), 4 * overlap) : (vec3){0};
}

static vec3 limit_length(vec3 v, float limit) {
    return dot(v, v) > limit * limit ? scale(normalize(v), limit) : v;
}

vec3 update_steering(crowd_state* crowd, uint32_t index, float seconds) {
    agent* self = &crowd->agents[index];
    vec3 to_goal = flatten(subtract(self->goal, self->position));
    if (dot(to_goal, to_goal) < 1) {
        choose_goal(crowd, self);
    }
    vec3 target_velocity = limit_length(to_goal, self->top_speed);
    target_velocity =
        add(target_velocity, add(avoid_neighbours(crowd, index), avoid_walls(crowd->town, self->position)));
    target_velocity = limit_length(target_velocity, self->top_speed);
    self->velocity = add_scaled(self->velocity, subtract(target_velocity, self->velocity), clamp(5 * seconds, 0, 1));
    move_agent(crowd, index, add_scaled(self->position, self->velocity, seconds));
    return self->position;
}
