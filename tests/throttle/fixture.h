// A crowd in an array of the game's own structs, and a camera among it.
#pragma once

#include "support/check.h"
#include "support/hosts.h"
#include "support/random.h"

enum {
    MAX_AGENTS = 2500,
    CHANNEL_COUNT = 4,
    FRAME_NS = 16666667,
};

typedef struct agent {
    uint32_t serial;
    heed_sphere bounds;
} agent;

static inline heed_sphere make_random_sphere(rng* r) {
    heed_sphere sphere = {random_point(r, 200), 1};
    sphere.center.y = 0;
    return sphere;
}

static inline void scatter_agents(agent agents[MAX_AGENTS], uint64_t seed) {
    rng r = {seed};
    for (uint32_t i = 0; i < MAX_AGENTS; i++) {
        agents[i] = (agent){i, make_random_sphere(&r)};
    }
}

/// At a `yaw` of 0 it looks down -Z.
static inline heed_view make_view(float x, float yaw) {
    heed_lens lens;
    CHECK_OK(heed_lens_look_at((heed_vec3){x, 0, 0}, (heed_vec3){x + sinf(yaw), 0, -cosf(yaw)}, (heed_vec3){0, 1, 0},
                               1.05f, 16.0f / 9, 0.1f, 1000, &lens));
    return heed_lens_view(&lens);
}

static inline heed_throttle* create_default_throttle(void) {
    heed_throttle_def def = heed_default_throttle_def();
    heed_throttle* throttle;
    CHECK_OK(heed_throttle_create(&def, &throttle));
    return throttle;
}

static inline heed_result update_throttle(heed_throttle* throttle, const heed_view* view, const agent* agents,
                                          uint32_t count) {
    return heed_throttle_update(throttle, view, &agents[0].bounds, count, sizeof *agents, FRAME_NS);
}

static inline heed_state get_agent_state(heed_throttle* throttle, uint32_t index) {
    heed_state state;
    CHECK_OK(heed_world_get_state(heed_throttle_get_world(throttle), HEED_COMBINED,
                                  heed_throttle_get_object_id(throttle, index), &state));
    return state;
}

static inline bool is_agent_running(heed_throttle* throttle, uint32_t channel, uint32_t index) {
    heed_budget* budget = heed_throttle_get_budget(throttle);
    heed_channel_def def = heed_default_channel_def();
    uint8_t tier;
    CHECK_OK(heed_budget_get_channel(budget, channel, &def));
    CHECK_OK(heed_budget_get_tier(budget, channel, heed_throttle_get_object_id(throttle, index), &tier));
    return tier < def.tier_count - 1;
}

/// Compares all but the ids.
static inline void check_same_results(const heed_budget* budget, const heed_budget* reference) {
    heed_transitions transitions = heed_budget_get_transitions(budget);
    heed_transitions expected_transitions = heed_budget_get_transitions(reference);
    CHECK_EQUAL(transitions.count, expected_transitions.count);
    for (uint32_t i = 0; i < transitions.count; i++) {
        heed_transition actual = transitions.items[i], expected = expected_transitions.items[i];
        CHECK(actual.user_data == expected.user_data && actual.channel == expected.channel &&
              actual.previous_tier == expected.previous_tier && actual.tier == expected.tier &&
              actual.removed == expected.removed);
    }
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        heed_member_ticks ticks = heed_budget_get_ticks(budget, channel);
        heed_member_ticks expected_ticks = heed_budget_get_ticks(reference, channel);
        CHECK_EQUAL(ticks.count, expected_ticks.count);
        for (uint32_t i = 0; i < ticks.count; i++) {
            heed_member_tick actual = ticks.items[i], expected = expected_ticks.items[i];
            CHECK(actual.user_data == expected.user_data && actual.elapsed_ns == expected.elapsed_ns &&
                  actual.is_first == expected.is_first && actual.tier == expected.tier &&
                  actual.removed == expected.removed);
        }
    }
}
