#include "strategies/preset_check.h"

#include "game/rules.h"
#include "utility/host.h"

static bool channel_matches_rules(const heed_channel_def* def, feature_kind feature) {
    uint32_t last_tier = def->tier_count - 1;
    if (last_tier != OFF_TIERS.by_feature[feature]) {
        return false;
    }
    for (band i = 0; i <= BAND_BEYOND; i++) {
        uint32_t visible_tier = def->visible_tiers[i] < last_tier ? def->visible_tiers[i] : last_tier;
        uint32_t hidden_tier = def->hidden_tiers[i] < last_tier ? def->hidden_tiers[i] : last_tier;
        if (visible_tier != VISIBLE_TIERS[i].by_feature[feature] ||
            hidden_tier != HIDDEN_TIERS[i].by_feature[feature]) {
            return false;
        }
    }
    for (uint32_t tier = 0; tier <= last_tier; tier++) {
        if (def->tiers[tier].rate.period_frames != PERIODS[feature][tier]) {
            return false;
        }
    }
    return true;
}

void check_preset(const heed_budget* budget) {
    for (feature_kind feature = 0; feature < FEATURE_COUNT; feature++) {
        heed_channel_def def = heed_default_channel_def();
        require(heed_budget_get_channel(budget, feature, &def));
        if (!channel_matches_rules(&def, feature)) {
            exit_with_message("the preset's %s channel differs from the demo's rules", def.name);
        }
    }
}
