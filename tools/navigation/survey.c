#include "navigation/survey.h"

#include "common/program.h"

#include <stdlib.h>

constexpr uint32_t MAX_AGENTS = 1000;
/// In eye heights.
constexpr float AGENT_HEIGHT = 1.06f;

static scenario_object make_agent(heed_vec3 feet, float eye_height) {
    float radius = AGENT_RADIUS * eye_height;
    heed_box box = {{feet.x - radius, feet.y, feet.z - radius},
                    {feet.x + radius, feet.y + AGENT_HEIGHT * eye_height, feet.z + radius}};
    return (scenario_object){
        .bounds = {.is_box = true, .box = box}, .layers = SCENARIO_DEFAULT_LAYERS, .table = HEED_NO_TABLE};
}

static scenario_def plan_agents(const scenario_def* scenario, const level_floors* floors, float eye_height) {
    heed_vec3 feet[MAX_AGENTS];
    scenario_def agents = *scenario;
    agents.object_count = agents.initial_object_count = floors_scatter_agents(floors, feet, MAX_AGENTS);
    agents.objects = allocate(agents.object_count, sizeof *agents.objects);
    for (uint32_t i = 0; i < agents.object_count; i++) {
        agents.objects[i] = make_agent(feet[i], eye_height);
    }
    agents.frames = allocate(scenario->frame_count, sizeof *agents.frames);
    for (uint32_t i = 0; i < scenario->frame_count; i++) {
        agents.frames[i] = scenario->frames[i];
        agents.frames[i].object_count = agents.object_count;
    }
    return agents;
}

static void follow_walk(scenario_def* scenario, const level_floors* floors) {
    camera_pose* poses = allocate(scenario->frame_count, sizeof *poses);
    floors_plan_walk(floors, poses, scenario->frame_count);
    for (uint32_t i = 0; i < scenario->frame_count; i++) {
        heed_view* view = scenario->frames[i].views;
        heed_lens* lens = &view->camera.lens;
        view->reference = lens->position = poses[i].eye;
        lens->forward = poses[i].forward;
        lens->right = (heed_vec3){-lens->forward.z, 0, lens->forward.x};
    }
    free(poses);
}

static uint32_t count_out_of_bounds_frames(const scenario_def* scenario, const level_floors* floors) {
    uint32_t count = 0;
    for (uint32_t i = 1; i < scenario->frame_count; i++) {
        count +=
            !floors_allow_move(floors, scenario->frames[i - 1].views->reference, scenario->frames[i].views->reference);
    }
    return count;
}

[[noreturn]] static void reject_walk(const scenario_def* scenario, const level_survey* survey) {
    if (scenario->occluders.placement_count == 0) {
        reject_input("%s: --walk: expected an opaque, rigid mesh as a floor, got 0 among %u meshes", scenario->path,
                     scenario->object_count);
    }
    if (survey->floors.is_too_complex) {
        reject_input("%s: --walk: " TOO_COMPLEX_TEXT, scenario->path);
    }
    reject_input(
        "%s: --walk: expected a floor with headroom for an eye height of %g, got none; check --up and --eye-height",
        scenario->path, survey->level.eye_height);
}

level_survey survey_level(scenario_def* scenario, const level_summary* level, bool uses_walk) {
    level_survey survey = {.level = *level, .is_walk = uses_walk};
    level_floors* floors = floors_create(&scenario->occluders, &level->area, level->eye_height, &survey.floors);
    if (floors == nullptr) {
        if (uses_walk) {
            reject_walk(scenario, &survey);
        }
        return survey;
    }
    if (uses_walk) {
        follow_walk(scenario, floors);
    } else {
        survey.out_of_bounds_frame_count = count_out_of_bounds_frames(scenario, floors);
    }
    survey.agents = plan_agents(scenario, floors, level->eye_height);
    floors_destroy(floors);
    return survey;
}

void free_survey(level_survey* survey) {
    free(survey->agents.objects);
    free(survey->agents.frames);
}
