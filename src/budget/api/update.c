// The update, which runs the stages from the world's changes to transitions and ticks.
#include "base/profiler.h"
#include "budget/budget.h"
#include "budget/direct_pass.h"
#include "budget/rates.h"
#include "budget/shared_cap.h"

#include <math.h>

static void budget_rebuild_sets(heed_budget* budget) {
    heed_link_forest* links = &budget->links;
    if (links->relinked.count == 0) {
        return;
    }
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_channel* channel = budget->channels.items[i];
        heed_set_table_rebuild(&channel->sets, links, channel->dependent_mask | 1u << i, &channel->changed);
    }
    HEED_FOR_EACH(extension, &links->relinked) {
        heed_sparse_remove(&links->relinked, extension);
        heed_budget_free_extension_if_unused(budget, extension);
    }
}

/// Advances the clock of the channel's timed floors by `step_ns`, ends those that expire, and starts the new ones.
static void budget_advance_timed_floors(heed_budget* budget, heed_channel* channel, uint64_t step_ns) {
    heed_timed_floors* floors = &channel->timed_floors;
    // The heap is ordered by remaining time, so the clock must not pass the end of a floor that is still in it.
    for (uint32_t extension; (extension = heed_timed_floors_find_expiring(floors, step_ns)) != HEED_NONE;) {
        heed_sparse_add(&channel->changed, budget->extensions.items[extension].member);
        heed_channel_clear_timed_floor(channel, extension);
        heed_budget_free_extension_if_unused(budget, extension);
    }
    floors->now_ns += step_ns;
    if (budget->extensions.count == 0) {
        return;
    }
    HEED_FOR_EACH(member, &channel->changed) {
        uint32_t extension = heed_extension_pool_find(&budget->extensions, member);
        if (heed_channel_has_timed_floor(channel, extension)) {
            heed_timed_floors_start_timer(floors, extension);
        }
    }
}

static void budget_update_target_tiers(heed_budget* budget, heed_pipeline* pipeline, uint64_t game_ns,
                                       uint64_t real_ns) {
    heed_channel* channel = &pipeline->channel;
    heed_rules_apply_def_changes(&pipeline->rules, channel);
    budget_advance_timed_floors(budget, channel, channel->is_paused ? 0 : game_ns);
    heed_rules_begin_update(&pipeline->rules, channel, real_ns);
    heed_direct_pass_run(channel, &pipeline->rules, &budget->pacer, &pipeline->pacing);
    heed_rules_update(&pipeline->rules, channel, &budget->ranker);
}

/// Updates the earned tiers that depend on this frame's transitions in the channel, through a `runs_with`.
static void budget_follow_transitions(heed_budget* budget, const heed_pipeline* pipeline) {
    const heed_transition* transitions = budget->pacer.transitions.items;
    const heed_pacing_state* pacing = &pipeline->pacing;
    for (uint32_t i = pipeline->channel.index + 1u; i < budget->channels.count && pacing->transition_count > 0; i++) {
        if (budget->channels.items[i]->run_source == &pipeline->channel) {
            heed_change_reader_follow_transitions(&budget->reader, &budget->members, &budget->channels,
                                                  &pipeline->channel, transitions + pacing->first_transition,
                                                  pacing->transition_count);
            return;
        }
    }
}

/// Whether the channel's own task table selects ticks in this frame.
static bool channel_selects_ticks(const heed_channel* channel) {
    return !channel->is_paused && channel->tick_source == NULL;
}

/// Applies the caps and costs of the root's dependent channels to its next frame.
static void budget_apply_dependent_load(heed_budget* budget, heed_pipeline* root) {
    heed_task_table_skip_frame(&root->channel.task_table);
    heed_external_load_clear(&root->dependent_load);
    bool is_cost_shared = heed_budget_get_shared_cap_weight(budget, &root->channel) > 0;
    for (uint64_t mask = root->channel.dependent_mask; mask != 0;) {
        const heed_pipeline* dependent = heed_budget_get_pipeline(budget, heed_pop_lowest_bit(&mask));
        if (!heed_channel_is_stopped(&dependent->channel)) {
            heed_dependent_add_load(&dependent->history, &dependent->channel, is_cost_shared, &root->dependent_load);
        }
    }
    heed_task_table_set_external_load(&root->channel.task_table, &root->dependent_load);
}

/// Selects the tasks that run in each channel. `demands` has the result of beginning each channel's frame.
static void budget_run_task_tables(heed_budget* budget, const heed_demand* demands) {
    heed_cap_request requests[HEED_MAX_CHANNELS];
    uint32_t request_count = 0;
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_pipeline* pipeline = heed_budget_get_pipeline(budget, i);
        heed_channel* channel = &pipeline->channel;
        if (!channel_selects_ticks(channel)) {
            continue;
        }
        double weight = heed_budget_get_shared_cap_weight(budget, channel);
        if (weight > 0) {
            requests[request_count++] = (heed_cap_request){.table = &channel->task_table,
                                                           .demand = demands[i],
                                                           .weight = weight,
                                                           .credit_ns = &pipeline->shared_cap_credit_ns};
        } else {
            heed_task_table_run_frame(&channel->task_table, INFINITY);
        }
    }
    heed_shared_cap_run(requests, request_count, (double)budget->shared_cap_ns);
}

static void budget_write_dependent_ticks(heed_budget* budget, heed_pipeline* pipeline, uint64_t game_ns,
                                         bool has_source_members) {
    heed_channel* channel = &pipeline->channel;
    const heed_pipeline* source = heed_budget_get_pipeline(budget, channel->tick_source->index);
    const heed_pipeline* root = heed_budget_get_pipeline(budget, heed_channel_get_tick_root(channel)->index);
    heed_tick_list_write_dependent(&pipeline->ticks, &budget->allocator, channel, &source->ticks, game_ns,
                                   budget->ranker.keys, has_source_members);
    if (heed_budget_is_group_capped(budget, &root->channel)) {
        heed_dependent_history_record(&pipeline->history, channel, &pipeline->ticks, &root->ticks);
    }
}

static void budget_update_ticks(heed_budget* budget, uint64_t game_ns) {
    heed_demand demands[HEED_MAX_CHANNELS] = {{0}};
    uint32_t last_tick_counts[HEED_MAX_CHANNELS] = {0};
    // Dependent channels come first, so that their roots see costs that include the last frame's reports.
    for (uint32_t i = budget->channels.count; i-- > 0;) {
        heed_pipeline* pipeline = heed_budget_get_pipeline(budget, i);
        heed_channel* channel = &pipeline->channel;
        if (!channel_selects_ticks(channel)) {
            heed_task_table_skip_frame(&channel->task_table);
            continue;
        }
        if (channel->dependent_mask != 0 && heed_budget_is_group_capped(budget, channel)) {
            budget_apply_dependent_load(budget, pipeline);
        }
        last_tick_counts[i] = pipeline->ticks.count;
        demands[i] = heed_task_table_begin_frame(&channel->task_table, game_ns, &pipeline->ticks.buffer);
    }
    heed_channel_list_prefetch_ticks(&budget->channels, last_tick_counts);
    budget_run_task_tables(budget, demands);
    // The channel whose ticks' members are in the ranker's keys, or null.
    const heed_channel* listed_channel = NULL;
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_pipeline* pipeline = heed_budget_get_pipeline(budget, i);
        heed_channel* channel = &pipeline->channel;
        if (channel->tick_source != NULL && !heed_channel_is_stopped(channel)) {
            budget_write_dependent_ticks(budget, pipeline, game_ns, listed_channel == channel->tick_source);
            listed_channel = NULL;
            continue;
        }
        if (channel_selects_ticks(channel)) {
            heed_task_table_end_frame(&channel->task_table);
        }
        bool is_listed = heed_tick_list_write(&pipeline->ticks, &budget->allocator, channel, budget->ranker.keys);
        listed_channel = is_listed ? channel : NULL;
    }
}

static void budget_run_stages(heed_budget* budget, const heed_profiler* profiler, uint64_t game_ns, uint64_t real_ns) {
    budget->clock.frame++;
    budget->clock.real_ns += real_ns;
    heed_pacer_begin_frame(&budget->pacer, &budget->allocator);

    HEED_ZONE(profiler, "heed: sets", budget_rebuild_sets(budget));
    HEED_ZONE(profiler, "heed: feed",
              heed_change_reader_update(&budget->reader, &budget->members, &budget->channels, budget->ranker.keys));
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_pipeline* pipeline = heed_budget_get_pipeline(budget, i);
        heed_channel* channel = &pipeline->channel;
        heed_pacer_begin_channel(&budget->pacer, &pipeline->pacing);
        HEED_ZONE(profiler, "heed: tiers", budget_update_target_tiers(budget, pipeline, game_ns, real_ns));
        HEED_ZONE(profiler, "heed: pace", heed_pacer_update_channel(&budget->pacer, &pipeline->pacing, channel));
        HEED_ZONE(profiler, "heed: rates", heed_channel_assign_rates(channel));
        budget_follow_transitions(budget, pipeline);
    }
    HEED_ZONE(profiler, "heed: members", heed_budget_compact_awake_members(budget));
    HEED_ZONE(profiler, "heed: ticks", budget_update_ticks(budget, game_ns));
    budget->clock.is_snapping = false;
}

heed_result heed_budget_update_with_real_time(heed_budget* budget, uint64_t game_ns, uint64_t real_ns) {
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(budget->reader.changes.world != NULL, HEED_ERROR_NO_WORLD);
    HEED_REQUIRE(game_ns <= HEED_MAX_PERIOD_NS && real_ns <= HEED_MAX_PERIOD_NS, HEED_ERROR_TIME_TOO_LONG);
    const heed_profiler* profiler = heed_change_set_get_profiler(&budget->reader.changes);
    HEED_ZONE(profiler, "heed_budget_update", budget_run_stages(budget, profiler, game_ns, real_ns));
    return HEED_OK;
}

heed_result heed_budget_update(heed_budget* budget, uint64_t frame_ns) {
    return heed_budget_update_with_real_time(budget, frame_ns, frame_ns);
}

heed_result heed_budget_snap(heed_budget* budget) {
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    budget->clock.is_snapping = true;
    return HEED_OK;
}

heed_transitions heed_budget_get_transitions(const heed_budget* budget) {
    if (budget == NULL) {
        return (heed_transitions){0};
    }
    return (heed_transitions){budget->pacer.transitions.items, budget->pacer.transition_count, 0};
}

heed_member_ticks heed_budget_get_ticks(const heed_budget* budget, uint32_t channel) {
    if (heed_budget_validate_channel(budget, channel) != HEED_OK) {
        return (heed_member_ticks){0};
    }
    const heed_tick_list* ticks = &heed_budget_get_pipeline(budget, channel)->ticks;
    return (heed_member_ticks){ticks->buffer.items, ticks->count, 0};
}
