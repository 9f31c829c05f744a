// How budgets go by observers. The model test compares tiers under random play.
#include "budget/invariants.h"
#include "interest/fixture.h"

enum {
    OFF = 3,
    PLAYERS = 1,
    CAMERAS = 2
};

/// The tier is the band, seen or not.
static heed_channel_def by_band(void) {
    heed_channel_def def = heed_default_channel_def();
    def.tier_count = 4;
    for (uint32_t tier = 0; tier < OFF; tier++) {
        def.visible_tiers[tier] = def.hidden_tiers[tier] = (uint8_t)tier;
        def.tiers[tier].rate = heed_every_frames(1u << tier);
    }
    def.tiers[OFF].rate = heed_off();
    return def;
}

static heed_budget* create_budget(server* s, heed_channel_def channel, bool sleeps_without_views) {
    heed_budget_def def = heed_default_budget_def();
    def.world = s->world;
    def.sleep_without_views = sleeps_without_views;
    heed_budget* budget = NULL;
    CHECK_OK(heed_budget_create(&def, &budget));
    CHECK_OK(heed_budget_add_channel(budget, &channel, NULL));
    return budget;
}

static heed_object_id add_member(server* s, heed_budget* budget, float x, float z) {
    heed_object_id id = add_sphere_at(s->world, x, z);
    CHECK_OK(heed_budget_add_member(budget, id));
    return id;
}

static void step(server* s, heed_budget* budget) {
    update(s->world);
    CHECK(s->interest == NULL || heed_interest_update(s->interest) == HEED_OK);
    CHECK_OK(heed_budget_update(budget, 33000000));
    check_updated_budget(budget);
}

static uint8_t tier_in(const heed_budget* budget, uint32_t channel, heed_object_id id) {
    uint8_t tier = HEED_LAST_TIER;
    CHECK_OK(heed_budget_get_tier(budget, channel, id, &tier));
    return tier;
}

static void members_follow_the_nearest_observer_that_counts(void) {
    server* s = create_server();
    heed_budget* budget = create_budget(s, by_band(), true);
    heed_object_id id = add_member(s, budget, 0, 0);
    heed_observer spectator = observer_at(0, 0);
    spectator.counts_for_budgets = 0;
    add_observer(s, spectator);
    step(s, budget);
    CHECK_EQUAL(tier_in(budget, 0, id), OFF);
    add_observer(s, observer_at(80, 0));
    heed_observer_id nearer = add_observer(s, observer_at(30, 0));
    step(s, budget);
    CHECK_EQUAL(tier_in(budget, 0, id), 1);
    heed_tier_explanation explanation = {.size = sizeof explanation};
    CHECK_OK(heed_budget_explain(budget, 0, id, &explanation));
    CHECK(explanation.rule == HEED_RULE_NONE && heed_state_band(explanation.state) == 1);
    move_observer(s, nearer, 500, 0);
    step(s, budget);
    CHECK_EQUAL(tier_in(budget, 0, id), 2);

    heed_budget* latecomer = create_budget(s, by_band(), true);
    CHECK_OK(heed_budget_add_member(latecomer, id));
    step(s, latecomer);
    CHECK_EQUAL(tier_in(latecomer, 0, id), 2);
    heed_budget_destroy(latecomer);
    heed_budget_destroy(budget);
    destroy_server(s);
}

static void objects_that_are_hidden_or_over_the_limit_still_count_as_near(void) {
    server* s = create_server();
    heed_budget* budget = create_budget(s, by_band(), true);
    heed_observer limited = observer_at(0, 0);
    limited.max_objects = 1;
    heed_observer_id observer = add_observer(s, limited);
    heed_object_id hidden = add_member(s, budget, 0, 0), excluded = add_member(s, budget, 30, 0);
    add_member(s, budget, 5, 0);
    CHECK_OK(heed_interest_set_hidden(s->interest, observer, &hidden, 1, true));
    step(s, budget);
    CHECK(pair_count(s) == 1 && tier_in(budget, 0, hidden) == 0 && tier_in(budget, 0, excluded) == 1);
    heed_budget_destroy(budget);
    destroy_server(s);
}

static void lose_the_last_observer(bool sleeps, bool destroys_interest) {
    server* s = create_server();
    heed_budget* budget = create_budget(s, by_band(), sleeps);
    heed_object_id close = add_member(s, budget, 30, 0), distant = add_member(s, budget, 900, 0);
    heed_observer_id observer = add_observer(s, observer_at(0, 0));
    step(s, budget);
    CHECK(tier_in(budget, 0, close) == 1 && tier_in(budget, 0, distant) == OFF);
    if (destroys_interest) {
        heed_interest_destroy(s->interest);
        s->interest = NULL;
    } else {
        CHECK_OK(heed_interest_remove_observer(s->interest, observer));
    }
    step(s, budget);
    CHECK_EQUAL(tier_in(budget, 0, close), sleeps ? OFF : 1);
    CHECK_EQUAL(tier_in(budget, 0, distant), OFF);
    destroy_server(s);
    heed_budget_destroy(budget);
}

static void without_observers_a_budget_has_no_views(void) {
    for (int variant = 0; variant < 4; variant++) {
        lose_the_last_observer(variant & 1, variant & 2);
    }
}

static void channels_choose_observers_by_their_tags(void) {
    heed_interest_def def = heed_default_interest_def();
    def.tags = PLAYERS;
    server* s = create_server_with(heed_default_world_def(), def);
    heed_budget* budget = create_budget(s, by_band(), true);
    heed_channel_def channel = by_band();
    for (channel.view_tags = PLAYERS; channel.view_tags <= CAMERAS; channel.view_tags++) {
        CHECK_OK(heed_budget_add_channel(budget, &channel, NULL));
    }
    heed_object_id by_player = add_member(s, budget, 0, 0), by_camera = add_member(s, budget, 80, 0);
    add_observer(s, observer_at(0, 0));
    step(s, budget);
    CHECK(tier_in(budget, 0, by_player) == 0 && tier_in(budget, PLAYERS, by_player) == 0);
    CHECK_EQUAL(tier_in(budget, CAMERAS, by_player), OFF);
    heed_view camera = make_view_at(80, HEED_COUNTS_BOTH);
    camera.tags = CAMERAS;
    add_view(s->world, camera);
    step(s, budget);
    CHECK(tier_in(budget, 0, by_player) == 0 && tier_in(budget, 0, by_camera) == 0);
    CHECK(tier_in(budget, PLAYERS, by_player) == 0 && tier_in(budget, PLAYERS, by_camera) == 2);
    CHECK(tier_in(budget, CAMERAS, by_player) == 2 && tier_in(budget, CAMERAS, by_camera) == 0);
    heed_budget_destroy(budget);
    destroy_server(s);
}

/// One server has an observer, and its reference copy a view without a camera at the same position.
static void compare_with_a_view(heed_counts counts, bool has_camera) {
    enum {
        MEMBERS = 200
    };
    heed_channel_def channel = by_band();
    channel.hidden_tiers[0] = 1;
    channel.hidden_tiers[1] = channel.hidden_tiers[2] = OFF;
    server* servers[2];
    heed_budget* budgets[2];
    heed_object_id ids[MEMBERS];
    for (int i = 0; i < 2; i++) {
        servers[i] = create_server();
        budgets[i] = create_budget(servers[i], channel, true);
        scatter_spheres(servers[i]->world, &(rng){1}, 0, 0, 120, MEMBERS, ids);
        CHECK_OK(heed_budget_add_members(budgets[i], ids, MEMBERS));
        if (has_camera) {
            add_view(servers[i]->world, make_view_at(40, counts));
        }
    }
    heed_observer_id observer = add_observer(servers[0], observer_at(0, 0));
    heed_view view = heed_default_view();
    heed_view_id view_id = add_view(servers[1]->world, view);
    for (int frame = 0; frame < 20; frame++) {
        view.reference.x = (float)(frame * 13 - 130);
        move_observer(servers[0], observer, view.reference.x, 0);
        set_view(servers[1]->world, view_id, view);
        step(servers[0], budgets[0]);
        step(servers[1], budgets[1]);
        for (uint32_t i = 0; i < MEMBERS; i++) {
            CHECK_EQUAL(tier_in(budgets[0], 0, ids[i]), tier_in(budgets[1], 0, ids[i]));
        }
    }
    for (int i = 0; i < 2; i++) {
        heed_budget_destroy(budgets[i]);
        destroy_server(servers[i]);
    }
}

static void beside_cameras_and_mirrors_an_observer_is_a_view_without_a_camera(void) {
    compare_with_a_view(HEED_COUNTS_NONE, false);
    for (heed_counts counts = HEED_COUNTS_NONE; counts <= HEED_COUNTS_BOTH; counts++) {
        compare_with_a_view(counts, true);
    }
}

static void a_capped_tier_goes_to_those_nearest_to_any_observer(void) {
    server* s = create_server();
    heed_channel_def channel = by_band();
    channel.tiers[1].max_members = 2;
    heed_budget* budget = create_budget(s, channel, true);
    add_observer(s, observer_at(0, 0));
    heed_observer_id second = add_observer(s, observer_at(1000, 0));
    const float positions[] = {45, 1030, 20, 1048};
    heed_object_id ids[COUNT_OF(positions)];
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        ids[i] = add_member(s, budget, positions[i], 0);
    }
    uint8_t tiers[COUNT_OF(positions)];
    step(s, budget);
    CHECK_OK(heed_budget_get_tiers(budget, 0, ids, COUNT_OF(ids), tiers));
    CHECK(memcmp(tiers, (uint8_t[]){2, 1, 1, 2}, sizeof tiers) == 0);
    // No band changes.
    move_observer(s, second, 1070, 0);
    step(s, budget);
    CHECK_OK(heed_budget_get_tiers(budget, 0, ids, COUNT_OF(ids), tiers));
    CHECK(memcmp(tiers, (uint8_t[]){2, 2, 1, 1}, sizeof tiers) == 0);
    heed_budget_destroy(budget);
    destroy_server(s);
}

static void two_interests_both_count(void) {
    server* s = create_server();
    heed_budget* budget = create_budget(s, by_band(), true);
    heed_object_id id = add_member(s, budget, 0, 0);
    add_observer(s, observer_at(80, 0));
    step(s, budget);
    heed_interest_def def = heed_default_interest_def();
    def.world = s->world;
    server other = {.world = s->world};
    CHECK_OK(heed_interest_create(&def, &other.interest));
    add_observer(&other, observer_at(30, 0));
    CHECK_EQUAL(tick(&other).count, 1);
    step(s, budget);
    CHECK_EQUAL(tier_in(budget, 0, id), 1);
    heed_interest_destroy(other.interest);
    step(s, budget);
    CHECK_EQUAL(tier_in(budget, 0, id), 2);
    heed_budget_destroy(budget);
    destroy_server(s);
}

static void links_come_from_a_budget_that_is_older_and_end_with_it(void) {
    server* s = create_server();
    heed_interest_destroy(s->interest);
    heed_budget* budget = create_budget(s, by_band(), true);
    heed_object_id horse = add_member(s, budget, 0, 0), rider = add_member(s, budget, 900, 0);
    CHECK_OK(heed_budget_set_leader(budget, rider, horse));
    heed_interest_def def = heed_default_interest_def();
    def.world = s->world;
    def.allocator = make_test_allocator(&s->tracker);
    CHECK_OK(heed_interest_create(&def, &s->interest));
    add_observer(s, observer_at(0, 0));
    CHECK_EQUAL(tick(s).count, 1);
    heed_interest_destroy(s->interest);
    def.use_budget_leaders = 1;
    CHECK_OK(heed_interest_create(&def, &s->interest));
    add_observer(s, observer_at(0, 0));
    CHECK_EQUAL(tick(s).count, 2);
    heed_budget_destroy(budget);
    heed_interest_events events = tick(s);
    CHECK(events.count == 1 && events.items[0].id.slot == rider.slot && events.items[0].change == HEED_INTEREST_LEFT);
    destroy_server(s);
}

int main(void) {
    RUN(members_follow_the_nearest_observer_that_counts);
    RUN(objects_that_are_hidden_or_over_the_limit_still_count_as_near);
    RUN(without_observers_a_budget_has_no_views);
    RUN(channels_choose_observers_by_their_tags);
    RUN(beside_cameras_and_mirrors_an_observer_is_a_view_without_a_camera);
    RUN(a_capped_tier_goes_to_those_nearest_to_any_observer);
    RUN(two_interests_both_count);
    RUN(links_come_from_a_budget_that_is_older_and_end_with_it);
    return 0;
}
