// The budget owns one of each component. Only the files in api/ know this struct, and they call down into the
// components. This header has what those files share: argument validation, and storage that spans components.
#pragma once

#include "budget/change_reader.h"
#include "budget/pipeline.h"

struct heed_budget {
    /// It must be the first field, so that the change set's callbacks can cast their argument to the budget.
    heed_change_reader reader;
    heed_tracked_allocator allocator;
    heed_budget_clock clock;
    heed_member_table members;
    heed_extension_pool extensions;
    heed_link_forest links;
    heed_set_ranker ranker;
    heed_pacer pacer;
    uint64_t shared_cap_ns;
    bool sleeps_without_views;
    /// Each is the `channel` of a heed_pipeline.
    heed_channel_list channels;
};

static inline heed_pipeline* heed_budget_get_pipeline(const heed_budget* budget, uint32_t channel_index) {
    return (heed_pipeline*)budget->channels.items[channel_index];
}

/// Returns the weight of `root` and its dependent channels together, or 0 if the shared cap does not apply to them.
double heed_budget_get_shared_cap_weight(const heed_budget* budget, const heed_channel* root);

/// Whether any cap on ticks or time applies to `root` or one of its dependent channels.
bool heed_budget_is_group_capped(const heed_budget* budget, const heed_channel* root);

// ---- Validation. Each accepts a null `budget`, and returns an error for it. ----

static inline heed_result heed_budget_validate_channel(const heed_budget* budget, uint32_t channel_index) {
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(channel_index < budget->channels.count, HEED_ERROR_NO_SUCH_CHANNEL);
    return HEED_OK;
}

static inline heed_result heed_budget_validate_members(const heed_budget* budget, const heed_object_id* ids,
                                                       uint32_t count) {
    HEED_REQUIRE(budget != NULL, HEED_ERROR_NULL_POINTER);
    return heed_member_table_validate_ids(&budget->members, ids, count);
}

/// For a call that writes one element of `results` for each of `count` members in a channel.
static inline heed_result heed_budget_validate_query(const heed_budget* budget, uint32_t channel_index,
                                                     const heed_object_id* ids, uint32_t count, const void* results) {
    HEED_TRY(heed_budget_validate_channel(budget, channel_index));
    HEED_REQUIRE(results != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    return heed_budget_validate_members(budget, ids, count);
}

/// Writes the range of channels that `channel_index` selects: just that one, or all for HEED_ALL_CHANNELS.
heed_result heed_budget_get_channel_range(const heed_budget* budget, uint32_t channel_index, uint32_t* begin,
                                          uint32_t* end);

// ---- Storage ----

/// `capacity` must exceed the budget's.
heed_result heed_budget_grow_members(heed_budget* budget, uint32_t capacity);
heed_result heed_budget_reserve_slots(heed_budget* budget, uint32_t slot_capacity);

/// Reserves an extension for each of the `count` members that has none, and `additional_count` more.
heed_result heed_budget_reserve_extensions_for(heed_budget* budget, const heed_object_id* ids, uint32_t count,
                                               uint32_t additional_count);

/// Returns the member's extension. If it has none, this allocates one, which must have been reserved.
uint32_t heed_budget_acquire_extension(heed_budget* budget, uint32_t member);

/// The extension must have no leader or followers.
void heed_budget_free_extension(heed_budget* budget, uint32_t extension);
void heed_budget_free_extension_if_unused(heed_budget* budget, uint32_t extension);

/// Removes the member from every component. The last member takes its index.
void heed_budget_erase_member(heed_budget* budget, uint32_t member);

/// Swaps a few of the awake members that lie among the dormant ones with dormant ones at the front, so that a frame
/// touches little memory however many are dormant.
void heed_budget_compact_awake_members(heed_budget* budget);
