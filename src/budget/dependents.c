#include "budget/dependents.h"

/// The weight that the history retains in a frame that adds to it.
#define DEPENDENT_HISTORY_DECAY 0.5f

_Static_assert(2 * HEED_MAX_CHANNELS <= HEED_MAX_CLASS_LIMITS, "Every channel's two caps fit");

void heed_dependent_history_record(heed_dependent_history* history, const heed_channel* channel,
                                   const heed_tick_list* ticks, const heed_tick_list* root_ticks) {
    const heed_channel* root = heed_channel_get_tick_root(channel);
    const heed_member_tick *items = ticks->buffer.items, *root_items = root_ticks->buffer.items;
    uint32_t root_counts[HEED_MAX_TIERS] = {0}, counts[HEED_MAX_TIERS][HEED_MAX_TIERS] = {{0}};
    for (uint32_t i = 0; i < root_ticks->count; i++) {
        root_counts[root_items[i].tier]++;
    }
    for (uint32_t i = 0; i < ticks->count; i++) {
        counts[root->states[channel->members->indices[items[i].id.slot]].current][items[i].tier]++;
    }
    for (uint32_t root_tier = 0; root_tier < HEED_MAX_TIERS; root_tier++) {
        if (root_counts[root_tier] == 0) {
            continue;
        }
        float* root_count = &history->root_tick_counts[root_tier];
        *root_count = *root_count * DEPENDENT_HISTORY_DECAY + (float)root_counts[root_tier];
        for (uint32_t tier = 0; tier < HEED_MAX_TIERS; tier++) {
            float* count = &history->tick_counts[root_tier][tier];
            *count = *count * DEPENDENT_HISTORY_DECAY + (float)counts[root_tier][tier];
        }
    }
}

/// Returns the expected number of ticks in `tier` for each root tick in `root_tier`. Without history, it assumes the
/// worst case of one tick in tier 0.
static double dependent_history_predict(const heed_dependent_history* history, uint32_t root_tier, uint32_t tier) {
    if (history->root_tick_counts[root_tier] == 0) {
        return tier == 0;
    }
    return history->tick_counts[root_tier][tier] / history->root_tick_counts[root_tier];
}

void heed_dependent_add_load(const heed_dependent_history* history, const heed_channel* channel, bool is_cost_shared,
                             heed_external_load* load) {
    heed_class_limit tick_limit = {.max = channel->def.cap.max_ticks};
    heed_class_limit time_limit = {.max = (double)channel->def.cap.max_ns};
    for (uint32_t root_tier = 0; root_tier < HEED_MAX_TIERS; root_tier++) {
        for (uint32_t tier = 0; tier < channel->def.tier_count; tier++) {
            double tick_count = dependent_history_predict(history, root_tier, tier);
            tick_limit.weights[root_tier] += tick_count;
            time_limit.weights[root_tier] += tick_count * heed_task_table_get_tick_cost(&channel->task_table, tier);
        }
        if (is_cost_shared) {
            load->added_costs_ns[root_tier] += time_limit.weights[root_tier];
        }
    }
    heed_external_load_add_limit(load, &tick_limit);
    heed_external_load_add_limit(load, &time_limit);
}
