// Only fields and inline functions are used, since a shared library hides the rest.
#include "budget/invariants.h"

#include "budget/budget.h"
#include "schedule/invariants.h"
#include "support/check.h"

static void check_sparse_set(const heed_sparse_set* set, uint32_t limit) {
    uint32_t count = 0;
    HEED_FOR_EACH(index, set) {
        CHECK(index < limit);
        count++;
    }
    CHECK_EQUAL(count, set->count);
}

static void check_extensions(const heed_budget* budget) {
    const heed_link_node* nodes = budget->links.nodes;
    const heed_extension* extensions = budget->extensions.items;
    uint32_t used_count = 0, free_count = 0, follower_count = 0, listed_count = 0;
    for (uint32_t member = 0; member < budget->members.count; member++) {
        uint32_t extension = budget->extensions.indices[member], previous = HEED_NONE;
        if (extension == HEED_NONE) {
            continue;
        }
        used_count++;
        follower_count += nodes[extension].leader != HEED_NONE;
        CHECK(extensions[extension].member == member &&
              (nodes[extension].leader != HEED_NONE || nodes[extension].channel_mask == 0));
        for (uint32_t next = nodes[extension].first_follower; next != HEED_NONE; next = nodes[next].next_sibling) {
            CHECK(nodes[next].leader == extension && nodes[next].previous_sibling == previous);
            previous = next;
            listed_count++;
        }
    }
    for (uint32_t extension = budget->extensions.first_free; extension != HEED_NONE;
         extension = extensions[extension].next_free) {
        CHECK(extensions[extension].member == HEED_NONE && !heed_sparse_has(&budget->links.relinked, extension));
        free_count++;
    }
    CHECK(used_count == budget->extensions.count && used_count + free_count == budget->extensions.capacity);
    CHECK_EQUAL(listed_count, follower_count);
}

static void check_timed_floors(const heed_budget* budget, const heed_channel* channel) {
    const heed_timed_floors* floors = &channel->timed_floors;
    for (uint32_t index = 0; index < floors->heap_count; index++) {
        uint32_t extension = floors->heap[index], parent = floors->heap[index > 0 ? (index - 1) / 2 : 0];
        CHECK(budget->extensions.items[extension].member != HEED_NONE && floors->items[extension].heap_index == index);
        CHECK(floors->items[parent].end_ns - floors->now_ns <= floors->items[extension].end_ns - floors->now_ns);
    }
}

static void check_awake_members(const heed_budget* budget) {
    check_sparse_set(&budget->members.awake, budget->members.count);
    for (uint32_t member = 0; member < budget->members.count; member++) {
        bool is_awake = false;
        for (uint32_t i = 0; i < budget->channels.count; i++) {
            const heed_member_state* state = &budget->channels.items[i]->states[member];
            is_awake |= heed_min(state->current, state->earned) < heed_channel_get_last_tier(budget->channels.items[i]);
        }
        CHECK(is_awake == heed_sparse_has(&budget->members.awake, member));
    }
}

static void check_backlog(const heed_budget* budget, const heed_channel* channel) {
    const heed_backlog* backlog = &channel->backlog;
    uint32_t demotion_count = 0, counts_by_frame[HEED_BACKLOG_FRAME_RANGE] = {0};
    check_sparse_set(&backlog->members, budget->members.count);
    HEED_FOR_EACH(member, &backlog->members) {
        const heed_member_state* state = &channel->states[member];
        demotion_count += state->is_waiting;
        counts_by_frame[state->waiting_since % HEED_BACKLOG_FRAME_RANGE] += state->is_waiting;
    }
    CHECK_EQUAL(backlog->demotion_count, demotion_count);
    CHECK(memcmp(backlog->demotion_counts_by_frame, counts_by_frame, sizeof counts_by_frame) == 0);
    HEED_FOR_EACH(root, &channel->pending) {
        CHECK(heed_sparse_has(&backlog->members, root) || heed_sparse_has(heed_channel_get_candidates(channel), root));
    }
}

static void check_channel(const heed_budget* budget, const heed_channel* channel) {
    const heed_rules* rules = &heed_budget_get_pipeline(budget, channel->index)->rules;
    uint32_t member_counts[HEED_MAX_TIERS] = {0}, exempt_counts[HEED_MAX_TIERS] = {0};
    for (uint32_t member = 0; member < budget->members.count; member++) {
        const heed_member_state* state = &channel->states[member];
        member_counts[state->current]++;
        exempt_counts[state->current] += state->is_exempt;
        CHECK(heed_max(state->current, state->earned) <= heed_channel_get_last_tier(channel));
        CHECK(!state->is_waiting || heed_sparse_has(&channel->pending, member) ||
              heed_sparse_has(&channel->backlog.members, member));
    }
    CHECK(memcmp(member_counts, channel->member_counts, sizeof member_counts) == 0);
    CHECK(memcmp(exempt_counts, channel->exempt_counts, sizeof exempt_counts) == 0);
    check_sparse_set(&channel->changed, budget->members.count);
    check_sparse_set(&channel->pending, budget->members.count);
    check_sparse_set(&rules->cap_candidates, budget->members.count);
    check_sparse_set(&rules->dwelling, budget->members.count);
    check_backlog(budget, channel);
    check_timed_floors(budget, channel);
    check_task_table(&channel->task_table, budget->members.count);
}

void check_budget_invariants(const heed_budget* budget) {
    CHECK(budget->members.count <= budget->members.capacity);
    CHECK_EQUAL(budget->members.slot_capacity, budget->reader.changes.slot_capacity);
    uint32_t indexed_count = 0;
    for (uint32_t slot = 0; slot < budget->reader.changes.slot_capacity; slot++) {
        uint32_t member = budget->members.indices[slot];
        CHECK(member == HEED_NONE || (member < budget->members.count && budget->members.items[member].id.slot == slot));
        indexed_count += member != HEED_NONE;
    }
    CHECK_EQUAL(indexed_count, budget->members.count);
    CHECK(budget->pacer.floor_promoted.count == 0 && budget->members.scratch_set.count == 0);
    check_sparse_set(&budget->reader.changes.changed, budget->reader.changes.slot_capacity);
    check_awake_members(budget);
    check_extensions(budget);
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        check_channel(budget, budget->channels.items[i]);
    }
}

// ---- After an update ----

static void check_member(const heed_budget* budget, const heed_channel* channel, uint32_t member, uint32_t root,
                         heed_effective_floor floor) {
    const heed_member_state* state = &channel->states[member];
    CHECK(heed_set_table_get_root(&channel->sets, member) == root && state->current <= floor.tier);
    CHECK(state->is_exempt == (floor.tier <= state->current && floor.tier < heed_channel_get_last_tier(channel)));

    const heed_task* task = &channel->task_table.tasks[member];
    heed_rate rate = channel->def.tiers[state->current].rate;
    CHECK(heed_channel_is_tier_on(channel, state->current) == (task->bucket != HEED_NO_BUCKET));
    if (heed_channel_is_tier_on(channel, state->current)) {
        const heed_rate_bucket* bucket = &channel->task_table.buckets.items[task->bucket];
        CHECK(bucket->cost_class == state->current && bucket->rate.period_frames == rate.period_frames);
        CHECK_EQUAL(bucket->rate.max_stretch, floor.is_hard ? HEED_NEVER_SKIP : rate.max_stretch);
        CHECK(task->is_follower == (member != root && state->current == channel->states[root].current));
        CHECK(!task->is_follower || heed_set_table_get_root(&channel->sets, task->on.previous) == root);
    }

    uint32_t extension = heed_extension_pool_find(&budget->extensions, member);
    if (extension != HEED_NONE) {
        const heed_link_node* links = &budget->links.nodes[extension];
        CHECK(((links->channel_mask & (channel->dependent_mask | 1u << channel->index)) != 0) == (member != root));
        CHECK(member == root || channel->sets.nodes[links->leader].root == channel->sets.nodes[extension].root);
        CHECK(heed_channel_has_timed_floor(channel, extension) ==
              (channel->timed_floors.items[extension].heap_index != HEED_NONE));
    }
}

/// Returns its size.
static uint32_t check_set(const heed_budget* budget, const heed_channel* channel, uint32_t root) {
    const heed_rules* rules = &heed_budget_get_pipeline(budget, channel->index)->rules;
    heed_set_summary set = heed_rules_summarize_set(channel, root);
    uint32_t target = channel->states[root].target, tier_without_dwell = heed_min(set.earned, set.floor.tier);
    CHECK(heed_sparse_has(&channel->pending, root) == (set.best_current != target || set.worst_current != target));
    if (!heed_sparse_has(&rules->cap_candidates, root)) {
        CHECK(!heed_channel_counts_against_cap(channel, set.floor.tier, target));
        CHECK(target == heed_min(tier_without_dwell, set.dwell_tier));
        CHECK(target == tier_without_dwell || heed_sparse_has(&rules->dwelling, root));
    }
    bool is_in_backlog = heed_sparse_has(&channel->backlog.members, root);
    HEED_FOR_SET(&channel->sets, member, root) {
        check_member(budget, channel, member, root, set.floor);
        CHECK(heed_sparse_has(&channel->backlog.members, member) == is_in_backlog);
    }
    CHECK(!is_in_backlog || (set.best_current == set.worst_current && set.best_current != target));
    return set.size;
}

static void check_dependent_ticks(const heed_budget* budget, const heed_channel* channel) {
    heed_member_ticks ticks = heed_budget_get_ticks(budget, channel->index);
    heed_member_ticks source_ticks = heed_budget_get_ticks(budget, channel->tick_source->index);
    uint32_t expected_count = 0;
    for (uint32_t i = 0; i < source_ticks.count && !channel->is_paused; i++) {
        uint32_t member = budget->members.indices[source_ticks.items[i].id.slot];
        if (heed_channel_is_tier_on(channel, channel->states[member].current)) {
            uint32_t index = channel->states[member].tick_hint;
            while (index < ticks.count && ticks.items[index].id.slot != source_ticks.items[i].id.slot) {
                index += HEED_HINT_RANGE;
            }
            CHECK(index < ticks.count);
            expected_count++;
        }
    }
    CHECK_EQUAL(ticks.count, expected_count);
}

void check_updated_budget(const heed_budget* budget) {
    check_budget_invariants(budget);
    CHECK_EQUAL(budget->links.relinked.count, 0);
    for (uint32_t i = 0; i < budget->channels.count; i++) {
        const heed_channel* channel = budget->channels.items[i];
        uint32_t count = 0;
        for (uint32_t member = 0; member < budget->members.count; member++) {
            bool is_root = heed_set_table_get_root(&channel->sets, member) == member;
            CHECK(is_root || !heed_sparse_has(&channel->pending, member));
            count += is_root ? check_set(budget, channel, member) : 0;
        }
        CHECK(count == budget->members.count && channel->changed.count == 0);
        CHECK(channel->task_table.external_load == NULL);
        if (channel->tick_source != NULL) {
            check_dependent_ticks(budget, channel);
        }
    }
}
