// The world's thresholds, as the tables that pairs are tested against.
#pragma once

#include "cull/kernel.h"
#include "interest/pair.h"

/// Products of scales are clamped to this, and lengths to ten times this, so that no distance overflows.
#define HEED_HUGE 1e18f
/// Above every distance. Infinite thresholds are clamped to it.
#define HEED_MAX_THRESHOLD 1e38f
/// The distance of an object that is not on the observer's layers.
#define HEED_UNREACHABLE 2e38f

typedef struct heed_ranges {
    /// There is at least one threshold, and both arrays ascend. An object enters the nearer band at `inner`, and leaves
    /// it beyond `outer`.
    uint32_t count;
    float inner[HEED_MAX_THRESHOLDS], outer[HEED_MAX_THRESHOLDS];
    /// By band. A pair keeps its band while start < distance <= end.
    float starts[HEED_BEYOND + 1], ends[HEED_BEYOND + 1];
    /// The same, by the low three bits of the band. They are valid while `band_limit` is below 8.
    float short_starts[8], short_ends[8];
    /// Every pair in range has a band below this. It exceeds `count` until an update has followed a change of bands.
    uint32_t band_limit;
    /// The last finite threshold, or 0.
    float far;
} heed_ranges;

/// Returns whether the thresholds have changed.
bool heed_ranges_set_bands(heed_ranges* ranges, const heed_band_table* bands);

/// The maximum distance at which a pair stays in range.
static inline float heed_ranges_get_max_distance(const heed_ranges* ranges) {
    return ranges->outer[ranges->count - 1];
}

static inline uint8_t heed_ranges_choose_band(const heed_ranges* ranges, uint32_t previous_band, float distance) {
    uint32_t min_band = 0, max_band = 0;
    for (uint32_t i = 0; i < ranges->count; i++) {
        min_band += distance > ranges->outer[i];
        max_band += distance > ranges->inner[i];
    }
    uint32_t band = heed_min(heed_max(previous_band, min_band), max_band);
    return band < ranges->count ? (uint8_t)band : HEED_BEYOND;
}
