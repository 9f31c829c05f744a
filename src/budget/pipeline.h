// A channel, together with the state of each stage that updates it.
#pragma once

#include "budget/dependents.h"
#include "budget/pacing.h"
#include "budget/rules.h"
#include "budget/ticks.h"

typedef struct heed_pipeline {
    /// It must be the first field, so that a heed_channel_list also lists the pipelines.
    heed_channel channel;
    heed_rules rules;
    heed_pacing_state pacing;
    heed_tick_list ticks;
    /// See heed_cap_request.
    double shared_cap_credit_ns;
    /// For a dependent channel, while its group has a cap.
    heed_dependent_history history;
    /// For a root channel, while its group has a cap.
    heed_external_load dependent_load;
} heed_pipeline;

heed_result heed_pipeline_reserve_members(heed_pipeline* pipeline, heed_tracked_allocator* allocator,
                                          uint32_t capacity);

/// Also releases `pipeline` itself.
void heed_pipeline_destroy(heed_pipeline* pipeline, heed_tracked_allocator* allocator);

/// Applies a validated `def`. Returns whether the channel's tier map changed.
bool heed_pipeline_configure(heed_pipeline* pipeline, const heed_channel_def* def);

/// Also sets `removed` in the member's tick and transition, which the game may still be reading.
void heed_pipeline_remove_member(heed_pipeline* pipeline, heed_pacer* pacer, uint32_t member);

/// Renumbers a member. `to` must be free.
static inline void heed_pipeline_move_member(heed_pipeline* pipeline, uint32_t from, uint32_t to) {
    heed_channel_move_member(&pipeline->channel, from, to);
    heed_rules_move_member(&pipeline->rules, from, to);
}
