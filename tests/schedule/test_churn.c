// Crowds that change rate before they have ticked, and tasks that live among short-lived ones.
#include "schedule/fixture.h"

enum {
    POPULATION = 1800
};

static heed_rate make_periodic_rate(uint32_t frames, bool is_in_time) {
    return is_in_time ? heed_every_ns(frames * FRAME) : heed_every_frames(frames);
}

static void set_all_rates(scheduler_fixture* r, heed_rate rate) {
    for (uint32_t i = 0; i < r->count; i++) {
        set_rate(r, &r->tasks[i], rate);
    }
}

/// The whole crowd must tick within one period, and no frame may have over twice its share.
static void check_no_burst(scheduler_fixture* r, uint32_t period) {
    reset_counts(r);
    uint32_t max_tick_count = 2 * POPULATION / period;
    CHECK(run_frames(r, period).max_count <= max_tick_count);
    for (uint32_t i = 0; i < r->count; i++) {
        CHECK(r->tasks[i].tick_count > 0);
    }
    CHECK(run_frames(r, 2 * period).max_count <= max_tick_count);
}

static void a_second_rate_before_the_first_tick_makes_no_burst(void) {
    const uint32_t periods[][2] = {{90, 10}, {200, 30}, {45, 36}, {12, 50}};
    for (uint32_t kinds = 0; kinds < 4; kinds++) {
        for (size_t i = 0; i < COUNT_OF(periods); i++) {
            for (uint32_t wait = 0; wait < periods[i][0]; wait += periods[i][0] / 3 - 1) {
                scheduler_fixture* r = create_default_fixture();
                add_tasks(r, POPULATION, make_periodic_rate(periods[i][0], kinds & 1));
                run_frames(r, wait);
                set_all_rates(r, make_periodic_rate(periods[i][1], kinds & 2));
                check_no_burst(r, periods[i][1]);
                destroy_fixture(r);
            }
        }
    }
}

static void many_rates_between_two_ticks_make_no_burst(void) {
    const uint32_t periods[] = {300, 120, 200, 60, 150, 40, 15};
    for (uint32_t is_in_time = 0; is_in_time < 2; is_in_time++) {
        for (uint32_t gap = 0; gap < 20; gap += 6) {
            scheduler_fixture* r = create_default_fixture();
            add_tasks(r, POPULATION, make_periodic_rate(25, is_in_time));
            run_frames(r, 50);
            for (size_t i = 0; i < COUNT_OF(periods); i++) {
                set_all_rates(r, make_periodic_rate(periods[i], is_in_time));
                CHECK(run_frames(r, gap).max_count <= 2 * POPULATION / (periods[i] < 25 ? periods[i] : 25));
            }
            check_no_burst(r, 15);
            destroy_fixture(r);
        }
    }
}

static void a_crowd_that_flickers_between_rates_neither_bursts_nor_starves(void) {
    const uint32_t gaps[] = {1, 3, 11};
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        scheduler_fixture* r = create_default_fixture();
        add_tasks(r, POPULATION, heed_every_frames(20));
        for (uint32_t change = 0; r->frame < 300; change++) {
            set_all_rates(r, heed_every_frames(change % 2 == 0 ? 60 : 20));
            CHECK(run_frames(r, gaps[i]).max_count <= 2 * POPULATION / 20);
        }
        for (uint32_t task = 0; task < POPULATION; task++) {
            CHECK(get_longest_wait(r, &r->tasks[task]) <= 2 * 60);
        }
        destroy_fixture(r);
    }
}

static void a_crowd_that_is_switched_off_and_on_makes_no_burst(void) {
    for (uint32_t frames_off = 0; frames_off < 100; frames_off += 33) {
        scheduler_fixture* r = create_default_fixture();
        add_tasks(r, POPULATION, heed_every_frames(80));
        run_frames(r, 30);
        set_all_rates(r, heed_off());
        CHECK_EQUAL(run_frames(r, frames_off).max_count, 0);
        set_all_rates(r, heed_every_frames(18));
        check_no_burst(r, 18);
        destroy_fixture(r);
    }
}

// ---- Short lives ----

enum {
    PERIOD = 40,
    PERIODS = 30,
    MAX_LIFETIME = 2 * PERIOD,
    MAX_SPAWN_COUNT = 100,
    MAX_PERSISTENT_TASKS = 50
};

typedef struct churn_pattern {
    uint32_t persistent_count;
    /// Every `gap` frames, `spawn_count` tasks begin that each last `lifetime` frames.
    uint32_t gap, spawn_count, lifetime;
} churn_pattern;

static void check_persistent_task_periods(churn_pattern c, heed_rate rate) {
    static heed_task_id transient_tasks[MAX_LIFETIME][MAX_SPAWN_COUNT];
    heed_task_id persistent_tasks[MAX_PERSISTENT_TASKS];
    uint32_t tick_counts[MAX_PERSISTENT_TASKS] = {0}, last_frames[MAX_PERSISTENT_TASKS] = {0};
    scheduler_fixture* r = create_default_fixture();
    // A task's user data is its slot, so the persistent tasks have the lowest.
    CHECK_OK(heed_scheduler_add_tasks(r->scheduler, &rate, c.persistent_count, 0, NULL, persistent_tasks));
    for (uint32_t frame = 0; frame < PERIODS * PERIOD; frame++) {
        if (frame >= c.lifetime && (frame - c.lifetime) % c.gap == 0) {
            CHECK_OK(heed_scheduler_remove_tasks(r->scheduler, transient_tasks[(frame - c.lifetime) % MAX_LIFETIME],
                                                 c.spawn_count));
        }
        if (frame % c.gap == 0) {
            CHECK_OK(heed_scheduler_add_tasks(r->scheduler, &rate, c.spawn_count, 0, NULL,
                                              transient_tasks[frame % MAX_LIFETIME]));
        }
        CHECK_OK(heed_scheduler_update(r->scheduler, FRAME));
        heed_ticks ticks = heed_scheduler_get_ticks(r->scheduler);
        for (uint32_t i = 0; i < ticks.count; i++) {
            uint64_t slot = ticks.items[i].user_data;
            if (slot < c.persistent_count) {
                CHECK(frame - last_frames[slot] <= PERIOD);
                last_frames[slot] = frame;
                tick_counts[slot]++;
            }
        }
    }
    for (uint32_t i = 0; i < c.persistent_count; i++) {
        CHECK_NEAR(tick_counts[i], 1.125 * PERIODS, 0.125 * PERIODS + 1);
    }
    destroy_fixture(r);
}

static void check_each_lifetime(uint32_t gap, uint32_t spawn_count) {
    const uint32_t lifetimes[] = {1, 7, PERIOD / 2, PERIOD - 1, PERIOD + 1, PERIOD + 10, 2 * PERIOD - 5};
    const uint32_t persistent_counts[] = {1, 6, MAX_PERSISTENT_TASKS};
    for (size_t i = 0; i < COUNT_OF(lifetimes); i++) {
        for (size_t j = 0; j < COUNT_OF(persistent_counts); j++) {
            churn_pattern c = {persistent_counts[j], gap, spawn_count, lifetimes[i]};
            check_persistent_task_periods(c, make_periodic_rate(PERIOD, false));
            check_persistent_task_periods(c, make_periodic_rate(PERIOD, true));
        }
    }
}

static void tasks_keep_their_period_under_steady_churn(void) {
    check_each_lifetime(1, 1);
    check_each_lifetime(1, 9);
    check_each_lifetime(3, 1);
}

static void tasks_keep_their_period_when_others_come_and_go_in_batches(void) {
    check_each_lifetime(13, 30);
    check_each_lifetime(PERIOD, MAX_SPAWN_COUNT);
    check_each_lifetime(PERIOD + 17, MAX_SPAWN_COUNT);
}

int main(void) {
    RUN(a_second_rate_before_the_first_tick_makes_no_burst);
    RUN(many_rates_between_two_ticks_make_no_burst);
    RUN(a_crowd_that_flickers_between_rates_neither_bursts_nor_starves);
    RUN(a_crowd_that_is_switched_off_and_on_makes_no_burst);
    RUN(tasks_keep_their_period_under_steady_churn);
    RUN(tasks_keep_their_period_when_others_come_and_go_in_batches);
}
