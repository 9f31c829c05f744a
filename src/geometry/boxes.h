// Quick arithmetic on boxes that are known to hold no NaN.
#pragma once

#include "heed/geometry.h"

#include <math.h>

#define HEED_NO_BOX ((heed_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

// Unlike fminf and fmaxf, these are one instruction.
static inline float heed_min_float(float a, float b) {
    return a < b ? a : b;
}

static inline float heed_max_float(float a, float b) {
    return a > b ? a : b;
}

static inline heed_box heed_box_union(heed_box a, heed_box b) {
    return (heed_box){
        {heed_min_float(a.min.x, b.min.x), heed_min_float(a.min.y, b.min.y), heed_min_float(a.min.z, b.min.z)},
        {heed_max_float(a.max.x, b.max.x), heed_max_float(a.max.y, b.max.y), heed_max_float(a.max.z, b.max.z)}};
}

static inline heed_vec3 heed_box_center(heed_box box) {
    return (heed_vec3){box.min.x / 2 + box.max.x / 2, box.min.y / 2 + box.max.y / 2, box.min.z / 2 + box.max.z / 2};
}

static inline bool heed_box_covers(heed_box outer, heed_box inner) {
    return (outer.min.x <= inner.min.x) & (outer.min.y <= inner.min.y) & (outer.min.z <= inner.min.z) &
           (outer.max.x >= inner.max.x) & (outer.max.y >= inner.max.y) & (outer.max.z >= inner.max.z);
}

static inline float heed_box_longest_side(heed_box box) {
    return heed_max_float(heed_max_float(box.max.x - box.min.x, box.max.y - box.min.y), box.max.z - box.min.z);
}
