// Where the players are and what they look at, frame by frame.
#pragma once

#include "game/town.h"

typedef enum phase {
    PHASE_STREET,
    PHASE_THRESHOLD,
    PHASE_TELEPORT,
    PHASE_SPLIT_SCREEN,
    PHASE_ALONE,
    PHASE_COUNT,
} phase;

enum {
    MAX_PLAYERS = 2,
    FRAME_COUNT = 400,
};

extern const char* const PHASE_NAMES[PHASE_COUNT];

/// The frame that each phase starts in, and then the end.
extern const uint32_t PHASE_STARTS[PHASE_COUNT + 1];

typedef struct player_cameras {
    heed_lens lenses[MAX_PLAYERS];
    uint32_t count;
    /// Whether a camera has jumped since the previous frame.
    bool is_cut;
} player_cameras;

player_cameras get_player_cameras(const town_map* town, uint32_t frame);
