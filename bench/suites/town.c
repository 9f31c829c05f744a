// The demo's town: heed against running everything, and against hand-written throttling.
#include "harness/report.h"
#include "measure/recording.h"
#include "suites/suites.h"

enum {
    AGENT_COUNT = 20000,
    /// Fewer for running everything, which is slow and of which only the mean counts.
    ALWAYS_PASSES = 3,
};

static void report_recording(const char* name, const recording* record) {
    const char* strategy_name = record->strategy->name;
    report_figure(record->mean_ms * 1000, "%s.%s.mean_us", name, strategy_name);
    report_figure(record->p99_ms * 1000, "%s.%s.p99_us", name, strategy_name);
    report_figure(record->worst_ms * 1000, "%s.%s.worst_us", name, strategy_name);
    report_figure((double)count_ticks(sum_work(record, 0, FRAME_COUNT)) / FRAME_COUNT, "%s.%s.ticks", name,
                  strategy_name);
}

static void measure_strategy(const char* name, const strategy_def* baseline_strategy, uint32_t passes) {
    town_map* town = make_town();
    run_config config = {.town = town, .agent_count = AGENT_COUNT};
    recording* baseline = make_recording(baseline_strategy, &config);
    recording* heed = make_recording(&HEED_STRATEGY, &config);
    for (uint32_t i = 0; i < passes; i++) {
        record_pass(baseline, &config);
        record_pass(heed, &config);
    }
    report_recording(name, baseline);
    report_recording(name, heed);
    report_figure(baseline->mean_ms / heed->mean_ms, "%s.mean", name);
    report_figure(baseline->p99_ms / heed->p99_ms, "%s.p99", name);
    report_figure(baseline->worst_ms / heed->worst_ms, "%s.worst", name);
    free_recording(baseline);
    free_recording(heed);
    free(town);
}

static void measure_always(const char* name) {
    measure_strategy(name, &ALWAYS_STRATEGY, ALWAYS_PASSES);
}

static void measure_usual(const char* name) {
    measure_strategy(name, &USUAL_STRATEGY, MAX_PASSES);
}

static void measure_staggered(const char* name) {
    measure_strategy(name, &STAGGERED_STRATEGY, MAX_PASSES);
}

void run_town_suite(void) {
    run_if_selected("budget.vs_always", measure_always);
    run_if_selected("budget.vs_usual", measure_usual);
    run_if_selected("budget.vs_staggered", measure_staggered);
}
