// Setting and reading leaders.
#include "budget/budget.h"

static heed_object_id budget_get_extension_id(const heed_budget* budget, uint32_t extension) {
    return budget->members.items[budget->extensions.items[extension].member].id;
}

/// Whether any of the `count` ids is the member `leader`, or one of its ancestors.
static bool budget_would_form_cycle(heed_budget* budget, const heed_object_id* ids, uint32_t count, uint32_t leader) {
    heed_sparse_set* ancestor_slots = &budget->members.scratch_set;
    heed_sparse_add(ancestor_slots, budget->members.items[leader].id.slot);
    uint32_t node = heed_extension_pool_find(&budget->extensions, leader);
    for (; node != HEED_NONE; node = budget->links.nodes[node].leader) {
        heed_sparse_add(ancestor_slots, budget_get_extension_id(budget, node).slot);
    }
    bool is_cycle = false;
    for (uint32_t i = 0; i < count; i++) {
        is_cycle |= heed_sparse_has(ancestor_slots, heed_object_at(ids, i).slot);
    }
    heed_sparse_clear(ancestor_slots);
    return is_cycle;
}

/// `leader` is a member, or HEED_NONE to unlink. Returns whether the link changed.
static bool budget_link_member(heed_budget* budget, uint32_t member, uint32_t leader, uint32_t channel_mask) {
    if (leader == HEED_NONE) {
        uint32_t node = heed_extension_pool_find(&budget->extensions, member);
        return node != HEED_NONE && heed_link_forest_unlink(&budget->links, node);
    }
    uint32_t leader_node = heed_budget_acquire_extension(budget, leader);
    return heed_link_forest_link(&budget->links, heed_budget_acquire_extension(budget, member), leader_node,
                                 channel_mask);
}

heed_result heed_budget_set_leaders_masked(heed_budget* budget, const heed_object_id* ids, uint32_t count,
                                           heed_object_id leader, uint32_t channel_mask) {
    HEED_TRY(heed_budget_validate_members(budget, ids, count));
    uint32_t leader_member = heed_member_table_find(&budget->members, leader);
    HEED_REQUIRE(leader_member != HEED_NONE || heed_same_object(leader, (heed_object_id){0}), HEED_ERROR_NOT_A_MEMBER);
    HEED_REQUIRE(leader_member == HEED_NONE || channel_mask != 0, HEED_ERROR_NO_SUCH_CHANNEL);
    if (leader_member != HEED_NONE && count > 0) {
        HEED_REQUIRE(!budget_would_form_cycle(budget, ids, count, leader_member), HEED_ERROR_LEADER_CYCLE);
        bool needs_extension = heed_extension_pool_find(&budget->extensions, leader_member) == HEED_NONE;
        HEED_TRY(heed_budget_reserve_extensions_for(budget, ids, count, needs_extension));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (budget_link_member(budget, heed_member_table_resolve(&budget->members, ids, i), leader_member,
                               channel_mask)) {
            heed_change_set_mark_links_changed(&budget->reader.changes);
        }
    }
    return HEED_OK;
}

heed_result heed_budget_set_leaders(heed_budget* budget, const heed_object_id* ids, uint32_t count,
                                    heed_object_id leader) {
    return heed_budget_set_leaders_masked(budget, ids, count, leader, HEED_ALL_CHANNELS);
}

heed_result heed_budget_set_leader(heed_budget* budget, heed_object_id id, heed_object_id leader) {
    return heed_budget_set_leaders(budget, &id, 1, leader);
}

heed_result heed_budget_get_leaders(const heed_budget* budget, const heed_object_id* ids, uint32_t count,
                                    heed_object_id* leaders, uint32_t* channel_mask) {
    HEED_REQUIRE(leaders != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_budget_validate_members(budget, ids, count));
    for (size_t i = 0; i < count; i++) {
        uint32_t node =
            heed_extension_pool_find(&budget->extensions, heed_member_table_resolve(&budget->members, ids, i));
        heed_object_id leader = {0};
        uint32_t mask = 0;
        if (node != HEED_NONE && budget->links.nodes[node].leader != HEED_NONE) {
            leader = budget_get_extension_id(budget, budget->links.nodes[node].leader);
            mask = budget->links.nodes[node].channel_mask;
        }
        memcpy((char*)leaders + i * sizeof leader, &leader, sizeof leader);
        if (channel_mask != NULL) {
            memcpy((char*)channel_mask + i * sizeof mask, &mask, sizeof mask);
        }
    }
    return HEED_OK;
}
