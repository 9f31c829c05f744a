#include "budget/budget.h"
#include "budget/fixture.h"

static void remove_member(scene* s, heed_object_id id, bool through_world) {
    CHECK_OK(through_world ? heed_world_remove_object(s->world, id) : heed_budget_remove_member(s->budget, id));
    CHECK(!heed_budget_has_member(s->budget, id));
}

static void a_member_starts_in_the_last_tier_and_transitions_to_its_own(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id id = add_member(s, CLOSE), dormant = add_member(s, BEYOND),
                   non_member = add_sphere_at(s->world, 0, -5);
    CHECK_OK(heed_world_set_user_data(s->world, &id, (uint64_t[]){42}, 1, 0));
    CHECK(get_tier(s, id) == 3 && !heed_budget_has_member(s->budget, non_member));
    heed_transitions changes = step_frame(s);
    CHECK(changes.count == 1 && is_transition(changes.items[0], id, 3, 0) && changes.items[0].user_data == 42);
    heed_member_tick tick = get_member_log(s, id)->last_tick;
    CHECK(is_same_id(tick.id, id) && tick.user_data == 42 && tick.is_first && tick.elapsed_ns == FRAME);
    uint8_t tiers[2];
    CHECK_OK(heed_budget_get_tiers(s->budget, 0, (heed_object_id[]){id, dormant}, 2, tiers));
    CHECK(tiers[0] == 0 && tiers[1] == 3);
    CHECK_OK(heed_world_set_user_data(s->world, &id, (uint64_t[]){43}, 1, 0));
    CHECK(step_frame(s).count == 0 && get_member_log(s, id)->last_tick.user_data == 43 &&
          !get_member_log(s, id)->last_tick.is_first);
    destroy_scene(s);
}

static void a_last_tier_that_is_on_ticks_unreported(void) {
    heed_channel_def def = make_band_channel_def();
    def.tiers[3].rate = heed_every_frames(8);
    scene* s = create_scene_with_channel(def);
    heed_object_id id = add_member(s, BEYOND);
    CHECK(step_frames(s, 16) == 0 && get_member_log(s, id)->tick_count == 2);
    destroy_scene(s);
}

static void a_crowd_in_one_tier_is_spread_over_frames(void) {
    heed_object_id ids[400];
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member_row(s, FAR, 0.01f, 400, ids);
    for (uint32_t frame = 0; frame < 12; frame++) {
        step_frame(s);
        CHECK_EQUAL(get_channel_stats(s, 0).tick_count, 100);
    }
    destroy_scene(s);
}

static void a_tier_that_flickers_loses_neither_time_nor_turns(void) {
    heed_object_id crowd[40];
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member_row(s, MEDIUM, 1, 40, crowd);
    heed_object_id id = add_member(s, MEDIUM);
    for (uint32_t frame = 0; frame < 100; frame++) {
        move_member(s, id, frame % 2 ? MEDIUM : FAR);
        step_frame(s);
        CHECK(s->frame - get_member_log(s, id)->tick_frame < 8);
        CHECK_EQUAL(get_member_log(s, id)->delivered_ns, get_member_log(s, id)->tick_frame * FRAME);
    }
    destroy_scene(s);
}

static void time_dormant_is_clamped_and_waking_is_marked(void) {
    heed_channel_def def = make_band_channel_def();
    def.max_off_ns = 25 * MS;
    scene* s = create_scene_with_channel(def);
    heed_object_id id = add_member(s, CLOSE);
    step_frames(s, 2);
    move_member(s, id, BEYOND);
    step_frames(s, 20);
    move_member(s, id, CLOSE);
    step_frame(s);
    CHECK(get_member_log(s, id)->tick_count == 3 && get_member_log(s, id)->last_tick.is_first);
    CHECK_EQUAL(get_member_log(s, id)->last_tick.elapsed_ns, FRAME + 25 * MS);
    destroy_scene(s);
}

static void blends_follow_the_reported_tier(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id ids[] = {add_member(s, FAR), add_member(s, BEYOND)};
    step_frames(s, 4);
    for (uint32_t frame = 0; frame < 8; frame++) {
        float blends[2], blend;
        step_frame(s);
        CHECK_OK(heed_budget_get_blends(s->budget, 0, ids, 2, blends));
        CHECK_OK(heed_budget_get_blend(s->budget, 0, ids[0], &blend));
        CHECK_NEAR(blend, (s->frame - get_member_log(s, ids[0])->tick_frame) * 0.25, 1e-6);
        CHECK(blends[0] == blend && blends[1] == 1);
    }
    destroy_scene(s);
}

static void a_time_cap_stretches_worse_tiers_first(void) {
    heed_object_id close[20], medium[160];
    heed_channel_def def = make_band_channel_def();
    def.cap.max_ns = 40 * MS;
    def.tick_cost_ns = MS / 2;
    def.tiers[1].rate.priority = 100;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, CLOSE, 0.1f, 20, close);
    add_member_row(s, MEDIUM, 0.1f, 160, medium);
    for (uint32_t frame = 0; frame < 100; frame++) {
        step_frame(s);
        uint32_t count = get_channel_stats(s, 0).tick_count;
        CHECK(frame == 0 ? count == 80 : frame < 10 || count <= 46);
        CHECK_OK(heed_budget_report(s->budget, 0, count * MS));
    }
    heed_channel_stats stats = get_channel_stats(s, 0);
    CHECK_NEAR(stats.tick_cost_ns, MS, 0.05 * MS);
    CHECK(stats.tick_count >= 38 && stats.tick_count + stats.deferred_count == 100 && stats.over_cap_count == 0);
    for (uint32_t i = 0; i < 20; i++) {
        CHECK_EQUAL(get_member_log(s, close[i])->tick_count, 100);
    }
    destroy_scene(s);
}

static void the_arrays_stay_while_members_come_and_go(void) {
    for (uint32_t through_world = 0; through_world < 2; through_world++) {
        heed_object_id ids[20], spawned[60];
        heed_channel_def def = make_band_channel_def();
        scene* s = create_scene_with_channel(def);
        CHECK_OK(heed_budget_add_channel(s->budget, &def, NULL));
        add_member_row(s, CLOSE, 0.1f, 20, ids);
        heed_transitions changes = step_frame(s);
        heed_member_ticks ticks = heed_budget_get_ticks(s->budget, 1);
        CHECK(changes.count == 40 && ticks.count == 20);
        for (uint32_t i = 0; i < 20; i += 2) {
            remove_member(s, ids[i], through_world);
            add_member_row(s, BEYOND, 0, 60, spawned);
            remove_member(s, spawned[3], through_world);
        }
        CHECK(heed_budget_get_transitions(s->budget).items == changes.items);
        CHECK(heed_budget_get_ticks(s->budget, 1).items == ticks.items);
        for (uint32_t i = 0; i < 40; i++) {
            CHECK_EQUAL(changes.items[i].removed != 0, !heed_budget_has_member(s->budget, changes.items[i].id));
            CHECK_EQUAL(ticks.items[i / 2].removed != 0, !heed_budget_has_member(s->budget, ticks.items[i / 2].id));
        }
        CHECK(step_frame(s).count == 0 && get_channel_stats(s, 1).tick_count == 10);
        CHECK_EQUAL(heed_budget_get_stats(s->budget).member_count, 10 + 10 * 59);
        destroy_scene(s);
    }
}

static void a_reused_slot_inherits_nothing(void) {
    for (uint32_t through_world = 0; through_world < 2; through_world++) {
        scene* s = create_scene_with_channel(make_band_channel_def());
        heed_object_id leader = add_member(s, CLOSE), id = add_member(s, BEYOND);
        set_floor(s, id, 1, HEED_FOREVER);
        set_floor(s, id, 2, 1000 * MS);
        set_leader(s, id, leader);
        step_frame(s);
        remove_member(s, id, through_world);
        heed_object_id reused =
            through_world ? add_sphere_with_def(s->world, heed_default_object_def(), make_sphere_ahead(BEYOND)) : id;
        CHECK(reused.slot == id.slot && !heed_budget_has_member(s->budget, reused));
        register_member(s, reused);
        CHECK(step_frames(s, 8) == 0 && get_tier(s, reused) == 3 && get_member_log(s, reused)->tick_count == 0);
        destroy_scene(s);
    }
}

static void budgets_share_a_world_and_end_in_any_order(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id ids[] = {add_member(s, CLOSE), add_member(s, CLOSE), add_member(s, CLOSE)};
    heed_budget_def def = heed_default_budget_def();
    def.world = s->world;
    heed_budget* others[2];
    for (uint32_t i = 0; i < 2; i++) {
        CHECK_OK(heed_budget_create(&def, &others[i]));
        CHECK_OK(heed_budget_add_members(others[i], ids, 3));
    }
    CHECK_OK(heed_budget_remove_members(others[1], ids, 2));
    heed_budget_destroy(others[0]);
    CHECK_OK(heed_world_remove_objects(s->world, ids + 1, 2));
    CHECK(heed_budget_get_stats(others[1]).member_count == 0 && step_frame(s).count == 1);
    heed_budget_destroy(others[1]);
    destroy_scene(s);
}

static void a_budget_outlives_its_world(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id id = add_member(s, CLOSE);
    set_leader(s, add_member(s, FAR), id);
    heed_transitions changes = step_frame(s);
    heed_world_destroy(s->world);
    s->world = NULL;
    CHECK(changes.items[0].removed && heed_budget_get_ticks(s->budget, 0).items[0].removed);
    CHECK(!heed_budget_has_member(s->budget, id) && heed_budget_get_stats(s->budget).member_count == 0);
    CHECK_EQUAL(get_channel_stats(s, 0).member_counts[0], 0);
    CHECK_EQUAL(heed_budget_update(s->budget, FRAME), HEED_ERROR_NO_WORLD);
    CHECK_EQUAL(heed_budget_add_member(s->budget, id), HEED_ERROR_NO_WORLD);
    CHECK_EQUAL(heed_budget_remove_member(s->budget, id), HEED_ERROR_NOT_A_MEMBER);
    destroy_scene(s);
}

static void awake_members_move_to_the_front_a_few_in_each_frame(void) {
    heed_object_id ids[400];
    scene* s = create_scene_with_channel(make_band_channel_def());
    add_member_row(s, 200, 0.1f, 300, ids);
    add_member_row(s, 2, 0.01f, 100, ids + 300);
    const heed_sparse_set* awake = &s->budget->members.awake;
    step_frame(s);
    CHECK(awake->count == 100 && heed_sparse_next(awake, 100) != HEED_NONE);
    step_frames(s, 15);
    CHECK(awake->count == 100 && heed_sparse_next(awake, 100) == HEED_NONE);
    for (uint32_t i = 0; i < 400; i++) {
        CHECK_EQUAL(get_member_log(s, ids[i])->tick_count, i < 300 ? 0 : s->frame);
    }
    destroy_scene(s);
}

int main(void) {
    RUN(a_member_starts_in_the_last_tier_and_transitions_to_its_own);
    RUN(a_last_tier_that_is_on_ticks_unreported);
    RUN(a_crowd_in_one_tier_is_spread_over_frames);
    RUN(a_tier_that_flickers_loses_neither_time_nor_turns);
    RUN(time_dormant_is_clamped_and_waking_is_marked);
    RUN(blends_follow_the_reported_tier);
    RUN(a_time_cap_stretches_worse_tiers_first);
    RUN(the_arrays_stay_while_members_come_and_go);
    RUN(a_reused_slot_inherits_nothing);
    RUN(budgets_share_a_world_and_end_in_any_order);
    RUN(a_budget_outlives_its_world);
    RUN(awake_members_move_to_the_front_a_few_in_each_frame);
}
