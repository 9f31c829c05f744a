// The budget, whose transitions must add up to its tiers, and whose ticks must be for members in those tiers.
#include "calls.h"

#include "budget/invariants.h"

static uint32_t get_channel_count(const game_pair* pair) {
    return heed_budget_get_stats(pair->tested.budget).channel_count;
}

/// The tier that a member starts in.
static uint8_t get_last_tier(const game_pair* pair, uint32_t channel) {
    heed_channel_def def = heed_default_channel_def();
    CHECK_OK(heed_budget_get_channel(pair->tested.budget, channel, &def));
    return (uint8_t)(def.tier_count - 1);
}

static void read_tuning(fuzz_input* input, heed_channel_def* def) {
    for (uint32_t band = 0; band < 5; band++) {
        uint8_t tiers = read_byte(input);
        def->visible_tiers[band] = tiers % 4;
        def->hidden_tiers[band] = tiers / 4 % 9;
    }
    for (uint32_t tier = 0; tier < def->tier_count && tier < HEED_MAX_TIERS; tier++) {
        def->tiers[tier].rate = read_rate(input);
        def->tiers[tier].max_members = tier + 1 < def->tier_count && read_one_in(input, 2) ? read_count(input, 20) : 0;
    }
    def->min_dwell_ns = read_one_in(input, 2) ? read_ns(input) : 0;
    def->incumbent_bias = read_length(input) / 32;
    def->max_transitions = read_count(input, 12);
    def->max_demotion_wait = read_count(input, 12);
    def->view_tags = read_one_in(input, 2) ? read_count(input, 4) : 0;
    def->shared_cap_weight = read_count(input, 4);
    def->ticks_with = read_one_in(input, 3) ? read_count(input, 2) : HEED_NO_CHANNEL;
    def->runs_with = read_one_in(input, 3) ? read_count(input, 2) : HEED_NO_CHANNEL;
    if (read_one_in(input, 2)) {
        def->cap = read_cap(input);
        def->tick_cost_ns = read_ns(input);
        def->max_off_ns = read_ns(input);
    }
}

static void add_channel(game_pair* pair) {
    heed_channel_def def = heed_default_channel_def();
    def.tier_count = read_count(&pair->input, 5);
    read_tuning(&pair->input, &def);
    uint32_t channel = 0;
    ON_BOTH(pair, heed_budget_add_channel(g->budget, &def, &channel));
    if (pair->result == HEED_OK) {
        memset(pair->tiers[channel], get_last_tier(pair, channel), MAX_IDS);
    }
}

static void add_members(game_pair* pair) {
    id_batch batch = read_ids(pair, &pair->objects, MAX_BATCH);
    uint32_t count = 0;
    bool may_repeat = read_one_in(&pair->input, 16);
    for (uint32_t i = 0; i < batch.count; i++) {
        batch.ids.objects[count] = batch.ids.objects[i];
        count += may_repeat || !heed_budget_has_member(pair->tested.budget, batch.ids.objects[i]);
    }
    ON_BOTH(pair, heed_budget_add_members(g->budget, batch.ids.objects, count));
    if (!check_ids_used(pair, &batch)) {
        return;
    }
    memcpy(pair->members.live + pair->members.count, batch.ids.objects, count * sizeof(heed_object_id));
    pair->members.count += count;
    // One that has left may join again under the same id.
    pair->members.stale = pair->objects.stale;
    for (uint32_t channel = 0; channel < get_channel_count(pair); channel++) {
        uint8_t tier = get_last_tier(pair, channel);
        for (uint32_t i = 0; i < count; i++) {
            pair->tiers[channel][batch.ids.objects[i].slot] = tier;
        }
    }
}

static void set_floors(game_pair* pair, uint32_t channel, const id_batch* batch) {
    const heed_object_id* ids = batch->ids.objects;
    uint32_t tier = read_count(&pair->input, 4);
    uint64_t duration_ns = read_ns(&pair->input);
    bool is_soft = read_one_in(&pair->input, 2);
    ON_BOTH(pair, is_soft ? heed_budget_set_soft_floors(g->budget, channel, ids, batch->count, tier, duration_ns)
                          : heed_budget_set_floors(g->budget, channel, ids, batch->count, tier, duration_ns));
    if (!check_ids_used(pair, batch) || channel >= get_channel_count(pair) || tier >= get_last_tier(pair, channel) ||
        duration_ns == 0) {
        return;
    }
    heed_floors floors[MAX_BATCH];
    CHECK_OK(heed_budget_get_floors(pair->tested.budget, channel, ids, batch->count, floors));
    for (const heed_floors* f = floors; f < floors + batch->count; f++) {
        bool is_lasting = duration_ns == HEED_FOREVER;
        uint32_t held_tier = is_lasting ? f->lasting_tier : f->timed_tier;
        bool is_held_soft = is_lasting ? f->is_lasting_soft : f->is_timed_soft;
        // A soft floor leaves an ordinary one that is at least as good.
        CHECK(is_soft && !is_held_soft
                  ? held_tier <= tier
                  : held_tier == tier && is_held_soft == is_soft && (is_lasting || f->remaining_ns > 0));
    }
}

static void set_leaders(game_pair* pair, const id_batch* batch) {
    const heed_object_id* ids = batch->ids.objects;
    heed_object_id leader =
        read_one_in(&pair->input, 8) ? (heed_object_id){0, 0} : read_id(pair, &pair->members).ids.objects[0];
    uint32_t bits = read_one_in(&pair->input, 2) ? read_count(&pair->input, 16) : HEED_ALL_CHANNELS;
    ON_BOTH(pair, bits == HEED_ALL_CHANNELS
                      ? heed_budget_set_leaders(g->budget, ids, batch->count, leader)
                      : heed_budget_set_leaders_masked(g->budget, ids, batch->count, leader, bits));
    if (!check_ids_used(pair, batch)) {
        return;
    }
    heed_object_id leaders[MAX_BATCH];
    uint32_t read_bits[MAX_BATCH];
    CHECK_OK(heed_budget_get_leaders(pair->tested.budget, ids, batch->count, leaders, read_bits));
    for (uint32_t i = 0; i < batch->count; i++) {
        CHECK_SAME(&leaders[i], &leader, 1);
        CHECK_EQUAL(read_bits[i], leader.generation == 0 ? 0 : bits);
    }
}

static void change_members(game_pair* pair, uint32_t call, uint32_t channel) {
    id_batch batch = read_ids(pair, &pair->members, read_one_in(&pair->input, 4) ? MAX_BATCH : 4);
    if (call == 0) {
        ON_BOTH(pair, heed_budget_remove_members(g->budget, batch.ids.objects, batch.count));
        check_ids_removed(pair, &pair->members, &batch);
    } else if (call == 1) {
        set_floors(pair, channel, &batch);
    } else {
        set_leaders(pair, &batch);
    }
}

static void report(game_pair* pair, uint32_t channel) {
    uint64_t work_ns = read_ns(&pair->input);
    if (read_one_in(&pair->input, 2)) {
        uint32_t tier = read_count(&pair->input, 5);
        ON_BOTH(pair, heed_budget_report_tier(g->budget, channel, tier, work_ns));
    } else {
        ON_BOTH(pair, heed_budget_report(g->budget, channel, work_ns));
    }
}

static void set_paused(game_pair* pair, uint32_t channel) {
    bool is_paused = read_one_in(&pair->input, 2);
    ON_BOTH(pair, heed_budget_set_paused(g->budget, channel, is_paused));
    CHECK((pair->result == HEED_OK) == (channel < get_channel_count(pair) || channel == HEED_ALL_CHANNELS));
}

/// Returns false if it was rejected.
static bool explain(const game_pair* pair, uint32_t channel, heed_object_id id, heed_tier_explanation* explanation) {
    heed_tier_explanation reference = *explanation = (heed_tier_explanation){.size = sizeof reference};
    heed_result result = heed_budget_explain(pair->tested.budget, channel, id, explanation);
    CHECK_EQUAL(heed_budget_explain(pair->reference.budget, channel, id, &reference), result);
    CHECK_SAME(explanation, &reference, 1);
    CHECK(result != HEED_OK ||
          (explanation->tier == pair->tiers[channel][id.slot] && explanation->rule <= HEED_RULE_RUNS_WITH));
    return result == HEED_OK;
}

void call_budget(game_pair* pair) {
    uint32_t call = read_below(&pair->input, 15), channel = read_count(&pair->input, get_channel_count(pair) + 1);
    if (call < 4) {
        change_members(pair, call, channel);
    } else if (call < 6) {
        add_members(pair);
    } else if (call == 6) {
        add_channel(pair);
    } else if (call == 7) {
        heed_channel_def def = heed_default_channel_def();
        heed_budget_get_channel(pair->tested.budget, channel, &def);
        read_tuning(&pair->input, &def);
        ON_BOTH(pair, heed_budget_set_channel(g->budget, channel, &def));
    } else if (call == 8) {
        report(pair, channel);
    } else if (call == 9) {
        uint64_t max_ns = read_ns(&pair->input);
        ON_BOTH(pair, heed_budget_set_shared_cap(g->budget, max_ns));
    } else if (call == 10) {
        set_paused(pair, channel);
    } else if (call == 11) {
        ON_BOTH(pair, heed_budget_snap(g->budget));
    } else if (call == 12) {
        id_batch batch = read_id(pair, &pair->members);
        heed_tier_explanation explanation;
        CHECK(explain(pair, channel, batch.ids.objects[0], &explanation) ==
              (channel < get_channel_count(pair) && !batch.has_stale));
    } else if (call == 13) {
        // The world does not update along with it.
        update_budget(pair);
    } else {
        heed_budget_reserve(pair->tested.budget, read_below(&pair->input, 1000));
    }
    CHECK_EQUAL(heed_budget_get_stats(pair->tested.budget).member_count, pair->members.count);
    check_budget_invariants(pair->tested.budget);
}

static void check_channel(const game_pair* pair, uint32_t channel) {
    const heed_budget* budget = pair->tested.budget;
    uint8_t tiers[MAX_IDS];
    float blends[MAX_IDS];
    CHECK_OK(heed_budget_get_tiers(budget, channel, pair->members.live, pair->members.count, tiers));
    CHECK_OK(heed_budget_get_blends(budget, channel, pair->members.live, pair->members.count, blends));
    for (uint32_t i = 0; i < pair->members.count; i++) {
        CHECK(tiers[i] == pair->tiers[channel][pair->members.live[i].slot] && blends[i] >= 0 && blends[i] <= 1);
    }
    heed_member_ticks ticks = heed_budget_get_ticks(budget, channel);
    heed_member_ticks reference = heed_budget_get_ticks(pair->reference.budget, channel);
    CHECK_EQUAL(ticks.count, reference.count);
    CHECK_SAME(ticks.items, reference.items, ticks.count);
    bool has_run[MAX_IDS] = {}, has_follower_run[MAX_IDS] = {};
    for (uint32_t i = 0; i < ticks.count; i++) {
        heed_member_tick tick = ticks.items[i];
        CHECK(heed_budget_has_member(budget, tick.id) && !has_run[tick.id.slot] && !has_follower_run[tick.id.slot]);
        CHECK(tick.tier == pair->tiers[channel][tick.id.slot]);
        has_run[tick.id.slot] = true;
        heed_object_id leader;
        uint32_t bits;
        CHECK_OK(heed_budget_get_leaders(budget, &tick.id, 1, &leader, &bits));
        has_follower_run[leader.slot] |= (bits >> channel & 1) != 0;
    }
    // Straight after an update, a rule is named exactly when a member is not in the tier that it has earned.
    for (uint32_t i = 0; i < pair->members.count; i += 1 + pair->members.count / 8) {
        heed_tier_explanation explanation;
        CHECK(explain(pair, channel, pair->members.live[i], &explanation) && explanation.rule != HEED_RULE_NO_UPDATE);
        CHECK((explanation.rule == HEED_RULE_NONE) == (explanation.tier == explanation.earned_tier));
        CHECK(ticks.count == 0 || !explanation.is_paused);
    }
}

void update_budget(game_pair* pair) {
    uint64_t game_ns = read_ns(&pair->input), real_ns = read_one_in(&pair->input, 4) ? read_ns(&pair->input) : game_ns;
    uint32_t allocation_count = pair->tested.tracker.allocation_count;
    ON_BOTH(pair, real_ns == game_ns ? heed_budget_update(g->budget, game_ns)
                                     : heed_budget_update_with_real_time(g->budget, game_ns, real_ns));
    CHECK((pair->result == HEED_OK) == (game_ns <= HEED_MAX_PERIOD_NS && real_ns <= HEED_MAX_PERIOD_NS));
    CHECK_EQUAL(pair->tested.tracker.allocation_count, allocation_count);
    if (pair->result != HEED_OK) {
        return;
    }
    check_updated_budget(pair->tested.budget);
    heed_transitions transitions = heed_budget_get_transitions(pair->tested.budget);
    heed_transitions reference = heed_budget_get_transitions(pair->reference.budget);
    CHECK_EQUAL(transitions.count, reference.count);
    CHECK_SAME(transitions.items, reference.items, transitions.count);
    for (uint32_t i = 0; i < transitions.count; i++) {
        heed_transition transition = transitions.items[i];
        uint8_t* reported = &pair->tiers[transition.channel][transition.id.slot];
        CHECK(transition.previous_tier == *reported && transition.tier != *reported);
        *reported = transition.tier;
    }
    for (uint32_t channel = 0; channel < get_channel_count(pair); channel++) {
        check_channel(pair, channel);
    }
}
