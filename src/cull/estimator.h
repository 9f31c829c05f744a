// An estimator is a view prepared for a quicker test of visibility alone.
//
// An estimate is an object's signed distance from the planes, worked out with fused multiplies where the CPU has them.
// It takes two thirds of the time of the full test, but rounds differently. So it counts only if it is further from 0
// than its own error plus the object's slack, and then the two must agree. If any estimate in a tile is closer than
// that, or any bounds are bad, the tile gets the full test. That is rare.
#pragma once

#include "cull/kernel.h"

/// For spheres, in a symmetric frustum.
typedef struct heed_sphere_estimator {
    heed_plane forward;
    float near_depth, far_depth;
    heed_side_pair across, upward;
    /// All four sides meet at the reference point, as they do for a player with no margin. Their offsets may then be
    /// left out.
    bool has_apex;
} heed_sphere_estimator;

/// Planes are in the world's own coordinates, which saves making each object relative to the reference point.
/// The kernels write to it, so each thread needs its own.
struct heed_estimator {
    /// An estimate is undecided if its magnitude is within absolute_error + relative_error * the object's size.
    float absolute_error, relative_error;
    /// After a failure, the kernels skip estimates for some tiles. The number doubles with each failure in a row.
    uint32_t tiles_to_skip, next_tiles_to_skip;
    heed_sphere_estimator spheres;
    /// For boxes. A view with fewer than six planes repeats its first.
    heed_plane planes[6];
};

/// Returns `estimator`, or null if there are no estimates for such a view and shape.
heed_estimator* heed_make_estimator(const heed_classifier* classifier, heed_shape shape, heed_estimator* estimator);
