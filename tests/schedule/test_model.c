// Random calls, checked against what the scheduler guarantees whatever order it picks.
#include "schedule/fixture.h"

typedef struct task_guarantee {
    heed_rate rate;
    /// When the task last ticked or took a new rate, which is where its longest wait begins.
    uint32_t since_frame;
    uint64_t since_ns;
    uint64_t undelivered_ns;
    bool is_first;
    /// Turned off and on again with no frame between, which may or may not count as having been off.
    bool may_be_first;
} task_guarantee;

typedef struct model {
    scheduler_fixture* scheduler_fixture;
    rng r;
    uint32_t max_ticks;
    bool keeps_time_off;
    task_guarantee guarantees[2048];
} model;

static bool is_off(heed_rate rate) {
    return rate.period_frames == 0 && rate.period_ns == 0;
}

static heed_rate make_random_rate(rng* r) {
    static const uint32_t stretches[] = {HEED_NEVER_SKIP, 2, 5};
    uint32_t length = random_below(r, 6);
    heed_rate rate = random_one_in(r, 2) ? heed_every_frames(length) : heed_every_ns(length * 17 * MS);
    rate.max_stretch = stretches[random_below(r, COUNT_OF(stretches))];
    rate.priority = (int32_t)random_below(r, 2);
    return rate;
}

static void apply_random_edit(model* m, bool may_cap) {
    scheduler_fixture* s = m->scheduler_fixture;
    uint32_t kind = random_below(&m->r, 20);
    heed_rate rate = make_random_rate(&m->r);
    if (s->count == 0 || (kind < 2 && s->count < 300)) {
        for (uint32_t count = 1 + random_below(&m->r, 20); count > 0; count--) {
            m->guarantees[s->count] = (task_guarantee){rate, s->frame, s->now_ns, .is_first = true};
            add_tasks(s, 1, rate);
        }
        return;
    }
    uint32_t index = random_below(&m->r, s->count);
    task_guarantee* p = &m->guarantees[index];
    if (kind == 2 && may_cap) {
        m->max_ticks = random_below(&m->r, 60);
        CHECK_OK(heed_scheduler_set_cap(s->scheduler, (heed_cap){.max_ticks = m->max_ticks}));
    } else if (s->tasks[index].removed) {
        CHECK_EQUAL(heed_scheduler_set_rate(s->scheduler, s->tasks[index].id, rate), HEED_ERROR_NO_SUCH_TASK);
    } else if (kind < 7) {
        remove_task(s, &s->tasks[index]);
    } else {
        set_rate(s, &s->tasks[index], rate);
        if (memcmp(&rate, &p->rate, sizeof rate) != 0) {
            *p = (task_guarantee){
                rate, s->frame, s->now_ns, p->undelivered_ns, p->is_first, p->may_be_first || is_off(rate)};
        }
    }
}

static void check_task(model* m, uint32_t index, uint64_t frame_ns, bool may_cap) {
    const scheduler_fixture* s = m->scheduler_fixture;
    const task_log* task = &s->tasks[index];
    task_guarantee* p = &m->guarantees[index];
    p->undelivered_ns += !is_off(p->rate) || m->keeps_time_off ? frame_ns : 0;
    p->is_first |= is_off(p->rate);
    float blend = -1;
    CHECK_OK(heed_scheduler_get_blend(s->scheduler, task->id, &blend));
    CHECK(blend >= 0 && blend <= 1);
    if (task->last_frame == s->frame) {
        CHECK(!is_off(p->rate) && blend == 0);
        CHECK_EQUAL(task->last_tick.elapsed_ns, p->undelivered_ns);
        CHECK(task->last_tick.is_first ? p->is_first || p->may_be_first : !p->is_first);
        *p = (task_guarantee){.rate = p->rate, .since_frame = s->frame, .since_ns = s->now_ns};
    }
    uint32_t stretch = may_cap ? p->rate.max_stretch : 1;
    if (p->rate.period_frames > 0) {
        CHECK(s->frame - p->since_frame < p->rate.period_frames * stretch);
    } else if (p->rate.period_ns > 0) {
        CHECK(s->now_ns - p->since_ns < p->rate.period_ns * stretch);
    }
}

static void run_model(uint64_t seed) {
    static model m;
    m = (model){.r = {seed}, .keeps_time_off = seed % 2 == 0};
    bool may_cap = seed % 3 != 0;
    heed_scheduler_def def = heed_default_scheduler_def();
    def.max_off_ns = m.keeps_time_off ? UINT64_MAX : 0;
    scheduler_fixture* s = m.scheduler_fixture = create_fixture(def);
    for (uint32_t frame = 0; frame < 300; frame++) {
        for (uint32_t count = random_below(&m.r, 6); count > 0; count--) {
            apply_random_edit(&m, may_cap);
        }
        uint64_t frame_ns = random_below(&m.r, 30 * MS);
        frame_ns *= random_one_in(&m.r, 30) ? 20 : 1;
        uint32_t count = run_frame(s, frame_ns), alive = 0;
        for (uint32_t i = 0; i < s->count; i++) {
            if (!s->tasks[i].removed) {
                check_task(&m, i, frame_ns, may_cap);
                alive++;
            }
        }
        heed_scheduler_stats stats = heed_scheduler_get_stats(s->scheduler);
        CHECK_EQUAL(stats.task_count, alive);
        CHECK_EQUAL(stats.over_cap_count, m.max_ticks > 0 && count > m.max_ticks ? count - m.max_ticks : 0);
        // Nothing is held back while the cap allows it.
        CHECK(stats.deferred_count == 0 || (m.max_ticks > 0 && count >= m.max_ticks));
    }
    destroy_fixture(s);
}

static void random_calls_keep_every_guarantee(void) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        run_model(seed);
    }
}

int main(void) {
    RUN(random_calls_keep_every_guarantee);
}
