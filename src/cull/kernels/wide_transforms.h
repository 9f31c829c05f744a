// Affine transforms, a lane to each. The file that includes this has chosen an instruction set.
#pragma once

#include "cull/kernels/wide_shapes.h"

typedef struct wide_transform {
    wide3 axes[3];
    wide3 translation;
} wide_transform;

HEED_INLINE wide3 load_row(const char* address, size_t stride, size_t row) {
    wide_float columns[4];
    wide_load_rows(address + row * 4 * sizeof(float), stride, columns);
    return (wide3){columns[0], columns[1], columns[2]};
}

HEED_INLINE wide_transform load_transform(const char* address, size_t stride) {
    return (wide_transform){{load_row(address, stride, 0), load_row(address, stride, 1), load_row(address, stride, 2)},
                            load_row(address, stride, 3)};
}

HEED_INLINE wide3 transform_point(const wide_transform* transform, wide3 point) {
    wide3 sum = wide3_add(wide3_scale(transform->axes[0], point.x), wide3_scale(transform->axes[1], point.y));
    return wide3_add(wide3_add(sum, wide3_scale(transform->axes[2], point.z)), transform->translation);
}

HEED_INLINE wide3 compute_axis_sizes(const wide3 axes[3]) {
    return (wide3){wide3_size(axes[0]), wide3_size(axes[1]), wide3_size(axes[2])};
}

/// A bound on the rounding error of transforming any point whose coordinates are within `extent`.
HEED_INLINE wide_float compute_transform_slack(const wide_transform* transform, wide3 extent) {
    wide_float size =
        wide_add(wide3_dot(compute_axis_sizes(transform->axes), extent), wide3_size(transform->translation));
    return wide_scale(size, HEED_SLACK / 4);
}

/// The transform's maximum scale of any length: Gershgorin's bound on the Gram matrix of its axes.
HEED_INLINE wide_float compute_transform_max_scale(const wide_transform* transform) {
    const wide3* axes = transform->axes;
    wide_float xy = wide_abs(wide3_dot(axes[0], axes[1]));
    wide_float yz = wide_abs(wide3_dot(axes[1], axes[2]));
    wide_float zx = wide_abs(wide3_dot(axes[2], axes[0]));
    wide_float x = wide3_sum((wide3){wide3_dot(axes[0], axes[0]), xy, zx});
    wide_float y = wide3_sum((wide3){wide3_dot(axes[1], axes[1]), xy, yz});
    wide_float z = wide3_sum((wide3){wide3_dot(axes[2], axes[2]), yz, zx});
    wide_float square = wide_nan_where(wide_either_is_nan(wide_add(x, y), z), wide_max(wide_max(x, y), z));
    // FLT_MIN stands in for whatever underflowed.
    return wide_scale(wide_sqrt(wide_offset(square, FLT_MIN)), 1 + HEED_SLACK);
}
