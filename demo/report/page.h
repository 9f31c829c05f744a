// The report: one HTML file with its images inline.
#pragma once

#include "measure/recording.h"

#include <stdio.h>

/// The recordings in a report, in order.
enum {
    ALWAYS,
    USUAL,
    STAGGERED,
    HEED,
    OCCLUDED,
    STRATEGY_COUNT,
};

void write_page(const char* path, const run_config* config, recording* const records[STRATEGY_COUNT]);

/// Frame times on a logarithmic scale, which fits every strategy.
void write_overview_plot(FILE* file, recording* const records[STRATEGY_COUNT]);

/// The staggered strategy and heed, on a linear scale.
void write_comparison_plot(FILE* file, recording* const records[STRATEGY_COUNT]);

/// The town from above at MAP_FRAME, whole and round the first player.
void write_maps(FILE* file, const run_config* config, const recording* record);
