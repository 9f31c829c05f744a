// How a scheduler distinguishes a transient spike from a change of cost.
#include "schedule/fixture.h"

#define US UINT64_C(1000)

/// More tasks than a cap of 4 ms allows at any cost that these tests report twice.
static scheduler_fixture* create_overloaded_fixture(void) {
    scheduler_fixture* r = create_capped_fixture(0, 4 * MS);
    add_tasks(r, 2000, make_prioritized_rate(heed_every_frames(1), 0, HEED_MAX_STRETCH));
    return r;
}

static void one_expensive_report_only_widens_the_margin_for_a_while(void) {
    const uint64_t odd_costs_ns[] = {100 * US, 2 * MS, 1000 * MS};
    for (size_t i = 0; i < COUNT_OF(odd_costs_ns); i++) {
        scheduler_fixture* r = create_overloaded_fixture();
        run_frames_with_cost(r, 30, 20 * US);
        run_frames_with_cost(r, 1, odd_costs_ns[i]);
        CHECK_LOAD(run_frames_with_cost(r, 30, 20 * US), 175, 200);
        CHECK_LOAD(run_frames_with_cost(r, 10, 20 * US), 198, 200);
        destroy_fixture(r);
    }
}

static void one_cheap_report_changes_nothing(void) {
    const uint64_t odd_costs_ns[] = {1, 2 * US, 10 * US};
    for (size_t i = 0; i < COUNT_OF(odd_costs_ns); i++) {
        scheduler_fixture* r = create_overloaded_fixture();
        run_frames_with_cost(r, 30, 20 * US);
        run_frames_with_cost(r, 1, odd_costs_ns[i]);
        CHECK_LOAD(run_frames_with_cost(r, 30, 20 * US), 200, 200);
        destroy_fixture(r);
    }
}

static void spikes_with_ordinary_frames_between_are_no_change(void) {
    scheduler_fixture* r = create_overloaded_fixture();
    run_frames_with_cost(r, 30, 20 * US);
    // The expensive reports would allow 4 ticks.
    for (uint32_t i = 0; i < 20; i++) {
        CHECK_LOAD(run_frames_with_cost(r, 1, 900 * US), 125, 200);
        CHECK_LOAD(run_frames_with_cost(r, 1 + i % 3, 20 * US), 125, 200);
    }
    destroy_fixture(r);
}

static void a_expensive_frame_and_then_a_cheap_one_are_two_spikes(void) {
    const uint64_t pairs_ns[][2] = {{MS, US}, {US, MS}};
    for (size_t i = 0; i < COUNT_OF(pairs_ns); i++) {
        scheduler_fixture* r = create_overloaded_fixture();
        run_frames_with_cost(r, 30, 20 * US);
        run_frames_with_cost(r, 1, pairs_ns[i][0]);
        run_frames_with_cost(r, 1, pairs_ns[i][1]);
        CHECK_LOAD(run_frames_with_cost(r, 20, 20 * US), 155, 200);
        destroy_fixture(r);
    }
}

static void two_outliers_are_a_change_in_either_direction(void) {
    const uint64_t costs_ns[] = {20 * US, 100 * US, 4 * US, 400 * US, 2500, 50 * US, 10 * US};
    scheduler_fixture* r = create_overloaded_fixture();
    run_frames_with_cost(r, 30, costs_ns[0]);
    for (size_t i = 1; i < COUNT_OF(costs_ns); i++) {
        double fitting = 4.0 * MS / (double)costs_ns[i];
        run_frames_with_cost(r, 2, costs_ns[i]);
        CHECK_LOAD(run_frames_with_cost(r, 30, costs_ns[i]), 0.85 * fitting, fitting + 1);
    }
    destroy_fixture(r);
}

static void a_stall_in_the_first_report_is_undone_by_the_next_two(void) {
    const uint32_t stretches[] = {HEED_DEFAULT_STRETCH, 100, HEED_MAX_STRETCH};
    for (size_t i = 0; i < 2 * COUNT_OF(stretches); i++) {
        heed_scheduler_def def = heed_default_scheduler_def();
        def.cap.max_ns = 4 * MS;
        def.tick_cost_ns = i % 2 * 20 * US;
        scheduler_fixture* r = create_fixture(def);
        add_tasks(r, 150, make_prioritized_rate(heed_every_frames(1), 0, stretches[i / 2]));
        run_frames_with_cost(r, 1, 50 * MS);
        // No tick seems to fit the cap now, so only the longest waits bring more reports.
        for (uint32_t report_count = 0; report_count < 2;) {
            report_count += run_frames_with_cost(r, 1, 20 * US).max_count > 0;
        }
        CHECK(r->frame <= 3 + 2 * stretches[i / 2] / 150);
        CHECK_LOAD(run_frames_with_cost(r, 30, 20 * US), 150, 150);
        destroy_fixture(r);
    }
}

int main(void) {
    RUN(one_expensive_report_only_widens_the_margin_for_a_while);
    RUN(one_cheap_report_changes_nothing);
    RUN(spikes_with_ordinary_frames_between_are_no_change);
    RUN(a_expensive_frame_and_then_a_cheap_one_are_two_spikes);
    RUN(two_outliers_are_a_change_in_either_direction);
    RUN(a_stall_in_the_first_report_is_undone_by_the_next_two);
}
