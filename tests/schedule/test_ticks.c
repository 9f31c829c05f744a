#include "schedule/fixture.h"

static float get_blend(const scheduler_fixture* s, const task_log* task) {
    float blend = -1, bulk = -2;
    CHECK_OK(heed_scheduler_get_blend(s->scheduler, task->id, &blend));
    CHECK_OK(heed_scheduler_get_blends(s->scheduler, &task->id, 1, &bulk));
    CHECK_EQUAL(bulk, blend);
    return blend;
}

static void run_to_tick(scheduler_fixture* s, const task_log* task) {
    for (uint32_t i = 0, before = task->tick_count; task->tick_count == before; i++) {
        CHECK(i < 100);
        run_frame(s, FRAME);
    }
}

static void every_millisecond_is_delivered_once(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* tasks = add_tasks(s, 30, heed_every_frames(3));
    add_tasks(s, 30, heed_every_ns(70 * MS));
    for (uint32_t frame = 0; frame < 120; frame++) {
        run_frame(s, (frame % 4 + 1) * 10 * MS);
        for (uint32_t i = 0; i < 60; i++) {
            CHECK_EQUAL(tasks[i].delivered_ns, tasks[i].last_ns);
        }
    }
    CHECK(tasks[0].tick_count == 40 && tasks[59].tick_count >= 42);
    destroy_fixture(s);
}

static void the_first_tick_is_marked_and_comes_within_a_period(void) {
    scheduler_fixture* s = create_default_fixture();
    add_tasks(s, 40, heed_every_frames(5));
    for (uint32_t i = 0; i < 12; i++) {
        run_frames(s, 1 + i % 3);
        task_log* task = add_tasks(s, 1, i % 2 ? heed_every_frames(5) : heed_every_ns(5 * FRAME));
        run_to_tick(s, task);
        CHECK(task->longest_wait <= 5 && task->last_tick.is_first);
        CHECK_EQUAL(task->last_tick.elapsed_ns, task->longest_wait * FRAME);
        run_to_tick(s, task);
        CHECK(!task->last_tick.is_first);
    }
    destroy_fixture(s);
}

static void time_off_is_dropped_clamped_or_kept(void) {
    static const uint64_t limits[] = {0, 25 * MS, 500 * MS, UINT64_MAX}, kept[] = {0, 25 * MS, 100 * MS, 100 * MS};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        heed_scheduler_def def = heed_default_scheduler_def();
        CHECK_EQUAL(def.max_off_ns, 0);
        def.max_off_ns = limits[i];
        scheduler_fixture* s = create_fixture(def);
        task_log* task = add_tasks(s, 1, heed_every_frames(4));
        run_to_tick(s, task);
        // These two frames must be delivered to the task, regardless of the time off.
        run_frames(s, 2);
        set_rate(s, task, heed_off());
        CHECK_LOAD(run_frames(s, 10), 0, 0);
        set_rate(s, task, heed_every_frames(1));
        CHECK(run_frame(s, FRAME) == 1 && task->last_tick.is_first);
        CHECK_EQUAL(task->last_tick.elapsed_ns, 3 * FRAME + kept[i]);
        CHECK(run_frame(s, FRAME) == 1 && !task->last_tick.is_first && task->last_tick.elapsed_ns == FRAME);
        destroy_fixture(s);
    }
}

static void a_task_added_off_waits_to_be_turned_on(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* task = add_tasks(s, 1, heed_off());
    CHECK_LOAD(run_frames(s, 20), 0, 0);
    set_rate(s, task, heed_every_frames(1));
    CHECK(run_frame(s, FRAME) == 1 && task->last_tick.is_first && task->last_tick.elapsed_ns == FRAME);
    destroy_fixture(s);
}

static void a_new_rate_ticks_within_its_period_and_loses_no_time(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* task = add_tasks(s, 20, heed_every_frames(50));
    add_tasks(s, 20, heed_every_frames(2));
    run_to_tick(s, task);
    run_frames(s, 7);
    set_rate(s, task, heed_every_frames(2));
    run_frames(s, 2);
    CHECK(task->tick_count == 2 && !task->last_tick.is_first && task->delivered_ns == task->last_ns);
    destroy_fixture(s);
}

static void setting_the_same_rate_changes_nothing(void) {
    scheduler_fixture *touched = create_default_fixture(), *left = create_default_fixture();
    add_tasks(touched, 10, heed_every_frames(4));
    add_tasks(left, 10, heed_every_frames(4));
    for (uint32_t frame = 0; frame < 20; frame++) {
        set_rate(touched, &touched->tasks[frame % 7], heed_every_frames(4));
        CHECK_EQUAL(run_frame(touched, FRAME), run_frame(left, FRAME));
        for (uint32_t i = 0; i < 10; i++) {
            CHECK_EQUAL(touched->tasks[i].last_frame, left->tasks[i].last_frame);
        }
    }
    destroy_fixture(touched);
    destroy_fixture(left);
}

static void a_flickering_rate_does_not_starve_a_task(void) {
    for (uint32_t crowd = 0; crowd <= 60; crowd += 60) {
        scheduler_fixture* s = create_default_fixture();
        add_tasks(s, crowd, heed_every_frames(3));
        add_tasks(s, crowd, heed_every_frames(4));
        task_log* tasks = add_tasks(s, 5, heed_every_frames(3));
        for (uint32_t frame = 0; frame < 200; frame++) {
            for (uint32_t i = 0; i < 5; i++) {
                set_rate(s, &tasks[i], heed_every_frames(3 + (frame + i) % 2));
            }
            run_frame(s, FRAME);
        }
        for (uint32_t i = 0; i < 5; i++) {
            CHECK(get_longest_wait(s, &tasks[i]) <= 8 && tasks[i].delivered_ns == tasks[i].last_ns);
        }
        destroy_fixture(s);
    }
}

static void a_task_runs_no_more_than_once_a_frame(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* task = add_tasks(s, 3, heed_every_ns(1));
    CHECK_LOAD(run_frames(s, 5), 3, 3);
    CHECK(run_frame(s, HEED_MAX_PERIOD_NS) == 3 && task->last_tick.elapsed_ns == HEED_MAX_PERIOD_NS);
    destroy_fixture(s);
}

static void a_paused_clock_stops_only_periods_in_time(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log *framed = add_tasks(s, 1, heed_every_frames(2)), *timed = add_tasks(s, 1, heed_every_ns(FRAME));
    run_frame(s, FRAME);
    reset_counts(s);
    for (uint32_t i = 0; i < 10; i++) {
        run_frame(s, 0);
    }
    CHECK(framed->tick_count == 5 && framed->last_tick.elapsed_ns == 0 && timed->tick_count == 0);
    destroy_fixture(s);
}

static void the_longest_periods_work(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* hourly = add_tasks(s, 600, make_prioritized_rate(heed_every_ns(HEED_MAX_PERIOD_NS), 0, HEED_MAX_STRETCH));
    task_log* rare = add_tasks(s, 1, make_prioritized_rate(heed_every_frames(UINT32_MAX), 0, HEED_MAX_STRETCH));
    for (uint32_t minute = 0; minute < 180; minute++) {
        CHECK_NEAR(run_frame(s, HEED_MAX_PERIOD_NS / 60), 10, 1);
    }
    CHECK(hourly->tick_count == 3 && hourly->delivered_ns == hourly->last_ns && rare->tick_count <= 1);
    destroy_fixture(s);
}

static void a_blend_rises_from_tick_to_tick(void) {
    const heed_rate rates[] = {heed_every_frames(4), heed_every_ns(4 * FRAME)};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        scheduler_fixture* s = create_default_fixture();
        task_log* task = add_tasks(s, 8, rates[i]);
        CHECK_EQUAL(get_blend(s, task), 1);
        run_to_tick(s, task);
        for (uint32_t frame = 0; frame < 12; frame++) {
            CHECK_NEAR(get_blend(s, task), (frame % 4) * 0.25, 1e-6);
            run_frame(s, FRAME);
        }
        set_rate(s, task, heed_off());
        CHECK_EQUAL(get_blend(s, task), 1);
        destroy_fixture(s);
    }
}

static void a_blend_follows_a_stretched_period(void) {
    scheduler_fixture* s = create_capped_fixture(10, 0);
    task_log* task = add_tasks(s, 50, heed_every_frames(1));
    run_frames(s, 30);
    run_to_tick(s, task);
    for (uint32_t frame = 0; frame < 15; frame++) {
        CHECK_NEAR(get_blend(s, task), (frame % 5) * 0.2, 0.05);
        run_frame(s, FRAME);
    }
    destroy_fixture(s);
}

static void the_ticks_stay_while_tasks_come_and_go(void) {
    scheduler_fixture* s = create_default_fixture();
    add_tasks(s, 40, heed_every_frames(1));
    run_frame(s, FRAME);
    heed_ticks ticks = heed_scheduler_get_ticks(s->scheduler);
    for (uint32_t i = 0; i < 40; i += 2) {
        CHECK(!ticks.items[i].removed && ticks.items[i].elapsed_ns == FRAME);
        remove_task(s, &s->tasks[ticks.items[i + 1].user_data]);
        // The task that reuses the slot has no tick, so its removal must mark none.
        remove_task(s, add_tasks(s, 50, heed_every_frames(1)));
        CHECK(ticks.items[i + 1].removed && !ticks.items[i].removed);
        CHECK(heed_scheduler_get_ticks(s->scheduler).items == ticks.items);
    }
    CHECK_EQUAL(heed_scheduler_get_ticks(s->scheduler).count, 40);
    CHECK_EQUAL(run_frame(s, FRAME), 20 + 20 * 49);
    destroy_fixture(s);
}

static void slots_are_dense_and_reused_but_ids_are_not(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* tasks = add_tasks(s, 3, heed_every_frames(1));
    CHECK(tasks[0].id.slot + tasks[1].id.slot + tasks[2].id.slot == 3 && tasks[0].id.generation != 0);
    remove_task(s, &tasks[1]);
    task_log* reused = add_tasks(s, 1, heed_every_frames(1));
    CHECK(reused->id.slot == tasks[1].id.slot && reused->id.generation != tasks[1].id.generation);
    destroy_fixture(s);
}

static void bulk_calls_take_strides_and_default_to_slots(void) {
    struct {
        char name;
        heed_rate rate;
    } agents[] = {{'a', heed_every_frames(1)}, {'b', heed_off()}, {'c', heed_every_frames(1)}};
    scheduler_fixture* s = create_default_fixture();
    heed_task_id ids[6];
    CHECK_OK(heed_scheduler_add_tasks(s->scheduler, &agents[0].rate, 3, sizeof agents[0], NULL, ids));
    CHECK_OK(heed_scheduler_add_tasks(s->scheduler, &agents[1].rate, 3, 0, (uint64_t[]){7, 8, 9}, ids + 3));
    CHECK_OK(heed_scheduler_update(s->scheduler, FRAME));
    heed_ticks ticks = heed_scheduler_get_ticks(s->scheduler);
    CHECK(ticks.count == 2 && ticks.items[0].user_data == ticks.items[0].id.slot);
    CHECK_EQUAL(ticks.items[0].user_data + ticks.items[1].user_data, ids[0].slot + ids[2].slot);
    CHECK_OK(heed_scheduler_remove_tasks(s->scheduler, ids, 3));
    CHECK_OK(heed_scheduler_set_rates(s->scheduler, ids + 3, &agents[0].rate, 3, sizeof agents[0]));
    CHECK_OK(heed_scheduler_update(s->scheduler, FRAME));
    ticks = heed_scheduler_get_ticks(s->scheduler);
    CHECK(ticks.count == 2 && ticks.items[0].user_data + ticks.items[1].user_data == 7 + 9);
    destroy_fixture(s);
}

static void removing_a_task_just_turned_on_marks_no_other_tick(void) {
    scheduler_fixture* s = create_default_fixture();
    task_log* tasks = add_tasks(s, 2, heed_every_frames(1));
    run_frame(s, FRAME);
    // Its old tick index passes to the other task.
    task_log* dormant_member = &tasks[heed_scheduler_get_ticks(s->scheduler).items[0].user_data];
    set_rate(s, dormant_member, heed_off());
    CHECK_EQUAL(run_frame(s, FRAME), 1);
    set_rate(s, dormant_member, heed_every_frames(1));
    remove_task(s, dormant_member);
    CHECK(!heed_scheduler_get_ticks(s->scheduler).items[0].removed);
    destroy_fixture(s);
}

int main(void) {
    RUN(every_millisecond_is_delivered_once);
    RUN(the_first_tick_is_marked_and_comes_within_a_period);
    RUN(time_off_is_dropped_clamped_or_kept);
    RUN(a_task_added_off_waits_to_be_turned_on);
    RUN(a_new_rate_ticks_within_its_period_and_loses_no_time);
    RUN(setting_the_same_rate_changes_nothing);
    RUN(a_flickering_rate_does_not_starve_a_task);
    RUN(a_task_runs_no_more_than_once_a_frame);
    RUN(a_paused_clock_stops_only_periods_in_time);
    RUN(the_longest_periods_work);
    RUN(a_blend_rises_from_tick_to_tick);
    RUN(a_blend_follows_a_stretched_period);
    RUN(the_ticks_stay_while_tasks_come_and_go);
    RUN(slots_are_dense_and_reused_but_ids_are_not);
    RUN(bulk_calls_take_strides_and_default_to_slots);
    RUN(removing_a_task_just_turned_on_marks_no_other_tick);
}
