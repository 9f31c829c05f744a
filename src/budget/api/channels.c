// Adding, configuring and reading channels.
#include "base/sized.h"
#include "budget/budget.h"

void heed_channel_def_init(heed_channel_def* def, size_t size) {
    heed_channel_def defaults = {.tier_count = 2,
                                 .tiers[0].rate = heed_every_frames(1),
                                 .incumbent_bias = 0.1f,
                                 .max_demotion_wait = 120,
                                 .ticks_with = HEED_NO_CHANNEL,
                                 .runs_with = HEED_NO_CHANNEL};
    memset(defaults.visible_tiers, HEED_LAST_TIER, sizeof defaults.visible_tiers);
    memset(defaults.hidden_tiers, HEED_LAST_TIER, sizeof defaults.hidden_tiers);
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

static heed_result channel_def_validate(const heed_channel_def* def, uint32_t channel_index) {
    HEED_REQUIRE(memchr(def->name, 0, sizeof def->name) != NULL, HEED_ERROR_CHANNEL_NAME);
    HEED_REQUIRE(def->tier_count >= 1 && def->tier_count <= HEED_MAX_TIERS, HEED_ERROR_TIER_COUNT);
    for (uint32_t tier = 0; tier < def->tier_count; tier++) {
        HEED_TRY(heed_rate_validate(def->tiers[tier].rate));
    }
    HEED_REQUIRE(def->tiers[def->tier_count - 1].max_members == 0, HEED_ERROR_LAST_TIER_CAPPED);
    HEED_REQUIRE(def->incumbent_bias >= 0 && def->incumbent_bias <= 1, HEED_ERROR_INCUMBENT_BIAS);
    HEED_REQUIRE(def->max_demotion_wait <= HEED_MAX_DEMOTION_WAIT, HEED_ERROR_DEMOTION_WAIT);
    // This order rules out cycles, and lets an update go through the channels once.
    HEED_REQUIRE(def->ticks_with < channel_index || def->ticks_with == HEED_NO_CHANNEL, HEED_ERROR_CHANNEL_ORDER);
    HEED_REQUIRE(def->runs_with < channel_index || def->runs_with == HEED_NO_CHANNEL, HEED_ERROR_CHANNEL_ORDER);
    return HEED_OK;
}

static const heed_channel* budget_find_channel(const heed_budget* budget, uint32_t channel_index) {
    return channel_index != HEED_NO_CHANNEL ? budget->channels.items[channel_index] : NULL;
}

/// Applies the `ticks_with` and `runs_with` of the channel's def.
static void budget_set_channel_sources(heed_budget* budget, heed_channel* channel) {
    const heed_channel* run_source = budget_find_channel(budget, channel->def.runs_with);
    budget->reader.have_tier_maps_changed |= run_source != channel->run_source;
    channel->run_source = run_source;

    const heed_channel* tick_source = budget_find_channel(budget, channel->def.ticks_with);
    if (tick_source == channel->tick_source) {
        return;
    }
    channel->tick_source = tick_source;
    heed_budget_get_pipeline(budget, channel->index)->history = (heed_dependent_history){0};
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_channel* dependent = budget->channels.items[i];
        dependent->dependent_mask = 0;
        for (const heed_channel* source = dependent->tick_source; source != NULL; source = source->tick_source) {
            budget->channels.items[source->index]->dependent_mask |= (uint16_t)(1u << i);
        }
    }
    // A source channel's sets include those of its dependent channels.
    for (uint32_t extension = 0; extension < budget->extensions.capacity; extension++) {
        if (budget->extensions.items[extension].member != HEED_NONE) {
            heed_sparse_add(&budget->links.relinked, extension);
        }
    }
}

/// Initialises the pipeline for the budget's next channel, with no members. It needs destroying even if this fails.
static heed_result budget_init_pipeline(heed_budget* budget, heed_pipeline* pipeline, const heed_channel_def* def) {
    heed_tracked_allocator* allocator = &budget->allocator;
    *pipeline = (heed_pipeline){.channel = {.members = &budget->members,
                                            .clock = &budget->clock,
                                            .sets.extensions = &budget->extensions,
                                            .index = (uint8_t)budget->channels.count,
                                            .tier_map.sleeps_without_views = budget->sleeps_without_views,
                                            .def = *def}};
    HEED_TRY(heed_task_table_init(&pipeline->channel.task_table, allocator, def->tier_count, false));
    heed_pipeline_configure(pipeline, def);
    HEED_TRY(heed_pipeline_reserve_members(pipeline, allocator, budget->members.capacity));
    return heed_channel_reserve_extensions(&pipeline->channel, allocator, budget->extensions.capacity);
}

heed_result heed_budget_add_channel(heed_budget* budget, const heed_channel_def* def, uint32_t* channel) {
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    HEED_READ_SIZED(heed_channel_def, def);
    HEED_TRY(channel_def_validate(def, budget->channels.count));
    HEED_REQUIRE(budget->channels.count < HEED_MAX_CHANNELS, HEED_ERROR_TOO_MANY_CHANNELS);
    HEED_TRY(
        heed_pacer_reserve(&budget->pacer, &budget->allocator, budget->members.capacity, budget->channels.count + 1));
    heed_pipeline* pipeline = heed_allocate(&budget->allocator, 1, sizeof *pipeline);
    HEED_REQUIRE(pipeline != NULL, HEED_ERROR_OUT_OF_MEMORY);
    heed_result result = budget_init_pipeline(budget, pipeline, def);
    if (result != HEED_OK) {
        heed_pipeline_destroy(pipeline, &budget->allocator);
        return result;
    }

    heed_channel* added = &pipeline->channel;
    for (uint32_t member = 0; member < budget->members.count; member++) {
        heed_channel_add_member(added, member);
        uint32_t extension = heed_extension_pool_find(&budget->extensions, member);
        if (extension != HEED_NONE) {
            heed_channel_init_extension(added, extension);
            heed_sparse_add(&budget->links.relinked, extension);
        }
    }
    budget->channels.items[budget->channels.count++] = added;
    budget_set_channel_sources(budget, added);
    budget->reader.have_tier_maps_changed = true;
    if (channel != NULL) {
        *channel = added->index;
    }
    return HEED_OK;
}

heed_result heed_budget_get_channel(const heed_budget* budget, uint32_t channel, heed_channel_def* def) {
    HEED_TRY(heed_budget_validate_channel(budget, channel));
    HEED_TRY(HEED_CHECK_SIZED(def));
    return HEED_WRITE_SIZED(def, budget->channels.items[channel]->def);
}

heed_result heed_budget_set_channel(heed_budget* budget, uint32_t channel, const heed_channel_def* def) {
    HEED_TRY(heed_budget_validate_channel(budget, channel));
    HEED_TRY(heed_check_size(def, sizeof *def, _Alignof(heed_channel_def)));
    // A shorter def, from an older header, leaves the fields that it lacks as they are.
    heed_channel_def merged = budget->channels.items[channel]->def;
    memcpy(&merged, def, def->size);
    merged.size = sizeof merged;
    def = &merged;
    HEED_TRY(channel_def_validate(def, channel));
    HEED_REQUIRE(def->tier_count == budget->channels.items[channel]->def.tier_count, HEED_ERROR_TIER_COUNT);
    budget->reader.have_tier_maps_changed |= heed_pipeline_configure(heed_budget_get_pipeline(budget, channel), def);
    budget_set_channel_sources(budget, budget->channels.items[channel]);
    return HEED_OK;
}

heed_result heed_budget_set_shared_cap(heed_budget* budget, uint64_t max_ns) {
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    budget->shared_cap_ns = max_ns;
    return HEED_OK;
}

heed_result heed_budget_set_paused(heed_budget* budget, uint32_t channel, bool is_paused) {
    uint32_t begin, end;
    HEED_TRY(heed_budget_get_channel_range(budget, channel, &begin, &end));
    for (uint32_t i = begin; i < end; i++) {
        budget->channels.items[i]->is_paused = is_paused;
    }
    return HEED_OK;
}

// ---- Reports and stats ----

heed_result heed_budget_report(heed_budget* budget, uint32_t channel, uint64_t work_ns) {
    HEED_TRY(heed_budget_validate_channel(budget, channel));
    return heed_task_table_report(&budget->channels.items[channel]->task_table, HEED_OTHER_CLASSES, work_ns);
}

heed_result heed_budget_report_tier(heed_budget* budget, uint32_t channel, uint32_t tier, uint64_t work_ns) {
    HEED_TRY(heed_budget_validate_channel(budget, channel));
    heed_channel* reported = budget->channels.items[channel];
    return heed_task_table_report(&reported->task_table, heed_min(tier, heed_channel_get_last_tier(reported)), work_ns);
}

heed_result heed_budget_read_channel_stats(const heed_budget* budget, uint32_t channel, heed_channel_stats* stats) {
    HEED_TRY(heed_budget_validate_channel(budget, channel));
    HEED_TRY(HEED_CHECK_SIZED(stats));
    const heed_pipeline* pipeline = heed_budget_get_pipeline(budget, channel);
    heed_scheduler_stats ticks = heed_task_table_get_stats(&pipeline->channel.task_table);
    heed_channel_stats result = {.size = sizeof result,
                                 .transition_count = pipeline->pacing.transition_count,
                                 .pending_count = pipeline->pacing.pending_count,
                                 .over_pace_count = pipeline->pacing.over_pace_count,
                                 .tick_cost_ns = ticks.tick_cost_ns,
                                 .tick_count = ticks.tick_count,
                                 .deferred_count = ticks.deferred_count,
                                 .over_cap_count = ticks.over_cap_count};
    memcpy(result.member_counts, pipeline->channel.member_counts, sizeof result.member_counts);
    return HEED_WRITE_SIZED(stats, result);
}
