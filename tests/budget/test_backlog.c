// Pacing with so many pending sets that most of them wait in the backlog.
#include "budget/budget.h"
#include "budget/fixture.h"

enum {
    POPULATION = 2000,
    PACE = 4
};

static heed_object_id member_ids[POPULATION];

static heed_channel_def make_paced_channel_def(void) {
    heed_channel_def def = make_band_channel_def();
    def.max_transitions = PACE;
    return def;
}

/// Every member earns tier 0 in the next update. `member_ids` is sorted nearest first.
static scene* create_scene_after_teleport(heed_channel_def def) {
    scene* s = create_scene_with_channel(def);
    teleport_player(s, 5000);
    add_member_row(s, 2, 0.003f, POPULATION, member_ids);
    CHECK_EQUAL(step_frames(s, 2), 0);
    teleport_player(s, 0);
    return s;
}

static const heed_backlog* get_backlog(const scene* s) {
    return &s->budget->channels.items[0]->backlog;
}

static void promotions_stay_nearest_first_and_few_are_ranked(void) {
    scene* s = create_scene_after_teleport(make_paced_channel_def());
    for (uint32_t promoted_count = 0; promoted_count < POPULATION; promoted_count += PACE) {
        heed_transitions changes = step_frame(s);
        CHECK_EQUAL(changes.count, PACE);
        for (uint32_t i = 0; i < PACE; i++) {
            CHECK(is_transition(changes.items[i], member_ids[promoted_count + i], 3, 0));
        }
        uint32_t pending_count = get_channel_stats(s, 0).pending_count;
        CHECK_EQUAL(pending_count, POPULATION - promoted_count - PACE);
        CHECK(pending_count < 1100 || pending_count - get_backlog(s)->members.count < 200);
    }
    destroy_scene(s);
}

static void a_member_that_comes_nearer_within_its_band_is_promoted_within_one_pass(void) {
    scene* s = create_scene_after_teleport(make_paced_channel_def());
    step_frame(s);
    move_member(s, member_ids[POPULATION - 1], 1);
    // The slices cover the backlog in sqrt(POPULATION / PACE) frames.
    step_frames(s, 23);
    CHECK_EQUAL(get_tier(s, member_ids[POPULATION - 1]), 0);
    destroy_scene(s);
}

static void floors_snaps_and_a_new_pace_apply_to_the_backlog_at_once(void) {
    for (uint32_t is_snap = 0; is_snap < 2; is_snap++) {
        scene* s = create_scene_after_teleport(make_paced_channel_def());
        step_frames(s, 2);
        set_floor(s, member_ids[1500], 0, HEED_FOREVER);
        CHECK(step_frame(s).count == PACE + 1 && get_tier(s, member_ids[1500]) == 0);
        heed_channel_def unpaced = make_band_channel_def();
        CHECK_OK(is_snap ? heed_budget_snap(s->budget) : heed_budget_set_channel(s->budget, 0, &unpaced));
        CHECK_EQUAL(step_frame(s).count, POPULATION - 3 * PACE - 1);
        destroy_scene(s);
    }
}

static void demotions_are_spread_evenly_over_their_longest_wait(void) {
    heed_channel_def def = make_paced_channel_def();
    def.max_demotion_wait = 99;
    scene* s = create_scene_after_teleport(def);
    for (uint32_t i = 0; i < POPULATION / 2; i += 2) {
        set_leader(s, member_ids[i + 1], member_ids[i]);
    }
    CHECK_OK(heed_budget_snap(s->budget));
    CHECK_EQUAL(step_frame(s).count, POPULATION);
    teleport_player(s, 5000);
    for (uint32_t frame = 0; frame < 100; frame++) {
        uint32_t count = step_frame(s).count;
        CHECK(count >= POPULATION / 100 - 4 && count <= POPULATION / 100 + 2);
        CHECK(frame > 0 || get_backlog(s)->demotion_count > POPULATION / 2);
    }
    CHECK_EQUAL(get_channel_stats(s, 0).member_counts[3], POPULATION);
    destroy_scene(s);
}

static void a_shorter_longest_wait_applies_to_the_backlog_at_once(void) {
    heed_channel_def def = make_paced_channel_def();
    scene* s = create_scene_after_teleport(def);
    CHECK_OK(heed_budget_snap(s->budget));
    step_frame(s);
    teleport_player(s, 5000);
    step_frames(s, 5);
    def.max_demotion_wait = 2;
    CHECK_OK(heed_budget_set_channel(s->budget, 0, &def));
    step_frame(s);
    CHECK_EQUAL(get_channel_stats(s, 0).member_counts[3], POPULATION);
    destroy_scene(s);
}

static void apply_random_edit(scene* s, rng* r) {
    uint32_t index = random_below(r, POPULATION), kind = random_below(r, 8);
    heed_object_id id = member_ids[index];
    if (kind == 0) {
        CHECK_OK(heed_world_remove_object(s->world, id));
        member_ids[index] = add_member(s, random_float(r, 2, 100));
    } else if (kind == 1) {
        set_floor(s, id, random_below(r, 4), random_one_in(r, 2) ? HEED_FOREVER : 5 * FRAME);
    } else if (kind < 5 && index % 4 != 0) {
        // A leader has a lower index than its followers, so there is no cycle.
        set_leader(s, id, random_one_in(r, 4) ? (heed_object_id){0, 0} : member_ids[index - 1]);
    } else {
        move_member(s, id, random_float(r, 2, 100));
    }
}

/// Returns the number of members that are not in their target tier.
static uint32_t count_pending_members(const scene* s) {
    const heed_channel* channel = s->budget->channels.items[0];
    uint32_t count = 0;
    for (uint32_t member = 0; member < POPULATION; member++) {
        const heed_member_state* root = &channel->states[heed_set_table_get_root(&channel->sets, member)];
        count += channel->states[member].current != root->target;
        CHECK(!root->is_waiting ||
              (uint16_t)(channel->clock->frame - root->waiting_since) < channel->def.max_demotion_wait);
    }
    return count;
}

static void random_edits_keep_the_counts_and_the_longest_wait(void) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        rng r = {seed};
        heed_channel_def def = make_paced_channel_def();
        def.tiers[0].max_members = seed % 2 == 0 ? 0 : 30;
        def.max_demotion_wait = 10 + random_below(&r, 60);
        def.min_dwell_ns = random_below(&r, 3) * FRAME;
        scene* s = create_scene_after_teleport(def);
        uint32_t backlog_frame_count = 0;
        for (uint32_t frame = 0; frame < 150; frame++) {
            for (uint32_t count = random_below(&r, 20); count > 0; count--) {
                apply_random_edit(s, &r);
            }
            if (frame % 50 == 25) {
                CHECK_OK(heed_budget_snap(s->budget));
            } else if (frame % 50 == 26 || random_one_in(&r, 30)) {
                teleport_player(s, frame % 50 == 26 && frame != 76 ? 85 : random_float(&r, 0, 60));
            }
            step_frame(s);
            CHECK_EQUAL(get_channel_stats(s, 0).pending_count, count_pending_members(s));
            backlog_frame_count += !heed_backlog_is_empty(get_backlog(s));
        }
        CHECK(backlog_frame_count >= 10);
        destroy_scene(s);
    }
}

int main(void) {
    RUN(promotions_stay_nearest_first_and_few_are_ranked);
    RUN(a_member_that_comes_nearer_within_its_band_is_promoted_within_one_pass);
    RUN(floors_snaps_and_a_new_pace_apply_to_the_backlog_at_once);
    RUN(demotions_are_spread_evenly_over_their_longest_wait);
    RUN(a_shorter_longest_wait_applies_to_the_backlog_at_once);
    RUN(random_edits_keep_the_counts_and_the_longest_wait);
}
