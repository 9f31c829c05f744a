// The throttle, whose results must be those of the reference, with each entry's index naming the agent that has its id.
#include "calls.h"

static void check_agent_index(const heed_throttle* throttle, heed_object_id id, uint64_t index, bool is_removed) {
    heed_object_id current = heed_throttle_get_object_id(throttle, (uint32_t)index);
    CHECK(is_removed != (current.slot == id.slot && current.generation == id.generation));
}

static void check_throttle_results(const heed_throttle* tested, const heed_throttle* reference) {
    heed_transitions transitions = heed_throttle_get_transitions(tested);
    heed_transitions expected_transitions = heed_throttle_get_transitions(reference);
    CHECK_EQUAL(transitions.count, expected_transitions.count);
    for (uint32_t i = 0; i < transitions.count; i++) {
        heed_transition actual = transitions.items[i], expected = expected_transitions.items[i];
        CHECK(actual.user_data == expected.user_data && actual.tier == expected.tier);
        check_agent_index(tested, actual.id, actual.user_data, actual.removed);
    }
    for (uint32_t channel = 0; channel <= HEED_GAME_EFFECTS; channel++) {
        heed_member_ticks ticks = heed_throttle_get_ticks(tested, channel);
        heed_member_ticks expected_ticks = heed_throttle_get_ticks(reference, channel);
        CHECK_EQUAL(ticks.count, expected_ticks.count);
        for (uint32_t i = 0; i < ticks.count; i++) {
            heed_member_tick actual = ticks.items[i], expected = expected_ticks.items[i];
            CHECK(actual.user_data == expected.user_data && actual.elapsed_ns == expected.elapsed_ns);
            check_agent_index(tested, actual.id, actual.user_data, actual.removed);
        }
    }
    CHECK_EQUAL(heed_throttle_get_invalid_count(tested), heed_throttle_get_invalid_count(reference));
}

void call_throttle(game_pair* pair) {
    uint32_t count = read_below(&pair->input, MAX_BATCH + 1);
    if (read_one_in(&pair->input, 3)) {
        uint32_t index = read_count(&pair->input, count + 1);
        ON_BOTH(pair, heed_throttle_erase_swap_back(g->throttle, index, count));
        CHECK(pair->result != HEED_OK || index < count);
    } else {
        heed_sphere spheres[MAX_BATCH];
        read_spheres(&pair->input, spheres, count);
        heed_view view = read_view(&pair->input);
        const heed_view* given_view = read_one_in(&pair->input, 8) ? nullptr : &view;
        uint64_t frame_ns = read_ns(&pair->input);
        ON_BOTH(pair, heed_throttle_update(g->throttle, given_view, spheres, count, sizeof *spheres, frame_ns));
    }
    check_throttle_results(pair->tested.throttle, pair->reference.throttle);
}
