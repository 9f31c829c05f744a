// A server's scene: the field's spheres, all moving at 1.5 to 6 m/s at 30 ticks a second, with thresholds at
// 25, 50 and 100 m. The first of these entities are the players' own, and observer i follows entity i.
#pragma once

#include "scenes/field.h"

enum {
    TICKS_PER_SECOND = 30,
    /// The band of an entity that is not in an observer's set.
    BAND_OUT = FIELD_THRESHOLDS,
    /// What a client may be sent in a tick, and the sizes of payloads, in bytes.
    BYTES_PER_TICK = 1200,
    MIN_PAYLOAD = 20,
    MAX_PAYLOAD = 60,
    MAX_SENDS = BYTES_PER_TICK / MIN_PAYLOAD,
    MATCH_COUNT = 1000,
    MATCH_SIDE = 150,
};

/// The maximum change in the distance between a walking entity and observer in a tick, and the largest radius, in
/// metres.
static const float MAX_RELATIVE_STEP = 0.41f, MAX_ENTITY_RADIUS = 2;

/// Each match has a map of MATCH_SIDE metres.
typedef enum match_layout {
    NO_MATCHES = 0,
    MATCHES_APART,
    MATCHES_OVERLAPPING,
} match_layout;

typedef struct server_scene_def {
    /// Multiplies 1,000 observers, 50,000 entities, four square kilometres and five teleports a tick.
    uint32_t scale;
    /// Whether half of the observers and a tenth of the entities keep to one 250 m square.
    bool has_town;
    /// Whether only the first tenth of the entities, the observers' among them, ever move or change.
    bool is_mostly_at_rest;
    /// With matches, entity i is in match i modulo MATCH_COUNT, and there are four observers in each.
    match_layout matches;
} server_scene_def;

typedef struct server_scene {
    server_scene_def def;
    field entities;
    uint32_t observer_count;
    heed_payload* payloads;
    uint32_t tick;
    rng random;
} server_scene;

/// Scenes with the same def have the same ticks.
server_scene make_server_scene(server_scene_def def);
void free_server_scene(server_scene* scene);

/// Walks every entity that moves, and teleports a few that are chosen at random, or all of them.
void step_server_scene(server_scene* scene, bool teleports_all);

/// How far from an observer an entity can stay in its set.
static inline float get_interest_range(const server_scene* scene) {
    return get_outer_threshold(&scene->entities, FIELD_THRESHOLDS - 1);
}
