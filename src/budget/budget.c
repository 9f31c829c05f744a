#include "budget/budget.h"

enum {
    /// Reserving members also reserves an extension for each, up to this many.
    MAX_RESERVED_EXTENSIONS = 4096,
    /// Compaction serves only the cache, so it is incremental, and a cut that wakes thousands does not pay for it in
    /// one frame.
    MIN_COMPACTION_SWAPS = 8,
    COMPACTION_FRAME_COUNT = 128,
};

heed_result heed_budget_get_channel_range(const heed_budget* budget, uint32_t channel_index, uint32_t* begin,
                                          uint32_t* end) {
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    if (channel_index == HEED_ALL_CHANNELS) {
        *begin = 0;
        *end = budget->channels.count;
        return HEED_OK;
    }
    *begin = channel_index;
    *end = channel_index + 1;
    return heed_budget_validate_channel(budget, channel_index);
}

// ---- Caps ----

static bool is_in_tick_group(const heed_channel* root, uint32_t channel_index) {
    return channel_index == root->index || root->dependent_mask >> channel_index & 1;
}

double heed_budget_get_shared_cap_weight(const heed_budget* budget, const heed_channel* root) {
    if (budget->shared_cap_ns == 0) {
        return 0;
    }
    double total_weight = 0, group_weight = 0, group_size = 0;
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        double weight = budget->channels.items[i]->def.shared_cap_weight;
        total_weight += weight;
        if (is_in_tick_group(root, i)) {
            group_weight += weight;
            group_size++;
        }
    }
    return total_weight > 0 ? group_weight : group_size;
}

bool heed_budget_is_group_capped(const heed_budget* budget, const heed_channel* root) {
    for (uint32_t i = root->index; i < budget->channels.count; i++) {
        const heed_cap* cap = &budget->channels.items[i]->def.cap;
        if (is_in_tick_group(root, i) && (cap->max_ns > 0 || cap->max_ticks > 0)) {
            return true;
        }
    }
    return heed_budget_get_shared_cap_weight(budget, root) > 0;
}

// ---- Extensions ----

static heed_result budget_reserve_extensions(heed_budget* budget, uint32_t capacity) {
    if (capacity <= budget->extensions.capacity) {
        return HEED_OK;
    }
    HEED_TRY(heed_link_forest_reserve(&budget->links, &budget->allocator, capacity));
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        HEED_TRY(heed_channel_reserve_extensions(budget->channels.items[i], &budget->allocator, capacity));
    }
    return heed_extension_pool_grow(&budget->extensions, &budget->allocator, capacity);
}

heed_result heed_budget_reserve_extensions_for(heed_budget* budget, const heed_object_id* ids, uint32_t count,
                                               uint32_t additional_count) {
    const heed_extension_pool* pool = &budget->extensions;
    uint32_t required_count = pool->count + additional_count;
    for (uint32_t i = 0; i < count; i++) {
        required_count +=
            heed_extension_pool_find(pool, heed_member_table_resolve(&budget->members, ids, i)) == HEED_NONE;
    }
    // An id that is listed twice was counted twice.
    required_count = heed_min(required_count, budget->members.count);
    if (required_count <= pool->capacity) {
        return HEED_OK;
    }
    return budget_reserve_extensions(
        budget, heed_min(heed_next_capacity(pool->capacity, required_count), budget->members.capacity));
}

uint32_t heed_budget_acquire_extension(heed_budget* budget, uint32_t member) {
    uint32_t extension = heed_extension_pool_find(&budget->extensions, member);
    if (extension == HEED_NONE) {
        extension = heed_extension_pool_allocate(&budget->extensions, member);
        heed_link_forest_init_node(&budget->links, extension);
        for (uint32_t i = 0; i < budget->channels.count; i++) {
            heed_channel_init_extension(budget->channels.items[i], extension);
        }
    }
    return extension;
}

void heed_budget_free_extension(heed_budget* budget, uint32_t extension) {
    HEED_ASSERT(!heed_link_forest_is_linked(&budget->links, extension));
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_channel_clear_timed_floor(budget->channels.items[i], extension);
    }
    heed_sparse_remove(&budget->links.relinked, extension);
    heed_extension_pool_free(&budget->extensions, extension);
}

void heed_budget_free_extension_if_unused(heed_budget* budget, uint32_t extension) {
    // One that has been relinked may still be listed in its old set.
    bool is_used =
        heed_link_forest_is_linked(&budget->links, extension) || heed_sparse_has(&budget->links.relinked, extension);
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        is_used |= heed_channel_has_timed_floor(budget->channels.items[i], extension);
    }
    if (!is_used) {
        heed_budget_free_extension(budget, extension);
    }
}

// ---- Members ----

heed_result heed_budget_reserve_slots(heed_budget* budget, uint32_t slot_capacity) {
    heed_change_set* changes = &budget->reader.changes;
    HEED_TRY(heed_sparse_reserve(&budget->allocator, &changes->changed, slot_capacity));
    HEED_TRY(heed_member_table_reserve_slots(&budget->members, &budget->allocator, slot_capacity));
    changes->slot_capacity = budget->members.slot_capacity;
    return HEED_OK;
}

heed_result heed_budget_grow_members(heed_budget* budget, uint32_t capacity) {
    HEED_ASSERT(capacity > budget->members.capacity);
    heed_tracked_allocator* allocator = &budget->allocator;
    HEED_TRY(heed_pacer_reserve(&budget->pacer, allocator, capacity, budget->channels.count));
    HEED_TRY(heed_member_table_reserve(&budget->members, allocator, capacity));
    HEED_TRY(heed_extension_pool_reserve_members(&budget->extensions, allocator, capacity));
    HEED_TRY(heed_grow(allocator, &budget->ranker.keys, capacity, sizeof *budget->ranker.keys, 0));
    HEED_TRY(heed_budget_reserve_slots(budget, capacity));
    HEED_TRY(budget_reserve_extensions(budget, heed_min(capacity, MAX_RESERVED_EXTENSIONS)));
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        HEED_TRY(heed_pipeline_reserve_members(heed_budget_get_pipeline(budget, i), allocator, capacity));
    }
    budget->members.capacity = capacity;
    return HEED_OK;
}

/// `to` must be free.
static void budget_move_member(heed_budget* budget, uint32_t from, uint32_t to) {
    heed_member_table_move(&budget->members, from, to);
    heed_extension_pool_move_member(&budget->extensions, from, to);
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_pipeline_move_member(heed_budget_get_pipeline(budget, i), from, to);
    }
}

void heed_budget_erase_member(heed_budget* budget, uint32_t member) {
    heed_member_table* members = &budget->members;
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        heed_pipeline_remove_member(heed_budget_get_pipeline(budget, i), &budget->pacer, member);
    }
    uint32_t extension = heed_extension_pool_find(&budget->extensions, member);
    if (extension != HEED_NONE) {
        if (heed_link_forest_isolate(&budget->links, extension)) {
            heed_change_set_mark_links_changed(&budget->reader.changes);
        }
        heed_budget_free_extension(budget, extension);
    }
    members->indices[members->items[member].id.slot] = HEED_NONE;
    heed_sparse_remove(&members->awake, member);
    members->count--;
    if (member != members->count) {
        budget_move_member(budget, members->count, member);
    }
}

void heed_budget_compact_awake_members(heed_budget* budget) {
    const heed_member_table* members = &budget->members;
    const uint32_t awake_count = members->awake.count, spare = members->capacity;
    uint32_t awake = awake_count, dormant = 0;
    for (uint32_t swap_count = MIN_COMPACTION_SWAPS + awake_count / COMPACTION_FRAME_COUNT; swap_count > 0;
         swap_count--) {
        awake = heed_sparse_next(&members->awake, awake);
        if (awake == HEED_NONE) {
            return;
        }
        dormant = heed_member_table_find_dormant(members, dormant);
        HEED_ASSERT(dormant < awake_count);
        budget_move_member(budget, dormant, spare);
        budget_move_member(budget, awake, dormant);
        budget_move_member(budget, spare, awake);
    }
}
