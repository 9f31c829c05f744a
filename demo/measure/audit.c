#include "measure/audit.h"

static bool is_in_building(const town_map* town, heed_sphere bounds) {
    const heed_box* box = find_nearest_building(town, bounds.center);
    return box != NULL && heed_box_intersects_point(*box, bounds.center);
}

/// Narrows a span of a line, in fractions of its length, to the part between two walls.
static void clip_span(float span[2], float from, float to, float min, float max) {
    // A line that only grazes a wall may pass between pixels, so the walls are thickened.
    const float slack = 0.1f;
    float first = (min - slack - from) / (to - from), second = (max + slack - from) / (to - from);
    span[0] = fmaxf(span[0], fminf(first, second));
    span[1] = fminf(span[1], fmaxf(first, second));
}

/// Computed without heed, so that it checks heed's occlusion.
static bool is_behind_building(const town_map* town, vec3 eye, vec3 point) {
    for (const heed_box* box = town->buildings; box < town->buildings + BUILDING_COUNT; box++) {
        float span[2] = {0, 1};
        clip_span(span, eye.x, point.x, box->min.x, box->max.x);
        clip_span(span, eye.y, point.y, box->min.y, box->max.y);
        clip_span(span, eye.z, point.z, box->min.z, box->max.z);
        if (span[0] <= span[1]) {
            return true;
        }
    }
    return false;
}

/// Whether a player sees the bounds in the band or a nearer one. `occluders` is null if buildings hide nothing.
static bool is_seen(const player_views* players, const town_map* occluders, heed_sphere bounds, band farthest) {
    for (const player_view* player = players->items; player < players->items + players->count; player++) {
        if (compute_band(player, bounds) <= farthest && is_in_frustum(player, bounds) &&
            (occluders == NULL || !is_behind_building(occluders, player->eye, bounds.center))) {
            return true;
        }
    }
    return false;
}

static const char* find_violation(const game_state* game, const player_views* players, const town_map* occluders) {
    const crowd_state* crowd = game->crowd;
    uint32_t rigs = 0, foot_ik_states = 0, emitters = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        const agent* self = &crowd->agents[i];
        if (!isfinite(length(self->position)) || is_in_building(crowd->town, crowd->bounds[i])) {
            return "an agent's position is not finite, or is inside a building";
        }
        // By the centre alone, since the agent has taken a step since its tiers were chosen.
        if (self->body == NULL && is_seen(players, occluders, (heed_sphere){crowd->bounds[i].center, 0}, BAND_FAR)) {
            return "an agent in view has no rig";
        }
        if (self->body != NULL && !(length(subtract(self->body->pose[LEFT_FOOT].position, self->position)) < 2)) {
            return "an agent's left foot is 2 m or more from its position";
        }
        rigs += self->body != NULL;
        foot_ik_states += self->feet != NULL;
        emitters += self->dust != NULL;
    }
    if (rigs + crowd->rigs.free_count != crowd->count ||
        foot_ik_states + crowd->foot_ik_states.free_count != crowd->count ||
        emitters + crowd->emitters.free_count != crowd->count) {
        return "a pool's used and free counts do not add up to its capacity";
    }
    for (uint32_t i = 0; i < game->spawner.spawned_count; i++) {
        if (is_seen(players, occluders, crowd->bounds[game->spawner.spawned_indices[i]], BAND_BEYOND)) {
            return "an agent has spawned in view";
        }
    }
    return NULL;
}

void audit_frame(const strategy_def* strategy, const game_state* game, const player_cameras* players, uint32_t frame) {
    player_views views = make_player_views(players);
    const char* violation = find_violation(game, &views, strategy->has_occlusion ? game->crowd->town : NULL);
    if (violation != NULL) {
        exit_with_message("%s, frame %u: %s", strategy->name, frame, violation);
    }
}

static uint32_t find_max_frame_ticks(const recording* record) {
    uint32_t max_ticks = 0;
    for (uint32_t i = 0; i < FRAME_COUNT; i++) {
        uint32_t ticks = count_ticks(record->frame_work[i]);
        max_ticks = ticks > max_ticks ? ticks : max_ticks;
    }
    return max_ticks;
}

static uint32_t count_threshold_tier_changes(const recording* record) {
    return sum_work(record, PHASE_STARTS[PHASE_THRESHOLD], PHASE_STARTS[PHASE_TELEPORT]).tier_changes;
}

void audit_same_work(const recording* staggered, const recording* heed) {
    work_counts staggered_counts = sum_work(staggered, 0, FRAME_COUNT), heed_counts = sum_work(heed, 0, FRAME_COUNT);
    for (feature_kind feature = 0; feature < FEATURE_COUNT; feature++) {
        // Dwell adds some work, and pacing delays some.
        double fraction = (double)heed_counts.ticks[feature] / staggered_counts.ticks[feature];
        if (!(fraction > 0.9 && fraction < 1.15)) {
            exit_with_message("heed ran %.2f times the staggered ticks of feature %u; expected 0.9 to 1.15", fraction,
                              feature);
        }
    }
}

void audit_smoothness(const recording* usual, const recording* smooth) {
    const char* name = smooth->strategy->name;
    if (usual->spawned_count == 0 || smooth->spawned_count != usual->spawned_count) {
        exit_with_message("%s spawned %u agents, and the usual code %u", name, smooth->spawned_count,
                          usual->spawned_count);
    }
    if (find_max_frame_ticks(smooth) >= find_max_frame_ticks(usual)) {
        exit_with_message("%s had %u ticks in its busiest frame, and the usual code %u", name,
                          find_max_frame_ticks(smooth), find_max_frame_ticks(usual));
    }
    if (count_threshold_tier_changes(smooth) >= count_threshold_tier_changes(usual)) {
        exit_with_message("%s changed tiers %u times along the threshold, and the usual code %u", name,
                          count_threshold_tier_changes(smooth), count_threshold_tier_changes(usual));
    }
}

void audit_occlusion(const recording* heed, const recording* occluded) {
    uint32_t before = sum_work(heed, 0, FRAME_COUNT).ticks[FEATURE_ANIMATION];
    uint32_t after = sum_work(occluded, 0, FRAME_COUNT).ticks[FEATURE_ANIMATION];
    if (after >= before) {
        exit_with_message("animation ran %u ticks with occlusion, and %u without", after, before);
    }
    if (occluded->spawned_count != heed->spawned_count) {
        exit_with_message("heed spawned %u agents with occlusion, and %u without", occluded->spawned_count,
                          heed->spawned_count);
    }
}
