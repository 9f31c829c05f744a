#include "common/objects.h"

#include "common/program.h"

#include <math.h>
#include <stdlib.h>

constexpr double OUTLIER_FRACTION = 0.05;

static int compare_floats(const void* a, const void* b) {
    float left = *(const float*)a, right = *(const float*)b;
    return (left > right) - (left < right);
}

void sort_floats(float* numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_floats);
}

static bool is_finite(heed_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

bool bounds_are_finite(scenario_bounds bounds) {
    return bounds.is_box ? is_finite(bounds.box.min) && is_finite(bounds.box.max)
                         : is_finite(bounds.sphere.center) && isfinite(bounds.sphere.radius);
}

heed_box get_bounding_box(scenario_bounds bounds) {
    return bounds.is_box ? bounds.box : heed_box_from_sphere(bounds.sphere);
}

static float get_coordinate(heed_vec3 point, int axis) {
    return (float[]){point.x, point.y, point.z}[axis];
}

heed_box compute_trimmed_bounds(const scenario_object* objects, uint32_t count) {
    uint32_t outlier_count = count > 2 ? (uint32_t)ceil(count * OUTLIER_FRACTION) : 0;
    float *minima = allocate(count, sizeof *minima), *maxima = allocate(count, sizeof *maxima);
    float min[3], max[3];
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 0; i < count; i++) {
            heed_box box = get_bounding_box(objects[i].bounds);
            minima[i] = get_coordinate(box.min, axis);
            maxima[i] = get_coordinate(box.max, axis);
        }
        sort_floats(minima, count);
        sort_floats(maxima, count);
        min[axis] = minima[outlier_count];
        max[axis] = maxima[count - 1 - outlier_count];
    }
    free(minima);
    free(maxima);
    return (heed_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}
