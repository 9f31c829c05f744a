// The frustum and distance checks that a game writes for itself.
#pragma once

#include "game/camera_path.h"
#include "game/rules.h"
#include "utility/host.h"

typedef struct player_view {
    vec3 eye;
    heed_frustum frustum;
} player_view;

typedef struct player_views {
    player_view items[MAX_PLAYERS];
    uint32_t count;
} player_views;

static inline player_views make_player_views(const player_cameras* players) {
    player_views views = {.count = players->count};
    for (uint32_t i = 0; i < players->count; i++) {
        views.items[i].eye = players->lenses[i].position;
        require(heed_frustum_from_lens(&players->lenses[i], &views.items[i].frustum));
    }
    return views;
}

static inline bool is_within_distance(const player_view* player, heed_sphere bounds, float distance) {
    vec3 separation = subtract(bounds.center, player->eye);
    return dot(separation, separation) <= (distance + bounds.radius) * (distance + bounds.radius);
}

/// Tests for the commonest band first.
static inline band compute_band(const player_view* player, heed_sphere bounds) {
    if (!is_within_distance(player, bounds, BAND_DISTANCES[BAND_FAR])) {
        return BAND_BEYOND;
    }
    if (!is_within_distance(player, bounds, BAND_DISTANCES[BAND_MEDIUM])) {
        return BAND_FAR;
    }
    return is_within_distance(player, bounds, BAND_DISTANCES[BAND_CLOSE]) ? BAND_CLOSE : BAND_MEDIUM;
}

static inline bool is_in_frustum(const player_view* player, heed_sphere bounds) {
    for (int i = 0; i < 6; i++) {
        heed_plane plane = player->frustum.planes[i];
        if (dot(plane.normal, bounds.center) + plane.offset > bounds.radius) {
            return false;
        }
    }
    return true;
}

static inline band compute_nearest_band(const player_views* players, heed_sphere bounds) {
    band nearest = BAND_BEYOND;
    for (uint32_t i = 0; i < players->count; i++) {
        band for_player = compute_band(&players->items[i], bounds);
        nearest = for_player < nearest ? for_player : nearest;
    }
    return nearest;
}

static inline bool is_in_any_frustum(const player_views* players, heed_sphere bounds) {
    for (uint32_t i = 0; i < players->count; i++) {
        if (is_in_frustum(&players->items[i], bounds)) {
            return true;
        }
    }
    return false;
}
