#include "cli/output.h"
#include "common/program.h"
#include "scenario/explanation.h"
#include "scenario/view.h"

#include <float.h>
#include <math.h>

static const char* format_bool(bool value) {
    return value ? "true" : "false";
}

static void print_state(heed_state state) {
    printf("\"visible\": %s, \"band\": %u", format_bool(heed_state_is_visible(state)), heed_state_band(state));
}

// ---- Explanations ----

/// JSON has no infinity.
static void print_distance(const char* key, float distance) {
    if (isfinite(distance)) {
        printf(", \"%s\": %.*g", key, FLT_DECIMAL_DIG, distance);
    } else {
        printf(", \"%s\": null", key);
    }
}

/// A switch, so that the compiler points here when the library gains a cause.
static const char* get_cause_name(heed_cause cause) {
    switch (cause) {
    case HEED_CAUSE_IN_VIEW:
        return "in_view";
    case HEED_CAUSE_NO_PLANES:
        return "no_planes";
    case HEED_CAUSE_ALWAYS_VISIBLE:
        return "always_visible";
    case HEED_CAUSE_LAYER:
        return "layer";
    case HEED_CAUSE_BEYOND_LAST_BAND:
        return "beyond_last_band";
    case HEED_CAUSE_PLANE:
        return "plane";
    case HEED_CAUSE_CORNER:
        return "corner";
    case HEED_CAUSE_OCCLUDED:
        return "occluded";
    case HEED_CAUSE_SHADOW_UNSEEN:
        return "shadowUnseen";
    }
    return "unknown";
}

static void print_view_explanation(const view_explanation* view) {
    const heed_explanation* result = &view->result;
    print_state(result->state);
    printf(", \"cause\": \"%s\", \"counts\": \"%s\", \"layers\": %u", get_cause_name(result->cause),
           counts_names[view->counts], view->layers);
    if (view->plane_name != nullptr) {
        printf(", \"plane\": \"%s\"", view->plane_name);
        print_distance("plane_distance", result->plane_distance);
    }
    print_distance("distance", result->distance);
    print_distance("scaled_distance", result->scaled_distance);
    print_distance("band_start", view->band_start);
    print_distance("band_end", view->band_end);
    print_distance("hysteresis", view->hysteresis);
    printf(", \"held\": %s", format_bool(view->is_held));
    if (view->occluder >= 0) {
        printf(", \"%s\": %u", is_hiding_pending(view) ? "pending_occluder" : "occluder", (uint32_t)view->occluder);
    }
}

static void print_explanation(uint32_t object, const object_explanation* explanation) {
    static const char* const statuses[] = {
        [NOT_YET_ADDED] = "not_yet_added", [PRESENT] = "present", [REMOVED] = "removed"};
    printf(", \"explain\": {\"object\": %u, \"status\": \"%s\"", object, statuses[explanation->presence]);
    if (explanation->presence == PRESENT) {
        printf(", \"layers\": %u, ", explanation->layers);
        print_state(explanation->combined);
        printf(", \"views\": [");
        for (uint32_t i = 0; i < explanation->view_count; i++) {
            printf("%s{", i > 0 ? ", " : "");
            print_view_explanation(&explanation->views[i]);
            printf("}");
        }
        printf("]");
    }
    printf("}");
}

// ---- Frames ----

static void print_objects(const frame_result* frame, outcome selected_outcome) {
    const char* separator = "";
    for (uint32_t i = 0; i < frame->object_count; i++) {
        if (get_outcome(frame, i) == selected_outcome) {
            printf("%s%u", separator, i);
            separator = ", ";
        }
    }
}

static void print_bands(const frame_result* frame) {
    for (uint32_t i = 0; i < frame->object_count; i++) {
        const char* separator = i > 0 ? ", " : "";
        if (frame->states[i] == STATE_REMOVED) {
            printf("%snull", separator);
        } else {
            printf("%s%u", separator, heed_state_band(frame->states[i]));
        }
    }
}

static void print_levels(const frame_result* frame, const uint8_t* levels) {
    for (uint32_t i = 0; i < frame->object_count; i++) {
        const char* separator = i > 0 ? ", " : "";
        if (levels[i] == LEVEL_NOT_DRAWN) {
            printf("%snull", separator);
        } else {
            printf("%s%u", separator, levels[i]);
        }
    }
}

static void print_events(const frame_result* frame) {
    for (uint32_t i = 0; i < frame->event_count; i++) {
        heed_change change = frame->events[i].change;
        printf("%s{\"object\": %u, %s", i > 0 ? ", " : "", frame->events[i].object,
               heed_is_first(change) ? "\"first\": true, " : "");
        print_state(change.current);
        printf("}");
    }
}

void print_json_lines(const scenario_def* scenario, scenario_runner* runner, uint32_t explained_object) {
    for (uint32_t frame_index = 0; frame_index < scenario->frame_count; frame_index++) {
        frame_result frame = runner_step(runner);
        printf("{\"frame\": %u, \"visible\": [", frame_index);
        print_objects(&frame, OUTCOME_VISIBLE);
        if (scenario->occluders.placement_count > 0) {
            printf("], \"occluded\": [");
            print_objects(&frame, OUTCOME_OCCLUDED);
        }
        printf("], \"bands\": [");
        print_bands(&frame);
        if (scenario->has_details) {
            printf("], \"levels\": [");
            print_levels(&frame, runner_get_levels(runner));
        }
        printf("], \"events\": [");
        print_events(&frame);
        printf("], \"update_us\": %.3f", frame.microseconds);
        if (explained_object != NO_OBJECT) {
            object_explanation explanation = explain_object(scenario, runner, &frame, explained_object);
            print_explanation(explained_object, &explanation);
        }
        printf("}\n");
        flush_output();
    }
}
