#include "navigation/flight.h"

#include "common/objects.h"
#include "common/program.h"
#include "navigation/eye_height.h"
#include "scenario/view.h"

#include <math.h>
#include <stdlib.h>

#define FRAME_COUNT 300
#define FOV_Y ((float)(M_PI / 3))
#define ASPECT (16.0f / 9)

/// In half-lengths of the level. The flight starts and ends outside it, so that even a lone mesh comes and goes.
#define PATH_HALF_LENGTH 1.1
/// In half-widths of the level.
#define SWAY 0.6
#define SWAY_ANGLE (3 * M_PI)
/// In eye heights.
#define HEADROOM 1.25
/// A level with no extent still needs a camera.
#define MIN_SIZE 1e-6
/// In eye heights. It keeps the near plane out of a wall that a walk passes closely.
#define NEAR_DISTANCE 0.01

enum {
    X,
    Y,
    Z
};

typedef struct level_extent {
    double center[3], half[3];
    double radius;
} level_extent;

static level_extent measure_level(const scenario_object* objects, uint32_t count) {
    heed_box box = compute_trimmed_bounds(objects, count);
    double low[] = {box.min.x, box.min.y, box.min.z}, high[] = {box.max.x, box.max.y, box.max.z};
    level_extent level;
    for (int axis = X; axis <= Z; axis++) {
        level.center[axis] = (low[axis] + high[axis]) / 2;
        level.half[axis] = (high[axis] - low[axis]) / 2;
    }
    level.radius = fmax(hypot(hypot(level.half[X], level.half[Y]), level.half[Z]), MIN_SIZE);
    return level;
}

/// `progress` runs from 0 to 1. The camera looks along its path. It has no far plane, so whatever could be seen counts.
static heed_result get_lens(const level_extent* level, double progress, float eye_height, heed_lens* lens) {
    int along = level->half[X] >= level->half[Z] ? X : Z, across = along == X ? Z : X;
    double half_length = PATH_HALF_LENGTH * fmax(level->half[along], level->radius / 2),
           sway = SWAY * level->half[across];
    double position[3] = {level->center[X], level->center[Y], level->center[Z]}, heading[3] = {};
    position[along] += half_length * (2 * progress - 1);
    position[across] += sway * cos(SWAY_ANGLE * progress);
    heading[along] = 2;
    heading[across] = -sway / half_length * SWAY_ANGLE * sin(SWAY_ANGLE * progress);

    // Aim at the origin and move afterwards: far from it, a nearby target could round to the position.
    float near_distance = (float)fmin(NEAR_DISTANCE * eye_height, level->radius / 1000);
    heed_result result = heed_lens_look_at((heed_vec3){0, 0, 0}, (heed_vec3){(float)heading[X], 0, (float)heading[Z]},
                                           (heed_vec3){0, 1, 0}, FOV_Y, ASPECT, near_distance, INFINITY, lens);
    lens->position = (heed_vec3){(float)position[X], (float)position[Y], (float)position[Z]};
    heed_frustum frustum;
    return result == HEED_OK ? heed_frustum_from_lens(lens, &frustum) : result;
}

/// Walls hide little from above the roofs or under the ground. Without any floor, the lenses stay at mid height.
static void lower_to_eye_height(const level_overview* overview, const level_summary* level,
                                heed_lens lenses[FRAME_COUNT]) {
    float floors[FRAME_COUNT], found_floors[FRAME_COUNT];
    uint32_t found_count = 0;
    for (uint32_t i = 0; i < FRAME_COUNT; i++) {
        heed_vec3 point = {lenses[i].position.x, level->area.main_floor.y, lenses[i].position.z};
        floors[i] = overview_find_floor(overview, point, HEADROOM * level->eye_height);
        if (!isnan(floors[i])) {
            found_floors[found_count++] = floors[i];
        }
    }
    sort_floats(found_floors, found_count);
    for (uint32_t i = 0; i < FRAME_COUNT && found_count > 0; i++) {
        lenses[i].position.y = (isnan(floors[i]) ? found_floors[found_count / 2] : floors[i]) + level->eye_height;
    }
}

scenario_def plan_flight(const char* model_path, up_axis up, float eye_height, level_summary* summary) {
    uint32_t count;
    occluder_set occluders = {};
    scenario_object* objects = read_model(model_path, (model_options){.up = up}, &count, &occluders, &summary->model);
    summary->area = measure_level_area(objects, count, &occluders);
    level_overview* overview = overview_create(&occluders, &summary->area);
    summary->is_eye_height_guessed = eye_height == 0;
    summary->eye_height = eye_height > 0 ? eye_height : guess_eye_height(overview, summary->area.box);
    level_extent level = measure_level(objects, count);
    scenario_def scenario = {
        .path = model_path,
        .thresholds = {(float)(level.radius / 6), (float)(level.radius / 2), (float)level.radius},
        .threshold_count = 3,
        .objects = objects,
        .object_count = count,
        .initial_object_count = count,
        .occluders = occluders,
        .frames = allocate(FRAME_COUNT, sizeof *scenario.frames),
        .frame_count = FRAME_COUNT,
    };
    heed_lens lenses[FRAME_COUNT];
    for (uint32_t i = 0; i < FRAME_COUNT; i++) {
        if (get_lens(&level, i / (FRAME_COUNT - 1.0), summary->eye_height, &lenses[i]) != HEED_OK) {
            reject_input("%s: expected a level small enough for a camera with 32-bit coordinates, got a radius of %g "
                         "around [%g, %g, %g]",
                         model_path, level.radius, level.center[X], level.center[Y], level.center[Z]);
        }
    }
    lower_to_eye_height(overview, summary, lenses);
    overview_destroy(overview);
    for (uint32_t i = 0; i < FRAME_COUNT; i++) {
        heed_view* view = allocate(1, sizeof *view);
        *view = heed_lens_view(&lenses[i]);
        set_default_resolution(view, &occluders);
        scenario.frames[i] = (scenario_frame){.object_count = count, .views = view, .view_count = 1};
    }
    return scenario;
}
