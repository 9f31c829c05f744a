#include "cli/advice.h"

#include "common/objects.h"
#include "common/program.h"

#include <math.h>
#include <stdarg.h>

/// A fraction of the objects in the frustum. Below it, the report explains why so little is occluded.
constexpr double LOW_OCCLUDED_FRACTION = 0.1;
/// A mesh that is longer than this fraction of the level is seldom hidden whole.
constexpr float LARGE_MESH_FRACTION = 0.5f;
/// A level that is thinner along Z than this fraction of both its other sizes may lie on its side.
constexpr float MAX_Z_UP_THICKNESS = 0.5f;
constexpr double MAX_OUT_OF_BOUNDS_FRACTION = 0.2;
constexpr double MIN_REACHABLE_FRACTION = 0.9;

PRINTF_LIKE(1) static void print_note(const char* format, ...) {
    printf("note        ");
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n");
}

// ---- Why little is hidden ----
// Each returns whether it has found a reason.

static float get_horizontal_length(heed_box box) {
    return fmaxf(box.max.x - box.min.x, box.max.z - box.min.z);
}

static bool report_large_meshes(const scenario_def* scenario) {
    if (scenario->object_count == 1) {
        print_note("The model is one mesh, and heed hides only whole meshes. Split it by room or by block.");
        return true;
    }
    float limit =
        LARGE_MESH_FRACTION * get_horizontal_length(compute_trimmed_bounds(scenario->objects, scenario->object_count));
    uint32_t count = 0;
    double triangles = 0, all_triangles = 0;
    for (const scenario_object* mesh = scenario->objects; mesh < scenario->objects + scenario->object_count; mesh++) {
        bool is_large = get_horizontal_length(mesh->bounds.box) > limit;
        count += is_large;
        triangles += is_large ? mesh->triangle_count : 0;
        all_triangles += mesh->triangle_count;
    }
    if (2 * triangles <= all_triangles) {
        return false;
    }
    print_note("%.0f%% of the triangles are in meshes that span half the level (%u of %u), and heed hides only whole "
               "meshes.",
               100 * triangles / all_triangles, count, scenario->object_count);
    return true;
}

static bool report_missing_occluders(const scenario_def* scenario, const model_summary* model) {
    static const char* const reasons[MESH_ROLE_COUNT] = {
        [MESH_HIDDEN] = "the file marks them as hidden",
        [MESH_WITHOUT_TRIANGLES] = "they have only points or lines",
        [MESH_DEFORMS] = "they are skinned or morphed",
    };
    if (model->role_counts[MESH_SEE_THROUGH] > 0) {
        print_note("%u of %u meshes hide nothing, because %u of %u materials are blended, masked or see-through.",
                   model->role_counts[MESH_SEE_THROUGH], scenario->object_count, model->see_through_material_count,
                   model->material_count);
    }
    for (int role = 0; role < MESH_ROLE_COUNT; role++) {
        if (reasons[role] != nullptr && model->role_counts[role] > 0) {
            print_note("%u of %u meshes hide nothing, because %s.", model->role_counts[role], scenario->object_count,
                       reasons[role]);
        }
    }
    return model->role_counts[MESH_OCCLUDES] < scenario->object_count;
}

static void explain_low_occlusion(const scenario_def* scenario, const level_survey* survey,
                                  occluded_fractions occluded) {
    bool hides_few_meshes = fmin(occluded.objects, occluded.triangles) < LOW_OCCLUDED_FRACTION;
    bool hides_few_agents = survey->agents.object_count > 0 && occluded.agents < LOW_OCCLUDED_FRACTION;
    if (!hides_few_meshes && !hides_few_agents) {
        return;
    }
    bool are_meshes_large = hides_few_meshes && report_large_meshes(scenario);
    if (report_missing_occluders(scenario, &survey->level.model)) {
        return;
    }
    if (hides_few_agents) {
        print_note("Few agents are behind anything: the level is open, or its walls face away from the camera.");
    } else if (!are_meshes_large) {
        print_note("Few meshes, or few of the detailed ones, are wholly behind others. --pictures shows what is kept.");
    }
}

// ---- Reliability of the figures ----

static void report_floor_problems(const scenario_def* scenario, const level_survey* survey) {
    heed_box box = survey->level.area.box;
    if (box.max.z - box.min.z < MAX_Z_UP_THICKNESS * fminf(box.max.x - box.min.x, box.max.y - box.min.y)) {
        print_note("The level is tall and thin. If it lies on its side, try --up %s.",
                   survey->level.model.up == UP_AXIS_Z ? "y" : "z");
    }
    if (scenario->occluders.placement_count == 0) {
        print_note("There are no agents, because they need an opaque floor.");
    } else if (survey->floors.is_too_complex) {
        print_note("There are no agents: " TOO_COMPLEX_TEXT ".");
    } else if (survey->agents.object_count == 0) {
        print_note("There are no agents: no floor has room for an eye height of %.3g. Check --up and --eye-height.",
                   survey->level.eye_height);
    } else if (survey->floors.cropped_size > 0) {
        print_note("The level is large for its eye height, so the agents and a walk keep to an area %.4g across.",
                   survey->floors.cropped_size);
    }
}

static void report_camera_problems(const scenario_def* scenario, const level_survey* survey) {
    if (survey->out_of_bounds_frame_count > MAX_OUT_OF_BOUNDS_FRACTION * scenario->frame_count) {
        print_note("The flight is a poor guide: in %u of %u frames it is off the floors or crosses a wall. Try --walk.",
                   survey->out_of_bounds_frame_count, scenario->frame_count);
    }
    if (survey->is_walk && survey->floors.reachable_fraction < MIN_REACHABLE_FRACTION) {
        print_note("The walk can reach %.0f%% of the floor. It opens no doors, and takes no lifts or jumps.",
                   100 * survey->floors.reachable_fraction);
    }
}

void print_advice(const scenario_def* scenario, const level_survey* survey, occluded_fractions occluded) {
    explain_low_occlusion(scenario, survey, occluded);
    report_floor_problems(scenario, survey);
    report_camera_problems(scenario, survey);
}
