#include "cli/output.h"
#include "scenario/explanation.h"
#include "scenario/view.h"

#include <math.h>
#include <stdio.h>

// ---- What counts as a change ----
// Distances do not, nor does the nearest plane of a visible object: a moving camera changes them all the time.

static bool view_has_changed(const view_explanation* previous, const view_explanation* current) {
    return current->result.state != previous->result.state || current->result.cause != previous->result.cause ||
           (current->result.cause == HEED_CAUSE_PLANE && current->result.plane != previous->result.plane) ||
           is_hiding_pending(current) != is_hiding_pending(previous) || current->is_held != previous->is_held ||
           current->counts != previous->counts;
}

static bool has_changed(const object_explanation* previous, const object_explanation* current) {
    bool changed = current->presence != previous->presence || current->view_count != previous->view_count;
    for (uint32_t i = 0; i < current->view_count && !changed; i++) {
        changed = view_has_changed(&previous->views[i], &current->views[i]);
    }
    return changed;
}

// ---- Printing ----

static const char* get_visibility_name(heed_state state) {
    return heed_state_is_visible(state) ? "visible" : "hidden";
}

static void print_cause(const view_explanation* view, uint32_t object_layers) {
    const heed_explanation* result = &view->result;
    printf("%s, because %s", get_visibility_name(result->state), heed_cause_text(result->cause));
    if (result->cause == HEED_CAUSE_LAYER) {
        printf(": the object has 0x%x, and the view 0x%x", object_layers, view->layers);
    } else if (result->cause == HEED_CAUSE_PLANE) {
        printf(": the %s plane, by %g", view->plane_name, result->plane_distance);
    } else if (is_hiding_pending(view)) {
        printf(": it is behind occluder %u, but hiding lags or has reached occlusion_limit", (uint32_t)view->occluder);
    } else if (view->occluder >= 0) {
        printf(": number %u is one", (uint32_t)view->occluder);
    } else if (result->cause == HEED_CAUSE_IN_VIEW && view->plane_name != nullptr) {
        printf(": %g from leaving by the %s plane", fabsf(result->plane_distance), view->plane_name);
    }
}

static void print_band(const view_explanation* view) {
    const heed_explanation* result = &view->result;
    printf("distance %g, scaled %g: band %u", result->distance, result->scaled_distance,
           heed_state_band(result->state));
    if (result->cause == HEED_CAUSE_LAYER) {
        printf(", the last, because of its layers");
    } else {
        printf(", from %g to %g", view->band_start, view->band_end);
    }
    if (view->is_held) {
        printf(", held out of band %u by hysteresis until %g", result->band_without_hysteresis,
               view->band_end + view->hysteresis);
    }
}

static void print_frame(uint32_t frame_index, const object_explanation* explanation) {
    printf("\nframe %u: ", frame_index);
    if (explanation->presence != PRESENT) {
        puts(explanation->presence == REMOVED ? "it has been removed" : "it does not exist yet");
        return;
    }
    printf("%s in band %u%s\n", get_visibility_name(explanation->combined), heed_state_band(explanation->combined),
           explanation->view_count == 0 ? ", because there are no views" : "");
    for (uint32_t i = 0; i < explanation->view_count; i++) {
        const view_explanation* view = &explanation->views[i];
        printf("  view %u, which counts for %s\n    ", i, counts_names[view->counts]);
        print_cause(view, explanation->layers);
        printf("\n    ");
        print_band(view);
        printf("\n");
    }
}

void print_history(const scenario_def* scenario, scenario_runner* runner, uint32_t object) {
    printf("object %u, in each frame where the answer changes\n", object);
    object_explanation previous = {};
    for (uint32_t frame_index = 0; frame_index < scenario->frame_count; frame_index++) {
        frame_result frame = runner_step(runner);
        object_explanation current = explain_object(scenario, runner, &frame, object);
        if (frame_index == 0 || has_changed(&previous, &current)) {
            print_frame(frame_index, &current);
        }
        previous = current;
    }
}
