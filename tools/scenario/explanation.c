#include "scenario/explanation.h"

#include <math.h>

static view_explanation explain_view(const scenario_def* scenario, const heed_view* view, heed_explanation result) {
    static const char* const side_names[] = {
        [HEED_SIDE_NEAR] = "near",   [HEED_SIDE_FAR] = "far", [HEED_SIDE_LEFT] = "left",
        [HEED_SIDE_RIGHT] = "right", [HEED_SIDE_TOP] = "top", [HEED_SIDE_BOTTOM] = "bottom",
    };
    uint32_t band = heed_state_band(result.state);
    bool is_last_band = band == scenario->threshold_count;
    return (view_explanation){
        .result = result,
        .plane_name = result.plane >= 0 ? side_names[result.plane] : nullptr,
        .layers = view->layers,
        .counts = view->camera.kind != HEED_CAMERA_NONE ? view->counts : view->counts & HEED_COUNTS_DISTANCE,
        .band_start = band > 0 ? scenario->thresholds[band - 1] : 0,
        .band_end = is_last_band ? INFINITY : scenario->thresholds[band],
        .hysteresis = is_last_band ? 0 : scenario->hysteresis[band],
        .is_held = band != result.band_without_hysteresis,
    };
}

object_explanation explain_object(const scenario_def* scenario, const scenario_runner* runner,
                                  const frame_result* frame, uint32_t object) {
    if (object >= frame->object_count) {
        return (object_explanation){.presence = NOT_YET_ADDED};
    }
    if (frame->states[object] == STATE_REMOVED) {
        return (object_explanation){.presence = REMOVED};
    }
    object_explanation explanation = {.presence = PRESENT,
                                      .layers = scenario->objects[object].layers,
                                      .combined = frame->states[object],
                                      .view_count = frame->view_count};
    for (uint32_t i = 0; i < frame->view_count; i++) {
        explanation.views[i] = explain_view(scenario, &frame->views[i], runner_explain_object(runner, object, i));
        explanation.views[i].occluder = runner_find_occluder_index(runner, explanation.views[i].result.occluder);
    }
    return explanation;
}
