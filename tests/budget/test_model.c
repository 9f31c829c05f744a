// Random calls, checked against the budget's guarantees in every frame and against a reference model once all is quiet.
#include "budget/fixture.h"

enum {
    AGENTS = 48,
    NONE = -1,
    LAST = 3
};

typedef struct agent {
    heed_object_id id;
    bool is_member;
    float distance;
    int leader;
    uint8_t floor;
    uint64_t joined_ns;
} agent;

typedef struct model {
    scene* scene;
    rng r;
    heed_channel_def def;
    bool has_sets, has_floors;
    uint64_t now_ns;
    agent agents[AGENTS];
} model;

static int find_root(const model* m, int index) {
    while (m->agents[index].leader != NONE) {
        index = m->agents[index].leader;
    }
    return index;
}

static void edit_leader(model* m, int index) {
    agent* a = &m->agents[index];
    int leader = (int)random_below(&m->r, AGENTS);
    if (random_one_in(&m->r, 2) || !m->agents[leader].is_member) {
        set_leader(m->scene, a->id, (heed_object_id){0, 0});
        a->leader = NONE;
        return;
    }
    bool is_cycle = false;
    for (int i = leader; i != NONE; i = m->agents[i].leader) {
        is_cycle |= i == index;
    }
    CHECK_EQUAL(heed_budget_set_leader(m->scene->budget, a->id, m->agents[leader].id),
                is_cycle ? HEED_ERROR_LEADER_CYCLE : HEED_OK);
    a->leader = is_cycle ? a->leader : leader;
}

static void apply_random_edit(model* m) {
    scene* s = m->scene;
    int index = (int)random_below(&m->r, AGENTS);
    uint32_t kind = random_below(&m->r, 12);
    float distance = random_float(&m->r, 2, 100);
    agent* a = &m->agents[index];
    if (!a->is_member) {
        *a = (agent){add_member(s, distance), true, distance, NONE, LAST, m->now_ns};
    } else if (kind == 0) {
        if (random_one_in(&m->r, 2)) {
            CHECK_OK(heed_budget_remove_member(s->budget, a->id));
        }
        CHECK_OK(heed_world_remove_object(s->world, a->id));
        *a = (agent){.leader = NONE};
        for (int i = 0; i < AGENTS; i++) {
            m->agents[i].leader = m->agents[i].leader == index ? NONE : m->agents[i].leader;
        }
    } else if (kind == 1 && m->has_floors) {
        a->floor = (uint8_t)random_below(&m->r, LAST + 1);
        set_floor(s, a->id, a->floor, HEED_FOREVER);
    } else if (kind < 5 && m->has_sets) {
        edit_leader(m, index);
    } else {
        a->distance = distance;
        move_member(s, a->id, distance);
    }
}

static void check_frame(model* m) {
    scene* s = m->scene;
    uint64_t frame_ns = random_below(&m->r, 2 * FRAME);
    heed_transitions changes = step_frame_by(s, frame_ns);
    m->now_ns += frame_ns;
    uint32_t counts[LAST + 1] = {0};
    for (int i = 0; i < AGENTS; i++) {
        const agent* a = &m->agents[i];
        if (!a->is_member) {
            continue;
        }
        const member_log *log = get_member_log(s, a->id), *root = get_member_log(s, m->agents[find_root(m, i)].id);
        counts[get_tier(s, a->id)]++;
        CHECK(log->tier <= a->floor);
        // Under pacing, a new member of a set may not have the set's tier yet.
        CHECK(log->tier == root->tier || m->def.max_transitions > 0);
        CHECK(log->tier != root->tier || (log->tick_frame == s->frame) == (root->tick_frame == s->frame));
        if (log->tick_frame == s->frame) {
            CHECK(log->tier != LAST);
            CHECK_EQUAL(log->delivered_ns, m->now_ns - a->joined_ns);
        }
    }
    heed_channel_stats stats = get_channel_stats(s, 0);
    for (uint32_t tier = 0; tier <= LAST; tier++) {
        uint32_t capacity = m->def.tiers[tier].max_members;
        CHECK_EQUAL(stats.member_counts[tier], counts[tier]);
        CHECK(capacity == 0 || m->has_floors || m->has_sets || counts[tier] <= capacity);
    }
    uint32_t pace = m->def.max_transitions, cap = m->def.cap.max_ticks;
    uint32_t dependent_count = get_channel_count(s) > 1 ? get_channel_stats(s, 1).transition_count : 0;
    CHECK_EQUAL(stats.transition_count + dependent_count, changes.count);
    CHECK(pace == 0 || m->has_floors || stats.transition_count <= pace + stats.over_pace_count);
    CHECK(cap == 0 || stats.tick_count <= cap + stats.over_cap_count);
}

/// Assigns the tiers nearest first. It models caps, or sets and floors, but not how they mix.
static void check_against_reference_tiers(const model* m) {
    uint32_t taken[LAST + 1] = {0};
    uint8_t tiers[AGENTS];
    bool is_assigned[AGENTS] = {0};
    memset(tiers, LAST, sizeof tiers);
    for (int round = 0; round < AGENTS; round++) {
        int next = NONE;
        for (int i = 0; i < AGENTS; i++) {
            bool is_nearer = next == NONE || m->agents[i].distance < m->agents[next].distance;
            next = m->agents[i].is_member && !is_assigned[i] && is_nearer ? i : next;
        }
        if (next == NONE) {
            break;
        }
        const agent* a = &m->agents[next];
        uint8_t tier = (uint8_t)heed_state_band(get_combined_state(m->scene->world, a->id));
        while (m->def.tiers[tier].max_members > 0 && taken[tier] == m->def.tiers[tier].max_members) {
            tier++;
        }
        taken[tier]++;
        is_assigned[next] = true;
        tier = a->floor < tier ? a->floor : tier;
        uint8_t* best = &tiers[find_root(m, next)];
        *best = tier < *best ? tier : *best;
    }
    for (int i = 0; i < AGENTS; i++) {
        if (m->agents[i].is_member) {
            CHECK_EQUAL(get_tier(m->scene, m->agents[i].id), tiers[find_root(m, i)]);
        }
    }
}

static void run_model(uint64_t seed) {
    model m = {.r = {seed}, .def = make_band_channel_def(), .has_sets = (seed & 1) != 0, .has_floors = (seed & 2) != 0};
    bool has_caps = (seed & 4) != 0;
    for (uint32_t tier = 0; tier < LAST && has_caps; tier++) {
        m.def.tiers[tier].max_members = random_below(&m.r, 4 + 4 * tier);
    }
    m.def.incumbent_bias = random_one_in(&m.r, 2) ? 0 : 0.2f;
    m.def.max_transitions = random_below(&m.r, 4);
    m.def.max_demotion_wait = random_below(&m.r, 20);
    m.def.min_dwell_ns = random_below(&m.r, 3) * 2 * FRAME;
    m.def.cap.max_ticks = random_below(&m.r, 3) * 5;
    m.def.max_off_ns = UINT64_MAX;
    m.scene = create_scene_with_channel(m.def);
    if ((seed & 8) != 0) {
        // The invariants hold this channel's ticks to those of the first.
        heed_channel_def dependent = m.def;
        dependent.ticks_with = 0;
        dependent.visible_tiers[2] = HEED_LAST_TIER;
        dependent.cap.max_ticks = random_below(&m.r, 2) * 4;
        CHECK_OK(heed_budget_add_channel(m.scene->budget, &dependent, NULL));
    }
    for (int i = 0; i < AGENTS; i++) {
        m.agents[i].leader = NONE;
    }
    for (uint32_t frame = 0; frame < 250; frame++) {
        for (uint32_t count = frame < 150 ? random_below(&m.r, 6) : 0; count > 0; count--) {
            apply_random_edit(&m);
        }
        check_frame(&m);
    }
    uint32_t quiet_from = m.scene->frame;
    CHECK(step_frames(m.scene, 4 * HEED_DEFAULT_STRETCH) == 0 && get_channel_stats(m.scene, 0).pending_count == 0);
    for (int i = 0; i < AGENTS; i++) {
        const member_log* log = get_member_log(m.scene, m.agents[i].id);
        CHECK(!m.agents[i].is_member || (log->tick_frame > quiet_from) == (log->tier != LAST));
    }
    // Joining a set can overfill a tier for as long as dwell and pacing last, but no longer.
    for (uint32_t tier = 0; tier < LAST && !m.has_floors; tier++) {
        uint32_t capacity = m.def.tiers[tier].max_members;
        CHECK(capacity == 0 || get_channel_stats(m.scene, 0).member_counts[tier] <= capacity);
    }
    if (!has_caps || (!m.has_sets && !m.has_floors && m.def.incumbent_bias == 0)) {
        check_against_reference_tiers(&m);
    }
    destroy_scene(m.scene);
}

static void random_calls_keep_every_guarantee(void) {
    for (uint64_t seed = 0; seed < 160; seed++) {
        run_model(seed);
    }
}

int main(void) {
    RUN(random_calls_keep_every_guarantee);
}
