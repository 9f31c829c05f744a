// Adding, removing and reading members.
#include "budget/budget.h"

bool heed_budget_has_member(const heed_budget* budget, heed_object_id id) {
    return budget != NULL && heed_member_table_find(&budget->members, id) != HEED_NONE;
}

/// Reserves for `count` more members, whose slots are below `slot_count`.
static heed_result budget_reserve_additional_members(heed_budget* budget, uint32_t count, uint32_t slot_count) {
    const heed_member_table* members = &budget->members;
    HEED_REQUIRE(members->count + count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    if (members->count + count > members->capacity) {
        HEED_TRY(heed_budget_grow_members(budget, heed_next_capacity(members->capacity, members->count + count)));
    }
    if (slot_count > members->slot_capacity) {
        HEED_TRY(heed_budget_reserve_slots(budget, heed_next_capacity(members->slot_capacity, slot_count)));
    }
    return HEED_OK;
}

heed_result heed_budget_add_members(heed_budget* budget, const heed_object_id* ids, uint32_t count) {
    HEED_REQUIRE(budget != NULL && (ids != NULL || count == 0), HEED_ERROR_NULL_POINTER);
    heed_change_set* changes = &budget->reader.changes;
    heed_member_table* members = &budget->members;
    HEED_REQUIRE(changes->world != NULL, HEED_ERROR_NO_WORLD);
    HEED_REQUIRE(count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    uint32_t slot_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        heed_object_id id = heed_object_at(ids, i);
        HEED_REQUIRE(heed_world_has_object(changes->world, id), HEED_ERROR_NO_SUCH_OBJECT);
        HEED_REQUIRE(heed_member_table_find(members, id) == HEED_NONE, HEED_ERROR_ALREADY_A_MEMBER);
        slot_count = heed_max(slot_count, id.slot + 1);
    }
    HEED_TRY(budget_reserve_additional_members(budget, count, slot_count));
    HEED_REQUIRE(!heed_member_table_has_duplicate(members, ids, count), HEED_ERROR_DUPLICATE_ID);

    for (uint32_t i = 0; i < count; i++) {
        heed_object_id id = heed_object_at(ids, i);
        uint32_t member = members->count++;
        members->indices[id.slot] = member;
        members->items[member] = (heed_member){.id = id};
        heed_sparse_add(&changes->changed, id.slot);
        for (uint32_t channel = 0; channel < budget->channels.count; channel++) {
            heed_channel_add_member(budget->channels.items[channel], member);
        }
    }
    return HEED_OK;
}

heed_result heed_budget_add_member(heed_budget* budget, heed_object_id id) {
    return heed_budget_add_members(budget, &id, 1);
}

heed_result heed_budget_remove_members(heed_budget* budget, const heed_object_id* ids, uint32_t count) {
    HEED_TRY(heed_budget_validate_members(budget, ids, count));
    HEED_REQUIRE(!heed_member_table_has_duplicate(&budget->members, ids, count), HEED_ERROR_DUPLICATE_ID);
    for (uint32_t i = 0; i < count; i++) {
        heed_budget_erase_member(budget, heed_member_table_resolve(&budget->members, ids, i));
    }
    return HEED_OK;
}

heed_result heed_budget_remove_member(heed_budget* budget, heed_object_id id) {
    return heed_budget_remove_members(budget, &id, 1);
}

// ---- Reading ----

heed_result heed_budget_get_tiers(const heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                  uint32_t count, uint8_t* tiers) {
    HEED_TRY(heed_budget_validate_query(budget, channel, ids, count, tiers));
    const heed_member_state* states = budget->channels.items[channel]->states;
    for (uint32_t i = 0; i < count; i++) {
        tiers[i] = states[heed_member_table_resolve(&budget->members, ids, i)].current;
    }
    return HEED_OK;
}

heed_result heed_budget_get_tier(const heed_budget* budget, uint32_t channel, heed_object_id id, uint8_t* tier) {
    return heed_budget_get_tiers(budget, channel, &id, 1, tier);
}

heed_result heed_budget_get_blends(const heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                   uint32_t count, float* blends) {
    HEED_TRY(heed_budget_validate_query(budget, channel, ids, count, blends));
    const heed_channel* queried = budget->channels.items[channel];
    const heed_channel* root = queried->is_paused ? queried : heed_channel_get_tick_root(queried);
    for (size_t i = 0; i < count; i++) {
        uint32_t member = heed_member_table_resolve(&budget->members, ids, i);
        bool has_result = heed_task_table_has_result(&queried->task_table, member);
        float blend = has_result ? heed_task_table_get_blend(&root->task_table, member) : 1;
        memcpy((char*)blends + i * sizeof blend, &blend, sizeof blend);
    }
    return HEED_OK;
}

heed_result heed_budget_get_blend(const heed_budget* budget, uint32_t channel, heed_object_id id, float* blend) {
    return heed_budget_get_blends(budget, channel, &id, 1, blend);
}
