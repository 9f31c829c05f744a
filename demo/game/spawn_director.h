// Keeps the streets near the players populated: each wave respawns a few distant agents at doors that no player sees.
#pragma once

#include "game/crowd.h"
#include "game/player_view.h"

enum {
    WAVE_PERIOD = 10,
    WAVE_SIZE = 4,
};

typedef struct spawn_director {
    /// The doors at medium distance that no player sees. The strategy finds them before each wave.
    uint64_t doors[DOOR_COUNT];
    uint32_t door_count;
    /// The agents of the last wave.
    uint32_t spawned_indices[WAVE_SIZE];
    uint32_t spawned_count;
    uint32_t next_candidate;
} spawn_director;

static inline bool is_wave_due(uint32_t frame) {
    return frame % WAVE_PERIOD == 0;
}

/// Finds the doors without heed, by checking each.
void find_spawn_doors(spawn_director* self, const town_map* town, const player_views* players);

void spawn_wave(spawn_director* self, crowd_state* crowd, const player_views* players);
