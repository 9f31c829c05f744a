// The throttle against the same frames written on a world and a budget, with ids and no rows.
#include "throttle/fixture.h"

#include "world/invariants.h"

typedef struct model {
    rng r;
    agent agents[MAX_AGENTS];
    uint32_t count, next_serial;
    heed_throttle* throttle;
    heed_world* world;
    heed_budget* budget;
    heed_view_id view_id;
    heed_object_id ids[MAX_AGENTS];
    /// The reference has objects for the first `object_count` agents.
    uint32_t object_count;
} model;

static void create_reference(model* m, const heed_throttle_def* def) {
    heed_world_def world_def = heed_default_world_def();
    world_def.bands = def->bands;
    CHECK_OK(heed_world_create(&world_def, &m->world));
    heed_view view = make_view(0, 0);
    CHECK_OK(heed_world_add_view(m->world, &view, 0, &m->view_id));
    heed_budget_def budget_def = heed_default_budget_def();
    budget_def.world = m->world;
    budget_def.preset = HEED_PRESET_GAME;
    CHECK_OK(heed_budget_create(&budget_def, &m->budget));
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        heed_channel_def channel_def = heed_default_channel_def();
        CHECK_OK(heed_budget_get_channel(m->budget, channel, &channel_def));
        channel_def.max_transitions = 0;
        channel_def.visible_tiers[3] = channel_def.visible_tiers[2];
        CHECK_OK(heed_budget_set_channel(m->budget, channel, &channel_def));
    }
}

static void resize_reference(model* m) {
    for (; m->object_count < m->count; m->object_count++) {
        heed_object_def def = heed_default_object_def();
        def.user_data = m->object_count;
        CHECK_OK(heed_world_add_sphere(m->world, &def, m->agents[m->object_count].bounds, &m->ids[m->object_count]));
        CHECK_OK(heed_budget_add_member(m->budget, m->ids[m->object_count]));
    }
    while (m->object_count > m->count) {
        CHECK_OK(heed_world_remove_object(m->world, m->ids[--m->object_count]));
    }
}

static void append_agents(model* m, uint32_t count) {
    for (; count > 0 && m->count < MAX_AGENTS; count--) {
        m->agents[m->count++] = (agent){m->next_serial++, make_random_sphere(&m->r)};
    }
}

static void erase_agent(model* m, uint32_t index) {
    CHECK_OK(heed_throttle_erase_swap_back(m->throttle, index, m->count));
    resize_reference(m);
    CHECK_OK(heed_world_remove_object(m->world, m->ids[index]));
    m->object_count = --m->count;
    m->agents[index] = m->agents[m->count];
    m->ids[index] = m->ids[m->count];
    uint64_t user_data = index;
    CHECK_OK(heed_world_set_user_data(m->world, &m->ids[index], &user_data, index < m->count, 0));
}

static void run_frame(model* m, const heed_view* view) {
    for (uint32_t i = 0; i < m->count; i++) {
        m->agents[i].bounds.center.x += random_float(&m->r, -2, 2);
    }
    CHECK_OK(update_throttle(m->throttle, view, m->agents, m->count));
    resize_reference(m);
    CHECK_OK(heed_world_move_spheres(m->world, m->ids, &m->agents[0].bounds, m->count, sizeof(agent)));
    CHECK_OK(heed_world_set_view(m->world, m->view_id, view));
    CHECK_OK(heed_world_update(m->world));
    CHECK_OK(heed_budget_update(m->budget, FRAME_NS));
    check_same_results(heed_throttle_get_budget(m->throttle), m->budget);
}

/// `ids` has the ids that the agents had in the update, by serial. Only an erased agent's entry is marked removed, and
/// any other has the agent's current index.
static void check_entry(const model* m, const heed_object_id* ids, heed_object_id id, uint64_t index, bool is_removed) {
    CHECK(is_removed != heed_world_has_object(heed_throttle_get_world(m->throttle), id));
    CHECK(is_removed || (index < m->count && memcmp(&ids[m->agents[index].serial], &id, sizeof id) == 0));
}

static void erase_while_reading(model* m) {
    heed_object_id* ids = calloc(m->next_serial + MAX_AGENTS, sizeof *ids);
    CHECK(ids != NULL);
    for (uint32_t i = 0; i < m->count; i++) {
        ids[m->agents[i].serial] = heed_throttle_get_object_id(m->throttle, i);
    }
    heed_transitions transitions = heed_throttle_get_transitions(m->throttle);
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        heed_member_ticks ticks = heed_throttle_get_ticks(m->throttle, channel);
        for (uint32_t i = 0; i < ticks.count; i++) {
            heed_member_tick tick = ticks.items[i];
            check_entry(m, ids, tick.id, tick.user_data, tick.removed);
            if (!tick.removed && random_one_in(&m->r, 20)) {
                append_agents(m, random_one_in(&m->r, 4) ? 3 : 0);
                erase_agent(m, random_one_in(&m->r, 2) ? (uint32_t)tick.user_data : random_below(&m->r, m->count));
            }
        }
    }
    for (uint32_t i = 0; i < transitions.count; i++) {
        check_entry(m, ids, transitions.items[i].id, transitions.items[i].user_data, transitions.items[i].removed);
    }
    free(ids);
}

static void run_model(uint64_t seed, uint32_t capacity, uint32_t worker_count) {
    static model m;
    m = (model){.r = {seed}};
    allocation_tracker tracker = {0};
    heed_throttle_def def = heed_default_throttle_def();
    def.capacity = capacity;
    def.allocator = make_test_allocator(&tracker);
    def.workers = make_test_workers(worker_count);
    CHECK_OK(heed_throttle_create(&def, &m.throttle));
    create_reference(&m, &def);
    uint32_t allocation_count = tracker.allocation_count;
    float yaw = 0;
    for (uint32_t frame = 0; frame < (is_quick_run() ? 40u : 200u); frame++) {
        if (random_one_in(&m.r, 10)) {
            m.count = random_below(&m.r, m.count + 1);
        }
        append_agents(&m, random_below(&m.r, frame % 8 == 0 ? 2 * MAX_AGENTS : 10));
        yaw += random_one_in(&m.r, 20) ? 2 : 0.02f;
        heed_view view = make_view(0.5f * (float)frame, yaw);
        run_frame(&m, &view);
        erase_while_reading(&m);
    }
    check_invariants(heed_throttle_get_world(m.throttle));
    CHECK(capacity < MAX_AGENTS || tracker.allocation_count == allocation_count);
    heed_throttle_destroy(m.throttle);
    CHECK_EQUAL(tracker.bytes, 0);
    heed_budget_destroy(m.budget);
    heed_world_destroy(m.world);
}

static void test_growing_throttle_matches_reference(void) {
    run_model(1, 0, 0);
    run_model(2, 100, 3);
}

static void test_reserved_throttle_matches_reference_without_allocating(void) {
    run_model(3, MAX_AGENTS, 0);
}

int main(void) {
    RUN(test_growing_throttle_matches_reference);
    RUN(test_reserved_throttle_matches_reference_without_allocating);
    return 0;
}
