// Work outside a task table that its ticks cause, such as the ticks of a channel that ticks with another.
#pragma once

#include "base/assert.h"
#include "schedule/costs.h"

enum {
    HEED_MAX_CLASS_LIMITS = 32
};

/// Limits the sum of `weights[cost_class]` over a frame's ticks to `max`. Longest waits override it, as they do a cap.
typedef struct heed_class_limit {
    double weights[HEED_MAX_COST_CLASSES];
    double max;
} heed_class_limit;

typedef struct heed_external_load {
    /// By cost class: added to a tick's cost in the demand, and against the time that the owner allows for the frame.
    /// It does not count against the task table's own cap.
    double added_costs_ns[HEED_MAX_COST_CLASSES];
    uint32_t limit_count;
    heed_class_limit limits[HEED_MAX_CLASS_LIMITS];
} heed_external_load;

static inline void heed_external_load_clear(heed_external_load* load) {
    for (uint32_t i = 0; i < HEED_MAX_COST_CLASSES; i++) {
        load->added_costs_ns[i] = 0;
    }
    load->limit_count = 0;
}

/// Ignores a limit whose `max` is 0.
static inline void heed_external_load_add_limit(heed_external_load* load, const heed_class_limit* limit) {
    if (limit->max > 0) {
        HEED_ASSERT(load->limit_count < HEED_MAX_CLASS_LIMITS);
        load->limits[load->limit_count++] = *limit;
    }
}
