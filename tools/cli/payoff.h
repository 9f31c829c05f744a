// The end of the report: what occlusion costs, against an estimate of what it saves.
#pragma once

#include <stdint.h>

/// Means for one frame of a run.
typedef struct occlusion_effect {
    /// The time beyond that of the same frame without occluders.
    double microseconds;
    double occluded_count, occluded_triangle_count;
    uint32_t object_count;
} occlusion_effect;

/// `agents.object_count` is 0 if there are none.
void print_payoff(occlusion_effect objects, occlusion_effect agents);
