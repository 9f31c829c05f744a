#include "cli/advice.h"
#include "cli/output.h"
#include "cli/payoff.h"
#include "common/program.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

constexpr int MAX_ROWS = 21;
/// This fraction of the frames at each extreme is left out of occlusion's cost, as a first frame or a preempted one.
constexpr double OUTLIER_FRACTION = 0.05;

/// Over all frames.
typedef struct run_totals {
    double objects[OUTCOME_COUNT], triangles[OUTCOME_COUNT];
    double in_band[HEED_MAX_THRESHOLDS + 1];
    double events;
    /// By frame, the microseconds that the occluders add.
    float* occlusion_times;
} run_totals;

typedef struct frame_time {
    uint32_t frame;
    double microseconds;
} frame_time;

static bool has_occluders(const scenario_def* scenario) {
    return scenario->occluders.placement_count > 0;
}

/// The caller frees `occlusion_times`.
static run_totals create_totals(const scenario_def* scenario) {
    return (run_totals){.occlusion_times = allocate(scenario->frame_count, sizeof(float))};
}

static void add_to_totals(run_totals* totals, const scenario_def* scenario, const frame_result* frame) {
    for (uint32_t band = 0; band <= scenario->threshold_count; band++) {
        totals->in_band[band] += frame->counts->in_band[band];
    }
    for (int result = 0; result < OUTCOME_COUNT; result++) {
        totals->objects[result] += frame->counts->objects[result];
        totals->triangles[result] += (double)frame->counts->triangles[result];
    }
    totals->events += frame->event_count;
    totals->occlusion_times[frame->frame_index] = (float)(frame->microseconds - frame->unoccluded_microseconds);
}

/// Sorts `totals->occlusion_times`.
static occlusion_effect measure_occlusion_effect(const scenario_def* scenario, run_totals* totals) {
    uint32_t count = scenario->frame_count, outlier_count = count > 2 ? (uint32_t)ceil(OUTLIER_FRACTION * count) : 0;
    sort_floats(totals->occlusion_times, count);
    double microseconds = 0;
    for (uint32_t i = outlier_count; i < count - outlier_count; i++) {
        microseconds += totals->occlusion_times[i];
    }
    return (occlusion_effect){.microseconds = fmax(microseconds / (count - 2 * outlier_count), 0),
                              .occluded_count = totals->objects[OUTCOME_OCCLUDED] / count,
                              .occluded_triangle_count = totals->triangles[OUTCOME_OCCLUDED] / count,
                              .object_count = scenario->object_count};
}

static void print_heading(const scenario_def* scenario, heed_kernel kernel) {
    printf("file        ");
    print_escaped(stdout, scenario->path);
    printf("\nobjects     %u\n", scenario->object_count);
    if (has_occluders(scenario)) {
        const occluder_set* set = &scenario->occluders;
        printf("occluders   %u (meshes %u, triangles as placed %" PRIu64 ")\n", set->placement_count, set->mesh_count,
               count_placed_triangles(set));
    }
    printf("frames      %u\nthresholds ", scenario->frame_count);
    for (uint32_t i = 0; i < scenario->threshold_count; i++) {
        printf(" %g", scenario->thresholds[i]);
    }
    printf("%s\nkernel      %s\n\n", scenario->threshold_count == 0 ? " none" : "", heed_kernel_name(kernel));

    printf("%7s %8s", "frame", "visible");
    if (has_occluders(scenario)) {
        printf(" %8s %8s", "outside", "occluded");
    } else {
        printf(" %8s", "culled");
    }
    for (uint32_t band = 0; band <= scenario->threshold_count; band++) {
        printf(" %*s %u", 7 - snprintf(nullptr, 0, "%u", band), "band", band);
    }
    printf(" %8s %10s\n", "events", "time (us)");
}

static void print_row(const scenario_def* scenario, const frame_counts* counts, uint32_t event_count, frame_time time) {
    printf("%7u %8u %8u", time.frame, counts->objects[OUTCOME_VISIBLE], counts->objects[OUTCOME_OUTSIDE]);
    if (has_occluders(scenario)) {
        printf(" %8u", counts->objects[OUTCOME_OCCLUDED]);
    }
    for (uint32_t band = 0; band <= scenario->threshold_count; band++) {
        printf(" %8u", counts->in_band[band]);
    }
    printf(" %8u %10.1f\n", event_count, time.microseconds);
}

static void print_means(const scenario_def* scenario, const run_totals* totals) {
    double count = scenario->frame_count;
    printf("\nmean frame  %.1f visible, %.1f ", totals->objects[OUTCOME_VISIBLE] / count,
           totals->objects[OUTCOME_OUTSIDE] / count);
    if (has_occluders(scenario)) {
        printf("outside, %.1f occluded", totals->objects[OUTCOME_OCCLUDED] / count);
    } else {
        printf("culled");
    }
    printf(", %.1f events\n", totals->events / count);
}

/// Of what the frustum keeps.
static double compute_occluded_fraction(const double amounts[OUTCOME_COUNT]) {
    double occluded = amounts[OUTCOME_OCCLUDED];
    return occluded > 0 ? occluded / (occluded + amounts[OUTCOME_VISIBLE]) : 0;
}

static void print_culled_fractions(const char* label, const double amounts[OUTCOME_COUNT]) {
    double total = amounts[OUTCOME_VISIBLE] + amounts[OUTCOME_OCCLUDED] + amounts[OUTCOME_OUTSIDE];
    if (total > 0) {
        printf("%-11s the frustum saves %.1f%%, and occlusion %.1f%% (%.1f%% of what the frustum keeps)\n", label,
               100 * amounts[OUTCOME_OUTSIDE] / total, 100 * amounts[OUTCOME_OCCLUDED] / total,
               100 * compute_occluded_fraction(amounts));
    }
}

static int compare_times(const void* a, const void* b) {
    double left = ((const frame_time*)a)->microseconds, right = ((const frame_time*)b)->microseconds;
    return (left > right) - (left < right);
}

static void print_times(frame_time* times, uint32_t count) {
    qsort(times, count, sizeof *times, compare_times);
    double median = (times[(count - 1) / 2].microseconds + times[count / 2].microseconds) / 2;
    frame_time worst = times[count - 1];
    printf("time        median %.1f us, worst %.1f us (frame %u)\n", median, worst.microseconds, worst.frame);
}

// ---- Models ----

/// In a world of their own, so that they add nothing to the meshes' counts and times.
static run_totals run_agents(const scenario_def* agents) {
    run_totals totals = create_totals(agents);
    scenario_runner* runner = runner_create(agents);
    for (uint32_t frame_index = 0; frame_index < agents->frame_count; frame_index++) {
        frame_result frame = runner_step(runner);
        add_to_totals(&totals, agents, &frame);
    }
    runner_destroy(runner);
    return totals;
}

static void print_band_reduction(const scenario_def* agents, const run_totals* totals) {
    double total = (double)agents->object_count * agents->frame_count, updates = 0;
    printf("bands      ");
    for (uint32_t band = 0; band <= agents->threshold_count; band++) {
        double fraction = totals->in_band[band] / total;
        printf("%s %.1f%%", band > 0 ? "," : "", 100 * fraction);
        updates += ldexp(fraction, -(int)band);
    }
    printf(" of the agents; halving the rate in each saves %.1f%% of their updates\n", 100 * (1 - updates));
}

/// Prints the camera, the agents and the notes. Returns what occlusion does for the agents.
static occlusion_effect report_model(const scenario_def* scenario, const level_survey* survey,
                                     const run_totals* mesh_totals) {
    const level_summary* level = &survey->level;
    printf("\ncamera      a %s, with the model's %c axis up\n", survey->is_walk ? "walk" : "flight",
           "XYZ"[level->model.up - UP_AXIS_X]);
    occluded_fractions occluded = {.objects = compute_occluded_fraction(mesh_totals->objects),
                                   .triangles = compute_occluded_fraction(mesh_totals->triangles)};
    occlusion_effect effect = {};
    const scenario_def* agents = &survey->agents;
    if (agents->object_count > 0) {
        run_totals totals = run_agents(agents);
        printf("stand-ins   %u agents on the floors, for an eye height of %.4g%s\n", agents->object_count,
               level->eye_height, level->is_eye_height_guessed ? " (a guess: see --eye-height)" : "");
        print_culled_fractions("agents", totals.objects);
        print_band_reduction(agents, &totals);
        occluded.agents = compute_occluded_fraction(totals.objects);
        effect = measure_occlusion_effect(agents, &totals);
        free(totals.occlusion_times);
    }
    print_advice(scenario, survey, occluded);
    return effect;
}

// ---- The report ----

void print_report(const scenario_def* scenario, scenario_runner* runner, const level_survey* survey) {
    print_heading(scenario, runner_get_kernel(runner));
    uint32_t count = scenario->frame_count;
    frame_time* times = allocate(count, sizeof *times);
    run_totals totals = create_totals(scenario);
    for (uint32_t frame_index = 0; frame_index < count; frame_index++) {
        frame_result frame = runner_step(runner);
        add_to_totals(&totals, scenario, &frame);
        times[frame_index] = (frame_time){frame_index, frame.microseconds};
        if (is_frame_sampled(frame_index, count, MAX_ROWS)) {
            print_row(scenario, frame.counts, frame.event_count, times[frame_index]);
        }
    }
    print_means(scenario, &totals);
    if (has_occluders(scenario) || totals.triangles[OUTCOME_OUTSIDE] > 0) {
        print_culled_fractions("objects", totals.objects);
        print_culled_fractions("triangles", totals.triangles);
    }
    print_times(times, count);
    free(times);

    occlusion_effect agents = survey != nullptr ? report_model(scenario, survey, &totals) : (occlusion_effect){};
    if (has_occluders(scenario)) {
        print_payoff(measure_occlusion_effect(scenario, &totals), agents);
    }
    free(totals.occlusion_times);
}
