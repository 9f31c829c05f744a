// Setting and reading floors.
#include "budget/budget.h"

static heed_floors channel_read_floors(const heed_channel* channel, uint32_t member) {
    const heed_member_state* state = &channel->states[member];
    heed_floors floors = {.lasting_tier = HEED_LAST_TIER, .timed_tier = HEED_LAST_TIER};
    if (state->lasting_floor < heed_channel_get_last_tier(channel)) {
        floors.lasting_tier = state->lasting_floor;
        floors.is_lasting_soft = state->is_lasting_floor_soft;
    }
    uint32_t extension = heed_extension_pool_find(channel->sets.extensions, member);
    if (heed_channel_has_timed_floor(channel, extension)) {
        floors.remaining_ns = heed_timed_floors_get_remaining_ns(&channel->timed_floors, extension);
        floors.timed_tier = channel->timed_floors.items[extension].tier;
        floors.is_timed_soft = channel->timed_floors.items[extension].is_soft;
    }
    return floors;
}

/// Whether the lasting floor, or else the timed one, is hard and in `tier` or a better one.
static bool has_hard_floor(heed_floors floors, bool is_lasting, uint32_t tier) {
    if (is_lasting) {
        return !floors.is_lasting_soft && floors.lasting_tier <= tier;
    }
    return !floors.is_timed_soft && floors.timed_tier <= tier;
}

/// The last tier clears the floor.
static void budget_set_member_floor(heed_budget* budget, heed_channel* channel, uint32_t member, uint32_t tier,
                                    uint64_t duration_ns, bool is_soft) {
    // Soft floors are set on the results of a query, which must not weaken the floors that a script has set.
    if (is_soft && has_hard_floor(channel_read_floors(channel, member), duration_ns == HEED_FOREVER, tier)) {
        return;
    }
    heed_sparse_add(&channel->changed, member);
    if (duration_ns == HEED_FOREVER) {
        channel->states[member].lasting_floor = tier & HEED_TIER_MASK;
        channel->states[member].is_lasting_floor_soft = is_soft;
        return;
    }
    if (tier < heed_channel_get_last_tier(channel)) {
        heed_timed_floors_set(&channel->timed_floors, heed_budget_acquire_extension(budget, member), tier, duration_ns,
                              is_soft);
        return;
    }
    uint32_t extension = heed_extension_pool_find(&budget->extensions, member);
    if (extension != HEED_NONE) {
        heed_channel_clear_timed_floor(channel, extension);
        heed_budget_free_extension_if_unused(budget, extension);
    }
}

static heed_result budget_apply_floors(heed_budget* budget, uint32_t channel_index, const heed_object_id* ids,
                                       uint32_t count, uint32_t tier, uint64_t duration_ns, bool is_soft) {
    uint32_t begin, end;
    HEED_TRY(heed_budget_validate_members(budget, ids, count));
    HEED_TRY(heed_budget_get_channel_range(budget, channel_index, &begin, &end));
    bool needs_extensions = false;
    for (uint32_t index = begin; index < end; index++) {
        needs_extensions |=
            duration_ns != HEED_FOREVER && tier < heed_channel_get_last_tier(budget->channels.items[index]);
    }
    if (needs_extensions) {
        HEED_TRY(heed_budget_reserve_extensions_for(budget, ids, count, 0));
    }

    for (uint32_t index = begin; index < end; index++) {
        heed_channel* channel = budget->channels.items[index];
        uint32_t floor_tier = heed_min(tier, heed_channel_get_last_tier(channel));
        for (uint32_t i = 0; i < count; i++) {
            uint32_t member = heed_member_table_resolve(&budget->members, ids, i);
            budget_set_member_floor(budget, channel, member, floor_tier, duration_ns, is_soft);
        }
    }
    return HEED_OK;
}

heed_result heed_budget_set_floors(heed_budget* budget, uint32_t channel, const heed_object_id* ids, uint32_t count,
                                   uint32_t tier, uint64_t duration_ns) {
    return budget_apply_floors(budget, channel, ids, count, tier, duration_ns, false);
}

heed_result heed_budget_set_soft_floors(heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                        uint32_t count, uint32_t tier, uint64_t duration_ns) {
    return budget_apply_floors(budget, channel, ids, count, tier, duration_ns, true);
}

heed_result heed_budget_set_floor(heed_budget* budget, uint32_t channel, heed_object_id id, uint32_t tier,
                                  uint64_t duration_ns) {
    return heed_budget_set_floors(budget, channel, &id, 1, tier, duration_ns);
}

heed_result heed_budget_get_floors(const heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                   uint32_t count, heed_floors* floors) {
    HEED_TRY(heed_budget_validate_query(budget, channel, ids, count, floors));
    const heed_channel* source = budget->channels.items[channel];
    for (size_t i = 0; i < count; i++) {
        heed_floors result = channel_read_floors(source, heed_member_table_resolve(&budget->members, ids, i));
        memcpy((char*)floors + i * sizeof result, &result, sizeof result);
    }
    return HEED_OK;
}
