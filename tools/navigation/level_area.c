#include "navigation/level_area.h"

#include "common/program.h"

#include <math.h>
#include <stdlib.h>

constexpr size_t TRIANGLE_SAMPLE_COUNT = 4096;
constexpr size_t CORNER_COUNT = 3 * TRIANGLE_SAMPLE_COUNT;
/// On each side.
constexpr size_t OUTLIER_COUNT = CORNER_COUNT / 200;

static void include_triangles(level_area* area, const occluder_set* occluders) {
    float (*axes)[CORNER_COUNT] = allocate(3, sizeof *axes);
    heed_vec3* corners = sample_triangles(occluders, TRIANGLE_SAMPLE_COUNT);
    for (size_t i = 0; i < CORNER_COUNT; i++) {
        axes[0][i] = corners[i].x;
        axes[1][i] = corners[i].y;
        axes[2][i] = corners[i].z;
    }
    free(corners);
    for (int axis = 0; axis < 3; axis++) {
        sort_floats(axes[axis], CORNER_COUNT);
    }
    size_t low = OUTLIER_COUNT, high = CORNER_COUNT - 1 - OUTLIER_COUNT;
    heed_box triangles = {{axes[0][low], axes[1][low], axes[2][low]}, {axes[0][high], axes[1][high], axes[2][high]}};
    area->box = heed_box_merge(area->box, triangles);
    area->main_floor = (heed_vec3){axes[0][CORNER_COUNT / 2], axes[1][CORNER_COUNT / 4], axes[2][CORNER_COUNT / 2]};
    free(axes);
}

level_area measure_level_area(const scenario_object* objects, uint32_t object_count, const occluder_set* occluders) {
    level_area area = {.box = compute_trimmed_bounds(objects, object_count)};
    if (occluders->placement_count > 0) {
        include_triangles(&area, occluders);
    }
    area.search_box = area.box;
    for (uint32_t i = 0; i < object_count; i++) {
        area.search_box.min.y = fminf(area.search_box.min.y, objects[i].bounds.box.min.y);
        area.search_box.max.y = fmaxf(area.search_box.max.y, objects[i].bounds.box.max.y);
    }
    return area;
}
