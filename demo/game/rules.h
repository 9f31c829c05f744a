// The tiers and tick periods for each distance band. Hand-written code spells these rules out, and heed's game preset
// has them too.
#pragma once

#include <stdint.h>

#define FRAME_NS 16666667u
#define FRAME_SECONDS (FRAME_NS * 1e-9f)

typedef enum band {
    BAND_CLOSE,
    BAND_MEDIUM,
    BAND_FAR,
    BAND_BEYOND,
} band;

static const float BAND_DISTANCES[BAND_BEYOND] = {20, 60, 120};

/// How far past a threshold an agent keeps the nearer band. The usual strategy has none.
static const float BAND_HYSTERESIS[BAND_BEYOND] = {1, 3, 6};

/// In the order of heed_game_channel.
typedef enum feature_kind {
    FEATURE_AI,
    FEATURE_ANIMATION,
    FEATURE_IK,
    FEATURE_EFFECTS,
    FEATURE_COUNT,
} feature_kind;

/// An agent's tier in each feature. 0 is best.
typedef struct tier_set {
    uint8_t by_feature[FEATURE_COUNT];
} tier_set;

static const tier_set OFF_TIERS = {{3, 3, 2, 1}};

/// In frames, by feature and tier. IK has animation's periods, since it corrects each sampled pose.
static const uint32_t PERIODS[FEATURE_COUNT][4] = {{1, 4, 16}, {1, 2, 4}, {1, 2}, {1}};

/// By band.
static const tier_set VISIBLE_TIERS[4] = {{{0, 0, 0, 0}}, {{1, 1, 1, 1}}, {{2, 2, 2, 1}}, {{3, 3, 2, 1}}};
static const tier_set HIDDEN_TIERS[4] = {{{0, 3, 2, 1}}, {{1, 3, 2, 1}}, {{2, 3, 2, 1}}, {{3, 3, 2, 1}}};
