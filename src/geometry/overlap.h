// The exact overlap test for spheres and boxes, which the single tests and the world's queries share.
#pragma once

#include "base/compiler.h"
#include "geometry/shape.h"

/// More than the relative error of the dozen double operations that compare two squared distances.
#define DOUBLE_SLACK 0x1p-48

/// False if a radius is NaN, as it is for an invalid shape.
HEED_INLINE bool rounded_boxes_are_disjoint(rounded_box a, rounded_box b) {
    double gap_squared = 0;
    HEED_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        // The intervals overlap from `start` to `end`, or have a gap if those are in reverse order.
        double end = a.max[axis] < b.max[axis] ? a.max[axis] : b.max[axis];
        double start = a.min[axis] > b.min[axis] ? a.min[axis] : b.min[axis];
        double difference = start - end;
        double gap = difference > 0 ? difference : 0;
        gap_squared += gap * gap;
    }
    double radii = a.radius + b.radius;
    return gap_squared > radii * radii * (1 + DOUBLE_SLACK);
}
