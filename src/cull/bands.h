// A checked copy of the caller's bands.
#pragma once

#include "heed/cull.h"

typedef struct heed_band_table {
    uint32_t count;
    bool has_hysteresis;
    bool hide_beyond_last;
    float distances[HEED_MAX_THRESHOLDS];
    float hysteresis[HEED_MAX_THRESHOLDS];
} heed_band_table;

/// Leaves `table` untouched if `bands` is invalid.
heed_result heed_set_band_table(heed_band_table* table, const heed_bands* bands);
