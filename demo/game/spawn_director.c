#include "game/spawn_director.h"

void find_spawn_doors(spawn_director* self, const town_map* town, const player_views* players) {
    self->door_count = 0;
    for (uint32_t i = 0; i < DOOR_COUNT; i++) {
        if (compute_nearest_band(players, town->doors[i]) == BAND_MEDIUM &&
            !is_in_any_frustum(players, town->doors[i])) {
            self->doors[self->door_count++] = i;
        }
    }
}

void spawn_wave(spawn_director* self, crowd_state* crowd, const player_views* players) {
    self->spawned_count = 0;
    for (uint32_t tries = 0; tries < crowd->count && self->door_count > 0; tries++) {
        uint32_t index = self->next_candidate++ % crowd->count;
        if (crowd->agents[index].is_spectator || compute_nearest_band(players, crowd->bounds[index]) != BAND_BEYOND) {
            continue;
        }
        uint64_t* door = &self->doors[random_below(&crowd->random, self->door_count)];
        respawn_agent(crowd, index, crowd->town->doors[*door].center);
        *door = self->doors[--self->door_count];
        self->spawned_indices[self->spawned_count++] = index;
        if (self->spawned_count == WAVE_SIZE) {
            return;
        }
    }
}
