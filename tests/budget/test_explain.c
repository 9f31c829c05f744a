// Why a member has its tier, and when it next ticks.
#include "budget/fixture.h"

enum {
    OFF = 3
};

static heed_tier_explanation get_explanation(const scene* s, heed_object_id id) {
    heed_tier_explanation explanation;
    memset(&explanation, 0x55, sizeof explanation);
    explanation.size = sizeof explanation;
    CHECK_OK(heed_budget_explain(s->budget, 0, id, &explanation));
    CHECK_EQUAL(explanation.tier, get_tier(s, id));
    return explanation;
}

static bool is_held(const scene* s, heed_object_id id, uint8_t earned_tier, uint8_t tier, heed_tier_rule rule) {
    heed_tier_explanation explanation = get_explanation(s, id);
    return explanation.earned_tier == earned_tier && explanation.tier == tier && explanation.rule == (uint32_t)rule;
}

static bool is_decided_by(const scene* s, heed_object_id id, heed_view_id view, heed_state state) {
    heed_tier_explanation explanation = get_explanation(s, id);
    return explanation.view.slot == view.slot && explanation.view.generation == view.generation &&
           explanation.state == state;
}

static void the_deciding_view_earns_the_best_tier_and_then_is_the_nearest(void) {
    heed_channel_def def = make_band_channel_def();
    def.visible_tiers[2] = 1;
    def.hidden_tiers[0] = 2;
    scene* s = create_scene_with_channel(def);
    heed_object_id id = add_member(s, FAR);
    step_frame(s);
    CHECK(is_decided_by(s, id, s->player, VISIBLE_IN(2)) && is_held(s, id, 1, 1, HEED_RULE_NONE));
    heed_view other = make_view_at(0, HEED_COUNTS_DISTANCE);
    other.reference.z = -FAR;
    heed_view_id listener = add_view(s->world, other);
    step_frame(s);
    CHECK(is_decided_by(s, id, s->player, VISIBLE_IN(2)));
    other.reference.z = -FAR + MEDIUM;
    set_view(s->world, listener, other);
    step_frame(s);
    CHECK(is_decided_by(s, id, listener, HIDDEN_IN(1)));
    uint8_t held_tier = get_tier(s, id);
    CHECK_OK(heed_world_remove_view(s->world, listener));
    CHECK_OK(heed_world_remove_view(s->world, s->player));
    CHECK(is_decided_by(s, id, listener, HIDDEN_IN(1)));
    step_frame(s);
    CHECK(is_decided_by(s, id, HEED_COMBINED, HEED_STATE_NEW) && is_held(s, id, held_tier, held_tier, HEED_RULE_NONE));
    destroy_scene(s);
}

static void a_mirror_decides_with_the_band_that_was_looked_up(void) {
    heed_channel_def def = make_band_channel_def();
    memset(def.hidden_tiers, HEED_LAST_TIER, sizeof def.hidden_tiers);
    scene* s = create_scene_with_channel(def);
    heed_view view = make_view_at(60, HEED_COUNTS_VISIBILITY);
    view.camera.lens.position = (heed_vec3){0, 0, 60};
    heed_view_id mirror = add_view(s->world, view);
    heed_object_id id = add_member(s, -MEDIUM);
    step_frame(s);
    CHECK(is_decided_by(s, id, mirror, VISIBLE_IN(1)) && is_held(s, id, 1, 1, HEED_RULE_NONE));
    destroy_scene(s);
}

static void floors_dwell_and_sets_are_named(void) {
    heed_channel_def def = make_band_channel_def();
    def.min_dwell_ns = 5 * FRAME;
    scene* s = create_scene_with_channel(def);
    heed_object_id guard = add_member(s, BEYOND), dog = add_member(s, FAR), removed_id = add_member(s, CLOSE);
    heed_object_id horse = add_member(s, FAR), rider = add_member(s, CLOSE), alarmed = add_member(s, FAR);
    set_floor(s, guard, 1, HEED_FOREVER);
    set_floor(s, rider, 2, HEED_FOREVER);
    CHECK_OK(heed_budget_set_soft_floors(s->budget, 0, &alarmed, 1, 0, 2 * FRAME));
    set_leader(s, dog, guard);
    set_leader(s, rider, horse);
    step_frame(s);
    move_member(s, removed_id, FAR);
    step_frame(s);
    CHECK(is_held(s, guard, OFF, 1, HEED_RULE_FLOOR) && is_held(s, alarmed, 2, 0, HEED_RULE_FLOOR));
    CHECK(is_held(s, removed_id, 2, 0, HEED_RULE_DWELL));
    step_frame(s);
    CHECK(is_held(s, alarmed, 2, 0, HEED_RULE_DWELL));
    step_frames(s, 5);
    CHECK(is_held(s, dog, 2, 1, HEED_RULE_SET) && is_held(s, horse, 2, 0, HEED_RULE_SET));
    CHECK(is_held(s, rider, 0, 0, HEED_RULE_NONE) && is_held(s, removed_id, 2, 2, HEED_RULE_NONE));
    destroy_scene(s);
}

static void tier_caps_and_pacing_are_named(void) {
    heed_object_id ids[4];
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].max_members = 2;
    def.max_transitions = 1;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, 2, 1, 4, ids);
    step_frame(s);
    CHECK(is_held(s, ids[0], 0, 0, HEED_RULE_NONE) && is_held(s, ids[1], 0, OFF, HEED_RULE_PACING));
    CHECK(is_held(s, ids[3], 0, OFF, HEED_RULE_PACING));
    step_frames(s, 3);
    CHECK(is_held(s, ids[1], 0, 0, HEED_RULE_NONE) && is_held(s, ids[3], 0, 1, HEED_RULE_TIER_CAP));
    teleport_player(s, 500);
    step_frame(s);
    CHECK(is_held(s, ids[3], OFF, 1, HEED_RULE_PACING));
    destroy_scene(s);
}

static void a_change_that_the_budget_has_yet_to_see_is_named(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id mover = add_member(s, CLOSE), guard = add_member(s, FAR), rider = add_member(s, FAR);
    set_floor(s, guard, 0, HEED_FOREVER);
    set_leader(s, rider, guard);
    update(s->world);
    CHECK(is_held(s, mover, 0, OFF, HEED_RULE_NO_UPDATE));
    step_frame(s);
    move_member(s, mover, FAR);
    CHECK(is_held(s, mover, 0, 0, HEED_RULE_NONE));
    update(s->world);
    CHECK(is_held(s, mover, 2, 0, HEED_RULE_NO_UPDATE));
    set_leader(s, rider, (heed_object_id){0, 0});
    set_floor(s, guard, HEED_LAST_TIER, HEED_FOREVER);
    CHECK(is_held(s, guard, 2, 0, HEED_RULE_NO_UPDATE) && is_held(s, rider, 2, 0, HEED_RULE_NO_UPDATE));
    step_frame(s);
    heed_channel_def def = make_band_channel_def();
    def.visible_tiers[2] = 1;
    CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
    CHECK(is_held(s, mover, 1, 2, HEED_RULE_NO_UPDATE));
    destroy_scene(s);
}

static void a_member_that_is_off_or_paused_has_no_next_tick(void) {
    scene* s = create_scene_with_channel(make_band_channel_def());
    heed_object_id awake = add_member(s, CLOSE), asleep = add_member(s, BEYOND);
    step_frame(s);
    heed_tier_explanation explanation = get_explanation(s, awake);
    CHECK(explanation.next_tick_frames == 1 && explanation.next_tick_ns == 0);
    CHECK(!explanation.is_paused && !explanation.is_stretched);
    CHECK(get_explanation(s, asleep).next_tick_frames == 0 && get_explanation(s, asleep).next_tick_ns == 0);
    CHECK_OK(heed_budget_set_paused(s->budget, 0, true));
    step_frame(s);
    explanation = get_explanation(s, awake);
    CHECK(explanation.is_paused && explanation.next_tick_frames == 0 && explanation.next_tick_ns == 0);
    destroy_scene(s);
}

/// Asks about every member in every frame, and holds the budget to each answer. Returns how many were stretched.
static uint32_t check_next_ticks(scene* s, const heed_object_id* ids, uint32_t count) {
    static uint32_t deadlines[SCENE_SLOTS];
    memset(deadlines, 0xFF, sizeof deadlines);
    uint32_t stretched_count = 0;
    heed_channel_def def = get_channel_def(s, 0);
    bool is_capped = def.cap.max_ticks > 0 || def.shared_cap_weight > 0;
    for (uint32_t frame = 0; frame < 100; frame++) {
        step_frame(s);
        for (uint32_t i = 0; i < count; i++) {
            deadlines[i] = get_member_log(s, ids[i])->tick_frame == s->frame ? UINT32_MAX : deadlines[i];
            CHECK(s->frame < deadlines[i]);
            heed_tier_explanation next = get_explanation(s, ids[i]);
            heed_rate rate = def.tiers[next.tier].rate;
            uint64_t periods = is_capped ? rate.max_stretch : 1;
            CHECK((next.next_tick_frames > 0) == (rate.period_frames > 0));
            CHECK((next.next_tick_ns > 0) == (rate.period_ns > 0));
            CHECK(next.next_tick_frames <= periods * rate.period_frames &&
                  next.next_tick_ns <= periods * rate.period_ns);
            uint32_t deadline = s->frame + (uint32_t)(next.next_tick_frames + (next.next_tick_ns + FRAME - 1) / FRAME);
            deadlines[i] = deadline < deadlines[i] ? deadline : deadlines[i];
            stretched_count += next.is_stretched;
        }
    }
    return stretched_count;
}

static void the_next_tick_comes_within_the_time_given(void) {
    const uint32_t caps[] = {0, 45, 25, 5};
    for (uint32_t variant = 0; variant < 8 * COUNT_OF(caps); variant++) {
        heed_object_id ids[150];
        heed_channel_def def = make_band_channel_def();
        def.tiers[1].rate = variant & 1 ? heed_every_ns(37 * MS) : heed_every_frames(3);
        def.tiers[2].rate = variant & 1 ? heed_every_frames(7) : heed_every_ns(110 * MS);
        uint32_t cap = caps[variant / 8];
        def.cap.max_ticks = variant & 4 ? 0 : cap;
        def.shared_cap_weight = variant & 4 ? cap : 0;
        def.tick_cost_ns = MS;
        scene* s = create_scene_with_channel(def);
        CHECK_OK(heed_budget_set_shared_cap(s->budget, cap * MS));
        add_member_row(s, 1, 0.5f, 150, ids);
        for (uint32_t i = 0; i < 140 && (variant & 2) != 0; i += 20) {
            CHECK_OK(heed_budget_set_leaders(s->budget, ids + i + 1, 4, ids[i]));
            set_floor(s, ids[i + 10], 2, HEED_FOREVER);
        }
        CHECK_EQUAL(check_next_ticks(s, ids, 150) > 0, cap > 0);
        destroy_scene(s);
    }
}

static void each_rule_has_its_own_text(void) {
    for (int rule = HEED_RULE_NONE; rule <= HEED_RULE_RUNS_WITH + 1; rule++) {
        const char* text = heed_tier_rule_text((heed_tier_rule)rule);
        CHECK(text != NULL && text[0] != 0);
        for (int other = HEED_RULE_NONE; other < rule; other++) {
            CHECK(strcmp(text, heed_tier_rule_text((heed_tier_rule)other)) != 0);
        }
    }
}

int main(void) {
    RUN(the_deciding_view_earns_the_best_tier_and_then_is_the_nearest);
    RUN(a_mirror_decides_with_the_band_that_was_looked_up);
    RUN(floors_dwell_and_sets_are_named);
    RUN(tier_caps_and_pacing_are_named);
    RUN(a_change_that_the_budget_has_yet_to_see_is_named);
    RUN(a_member_that_is_off_or_paused_has_no_next_tick);
    RUN(the_next_tick_comes_within_the_time_given);
    RUN(each_rule_has_its_own_text);
}
