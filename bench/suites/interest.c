// Interest for a server's thousand players.
#include "harness/report.h"
#include "harness/server_fixture.h"
#include "suites/suites.h"

#include <stdio.h>

enum {
    /// Servers take turns, so that drift in the machine's speed affects all equally. Every tick of a turn is timed,
    /// since untimed ones could hide work that comes round at intervals.
    ROUNDS = 5,
    TURN_TICKS = 48,
    TIMED_TICKS = ROUNDS * TURN_TICKS,
    /// Untimed ticks at the start, which work off the first tick's arrivals.
    SETTLING_TICKS = 120,
    MASS_TELEPORTS = 3,
};

static const server_scene_def even = {.scale = 1}, town = {.scale = 1, .has_town = true};

typedef struct server_case {
    server_def def;
    server_fixture* server;
    double times[TIMED_TICKS];
    double mean_us;
    /// Means over the timed ticks.
    double events, sent_bytes, ai_ticks;
} server_case;

static void time_ticks(const char* name, server_case* cases, size_t count) {
    for (server_case* current = cases; current < cases + count; current++) {
        current->server = make_server(current->def);
        for (uint32_t tick = 0; tick < SETTLING_TICKS; tick++) {
            run_server_tick(current->server, false);
        }
        current->server->event_count = current->server->ai_tick_count = 0;
        current->server->sends = current->server->second_sends = (send_totals){};
    }
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (server_case* current = cases; current < cases + count; current++) {
            for (uint32_t tick = round * TURN_TICKS; tick < (round + 1) * TURN_TICKS; tick++) {
                current->times[tick] = run_server_tick(current->server, false);
                current->mean_us += current->times[tick] / TIMED_TICKS;
            }
        }
    }
    for (server_case* current = cases; current < cases + count; current++) {
        current->events = (double)current->server->event_count / TIMED_TICKS;
        current->sent_bytes =
            (double)(current->server->sends.bytes + current->server->second_sends.bytes) / TIMED_TICKS;
        current->ai_ticks = (double)current->server->ai_tick_count / TIMED_TICKS;
        report_figure(current->mean_us, "%s.%s.mean_us", name, current->def.name);
        report_figure(compute_percentile(current->times, TIMED_TICKS, 0.99), "%s.%s.p99_us", name, current->def.name);
        report_figure(compute_percentile(current->times, TIMED_TICKS, 1), "%s.%s.worst_us", name, current->def.name);
    }
}

/// The first such tick also grows the arrays of events, so it is reported apart from the median.
static void measure_mass_teleport(const char* name, server_case* cases, size_t count) {
    for (server_case* current = cases; current < cases + count; current++) {
        double times[MASS_TELEPORTS];
        for (int i = 0; i < MASS_TELEPORTS; i++) {
            times[i] = run_server_tick(current->server, true);
            // Each has millions of events, and one is enough to check.
            current->server->def.logs_events = false;
            run_server_tick(current->server, false);
        }
        report_figure(times[0], "%s.%s.first_teleport_us", name, current->def.name);
        report_figure(compute_percentile(times, MASS_TELEPORTS, 0.5), "%s.%s.teleport_us", name, current->def.name);
    }
}

static void free_cases(server_case* cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free_server(cases[i].server);
    }
}

static void check_close(const char* name, const char* quantity, double a, double b, double tolerance) {
    if (!(fabs(a - b) < tolerance * a)) {
        exit_with_message("%s: the implementations had %.0f and %.0f %s a tick", name, a, b, quantity);
    }
}

static double get_megabytes(const server_case* current) {
    return (double)heed_interest_get_stats(current->server->interest).bytes / 1e6;
}

static void measure_against_grid(const char* name, server_scene_def scene) {
    server_case cases[] = {{.def = {.name = "heed", .scene = scene, .logs_events = true}},
                           {.def = {.name = "grid", .scene = scene, .strategy = SERVE_BY_GRID, .logs_events = true}}};
    time_ticks(name, cases, 2);
    send_totals a = cases[0].server->sends, b = cases[1].server->sends;
    check_close(name, "bytes to send", cases[0].sent_bytes, cases[1].sent_bytes, 0.01);
    check_close(name, "first sends", (double)a.first_count / TIMED_TICKS, (double)b.first_count / TIMED_TICKS, 0.02);
    check_close(name, "as the sum of the bands sent", (double)a.band_sum / TIMED_TICKS,
                (double)b.band_sum / TIMED_TICKS, 0.02);
    check_close(name, "as the sum of the entities sent", (double)a.entity_sum / TIMED_TICKS,
                (double)b.entity_sum / TIMED_TICKS, 0.02);
    report_figure(get_megabytes(&cases[0]), "%s.heed.megabytes", name);
    measure_mass_teleport(name, cases, 2);
    report_figure(get_megabytes(&cases[0]), "%s.heed.megabytes_after_teleport", name);
    check_logs_agree(name, cases[0].server->record, cases[1].server->record);
    report_figure(cases[1].mean_us / cases[0].mean_us, "%s", name);
    free_cases(cases, 2);
}

static void measure_tick(const char* name, server_scene_def scene) {
    server_case cases[] = {{.def = {.name = "by_row", .scene = scene, .strategy = SERVE_BY_ROW}},
                           {.def = {.name = "by_id", .scene = scene, .strategy = SERVE_BY_ID}},
                           {.def = {.name = "without_sends", .scene = scene, .omits_sends = true}}};
    time_ticks(name, cases, 3);
    check_close(name, "events", cases[0].events, cases[1].events, 1e-9);
    report_figure(cases[0].events, "%s.events", name);
    report_figure((double)heed_interest_get_stats(cases[0].server->interest).pair_count, "%s.pairs", name);
    free_cases(cases, 3);
}

/// Reports the mean tick of the first server over that of the second, which must send `bytes_ratio` times as much,
/// within `tolerance`.
static void compare_servers(const char* name, server_def first, server_def second, double bytes_ratio,
                            double tolerance) {
    server_case cases[] = {{.def = first}, {.def = second}};
    time_ticks(name, cases, 2);
    check_close(name, "bytes to send", cases[0].sent_bytes * bytes_ratio, cases[1].sent_bytes, tolerance);
    report_figure(cases[0].mean_us / cases[1].mean_us, "%s", name);
    free_cases(cases, 2);
}

static void measure_growth(const char* name) {
    compare_servers(name, (server_def){.name = "10x", .scene = {.scale = 10}},
                    (server_def){.name = "1x", .scene = even}, 0.1, 0.02);
}

/// The objects that change still fill nearly every packet.
static void measure_unchanged(const char* name) {
    server_scene_def at_rest = {.scale = 1, .is_mostly_at_rest = true};
    compare_servers(name, (server_def){.name = "unchanged", .scene = at_rest, .tracks_changes = true},
                    (server_def){.name = "changing", .scene = even, .tracks_changes = true}, 1, 0.1);
}

static void measure_instances(const char* name) {
    compare_servers(name, (server_def){.name = "instances", .scene = {.scale = 1, .matches = MATCHES_OVERLAPPING}},
                    (server_def){.name = "apart", .scene = {.scale = 1, .matches = MATCHES_APART}}, 1, 0.01);
}

static void measure_two_workers(const char* name) {
    compare_servers(name, (server_def){.name = "one", .scene = even, .uses_wall_clock = true},
                    (server_def){.name = "two", .scene = even, .uses_wall_clock = true, .has_two_workers = true}, 1,
                    1e-9);
}

static double measure_budget_in(const char* benchmark_name, const char* scene_name, server_scene_def scene) {
    char name[64];
    snprintf(name, sizeof name, "%s.%s", benchmark_name, scene_name);
    server_case cases[] = {{.def = {.name = "alone", .scene = scene}},
                           {.def = {.name = "with_budget", .scene = scene, .has_budget = true}}};
    time_ticks(name, cases, 2);
    if (cases[1].ai_ticks == 0 || cases[1].ai_ticks > cases[1].server->scene.entities.count * 0.9) {
        exit_with_message("%s: the budget does not follow the observers", name);
    }
    double ratio = cases[1].mean_us / cases[0].mean_us;
    report_figure(cases[1].ai_ticks, "%s.ai_ticks", name);
    report_figure(ratio, "%s", name);
    free_cases(cases, 2);
    return ratio;
}

static void measure_budget(const char* name) {
    double in_even = measure_budget_in(name, "even", even);
    report_figure(fmax(in_even, measure_budget_in(name, "town", town)), "%s", name);
}

static void run_in_both_scenes(const char* benchmark_name, void (*measure)(const char* name, server_scene_def scene)) {
    for (int i = 0; i < 2; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s.%s", benchmark_name, i == 0 ? "even" : "town");
        if (is_selected(name)) {
            measure(name, i == 0 ? even : town);
        }
    }
}

void run_interest_suite(void) {
    run_in_both_scenes("interest.tick", measure_tick);
    run_in_both_scenes("interest.vs_grid", measure_against_grid);
    run_if_selected("interest.unchanged.over_changing", measure_unchanged);
    run_if_selected("interest.instances.over_apart", measure_instances);
    run_if_selected("interest.threads.speedup_2", measure_two_workers);
    run_if_selected("interest.growth.10x", measure_growth);
    run_if_selected("interest.with_budget.over_alone", measure_budget);
}
