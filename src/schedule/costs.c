// A report is the sum, over the classes, of ticks times cost. A Kalman filter turns such sums into the cost of each
// class (Kalman, "A new approach to linear filtering and prediction problems", 1960). The filter expects small errors,
// so outliers are dealt with first. One outlier is ignored as a transient spike, and two in a row are taken as a real
// change.
#include "schedule/costs.h"

#include "base/assert.h"
#include "base/try.h"
#include "heed/schedule.h"

#include <math.h>
#include <string.h>

// The first five constants are standard deviations, as fractions of a cost.
/// The error of one report.
#define COST_REPORT_NOISE 0.1
/// How much all classes drift together in a frame. With COST_REPORT_NOISE, it makes the estimate move a quarter of the
/// way to a report.
#define COST_COMMON_DRIFT 0.03
#define COST_CLASS_DRIFT 0.01
/// The uncertainty of a class about which nothing is known but the mean of all.
#define COST_PRIOR_DEVIATION 4.0
/// A prediction this uncertain is for a new mix of classes, so no report on it counts as an outlier.
#define COST_MAX_RELIABLE_DEVIATION 0.25

/// A report is an outlier if it is above or below its prediction by this factor.
#define COST_OUTLIER_RATIO 1.5
/// Noise must not bring a rare class's cost down to 0, or the cap would let any number of its ticks run.
#define COST_MIN_FRACTION_OF_MEAN (1.0 / 64)

/// Some of a frame's ticks, and what they took.
typedef struct cost_sample {
    double counts[HEED_MAX_COST_CLASSES];
    double tick_count, work_ns;
} cost_sample;

typedef struct cost_prediction {
    double work_ns, variance;
    /// The covariance of each class's cost with `work_ns`.
    double covariances[HEED_MAX_COST_CLASSES];
} cost_prediction;

static double square_deviation(double value) {
    return value * value;
}

static cost_prediction costs_predict(const heed_costs* costs, const cost_sample* ticks) {
    cost_prediction result = {0};
    for (uint32_t i = 0; i < costs->class_count; i++) {
        for (uint32_t j = 0; j < costs->class_count; j++) {
            result.covariances[i] += costs->covariance[i][j] * ticks->counts[j];
        }
        result.work_ns += ticks->counts[i] * costs->means[i];
        result.variance += ticks->counts[i] * result.covariances[i];
    }
    result.variance = fmax(result.variance, 0);
    return result;
}

static void costs_reset_class(heed_costs* costs, uint32_t cost_class, double mean) {
    for (uint32_t i = 0; i < costs->class_count; i++) {
        costs->covariance[cost_class][i] = costs->covariance[i][cost_class] = 0;
    }
    costs->means[cost_class] = mean;
    costs->covariance[cost_class][cost_class] = square_deviation(COST_PRIOR_DEVIATION * mean);
}

static void costs_correct(heed_costs* costs, const cost_sample* ticks, double work_ns) {
    cost_prediction expected = costs_predict(costs, ticks);
    double variance = expected.variance + square_deviation(COST_REPORT_NOISE * expected.work_ns);
    double min_cost_ns = fmin(work_ns, expected.work_ns) / ticks->tick_count * COST_MIN_FRACTION_OF_MEAN;
    for (uint32_t i = 0; i < costs->class_count && variance > 0; i++) {
        double corrected = costs->means[i] + expected.covariances[i] / variance * (work_ns - expected.work_ns);
        costs->means[i] = fmax(corrected, fmin(min_cost_ns, costs->means[i]));
        for (uint32_t j = 0; j < costs->class_count; j++) {
            costs->covariance[i][j] -= expected.covariances[i] * expected.covariances[j] / variance;
        }
    }
}

static void costs_add_process_noise(heed_costs* costs) {
    for (uint32_t i = 0; i < costs->class_count; i++) {
        for (uint32_t j = 0; j < costs->class_count; j++) {
            costs->covariance[i][j] += square_deviation(COST_COMMON_DRIFT) * (costs->means[i] * costs->means[j]);
        }
        costs->covariance[i][i] += square_deviation(COST_CLASS_DRIFT * costs->means[i]);
    }
}

/// Discards the estimates, and uses the sample's mean cost for each of its classes, or with `is_first` for all
/// classes.
static void costs_reinitialize(heed_costs* costs, const cost_sample* ticks, bool is_first) {
    for (uint32_t i = 0; i < costs->class_count; i++) {
        if (is_first || ticks->counts[i] > 0) {
            costs_reset_class(costs, i, ticks->work_ns / ticks->tick_count);
        }
    }
    costs_correct(costs, ticks, ticks->work_ns);
}

static void costs_rescale(heed_costs* costs, const cost_sample* ticks, double factor) {
    for (uint32_t i = 0; i < costs->class_count; i++) {
        if (ticks->counts[i] > 0) {
            costs_reset_class(costs, i, costs->means[i] * factor);
        }
    }
    costs_correct(costs, ticks, costs_predict(costs, ticks).work_ns);
}

static void costs_apply_sample(heed_costs* costs, const cost_sample* ticks, uint32_t report) {
    cost_prediction expected = costs_predict(costs, ticks);
    bool was_outlier = costs->outlier_bits >> report & 1;
    costs->outlier_bits &= ~(1u << report);
    // Under a nanosecond a tick, there is no cost to compare with.
    if (!costs->has_samples || expected.work_ns < ticks->tick_count) {
        costs_reinitialize(costs, ticks, !costs->has_samples);
        costs->has_samples = true;
        return;
    }
    double ratio = ticks->work_ns / expected.work_ns, last_ratio = costs->last_ratios[report];
    double outlier_ratio = COST_OUTLIER_RATIO + 2 * costs->deviation;
    bool is_reliable = expected.variance < square_deviation(COST_MAX_RELIABLE_DEVIATION * expected.work_ns);
    bool is_outlier = is_reliable && (ratio > outlier_ratio || ratio < 1 / outlier_ratio);
    if (is_outlier && was_outlier && (ratio > 1) == (last_ratio > 1)) {
        // Either of the two may also contain a transient spike, so the change is the smaller one.
        costs_rescale(costs, ticks, ratio > 1 ? fmin(ratio, last_ratio) : fmax(ratio, last_ratio));
        costs_apply_sample(costs, ticks, report);
        return;
    }
    // An outlier widens the margin only if it was above the prediction and has proved to be a transient spike, and then
    // by a bounded amount.
    double error = is_reliable && !is_outlier ? fabs(ratio - 1) : costs->deviation;
    if (was_outlier && last_ratio > 1) {
        error = COST_OUTLIER_RATIO - 1;
    }
    costs->deviation += (error - costs->deviation) / 8;
    costs->last_ratios[report] = ratio;
    if (is_outlier) {
        costs->outlier_bits |= 1u << report;
    } else {
        costs_correct(costs, ticks, ticks->work_ns);
    }
}

void heed_costs_end_frame(heed_costs* costs) {
    if (costs->report_bits != 0) {
        costs_add_process_noise(costs);
        cost_sample others = {.work_ns = costs->reported_ns[HEED_OTHER_CLASSES]};
        for (uint32_t i = 0; i < costs->class_count; i++) {
            if (!(costs->report_bits >> i & 1)) {
                others.tick_count += others.counts[i] = costs->tick_counts[i];
            } else if (costs->tick_counts[i] > 0) {
                cost_sample class_sample = {.tick_count = costs->tick_counts[i], .work_ns = costs->reported_ns[i]};
                class_sample.counts[i] = class_sample.tick_count;
                costs_apply_sample(costs, &class_sample, i);
            }
        }
        if (costs->report_bits >> HEED_OTHER_CLASSES & 1 && others.tick_count > 0) {
            costs_apply_sample(costs, &others, HEED_OTHER_CLASSES);
        }
        memset(costs->reported_ns, 0, sizeof costs->reported_ns);
        costs->report_bits = 0;
    }
    memset(costs->tick_counts, 0, sizeof costs->tick_counts);
}

void heed_costs_set_initial_estimate(heed_costs* costs, uint64_t tick_ns) {
    for (uint32_t i = 0; i < costs->class_count && !costs->has_samples; i++) {
        costs->means[i] = (double)(tick_ns < HEED_MAX_PERIOD_NS ? tick_ns : HEED_MAX_PERIOD_NS);
    }
}

heed_result heed_costs_report(heed_costs* costs, uint32_t cost_class, uint64_t work_ns) {
    HEED_ASSERT(cost_class < costs->class_count || cost_class == HEED_OTHER_CLASSES);
    HEED_REQUIRE(work_ns <= HEED_MAX_PERIOD_NS, HEED_ERROR_TIME_TOO_LONG);
    costs->reported_ns[cost_class] += (double)work_ns;
    costs->report_bits |= 1u << cost_class;
    return HEED_OK;
}

double heed_costs_get_mean_with_margin(const heed_costs* costs) {
    double sum = 0, count = 0;
    for (uint32_t i = 0; i < costs->class_count; i++) {
        sum += costs->tick_counts[i] * heed_costs_get_with_margin(costs, i);
        count += costs->tick_counts[i];
    }
    return count > 0 ? sum / count : heed_costs_get_with_margin(costs, 0);
}
