// With default settings, nothing in view is frozen and nothing wakes the whole map.
#include "throttle/fixture.h"

static agent agents[MAX_AGENTS];

static void run_frames(heed_throttle* throttle, const heed_view* view, uint32_t frame_count) {
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        CHECK_OK(update_throttle(throttle, view, agents, MAX_AGENTS));
    }
}

/// Counts the agents beyond the last threshold whose AI runs.
static uint32_t count_running_distant_agents(heed_throttle* throttle) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_AGENTS; i++) {
        count += heed_state_band(get_agent_state(throttle, i)) == 3 && is_agent_running(throttle, HEED_GAME_AI, i);
    }
    return count;
}

static void test_visible_agents_run_from_the_frame_of_a_cut(void) {
    heed_throttle* throttle = create_default_throttle();
    for (uint32_t cut = 0; cut < 4; cut++) {
        heed_view view = make_view(cut % 2 ? 100 : -100, 2 * (float)cut);
        run_frames(throttle, &view, 1);
        for (uint32_t i = 0; i < MAX_AGENTS; i++) {
            heed_state state = get_agent_state(throttle, i);
            if (heed_state_is_visible(state)) {
                CHECK(is_agent_running(throttle, HEED_GAME_AI, i));
                CHECK(is_agent_running(throttle, HEED_GAME_ANIMATION, i));
                CHECK(heed_state_band(state) > 1 || is_agent_running(throttle, HEED_GAME_IK, i));
            }
        }
        run_frames(throttle, &view, 20);
        CHECK(count_running_distant_agents(throttle) > 0);
        for (uint32_t i = 0; i < MAX_AGENTS; i++) {
            CHECK(get_agent_state(throttle, i) != 3 || !is_agent_running(throttle, HEED_GAME_AI, i));
        }
    }
    heed_throttle_destroy(throttle);
}

static void test_cut_spreads_the_first_ai_ticks(void) {
    heed_throttle* throttle = create_default_throttle();
    heed_view view = make_view(0, 0);
    run_frames(throttle, &view, 40);
    uint32_t usual_count = heed_throttle_get_ticks(throttle, HEED_GAME_AI).count;
    uint32_t distant_count = count_running_distant_agents(throttle);
    view = make_view(0, 3.14f);
    run_frames(throttle, &view, 1);
    CHECK(distant_count > 20 &&
          heed_throttle_get_ticks(throttle, HEED_GAME_AI).count < usual_count + distant_count / 4);
    heed_throttle_destroy(throttle);
}

static void test_agent_on_a_threshold_keeps_its_tier(void) {
    heed_throttle* throttle = create_default_throttle();
    heed_view view = make_view(0, 0);
    for (uint32_t frame = 0; frame < 100; frame++) {
        agent walker = {0, {{0, 0, frame / 25 % 2 ? -22 : -20}, 1}};
        CHECK_OK(update_throttle(throttle, &view, &walker, 1));
        CHECK_EQUAL(heed_throttle_get_transitions(throttle).count, frame == 0 ? CHANNEL_COUNT : 0);
    }
    heed_throttle_destroy(throttle);
}

static void test_null_view_keeps_the_last_one(void) {
    heed_throttle *throttle = create_default_throttle(), *reference = create_default_throttle();
    run_frames(throttle, NULL, 3);
    CHECK_EQUAL(heed_throttle_get_ticks(throttle, HEED_GAME_AI).count, 0);
    CHECK_EQUAL(heed_throttle_get_transitions(throttle).count, 0);
    heed_view view = make_view(0, 0);
    for (uint32_t frame = 0; frame < 30; frame++) {
        run_frames(throttle, frame == 0 ? &view : NULL, 1);
        run_frames(reference, &view, 1);
        check_same_results(heed_throttle_get_budget(throttle), heed_throttle_get_budget(reference));
    }
    heed_throttle_destroy(throttle);
    heed_throttle_destroy(reference);
}

static void test_view_without_a_camera_wakes_no_distant_agent(void) {
    heed_throttle* throttle = create_default_throttle();
    heed_view listener = heed_default_view(), camera = make_view(0, 0);
    run_frames(throttle, &listener, 1);
    CHECK(heed_throttle_get_ticks(throttle, HEED_GAME_AI).count > 0);
    CHECK_EQUAL(count_running_distant_agents(throttle), 0);

    heed_view_id camera_id;
    CHECK_OK(heed_world_add_view(heed_throttle_get_world(throttle), &camera, 0, &camera_id));
    run_frames(throttle, &listener, 1);
    uint32_t running_count = count_running_distant_agents(throttle);
    CHECK(running_count > 0 && running_count < MAX_AGENTS / 3);

    CHECK_OK(heed_world_remove_view(heed_throttle_get_world(throttle), camera_id));
    run_frames(throttle, &listener, 20);
    CHECK_EQUAL(count_running_distant_agents(throttle), 0);
    heed_throttle_destroy(throttle);
}

static void test_view_that_stops_counting_holds_the_tiers(void) {
    heed_throttle* throttle = create_default_throttle();
    heed_view view = make_view(0, 0);
    run_frames(throttle, &view, 30);
    view.counts = HEED_COUNTS_NONE;
    for (uint32_t frame = 0; frame < 30; frame++) {
        run_frames(throttle, &view, 1);
        CHECK_EQUAL(heed_throttle_get_transitions(throttle).count, 0);
    }
    heed_throttle_destroy(throttle);
}

static void test_floors_and_added_members_survive_an_erase(void) {
    heed_throttle* throttle = create_default_throttle();
    heed_world* world = heed_throttle_get_world(throttle);
    heed_budget* budget = heed_throttle_get_budget(throttle);
    heed_object_def def = heed_default_object_def();
    def.user_data = 1000;
    heed_object_id door;
    CHECK_OK(heed_world_add_box(world, &def, (heed_box){{0, 0, -5}, {1, 2, -4}}, &door));
    CHECK_OK(heed_budget_add_member(budget, door));

    heed_view view = make_view(0, 0);
    const agent distant[] = {{0, {{0, 0, 500}, 1}}, {1, {{0, 0, 500}, 1}}};
    CHECK_OK(update_throttle(throttle, &view, distant, 2));
    CHECK_OK(heed_budget_set_floor(budget, HEED_GAME_AI, heed_throttle_get_object_id(throttle, 1), 0, HEED_FOREVER));
    CHECK_OK(heed_throttle_erase_swap_back(throttle, 0, 2));
    CHECK_EQUAL(heed_throttle_get_object_id(throttle, 1).generation, 0);
    CHECK_OK(update_throttle(throttle, &view, distant + 1, 1));
    heed_member_ticks ticks = heed_throttle_get_ticks(throttle, HEED_GAME_AI);
    CHECK_EQUAL(ticks.count, 2);
    CHECK_EQUAL(ticks.items[0].user_data + ticks.items[1].user_data, 1000);

    heed_explanation explanation = {.size = sizeof explanation};
    CHECK_OK(heed_world_explain(world, heed_throttle_get_view_id(throttle), door, &explanation));
    CHECK_EQUAL(explanation.cause, HEED_CAUSE_IN_VIEW);
    heed_throttle_destroy(throttle);
}

int main(void) {
    scatter_agents(agents, 1);
    RUN(test_cut_spreads_the_first_ai_ticks);
    RUN(test_agent_on_a_threshold_keeps_its_tier);
    RUN(test_null_view_keeps_the_last_one);
    RUN(test_view_without_a_camera_wakes_no_distant_agent);
    RUN(test_view_that_stops_counting_holds_the_tiers);
    RUN(test_floors_and_added_members_survive_an_erase);
    RUN(test_visible_agents_run_from_the_frame_of_a_cut);
    return 0;
}
