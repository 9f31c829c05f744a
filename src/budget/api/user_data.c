#include "budget/api/user_data.h"

#include "budget/budget.h"

void heed_budget_replace_user_data(heed_budget* budget, heed_object_id id, uint64_t user_data) {
    heed_world_set_user_data(budget->reader.changes.world, &id, &user_data, 1, 0);
    uint32_t member = heed_member_table_find(&budget->members, id);
    if (member == HEED_NONE) {
        return;
    }
    budget->members.items[member].user_data = user_data;
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_pipeline* pipeline = heed_budget_get_pipeline(budget, i);
        heed_member_tick* tick = heed_tick_list_find(&pipeline->ticks, &pipeline->channel, member);
        if (tick != NULL) {
            tick->user_data = user_data;
        }
        heed_transition* transition =
            heed_pacer_find_transition(&budget->pacer, &pipeline->pacing, &pipeline->channel, member);
        if (transition != NULL) {
            transition->user_data = user_data;
        }
    }
}
