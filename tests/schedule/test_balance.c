#include "schedule/fixture.h"

static void three_hundred_of_period_three_run_a_hundred_a_frame(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* tasks = add_tasks(s, 300, heed_every_frames(3));
    CHECK_LOAD(run_frames(s, 30), 100, 100);
    for (uint32_t i = 0; i < 300; i++) {
        CHECK(tasks[i].tick_count == 10 && get_longest_wait(s, &tasks[i]) == 3);
    }
    destroy_fixture(s);
}

static void any_count_spreads_evenly_over_any_period(void) {
    static const uint32_t counts[] = {1, 2, 7, 100, 1001}, periods[] = {1, 2, 5, 16, 61};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        for (size_t p = 0; p < COUNT_OF(periods); p++) {
            uint32_t count = counts[c], period = periods[p], ticks_per_frame = count / period;
            scheduler_fixture* s = create_default_fixture();
            task_log* tasks = add_tasks(s, count, heed_every_frames(period));
            CHECK_LOAD(run_frames(s, 4 * period), ticks_per_frame, ticks_per_frame + (count % period != 0));
            for (uint32_t i = 0; i < count; i++) {
                CHECK(tasks[i].tick_count == 4 && get_longest_wait(s, &tasks[i]) == period);
            }
            destroy_fixture(s);
        }
    }
}

/// The first three strategies each retain one whole phase, which is the worst case. The next three keep a run.
static bool is_retained(const scheduler_fixture* s, uint32_t index, uint32_t strategy, rng* r,
                        uint32_t retained_count) {
    if (strategy < 3) {
        return s->tasks[index].last_frame % 3 == strategy;
    }
    return strategy < 6 ? index / 100 == strategy - 3 : random_below(r, 300 - index) < 100 - retained_count;
}

static void after_any_two_thirds_go_it_settles_to_34_33_33(void) {
    rng r = {1};
    for (uint32_t strategy = 0; strategy < 40; strategy++) {
        scheduler_fixture* s = create_default_fixture();
        task_log* tasks = add_tasks(s, 300, heed_every_frames(3));
        run_frames(s, 6 + strategy % 5);
        uint32_t retained_count = 0;
        for (uint32_t i = 0; i < 300; i++) {
            if (is_retained(s, i, strategy, &r, retained_count)) {
                retained_count++;
            } else {
                remove_task(s, &tasks[i]);
            }
        }
        CHECK_EQUAL(retained_count, 100);
        run_frames(s, 6);
        CHECK_LOAD(run_frames(s, 30), 33, 34);
        for (uint32_t i = 0; i < 300; i++) {
            CHECK(tasks[i].removed || get_longest_wait(s, &tasks[i]) == 3);
        }
        destroy_fixture(s);
    }
}

static void tasks_added_on_the_same_phase_still_spread(void) {
    scheduler_fixture* s = create_default_fixture();
    for (uint32_t i = 0; i < 30; i++) {
        add_tasks(s, 10, heed_every_frames(3));
        run_frames(s, 3);
    }
    run_frames(s, 6);
    CHECK_LOAD(run_frames(s, 30), 100, 100);
    destroy_fixture(s);
}

static void a_crowd_that_changes_rate_at_once_makes_no_spike(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* tasks = add_tasks(s, 320, heed_every_frames(16));
    run_frames(s, 40);
    for (uint32_t i = 0; i < 320; i++) {
        set_rate(s, &tasks[i], heed_every_frames(4));
    }
    CHECK_LOAD(run_frames(s, 20), 80, 80);
    destroy_fixture(s);
}

static void mixed_periods_in_frames_balance(void) {
    scheduler_fixture* s = create_default_fixture();
    add_tasks(s, 101, heed_every_frames(2));
    add_tasks(s, 100, heed_every_frames(3));
    add_tasks(s, 103, heed_every_frames(4));
    add_tasks(s, 100, heed_every_frames(7));
    // The mean is 123.9, and each period may round either way.
    CHECK_LOAD(run_frames(s, 168), 122, 126);
    destroy_fixture(s);
}

static void lone_tasks_of_different_rates_do_not_pile_up(void) {
    scheduler_fixture* s = create_default_fixture();
    for (int32_t i = 0; i < 48; i++) {
        add_tasks(s, 1, make_prioritized_rate(heed_every_frames(8), i, HEED_DEFAULT_STRETCH));
    }
    run_frames(s, 16);
    CHECK_LOAD(run_frames(s, 64), 4, 8);
    destroy_fixture(s);
}

static void periods_in_time_balance(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* tasks = add_tasks(s, 1000, heed_every_ns(100 * MS));
    CHECK_LOAD(run_frames(s, 100), 100, 100);
    for (uint32_t i = 0; i < 1000; i++) {
        CHECK(tasks[i].tick_count == 10 && get_longest_wait(s, &tasks[i]) == 10);
    }
    destroy_fixture(s);
}

static void periods_in_frames_and_in_time_balance_together(void) {
    scheduler_fixture* s = create_default_fixture();
    add_tasks(s, 300, heed_every_frames(3));
    add_tasks(s, 500, heed_every_ns(250 * MS));
    add_tasks(s, 90, heed_every_ns(45 * MS));
    run_frames(s, 50);
    CHECK_LOAD(run_frames(s, 200), 138, 142);
    destroy_fixture(s);
}

static void a_period_in_time_does_not_drift_to_whole_frames(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* tasks = add_tasks(s, 50, heed_every_ns(25 * MS));
    run_frames(s, 1000);
    for (uint32_t i = 0; i < 50; i++) {
        CHECK_NEAR(tasks[i].tick_count, 400, 1);
        CHECK_EQUAL(get_longest_wait(s, &tasks[i]), 3);
    }
    destroy_fixture(s);
}

static void a_hitch_runs_each_task_once_and_leaves_no_echo(void) {
    scheduler_fixture* s = create_default_fixture();
    add_tasks(s, 1000, heed_every_ns(100 * MS));
    run_frames(s, 25);
    CHECK_EQUAL(run_frame(s, 5000 * MS), 1000);
    CHECK(run_frames(s, 10).max_count <= 101);
    CHECK_LOAD(run_frames(s, 50), 99, 101);
    destroy_fixture(s);
}

static void fractions_of_a_microsecond_add_up(void) {
    scheduler_fixture* s = create_default_fixture();
    add_tasks(s, 1000, heed_every_ns(3 * MS));
    for (uint32_t frame = 0; frame < 4000; frame++) {
        CHECK(run_frame(s, 1500) <= 2);
    }
    CHECK_EQUAL(s->tasks[999].tick_count, 2);
    destroy_fixture(s);
}

int main(void) {
    RUN(three_hundred_of_period_three_run_a_hundred_a_frame);
    RUN(any_count_spreads_evenly_over_any_period);
    RUN(after_any_two_thirds_go_it_settles_to_34_33_33);
    RUN(tasks_added_on_the_same_phase_still_spread);
    RUN(a_crowd_that_changes_rate_at_once_makes_no_spike);
    RUN(mixed_periods_in_frames_balance);
    RUN(lone_tasks_of_different_rates_do_not_pile_up);
    RUN(periods_in_time_balance);
    RUN(periods_in_frames_and_in_time_balance_together);
    RUN(a_period_in_time_does_not_drift_to_whole_frames);
    RUN(a_hitch_runs_each_task_once_and_leaves_no_echo);
    RUN(fractions_of_a_microsecond_add_up);
}
