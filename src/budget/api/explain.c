// Why a member has its tier. It is computed on request, so that updates pay nothing for it.
#include "base/sized.h"
#include "budget/budget.h"

const char* heed_tier_rule_text(heed_tier_rule rule) {
    static const char* const texts[] = {
        [HEED_RULE_NONE] = "it has the tier that it earned",
        [HEED_RULE_FLOOR] = "its floor lifts it",
        [HEED_RULE_DWELL] = "it got its tier too recently to be demoted",
        [HEED_RULE_SET] = "another member of its set lifts it",
        [HEED_RULE_TIER_CAP] = "others have taken the places in a better tier",
        [HEED_RULE_PACING] = "its transition is waiting for a frame with room",
        [HEED_RULE_NO_UPDATE] = "something has changed since the budget's last update",
        [HEED_RULE_RUNS_WITH] = "it is visible, and runs in the channel's runs_with",
    };
    return (size_t)rule < sizeof texts / sizeof texts[0] ? texts[rule] : "unknown rule";
}

/// Whether an input of the member's tier is known to have changed since the last update.
static bool budget_is_tier_stale(const heed_budget* budget, const heed_channel* channel, uint32_t member,
                                 uint32_t earned_tier) {
    // Until an update has rebuilt them, relinked sets may list members that have been removed.
    bool may_be_relinked =
        budget->links.relinked.count > 0 && heed_extension_pool_find(&budget->extensions, member) != HEED_NONE;
    return may_be_relinked || earned_tier != channel->states[member].earned ||
           heed_sparse_has(&channel->changed, member);
}

/// `table_tier` is the earned tier without the channel's `runs_with`.
static heed_tier_rule channel_find_deciding_rule(const heed_channel* channel, uint32_t member, uint32_t table_tier) {
    const heed_member_state* state = &channel->states[member];
    if (state->current == table_tier) {
        return HEED_RULE_NONE;
    }
    if (state->current == state->earned) {
        return HEED_RULE_RUNS_WITH;
    }
    uint32_t root = heed_set_table_get_root(&channel->sets, member);
    if (state->current != channel->states[root].target) {
        return HEED_RULE_PACING;
    }
    if (state->current > state->earned) {
        return HEED_RULE_TIER_CAP;
    }
    if (heed_channel_get_member_floor(channel, member).tier <= state->current) {
        return HEED_RULE_FLOOR;
    }
    heed_set_summary set = heed_rules_summarize_set(channel, root);
    bool is_only_dwell = set.size == 1 || (heed_min(set.earned, set.floor.tier) > state->current &&
                                           heed_rules_get_remaining_dwell_ns(channel, member) > 0);
    return is_only_dwell ? HEED_RULE_DWELL : HEED_RULE_SET;
}

heed_result heed_budget_explain(const heed_budget* budget, uint32_t channel, heed_object_id id,
                                heed_tier_explanation* explanation) {
    HEED_TRY(heed_budget_validate_query(budget, channel, &id, 1, explanation));
    HEED_TRY(HEED_CHECK_SIZED(explanation));
    const heed_change_set* changes = &budget->reader.changes;
    const heed_channel* source = budget->channels.items[channel];
    uint32_t member = heed_member_table_find(&budget->members, id);
    heed_object_snapshot object;
    heed_change_set_read(changes, id.slot, HEED_STATE_BAND_MASK, &object);
    heed_view_summary views =
        heed_tier_map_summarize_views(&source->tier_map, heed_change_set_get_counting_views(changes));
    heed_earned_tier earned = heed_channel_look_up_tier(source, views, member, &object);
    uint32_t raised_tier = heed_channel_apply_run_source(source, member, &object, earned).tier;
    heed_next_tick next = {0};
    if (heed_channel_can_tick(source, member)) {
        const heed_channel* root = heed_channel_get_tick_root(source);
        next = heed_task_table_get_next_tick(&root->task_table, member, heed_budget_is_group_capped(budget, root));
    }
    heed_tier_explanation result = {.rule = HEED_RULE_NO_UPDATE,
                                    .state = earned.state,
                                    .earned_tier = (uint8_t)earned.tier,
                                    .tier = source->states[member].current,
                                    .is_paused = heed_channel_is_stopped(source),
                                    .is_stretched = next.is_stretched};
    if (!budget_is_tier_stale(budget, source, member, raised_tier)) {
        result.rule = channel_find_deciding_rule(source, member, earned.tier);
    }
    if (earned.view != NULL) {
        result.view = earned.view->id;
    }
    if (!result.is_paused) {
        result.next_tick_frames = next.frames;
        result.next_tick_ns = next.ns;
    }
    return HEED_WRITE_SIZED(explanation, result);
}
