// The order of ticks, sets that are limited to channels, and sets that do not fit a pace or a cap.
#include "budget/fixture.h"

static const heed_object_id NULL_ID = {0, 0};

static heed_object_id get_leader(const scene* s, heed_object_id id, uint32_t* channel_mask) {
    heed_object_id leader = {9, 9};
    CHECK_OK(heed_budget_get_leaders(s->budget, &id, 1, &leader, channel_mask));
    return leader;
}

static void set_masked_leader(scene* s, uint32_t channel_mask, heed_object_id id, heed_object_id leader) {
    CHECK_OK(heed_budget_set_leaders_masked(s->budget, &id, 1, leader, channel_mask));
}

static scene* create_three_channel_scene(heed_channel_def def) {
    scene* s = create_scene_with_channel(def);
    CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
    CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
    return s;
}

static bool has_tiers(const scene* s, heed_object_id id, uint8_t first, uint8_t second, uint8_t third) {
    return get_channel_tier(s, 0, id) == first && get_channel_tier(s, 1, id) == second &&
           get_channel_tier(s, 2, id) == third;
}

// ---- Channels ----

static void a_set_can_be_limited_to_some_channels(void) {
    scene* s = create_three_channel_scene(make_band_channel_def());
    heed_object_id horse = add_member(s, CLOSE), rider = add_member(s, FAR);
    set_masked_leader(s, 1 << 1, rider, horse);
    step_frame(s);
    CHECK(has_tiers(s, rider, 2, 0, 2));
    set_masked_leader(s, 1 << 0 | 1 << 2, rider, horse);
    step_frame(s);
    CHECK(has_tiers(s, rider, 0, 2, 0));
    set_leader(s, rider, horse);
    step_frame(s);
    CHECK(has_tiers(s, rider, 0, 0, 0));
    set_masked_leader(s, 1 << 1, rider, NULL_ID);
    step_frame(s);
    CHECK(has_tiers(s, rider, 2, 2, 2));
    destroy_scene(s);
}

static void a_chain_is_a_set_only_where_each_link_holds(void) {
    scene* s = create_three_channel_scene(make_band_channel_def());
    heed_object_id horse = add_member(s, CLOSE), rider = add_member(s, FAR), sword = add_member(s, MEDIUM);
    set_masked_leader(s, 1 << 0 | 1 << 1, rider, horse);
    set_masked_leader(s, 1 << 1 | 1 << 2, sword, rider);
    step_frame(s);
    CHECK(has_tiers(s, rider, 0, 0, 1) && has_tiers(s, sword, 1, 0, 1));
    CHECK_OK(heed_budget_remove_member(s->budget, horse));
    step_frame(s);
    CHECK(has_tiers(s, rider, 2, 1, 1) && has_tiers(s, sword, 1, 1, 1));
    destroy_scene(s);
}

static void a_channel_added_later_uses_the_bits_that_were_given(void) {
    heed_channel_def def = make_band_channel_def();
    scene* s = create_scene_with_channel(def);
    heed_object_id horse = add_member(s, CLOSE);
    heed_object_id ids[] = {add_member(s, FAR), add_member(s, FAR)};
    set_leader(s, ids[0], horse);
    set_masked_leader(s, 1 << 0, ids[1], horse);
    CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
    update(s->world);
    CHECK_OK(heed_budget_update(s->budget, FRAME));
    uint8_t tiers[2];
    CHECK_OK(heed_budget_get_tiers(s->budget, 1, ids, 2, tiers));
    CHECK(tiers[0] == 0 && tiers[1] == 2);
    destroy_scene(s);
}

static void leaders_can_be_read_back(void) {
    scene* s = create_three_channel_scene(make_band_channel_def());
    heed_object_id ids[] = {add_member(s, CLOSE), add_member(s, FAR), add_member(s, FAR)}, leaders[3];
    uint32_t bits[3];
    set_leader(s, ids[1], ids[0]);
    set_masked_leader(s, 5, ids[2], ids[1]);
    CHECK_OK(heed_budget_get_leaders(s->budget, ids, 3, leaders, bits));
    CHECK(is_same_id(leaders[0], NULL_ID) && is_same_id(leaders[1], ids[0]) && is_same_id(leaders[2], ids[1]));
    CHECK(bits[0] == 0 && bits[1] == HEED_ALL_CHANNELS && bits[2] == 5);
    CHECK(is_same_id(get_leader(s, ids[2], NULL), ids[1]));
    CHECK_OK(heed_world_remove_object(s->world, ids[1]));
    CHECK(is_same_id(get_leader(s, ids[2], bits), NULL_ID) && bits[0] == 0);
    destroy_scene(s);
}

// ---- Order ----

/// Returns how many followers ticks had that of a leader before them.
static uint32_t check_order(const scene* s, uint32_t channel) {
    // By slot: its index among the ticks, counted from 1.
    static uint32_t tick_positions[SCENE_SLOTS];
    memset(tick_positions, 0, sizeof tick_positions);
    heed_member_ticks ticks = heed_budget_get_ticks(s->budget, channel);
    for (uint32_t i = 0; i < ticks.count; i++) {
        tick_positions[ticks.items[i].id.slot] = i + 1;
    }
    bool is_in_set[SCENE_SLOTS] = {0};
    uint32_t pair_count = 0;
    for (uint32_t i = 0; i < ticks.count; i++) {
        heed_object_id id = ticks.items[i].id;
        uint32_t bits = 0;
        for (heed_object_id leader = get_leader(s, id, &bits); (bits >> channel & 1) != 0;
             leader = get_leader(s, leader, &bits)) {
            CHECK(tick_positions[leader.slot] <= i);
            pair_count += tick_positions[leader.slot] > 0;
            is_in_set[id.slot] = is_in_set[leader.slot] = true;
        }
    }
    // Only the members of a set may be out of the order of tiers.
    for (uint32_t i = 0, worst_tier = 0; i < ticks.count; i++) {
        if (!is_in_set[ticks.items[i].id.slot]) {
            CHECK(ticks.items[i].tier >= worst_tier);
            worst_tier = ticks.items[i].tier;
        }
    }
    return pair_count;
}

static void ticks_come_by_tier(void) {
    heed_object_id ids[200];
    heed_channel_def def = make_band_channel_def();
    // Rates do not decide the order: the worst tier is the fastest, and two tiers have the same rate.
    def.tiers[0].rate = def.tiers[2].rate = heed_every_ns(3 * FRAME);
    def.tiers[3].rate = heed_every_frames(1);
    scene* s = create_scene_with_channel(def);
    add_member_row(s, 1, 0.5f, 200, ids);
    CHECK_OK(heed_budget_set_floors(s->budget, 0, ids + 120, 20, 1, HEED_FOREVER));
    CHECK_OK(heed_budget_set_leaders(s->budget, ids + 190, 5, ids[3]));
    for (uint32_t frame = 0; frame < 12; frame++) {
        step_frame(s);
        heed_member_ticks ticks = heed_budget_get_ticks(s->budget, 0);
        CHECK(ticks.items[0].tier == 0 && ticks.items[ticks.count - 1].tier == 3);
        for (uint32_t i = 1; i < ticks.count; i++) {
            CHECK(ticks.items[i - 1].tier <= ticks.items[i].tier);
        }
    }
    destroy_scene(s);
}

static void apply_random_edit(scene* s, rng* r, heed_object_id* ids, uint32_t count) {
    heed_object_id* id = &ids[random_below(r, count)];
    uint32_t kind = random_below(r, 12);
    if (kind < 5) {
        uint32_t bits = kind < 3 ? HEED_ALL_CHANNELS : 1 + random_below(r, 7);
        heed_result result = heed_budget_set_leaders_masked(s->budget, id, 1, ids[random_below(r, count)], bits);
        CHECK(result == HEED_OK || result == HEED_ERROR_LEADER_CYCLE);
    } else if (kind < 8) {
        set_leader(s, *id, NULL_ID);
    } else if (kind == 8) {
        CHECK_OK(heed_world_remove_object(s->world, *id));
        *id = add_member(s, random_float(r, 1, 100));
    } else if (kind == 9) {
        set_floor(s, *id, random_below(r, 3), 3 * FRAME);
    } else {
        move_member(s, *id, random_float(r, 1, 100));
    }
}

static void a_leader_always_ticks_before_its_followers(void) {
    for (uint64_t seed = 0; seed < 32; seed++) {
        rng r = {seed};
        heed_channel_def def = make_band_channel_def();
        def.max_transitions = seed & 1 ? 2 : 0;
        def.cap.max_ticks = seed & 2 ? 9 : 0;
        def.tiers[0].max_members = seed & 4 ? 6 : 0;
        def.min_dwell_ns = seed & 8 ? 4 * FRAME : 0;
        def.tiers[3].rate = seed & 16 ? heed_every_frames(1) : heed_off();
        scene* s = create_three_channel_scene(def);
        heed_object_id ids[40];
        add_member_row(s, 1, 2.5f, 40, ids);
        uint32_t pair_count = 0;
        for (uint32_t frame = 0; frame < 100; frame++) {
            for (uint32_t edit = 0; edit < 4; edit++) {
                apply_random_edit(s, &r, ids, 40);
            }
            step_frame(s);
            pair_count += check_order(s, 0) + check_order(s, 1) + check_order(s, 2);
        }
        CHECK(pair_count > 200);
        destroy_scene(s);
    }
}

// ---- Sets that do not fit ----

static void a_set_and_those_behind_it_get_through_a_busy_pace(void) {
    const uint32_t sizes[] = {5, 7, 8, 9, 30};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (uint32_t births = 1; births <= 4; births += 3) {
            heed_object_id squad[30], behind[6];
            heed_channel_def def = make_band_channel_def();
            def.max_transitions = 8;
            scene* s = create_scene_with_channel(def);
            add_member_row(s, 7, 0.01f, sizes[i], squad);
            CHECK_OK(heed_budget_set_leaders(s->budget, squad + 1, sizes[i] - 1, squad[0]));
            add_member_row(s, 9, 0.01f, 6, behind);
            for (uint32_t frame = 0; frame < 10; frame++) {
                heed_object_id inserted_ids[4];
                add_member_row(s, 2, 0.1f, births, inserted_ids);
                CHECK(step_frame(s).count <= 8 || sizes[i] > 8);
            }
            CHECK(get_tier(s, squad[0]) == 0 && get_tier(s, behind[5]) == 0);
            destroy_scene(s);
        }
    }
}

static void sets_that_fit_the_cap_on_ticks_share_it_with_lone_members(void) {
    const uint32_t sizes[] = {7, 16, 29, 30};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        heed_object_id ids[120];
        heed_channel_def def = make_band_channel_def();
        def.cap.max_ticks = 30;
        def.tiers[0].rate.max_stretch = 40;
        scene* s = create_scene_with_channel(def);
        add_member_row(s, 2, 0.01f, 120, ids);
        CHECK_OK(heed_budget_set_leaders(s->budget, ids + 1, sizes[i] - 1, ids[0]));
        CHECK_OK(heed_budget_set_leaders(s->budget, ids + 61, sizes[i] - 1, ids[60]));
        for (uint32_t frame = 0; frame < 200; frame++) {
            step_frame(s);
            CHECK(get_channel_stats(s, 0).tick_count <= 30);
        }
        // An even share is 50 ticks each.
        for (uint32_t member = 0; member < 120; member++) {
            CHECK_NEAR(get_member_log(s, ids[member])->tick_count, 50, 20);
        }
        destroy_scene(s);
    }
}

static void a_set_larger_than_the_cap_on_ticks_runs_at_its_longest_wait_and_starves_nobody(void) {
    const uint32_t sizes[] = {21, 35, 90};
    for (uint32_t variant = 0; variant < 2 * COUNT_OF(sizes); variant++) {
        heed_object_id squad[90], others[30];
        uint32_t size = sizes[variant / 2];
        heed_channel_def def = make_band_channel_def();
        def.tiers[0].rate.max_stretch = 10;
        def.tiers[1].rate = make_prioritized_rate(heed_every_frames(1), 0, 10);
        def.cap.max_ticks = 20;
        scene* s = create_scene_with_channel(def);
        add_member_row(s, 2, 0.01f, size, squad);
        CHECK_OK(heed_budget_set_leaders(s->budget, squad + 1, size - 1, squad[0]));
        add_member_row(s, variant % 2 == 0 ? CLOSE : MEDIUM, 0.01f, 30, others);
        step_frames(s, 300);
        CHECK_NEAR(get_member_log(s, squad[0])->tick_count, 30, 1);
        // The others have the whole cap in nine frames of ten.
        for (uint32_t i = 0; i < 30; i++) {
            CHECK_NEAR(get_member_log(s, others[i])->tick_count, 180, 12);
        }
        destroy_scene(s);
    }
}

int main(void) {
    RUN(a_set_can_be_limited_to_some_channels);
    RUN(a_chain_is_a_set_only_where_each_link_holds);
    RUN(a_channel_added_later_uses_the_bits_that_were_given);
    RUN(leaders_can_be_read_back);
    RUN(ticks_come_by_tier);
    RUN(a_leader_always_ticks_before_its_followers);
    RUN(a_set_and_those_behind_it_get_through_a_busy_pace);
    RUN(sets_that_fit_the_cap_on_ticks_share_it_with_lone_members);
    RUN(a_set_larger_than_the_cap_on_ticks_runs_at_its_longest_wait_and_starves_nobody);
}
