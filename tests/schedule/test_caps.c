#include "schedule/fixture.h"

#define TICK (MS / 100)

static void two_never_skip_among_thirty_under_a_cap_of_ten(void) {
    const uint32_t stretches[] = {4, HEED_DEFAULT_STRETCH};
    for (size_t k = 0; k < COUNT_OF(stretches); k++) {
        scheduler_fixture* s = create_capped_fixture(10, 0);
        task_log* others = add_tasks(s, 28, make_prioritized_rate(heed_every_frames(1), 0, stretches[k]));
        task_log* vital = add_tasks(s, 2, make_prioritized_rate(heed_every_frames(1), -5, HEED_NEVER_SKIP));
        CHECK_LOAD(run_frames(s, 100), 10, 10);
        CHECK(vital[0].tick_count == 100 && vital[1].tick_count == 100);
        for (uint32_t i = 0; i < 28; i++) {
            CHECK(get_longest_wait(s, &others[i]) <= 4 && others[i].delivered_ns == others[i].last_ns);
        }
        heed_scheduler_stats stats = heed_scheduler_get_stats(s->scheduler);
        CHECK(stats.deferred_count == 20 && stats.over_cap_count == 0);
        destroy_fixture(s);
    }
}

static void a_cap_with_free_capacity_changes_nothing(void) {
    scheduler_fixture* s = create_capped_fixture(100, 0);
    add_tasks(s, 300, heed_every_frames(3));
    CHECK_LOAD(run_frames(s, 12), 100, 100);
    heed_scheduler_stats stats = heed_scheduler_get_stats(s->scheduler);
    CHECK(stats.deferred_count == 0 && stats.over_cap_count == 0);
    destroy_fixture(s);
}

static void the_lowest_priority_is_stretched_first(void) {
    scheduler_fixture* s = create_capped_fixture(25, 0);
    task_log* low = add_tasks(s, 20, make_prioritized_rate(heed_every_frames(1), INT32_MIN, 10));
    task_log* high = add_tasks(s, 13, make_prioritized_rate(heed_every_frames(1), INT32_MAX, 10));
    task_log* middle = add_tasks(s, 20, make_prioritized_rate(heed_every_frames(1), 0, 10));
    run_frames(s, 40);
    reset_counts(s);
    // The low ones are at their longest wait and take 2 a frame, which leaves 10 for the middle.
    CHECK_LOAD(run_frames(s, 100), 25, 25);
    for (uint32_t i = 0; i < 20; i++) {
        CHECK(high[i % 13].tick_count == 100 && get_longest_wait(s, &low[i]) <= 10);
        CHECK_NEAR(middle[i].tick_count, 50, 2);
    }
    destroy_fixture(s);
}

static void equal_priorities_are_stretched_alike(void) {
    scheduler_fixture* s = create_capped_fixture(60, 0);
    task_log* fast = add_tasks(s, 40, heed_every_frames(1));
    task_log* slow = add_tasks(s, 160, heed_every_frames(4));
    task_log* timed = add_tasks(s, 200, heed_every_ns(5 * FRAME));
    run_frames(s, 40);
    reset_counts(s);
    CHECK_LOAD(run_frames(s, 400), 60, 60);
    for (uint32_t i = 0; i < 40; i++) {
        CHECK_NEAR(fast[i].tick_count, 200, 6);
        CHECK_NEAR(slow[i].tick_count, 50, 2);
        CHECK_NEAR(timed[i].tick_count, 40, 2);
    }
    destroy_fixture(s);
}

static void a_lone_task_gets_its_quota_beside_a_crowd(void) {
    static const uint32_t periods[] = {1, 2, 5, 16};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        scheduler_fixture* s = create_capped_fixture(50, 0);
        add_tasks(s, 300, heed_every_frames(3));
        task_log* lone = add_tasks(s, 1, heed_every_frames(periods[i]));
        run_frames(s, 200 * periods[i]);
        CHECK_NEAR(lone->tick_count, 100, 10);
        destroy_fixture(s);
    }
}

static void guarantees_win_over_the_cap_and_the_stats_say_so(void) {
    scheduler_fixture* s = create_capped_fixture(10, 0);
    task_log* vital = add_tasks(s, 12, make_prioritized_rate(heed_every_frames(1), 0, HEED_NEVER_SKIP));
    task_log* others = add_tasks(s, 80, make_prioritized_rate(heed_every_frames(2), 0, 4));
    for (uint32_t frame = 0; frame < 80; frame++) {
        // Longest waits are spread over the frames too, and do not all fall due in one.
        CHECK_EQUAL(run_frame(s, FRAME), 22);
        CHECK_EQUAL(heed_scheduler_get_stats(s->scheduler).over_cap_count, 12);
    }
    for (uint32_t i = 0; i < 80; i++) {
        CHECK(vital[i % 12].tick_count == 80 && get_longest_wait(s, &others[i]) <= 8);
    }
    destroy_fixture(s);
}

static void a_longest_wait_in_time_ends_in_the_frame_that_reaches_it(void) {
    scheduler_fixture* s = create_capped_fixture(1, 0);
    add_tasks(s, 1, make_prioritized_rate(heed_every_frames(1), 1, HEED_NEVER_SKIP));
    task_log* tasks = add_tasks(s, 20, make_prioritized_rate(heed_every_ns(25 * MS), 0, 3));
    for (uint32_t frame = 0; frame < 200; frame++) {
        run_frame(s, (frame % 4 + 1) * 10 * MS);
        for (uint32_t i = 0; i < 20; i++) {
            CHECK(s->now_ns - tasks[i].last_ns < 75 * MS);
        }
    }
    destroy_fixture(s);
}

static void a_new_cap_holds_at_once_and_lifting_it_makes_no_burst(void) {
    scheduler_fixture* s = create_default_fixture();
    add_tasks(s, 300, heed_every_frames(3));
    run_frames(s, 6);
    CHECK_OK(heed_scheduler_set_cap(s->scheduler, (heed_cap){.max_ticks = 20}));
    CHECK_LOAD(run_frames(s, 60), 20, 20);
    CHECK_OK(heed_scheduler_set_cap(s->scheduler, (heed_cap){0}));
    // Of all that the cap held back, one tick at most is made up.
    CHECK_LOAD(run_frames(s, 1), 100, 101);
    CHECK_LOAD(run_frames(s, 12), 100, 100);
    destroy_fixture(s);
}

static void a_time_cap_waits_until_the_cost_is_known(void) {
    scheduler_fixture* s = create_capped_fixture(0, 100 * TICK);
    add_tasks(s, 300, heed_every_frames(1));
    CHECK_LOAD(run_frames(s, 3), 300, 300);
    CHECK_EQUAL(heed_scheduler_get_stats(s->scheduler).tick_cost_ns, 0);
    run_frames_with_cost(s, 1, TICK);
    CHECK(run_frames_with_cost(s, 100, TICK).max_count <= 100);
    CHECK_LOAD(run_frames_with_cost(s, 50, TICK), 98, 100);
    CHECK_NEAR(heed_scheduler_get_stats(s->scheduler).tick_cost_ns, TICK, 0.02 * TICK);
    destroy_fixture(s);
}

static void a_guess_serves_until_the_first_report(void) {
    heed_scheduler_def def = heed_default_scheduler_def();
    def.cap.max_ns = 100 * TICK;
    def.tick_cost_ns = 2 * TICK;
    scheduler_fixture* s = create_fixture(def);
    add_tasks(s, 300, heed_every_frames(1));
    CHECK_LOAD(run_frames(s, 5), 50, 50);
    run_frames_with_cost(s, 100, TICK);
    CHECK_LOAD(run_frames_with_cost(s, 20, TICK), 95, 100);
    destroy_fixture(s);
}

static void the_tighter_of_two_caps_holds(void) {
    for (uint32_t max_ticks = 60; max_ticks <= 140; max_ticks += 80) {
        scheduler_fixture* s = create_capped_fixture(max_ticks, 100 * TICK);
        add_tasks(s, 300, heed_every_frames(1));
        run_frames_with_cost(s, 100, TICK);
        CHECK_NEAR(run_frame(s, FRAME), max_ticks < 100 ? max_ticks : 100, 2);
        destroy_fixture(s);
    }
}

static void reports_in_a_frame_add_up(void) {
    scheduler_fixture* s = create_capped_fixture(0, 100 * TICK);
    add_tasks(s, 300, heed_every_frames(1));
    for (uint32_t frame = 0; frame < 100; frame++) {
        for (uint32_t count = run_frame(s, FRAME); count > 0; count--) {
            CHECK_OK(heed_scheduler_report(s->scheduler, TICK));
        }
    }
    CHECK_NEAR(heed_scheduler_get_stats(s->scheduler).tick_cost_ns, TICK, 0.02 * TICK);
    destroy_fixture(s);
}

static void a_change_of_cost_is_followed_without_oscillating(void) {
    scheduler_fixture* s = create_capped_fixture(0, 200 * TICK);
    add_tasks(s, 600, make_prioritized_rate(heed_every_frames(1), 0, 64));
    run_frames_with_cost(s, 100, TICK);
    run_frames_with_cost(s, 10, 2 * TICK);
    CHECK(run_frames_with_cost(s, 150, 2 * TICK).max_count <= 115);
    CHECK_LOAD(run_frames_with_cost(s, 50, 2 * TICK), 97, 100);
    CHECK(run_frames_with_cost(s, 150, TICK).max_count <= 200);
    CHECK_LOAD(run_frames_with_cost(s, 50, TICK), 195, 200);
    destroy_fixture(s);
}

static void noisy_costs_at_three_times_the_cap_seldom_overrun_it(void) {
    scheduler_fixture* s = create_capped_fixture(0, 200 * TICK);
    add_tasks(s, 600, heed_every_frames(1));
    run_frames_with_cost(s, 20, TICK);
    rng r = {1};
    uint32_t overruns = 0;
    uint64_t total_ns = 0;
    for (uint32_t frame = 0; frame < 1000; frame++) {
        uint64_t tick_ns = TICK * (80 + random_below(&r, 41)) / 100, work_ns = run_frame(s, FRAME) * tick_ns;
        CHECK_OK(heed_scheduler_report(s->scheduler, work_ns));
        overruns += work_ns > 230 * TICK;
        total_ns += work_ns;
    }
    CHECK(overruns <= 10 && total_ns >= 150 * TICK * 1000);
    destroy_fixture(s);
}

static void one_absurd_report_is_forgotten(void) {
    scheduler_fixture* s = create_capped_fixture(0, 100 * TICK);
    add_tasks(s, 300, heed_every_frames(1));
    run_frames_with_cost(s, 50, TICK);
    CHECK_OK(heed_scheduler_report(s->scheduler, 2000 * MS));
    run_frames_with_cost(s, 200, TICK);
    CHECK_LOAD(run_frames_with_cost(s, 20, TICK), 90, 100);
    destroy_fixture(s);
}

static void one_hitch_does_not_starve_the_next_frames(void) {
    scheduler_fixture* s = create_capped_fixture(0, 100 * TICK);
    add_tasks(s, 300, make_prioritized_rate(heed_every_frames(1), 0, 64));
    run_frames_with_cost(s, 50, TICK);
    CHECK_OK(heed_scheduler_report(s->scheduler, 50 * MS));
    CHECK_LOAD(run_frames_with_cost(s, 20, TICK), 50, 100);
    destroy_fixture(s);
}

static void a_frame_without_a_report_teaches_nothing(void) {
    scheduler_fixture* s = create_capped_fixture(0, 100 * TICK);
    add_tasks(s, 300, heed_every_frames(1));
    run_frames_with_cost(s, 50, TICK);
    CHECK_LOAD(run_frames(s, 50), 100, 100);
    CHECK_EQUAL(heed_scheduler_get_stats(s->scheduler).tick_cost_ns, TICK);
    destroy_fixture(s);
}

int main(void) {
    RUN(two_never_skip_among_thirty_under_a_cap_of_ten);
    RUN(a_cap_with_free_capacity_changes_nothing);
    RUN(the_lowest_priority_is_stretched_first);
    RUN(equal_priorities_are_stretched_alike);
    RUN(a_lone_task_gets_its_quota_beside_a_crowd);
    RUN(guarantees_win_over_the_cap_and_the_stats_say_so);
    RUN(a_longest_wait_in_time_ends_in_the_frame_that_reaches_it);
    RUN(a_new_cap_holds_at_once_and_lifting_it_makes_no_burst);
    RUN(a_time_cap_waits_until_the_cost_is_known);
    RUN(a_guess_serves_until_the_first_report);
    RUN(the_tighter_of_two_caps_holds);
    RUN(reports_in_a_frame_add_up);
    RUN(a_change_of_cost_is_followed_without_oscillating);
    RUN(noisy_costs_at_three_times_the_cap_seldom_overrun_it);
    RUN(one_absurd_report_is_forgotten);
    RUN(one_hitch_does_not_starve_the_next_frames);
    RUN(a_frame_without_a_report_teaches_nothing);
}
