// Eight lanes, in as many wide values as that takes.
#pragma once

#include "cull/kernels/wide_shapes.h"
#include "occlusion/kernel.h"

enum {
    PARTS = HEED_PACKET_LANES / LANES
};

#define FOR_PART(part)                                                                                                 \
    HEED_UNROLL                                                                                                        \
    for (size_t part = 0; (part) < PARTS; (part)++)

HEED_INLINE wide_int get_lane_indices(size_t part) {
    static const int32_t indices[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    return wide_int_read(indices + part * LANES);
}

HEED_INLINE wide_float min_of_four(wide_float a, wide_float b, wide_float c, wide_float d) {
    return wide_min(wide_min(a, b), wide_min(c, d));
}

HEED_INLINE wide_float max_of_four(wide_float a, wide_float b, wide_float c, wide_float d) {
    return wide_max(wide_max(a, b), wide_max(c, d));
}

/// a * b - c * d
HEED_INLINE wide_float cross(wide_float a, wide_float b, wide_float c, wide_float d) {
    return wide_sub(wide_mul(a, b), wide_mul(c, d));
}
