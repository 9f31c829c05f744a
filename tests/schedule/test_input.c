#include "schedule/fixture.h"

/// A rejected call leaves `s` ticking just as its untouched reference copy does.
static void check_matches_reference(scheduler_fixture* s, scheduler_fixture* reference_copy) {
    CHECK_EQUAL(heed_scheduler_get_stats(s->scheduler).task_count, reference_copy->count);
    for (uint32_t frame = 0; frame < 8; frame++) {
        CHECK_EQUAL(run_frame(s, FRAME), run_frame(reference_copy, FRAME));
        for (uint32_t i = 0; i < reference_copy->count; i++) {
            CHECK_EQUAL(s->tasks[i].delivered_ns, reference_copy->tasks[i].delivered_ns);
        }
    }
}

static scheduler_fixture* create_busy_fixture(void) {
    scheduler_fixture* s = create_default_fixture();
    add_tasks(s, 7, heed_every_frames(3));
    return s;
}

static void bad_defs_are_rejected(void) {
    heed_scheduler* scheduler = NULL;
    heed_scheduler_def good = heed_default_scheduler_def(), def = good;
    CHECK_EQUAL(heed_scheduler_create(NULL, &scheduler), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_scheduler_create(&def, NULL), HEED_ERROR_NULL_POINTER);
    def.size = 0;
    CHECK_EQUAL(heed_scheduler_create(&def, &scheduler), HEED_ERROR_STRUCT_SIZE);
    def = good;
    def.capacity = HEED_MAX_OBJECTS + 1;
    CHECK_EQUAL(heed_scheduler_create(&def, &scheduler), HEED_ERROR_TOO_MANY_OBJECTS);
    def = good;
    def.allocator.allocate = make_test_allocator(NULL).allocate;
    CHECK_EQUAL(heed_scheduler_create(&def, &scheduler), HEED_ERROR_INCOMPLETE_HOOKS);
    CHECK(scheduler == NULL);
    heed_scheduler_destroy(NULL);
}

static void a_bad_rate_rejects_its_whole_batch(void) {
    const struct {
        heed_rate rate;
        heed_result result;
    } cases[] = {
        {{.period_ns = 1, .period_frames = 1, .max_stretch = 1}, HEED_ERROR_TWO_PERIODS},
        {heed_every_ns(HEED_MAX_PERIOD_NS + 1), HEED_ERROR_TIME_TOO_LONG},
        {make_prioritized_rate(heed_every_frames(1), 0, 0), HEED_ERROR_STRETCH},
        {make_prioritized_rate(heed_every_frames(1), 0, HEED_MAX_STRETCH + 1), HEED_ERROR_STRETCH},
    };
    scheduler_fixture *s = create_busy_fixture(), *reference_copy = create_busy_fixture();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        heed_rate rates[] = {heed_every_frames(1), cases[i].rate};
        heed_task_id ids[] = {s->tasks[0].id, s->tasks[1].id}, added[2];
        CHECK_EQUAL(heed_scheduler_add_task(s->scheduler, rates[1], 0, added), cases[i].result);
        CHECK_EQUAL(heed_scheduler_add_tasks(s->scheduler, rates, 2, sizeof rates[0], NULL, added), cases[i].result);
        CHECK_EQUAL(heed_scheduler_set_rate(s->scheduler, ids[0], rates[1]), cases[i].result);
        CHECK_EQUAL(heed_scheduler_set_rates(s->scheduler, ids, rates, 2, sizeof rates[0]), cases[i].result);
        check_matches_reference(s, reference_copy);
    }
    destroy_fixture(s);
    destroy_fixture(reference_copy);
}

static void a_bad_id_rejects_its_whole_batch(void) {
    scheduler_fixture *s = create_busy_fixture(), *reference_copy = create_busy_fixture();
    task_log* gone = add_tasks(s, 1, heed_off());
    remove_task(s, gone);
    const heed_task_id bad[] = {{0, 0}, gone->id, {gone->id.slot, gone->id.generation + 1}, {UINT32_MAX, 1}};
    heed_rate rate = heed_every_frames(1);
    float blends[2] = {-1, -1};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        heed_task_id ids[] = {s->tasks[0].id, bad[i]};
        CHECK_EQUAL(heed_scheduler_remove_task(s->scheduler, bad[i]), HEED_ERROR_NO_SUCH_TASK);
        CHECK_EQUAL(heed_scheduler_remove_tasks(s->scheduler, ids, 2), HEED_ERROR_NO_SUCH_TASK);
        CHECK_EQUAL(heed_scheduler_set_rate(s->scheduler, bad[i], rate), HEED_ERROR_NO_SUCH_TASK);
        CHECK_EQUAL(heed_scheduler_set_rates(s->scheduler, ids, &rate, 2, 0), HEED_ERROR_NO_SUCH_TASK);
        CHECK_EQUAL(heed_scheduler_get_blend(s->scheduler, bad[i], blends), HEED_ERROR_NO_SUCH_TASK);
        CHECK_EQUAL(heed_scheduler_get_blends(s->scheduler, ids, 2, blends), HEED_ERROR_NO_SUCH_TASK);
    }
    heed_task_id twice[] = {s->tasks[0].id, s->tasks[1].id, s->tasks[0].id};
    CHECK_EQUAL(heed_scheduler_remove_tasks(s->scheduler, twice, 3), HEED_ERROR_DUPLICATE_ID);
    CHECK_EQUAL(blends[0], -1);
    check_matches_reference(s, reference_copy);
    CHECK_OK(heed_scheduler_remove_tasks(s->scheduler, twice, 2));
    destroy_fixture(s);
    destroy_fixture(reference_copy);
}

static void nulls_and_excesses_are_rejected(void) {
    scheduler_fixture *s = create_busy_fixture(), *reference_copy = create_busy_fixture();
    heed_scheduler* scheduler = s->scheduler;
    heed_task_id id = s->tasks[0].id;
    heed_rate rate = heed_every_frames(1);
    heed_scheduler_stats stats = {0};
    float blend;
    const heed_result results[] = {
        heed_scheduler_reserve(NULL, 1),
        heed_scheduler_set_cap(NULL, (heed_cap){0}),
        heed_scheduler_add_task(NULL, rate, 0, &id),
        heed_scheduler_add_task(scheduler, rate, 0, NULL),
        heed_scheduler_add_tasks(scheduler, NULL, 1, 0, NULL, &id),
        heed_scheduler_remove_task(NULL, id),
        heed_scheduler_remove_tasks(scheduler, NULL, 1),
        heed_scheduler_set_rate(NULL, id, rate),
        heed_scheduler_set_rates(scheduler, &id, NULL, 1, 0),
        heed_scheduler_update(NULL, FRAME),
        heed_scheduler_report(NULL, FRAME),
        heed_scheduler_get_blend(NULL, id, &blend),
        heed_scheduler_get_blend(scheduler, id, NULL),
        heed_scheduler_read_stats(scheduler, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        CHECK_EQUAL(results[i], HEED_ERROR_NULL_POINTER);
    }
    CHECK_EQUAL(heed_scheduler_get_ticks(NULL).count, 0);
    CHECK_EQUAL(heed_scheduler_read_stats(scheduler, &stats), HEED_ERROR_STRUCT_SIZE);
    CHECK_EQUAL(heed_scheduler_update(scheduler, HEED_MAX_PERIOD_NS + 1), HEED_ERROR_TIME_TOO_LONG);
    CHECK_EQUAL(heed_scheduler_report(scheduler, HEED_MAX_PERIOD_NS + 1), HEED_ERROR_TIME_TOO_LONG);
    CHECK_EQUAL(heed_scheduler_reserve(scheduler, HEED_MAX_OBJECTS + 1), HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK_EQUAL(heed_scheduler_add_tasks(scheduler, &rate, UINT32_MAX, 0, NULL, &id), HEED_ERROR_TOO_MANY_OBJECTS);
    CHECK_OK(heed_scheduler_add_tasks(scheduler, NULL, 0, 0, NULL, NULL));
    check_matches_reference(s, reference_copy);
    destroy_fixture(s);
    destroy_fixture(reference_copy);
}

static void the_limit_is_on_rates_in_use(void) {
    scheduler_fixture *s = create_default_fixture(), *reference_copy = create_default_fixture();
    for (uint32_t i = 1; i < HEED_MAX_RATES; i++) {
        add_tasks(s, 1, heed_every_frames(i));
        add_tasks(reference_copy, 1, heed_every_frames(i));
    }
    heed_rate rates[] = {heed_every_frames(5000), heed_every_frames(5001)};
    heed_task_id ids[2];
    CHECK_EQUAL(heed_scheduler_add_tasks(s->scheduler, rates, 2, sizeof rates[0], NULL, ids),
                HEED_ERROR_TOO_MANY_RATES);
    check_matches_reference(s, reference_copy);
    add_tasks(s, 1, rates[1]);
    CHECK_EQUAL(heed_scheduler_add_task(s->scheduler, rates[0], 0, ids), HEED_ERROR_TOO_MANY_RATES);
    task_log* same_rate_task = add_tasks(s, 1, rates[1]);
    CHECK_EQUAL(heed_scheduler_set_rate(s->scheduler, same_rate_task->id, rates[0]), HEED_ERROR_TOO_MANY_RATES);
    remove_task(s, &s->tasks[0]);
    for (uint32_t i = 0; i < 2 * HEED_MAX_RATES; i++) {
        remove_task(s, add_tasks(s, 1, heed_every_frames(6000 + i)));
        s->count--;
    }
    set_rate(s, same_rate_task, rates[0]);
    destroy_fixture(s);
    destroy_fixture(reference_copy);
}

static uint32_t get_task_count(const heed_scheduler* scheduler) {
    return heed_scheduler_get_stats(scheduler).task_count;
}

static uint32_t count_next_frame_ticks(heed_scheduler* scheduler) {
    CHECK_OK(heed_scheduler_update(scheduler, FRAME));
    return heed_scheduler_get_ticks(scheduler).count;
}

static void any_allocation_may_fail(void) {
    enum {
        COUNT = 300
    };
    heed_task_id ids[COUNT];
    heed_rate rates[COUNT], rate = heed_every_frames(1);
    for (uint32_t i = 0; i < COUNT; i++) {
        rates[i] = heed_every_frames(100 + i);
    }
    allocation_tracker tracker = {0};
    heed_scheduler_def def = heed_default_scheduler_def();
    def.allocator = make_test_allocator(&tracker);
    def.capacity = 10;
    heed_scheduler* s = NULL;
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_scheduler_create(&def, &s), s == NULL && tracker.bytes == 0);
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_scheduler_add_tasks(s, &rate, COUNT, 0, NULL, ids),
                                  get_task_count(s) == 0);
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_scheduler_reserve(s, 4 * COUNT), count_next_frame_ticks(s) == COUNT);
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_scheduler_set_rates(s, ids, rates, COUNT, sizeof rate),
                                  count_next_frame_ticks(s) == COUNT);
    CHECK_EQUAL(heed_scheduler_get_stats(s).bytes, tracker.bytes);
    heed_scheduler_destroy(s);
    CHECK_EQUAL(tracker.bytes, 0);
}

static void updates_and_what_is_reserved_never_allocate(void) {
    allocation_tracker tracker = {0};
    heed_scheduler_def def = heed_default_scheduler_def();
    def.allocator = make_test_allocator(&tracker);
    def.capacity = 1000;
    def.cap.max_ticks = 50;
    scheduler_fixture* s = create_fixture(def);
    uint32_t allocations = tracker.allocation_count;
    task_log* tasks = add_tasks(s, 1000, heed_every_frames(1));
    for (uint32_t i = 0; i < 1000; i++) {
        set_rate(s, &tasks[i], heed_every_frames(1 + i % 64));
    }
    run_frames_with_cost(s, 20, MS);
    CHECK_EQUAL(tracker.allocation_count, allocations);
    add_tasks(s, 1000, heed_every_frames(1));
    allocations = tracker.allocation_count;
    run_frames_with_cost(s, 20, MS);
    CHECK_EQUAL(tracker.allocation_count, allocations);
    uint64_t bytes = tracker.bytes;
    CHECK_OK(heed_scheduler_reserve(s->scheduler, 100000));
    CHECK_NEAR((double)(tracker.bytes - bytes) / 98000, 84, 2);
    destroy_fixture(s);
}

int main(void) {
    RUN(bad_defs_are_rejected);
    RUN(a_bad_rate_rejects_its_whole_batch);
    RUN(a_bad_id_rejects_its_whole_batch);
    RUN(nulls_and_excesses_are_rejected);
    RUN(the_limit_is_on_rates_in_use);
    RUN(any_allocation_may_fail);
    RUN(updates_and_what_is_reserved_never_allocate);
}
