#include "budget/api/presets.h"

#include "base/try.h"

#include <string.h>

#define PRESET_NS_PER_MS UINT64_C(1000000)

typedef struct preset_channel {
    const char* name;
    /// Whether hidden members are off.
    bool requires_visibility;
    uint32_t max_transitions;
    /// Band b gets tier b, and the tier after the first `rate_count` is off.
    uint32_t rate_count;
    heed_rate rates[3];
    uint32_t ticks_with, runs_with;
} preset_channel;

static heed_result add_preset_channels(heed_budget* budget, const preset_channel* channels, size_t count) {
    for (const preset_channel* channel = channels; channel < channels + count; channel++) {
        heed_channel_def def = heed_default_channel_def();
        memcpy(def.name, channel->name, strlen(channel->name) + 1);
        def.tier_count = channel->rate_count + 1u;
        def.max_transitions = channel->max_transitions;
        def.ticks_with = channel->ticks_with;
        def.runs_with = channel->runs_with;
        def.spreads_first_ticks = !channel->requires_visibility;
        def.min_dwell_ns = 250 * PRESET_NS_PER_MS;
        for (uint32_t tier = 0; tier < channel->rate_count; tier++) {
            def.tiers[tier].rate = channel->rates[tier];
            def.visible_tiers[tier] = (uint8_t)tier;
            def.hidden_tiers[tier] = channel->requires_visibility ? HEED_LAST_TIER : (uint8_t)tier;
        }
        HEED_TRY(heed_budget_add_channel(budget, &def, NULL));
    }
    return HEED_OK;
}

heed_result heed_budget_add_preset_channels(heed_budget* budget, uint32_t preset) {
    const uint32_t none = HEED_NO_CHANNEL;
    if (preset == HEED_PRESET_GAME) {
        const heed_rate always = heed_every_frames(1), half = heed_every_frames(2), quarter = heed_every_frames(4);
        const preset_channel channels[] = {
            {"AI", false, 128, 3, {always, quarter, heed_every_frames(16)}, none, none},
            // These two are unpaced, so that a character is fully posed in its first visible frame.
            {"animation", true, 0, 3, {always, half, quarter}, none, HEED_GAME_AI},
            {"IK", true, 0, 2, {always, half}, HEED_GAME_ANIMATION, none},
            {"effects", true, 16, 1, {always}, none, none},
        };
        return add_preset_channels(budget, channels, sizeof channels / sizeof channels[0]);
    }
    if (preset == HEED_PRESET_SERVER) {
        const uint64_t ms = PRESET_NS_PER_MS;
        const preset_channel channels[] = {
            {"AI",
             false,
             256,
             3,
             {heed_every_frames(1), heed_every_ns(200 * ms), heed_every_ns(1000 * ms)},
             none,
             none},
            {"replication",
             false,
             0,
             3,
             {heed_every_frames(1), heed_every_ns(100 * ms), heed_every_ns(500 * ms)},
             none,
             none},
        };
        return add_preset_channels(budget, channels, sizeof channels / sizeof channels[0]);
    }
    return preset == HEED_PRESET_NONE ? HEED_OK : HEED_ERROR_UNKNOWN_OPTION;
}
