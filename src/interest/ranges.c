#include "interest/ranges.h"

#include "geometry/boxes.h"

static void fill_band_tables(heed_ranges* ranges) {
    for (uint32_t band = 0; band < HEED_BEYOND; band++) {
        // A pair may have a band from when there were more thresholds. No distance keeps it.
        ranges->starts[band] = INFINITY;
        ranges->ends[band] = -INFINITY;
    }
    for (uint32_t band = 0; band < ranges->count; band++) {
        ranges->starts[band] = band > 0 ? ranges->inner[band - 1] : -INFINITY;
        ranges->ends[band] = ranges->outer[band];
    }
    ranges->starts[HEED_BEYOND] = ranges->inner[ranges->count - 1];
    ranges->ends[HEED_BEYOND] = INFINITY;
    memcpy(ranges->short_starts, ranges->starts, sizeof ranges->short_starts);
    memcpy(ranges->short_ends, ranges->ends, sizeof ranges->short_ends);
    ranges->short_starts[HEED_BEYOND % 8] = ranges->starts[HEED_BEYOND];
    ranges->short_ends[HEED_BEYOND % 8] = ranges->ends[HEED_BEYOND];
}

bool heed_ranges_set_bands(heed_ranges* ranges, const heed_band_table* bands) {
    heed_view view = heed_default_view();
    heed_classifier classifier;
    HEED_ASSERT_OK(heed_make_classifier(&view, bands, &classifier));
    float inner[HEED_MAX_THRESHOLDS] = {HEED_MAX_THRESHOLD}, outer[HEED_MAX_THRESHOLDS] = {HEED_MAX_THRESHOLD};
    ranges->far = 0;
    for (uint32_t i = 0; i < bands->count; i++) {
        inner[i] = heed_min_float(classifier.inner[i], HEED_MAX_THRESHOLD);
        if (bands->distances[i] < INFINITY) {
            ranges->far = bands->distances[i];
        }
        // Hysteresis may carry one threshold past the next. Only how many are exceeded matters, so they can be sorted.
        float threshold = heed_min_float(classifier.outer[i], HEED_MAX_THRESHOLD);
        uint32_t rank = i;
        for (; rank > 0 && outer[rank - 1] > threshold; rank--) {
            outer[rank] = outer[rank - 1];
        }
        outer[rank] = threshold;
    }
    uint32_t count = heed_max(bands->count, 1);
    size_t size = count * sizeof inner[0];
    if (count == ranges->count && memcmp(inner, ranges->inner, size) == 0 && memcmp(outer, ranges->outer, size) == 0) {
        return false;
    }
    ranges->count = count;
    ranges->band_limit = heed_max(ranges->band_limit, count);
    memcpy(ranges->inner, inner, size);
    memcpy(ranges->outer, outer, size);
    fill_band_tables(ranges);
    return true;
}
