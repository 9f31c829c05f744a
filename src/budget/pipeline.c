#include "budget/pipeline.h"

heed_result heed_pipeline_reserve_members(heed_pipeline* pipeline, heed_tracked_allocator* allocator,
                                          uint32_t capacity) {
    HEED_TRY(heed_channel_reserve_members(&pipeline->channel, allocator, capacity));
    HEED_TRY(heed_rules_reserve_members(&pipeline->rules, allocator, capacity));
    return heed_result_buffer_reserve(allocator, &pipeline->ticks.buffer, capacity, sizeof(heed_member_tick),
                                      pipeline->ticks.count > 0);
}

void heed_pipeline_destroy(heed_pipeline* pipeline, heed_tracked_allocator* allocator) {
    heed_channel_release(&pipeline->channel, allocator);
    heed_rules_release(&pipeline->rules, allocator);
    heed_result_buffer_release(allocator, &pipeline->ticks.buffer);
    heed_release(allocator, pipeline);
}

bool heed_pipeline_configure(heed_pipeline* pipeline, const heed_channel_def* def) {
    heed_channel* channel = &pipeline->channel;
    heed_rules_record_def_change(&pipeline->rules, &channel->def, def);
    channel->def = *def;
    heed_task_table_configure(&channel->task_table, def->tick_cost_ns, def->max_off_ns);
    heed_task_table_set_cap(&channel->task_table, def->cap);
    return heed_tier_map_configure(&channel->tier_map, def);
}

void heed_pipeline_remove_member(heed_pipeline* pipeline, heed_pacer* pacer, uint32_t member) {
    heed_member_tick* tick = heed_tick_list_find(&pipeline->ticks, &pipeline->channel, member);
    if (tick != NULL) {
        tick->removed = 1;
    }
    heed_transition* transition = heed_pacer_find_transition(pacer, &pipeline->pacing, &pipeline->channel, member);
    if (transition != NULL) {
        transition->removed = 1;
    }
    heed_channel_remove_member(&pipeline->channel, member);
    heed_rules_remove_member(&pipeline->rules, member);
}
