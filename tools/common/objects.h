// The objects that a scenario lists or a model provides, and their extent.
#pragma once

#include "heed/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct scenario_bounds {
    bool is_box;
    union {
        heed_sphere sphere;
        heed_box box;
    };
} scenario_bounds;

constexpr uint32_t SCENARIO_DEFAULT_LAYERS = 1u;

typedef struct scenario_object {
    scenario_bounds bounds;
    uint32_t layers;
    bool is_static;
    /// The index of its table of levels, or HEED_NO_TABLE.
    uint16_t table;
    /// Those of the model's mesh that it stands for, or 0.
    uint32_t triangle_count;
} scenario_object;

bool bounds_are_finite(scenario_bounds bounds);

void sort_floats(float* numbers, size_t count);

heed_box get_bounding_box(scenario_bounds bounds);

/// Excludes the 5% of objects that extend farthest on each side, so that a huge ground or sky does not set the
/// scale. There is at least one object.
heed_box compute_trimmed_bounds(const scenario_object* objects, uint32_t count);

#ifdef __cplusplus
}
#endif
