// The same ticks and transitions, in the same order, from every compiler and CPU.
#include "budget/fixture.h"

/// These may change with a version, but never within one.
#define SCHEDULER_HASH 0xF464C3E6u
#define BUDGET_HASH 0xCF148AAFu

enum {
    COUNT = 300,
    FRAMES = 200
};

static void hash_integer(uint32_t* hash, uint64_t value) {
    *hash = (*hash ^ (uint32_t)value) * 16777619u;
    *hash = (*hash ^ (uint32_t)(value >> 32) ^ *hash >> 16) * 16777619u;
}

static void hash_float(uint32_t* hash, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash_integer(hash, bits);
}

static heed_rate make_random_rate(rng* r) {
    uint32_t period = random_below(r, 7);
    heed_rate rate = random_one_in(r, 2) ? heed_every_frames(period) : heed_every_ns(period * (7 * MS));
    rate.priority = (int32_t)random_below(r, 3);
    return rate;
}

static void a_scheduler_under_a_time_cap_is_pinned(void) {
    rng r = {1};
    scheduler_fixture* self = create_capped_fixture(0, 2 * MS);
    for (int i = 0; i < COUNT; i++) {
        add_tasks(self, 1, make_random_rate(&r));
    }
    uint32_t hash = 0, deferred = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const task_log* task = &self->tasks[random_below(&r, COUNT)];
        set_rate(self, task, make_random_rate(&r));
        uint64_t count = run_frame(self, random_below(&r, 2 * FRAME));
        heed_ticks ticks = heed_scheduler_get_ticks(self->scheduler);
        for (uint32_t i = 0; i < ticks.count; i++) {
            hash_integer(&hash, ticks.items[i].user_data);
            hash_integer(&hash, ticks.items[i].elapsed_ns);
        }
        float blend = 0;
        CHECK_OK(heed_scheduler_get_blend(self->scheduler, self->tasks[frame].id, &blend));
        hash_float(&hash, blend);
        CHECK_OK(heed_scheduler_report(self->scheduler, count * random_below(&r, 60000)));
        deferred += heed_scheduler_get_stats(self->scheduler).deferred_count;
    }
    CHECK(deferred > 0);
    CHECK_EQUAL(hash, SCHEDULER_HASH);
    destroy_fixture(self);
}

static void a_capped_and_paced_budget_is_pinned(void) {
    rng r = {2};
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].max_members = 10;
    def.tiers[1].max_members = 60;
    def.incumbent_bias = 0.2f;
    def.max_transitions = 6;
    def.min_dwell_ns = 3 * FRAME;
    def.cap.max_ns = MS;
    scene* self = create_scene_with_channel(def);
    heed_object_id ids[COUNT];
    add_member_row(self, 1, 0.25f, COUNT, ids);
    for (int i = 0; i < COUNT; i += 20) {
        set_leader(self, ids[i + 1], ids[i]);
    }
    uint32_t hash = 0, pending = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < 5; i++) {
            // Whole distances, so that there are ties to break.
            heed_object_id id = ids[random_below(&r, COUNT)];
            move_member(self, id, (float)random_below(&r, 180) - 90);
        }
        set_floor(self, ids[random_below(&r, COUNT)], 1, 5 * FRAME);
        heed_transitions changes = step_frame_by(self, random_below(&r, 2 * FRAME));
        for (uint32_t i = 0; i < changes.count; i++) {
            hash_integer(&hash, changes.items[i].id.slot << 8 | changes.items[i].tier);
        }
        heed_member_ticks ticks = heed_budget_get_ticks(self->budget, 0);
        for (uint32_t i = 0; i < ticks.count; i++) {
            hash_integer(&hash, ticks.items[i].id.slot);
            hash_integer(&hash, ticks.items[i].elapsed_ns);
        }
        CHECK_OK(heed_budget_report(self->budget, 0, (uint64_t)ticks.count * random_below(&r, 60000)));
        pending += get_channel_stats(self, 0).pending_count;
    }
    CHECK(pending > 0);
    CHECK_EQUAL(hash, BUDGET_HASH);
    destroy_scene(self);
}

int main(void) {
    RUN(a_scheduler_under_a_time_cap_is_pinned);
    RUN(a_capped_and_paced_budget_is_pinned);
}
