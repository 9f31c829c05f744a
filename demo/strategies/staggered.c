// Careful hand-written throttling: a fast scan for who is awake, hysteresis, and ticks staggered by index.
#include "strategies/hand_written.h"

/// An agent's band for each player in the last frame. It is BAND_BEYOND for a player who was not there.
typedef struct band_set {
    uint8_t by_player[MAX_PLAYERS];
} band_set;

static const band_set NO_BANDS = {{BAND_BEYOND, BAND_BEYOND}};

/// heed's rule: an agent enters a band at the threshold, and leaves it only beyond the hysteresis.
/// Starting from the last band, which is nearly always still right, makes the branches easy to predict.
static band compute_next_band(const player_view* player, heed_sphere bounds, band last) {
    band next = last;
    while (next < BAND_BEYOND && !is_within_distance(player, bounds, BAND_DISTANCES[next] + BAND_HYSTERESIS[next])) {
        next++;
    }
    while (next > BAND_CLOSE && is_within_distance(player, bounds, BAND_DISTANCES[next - 1])) {
        next--;
    }
    return next;
}

typedef struct throttle {
    /// By agent.
    band_set* bands;
    /// Whether the agent needs a closer look: it was in some player's band, or has come within range.
    uint8_t* is_awake;
    /// A buffer for the indices of the awake agents.
    uint32_t* awake;
} throttle;

static void load(game_state* game) {
    uint32_t count = game->crowd->count;
    throttle* self = game->state = allocate_zeroed(1, sizeof *self);
    self->bands = allocate_zeroed(count, sizeof *self->bands);
    self->is_awake = allocate_zeroed(count, sizeof *self->is_awake);
    self->awake = allocate_zeroed(count, sizeof *self->awake);
    for (uint32_t i = 0; i < count; i++) {
        self->bands[i] = NO_BANDS;
    }
}

static void unload(game_state* game) {
    throttle* self = game->state;
    free(self->bands);
    free(self->is_awake);
    free(self->awake);
    free(self);
}

/// Most of the town is dormant, in no order, so these loops have no branches, and the compiler vectorises the first.
static uint32_t list_awake_agents(throttle* self, const crowd_state* crowd, const player_views* players) {
    uint8_t* restrict is_awake = self->is_awake;
    const heed_sphere* bounds = crowd->bounds;
    uint32_t count = crowd->count, awake_count = 0;
    for (uint32_t player = 0; player < players->count; player++) {
        player_view eye = players->items[player];
        for (uint32_t i = 0; i < count; i++) {
            is_awake[i] |= (uint8_t)is_within_distance(&eye, bounds[i], BAND_DISTANCES[BAND_FAR]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        self->awake[awake_count] = i;
        awake_count += is_awake[i];
    }
    return awake_count;
}

static tier_set choose_tiers(band_set* bands, const player_views* players, heed_sphere bounds) {
    tier_set tiers = OFF_TIERS;
    for (uint32_t i = 0; i < MAX_PLAYERS; i++) {
        if (i < players->count) {
            band distance = compute_next_band(&players->items[i], bounds, bands->by_player[i]);
            merge_player_tiers(&tiers, &players->items[i], bounds, distance);
            bands->by_player[i] = (uint8_t)distance;
        } else {
            bands->by_player[i] = BAND_BEYOND;
        }
    }
    return tiers;
}

static void run_frame(game_state* game, const player_cameras* players, uint32_t frame) {
    throttle* self = game->state;
    crowd_state* crowd = game->crowd;
    player_views views = make_player_views(players);
    uint32_t awake_count = list_awake_agents(self, crowd, &views);
    for (uint32_t i = 0; i < awake_count; i++) {
        uint32_t index = self->awake[i];
        tier_set tiers = choose_tiers(&self->bands[index], &views, crowd->bounds[index]);
        self->is_awake[index] = tiers.by_feature[FEATURE_AI] != OFF_TIERS.by_feature[FEATURE_AI];
        run_agent(crowd, index, tiers, frame + index);
    }
    if (is_wave_due(frame)) {
        run_spawn_director(game, &views);
        for (uint32_t i = 0; i < game->spawner.spawned_count; i++) {
            self->bands[game->spawner.spawned_indices[i]] = NO_BANDS;
        }
    }
}

const strategy_def STAGGERED_STRATEGY = {.name = "staggered", .load = load, .run_frame = run_frame, .unload = unload};
