// Learns what a tick costs from the game's reports. Ticks fall into classes of unequal cost, such as a channel's tiers.
#pragma once

#include "heed/base.h"

enum {
    HEED_MAX_COST_CLASSES = 8,
    /// Stands in for a class, in a report that covers all the classes that have no report of their own.
    HEED_OTHER_CLASSES = HEED_MAX_COST_CLASSES,
};

typedef struct heed_costs {
    uint32_t class_count;
    bool has_samples;
    /// The mean cost of one tick of each class, in nanoseconds. Until the first report it is the def's `tick_cost_ns`,
    /// or 0 without one.
    double means[HEED_MAX_COST_CLASSES];
    /// How uncertain the means are. Reports of totals reveal the cost of the usual mix of classes long before they
    /// reveal the cost of each class.
    double covariance[HEED_MAX_COST_CLASSES][HEED_MAX_COST_CLASSES];
    /// How far a report is from its prediction on average, as a fraction of the prediction.
    double deviation;

    /// This frame's ticks, by class.
    uint32_t tick_counts[HEED_MAX_COST_CLASSES];
    /// This frame's reports, and a bit for each that has been made.
    double reported_ns[HEED_MAX_COST_CLASSES + 1];
    uint32_t report_bits;
    /// Each last report divided by its prediction, and a bit for each that was an outlier.
    double last_ratios[HEED_MAX_COST_CLASSES + 1];
    uint32_t outlier_bits;
} heed_costs;

/// Has no effect once a cost has been learnt.
void heed_costs_set_initial_estimate(heed_costs* costs, uint64_t tick_ns);

heed_result heed_costs_report(heed_costs* costs, uint32_t cost_class, uint64_t work_ns);

/// Learns from the frame's reports, and clears them and its ticks.
void heed_costs_end_frame(heed_costs* costs);

/// What a time cap allows for one tick: its mean cost, and a margin for how much that varies.
static inline double heed_costs_get_with_margin(const heed_costs* costs, uint32_t cost_class) {
    return costs->means[cost_class] * (1 + 2 * costs->deviation);
}

/// The mean of heed_costs_get_with_margin over this frame's ticks. With no ticks, it is that of class 0.
double heed_costs_get_mean_with_margin(const heed_costs* costs);
