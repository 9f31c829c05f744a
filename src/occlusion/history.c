#include "occlusion/history.h"

#include "occlusion/buffer.h"

/// These are fractions of the window. The picture moves this far in one update only at a cut.
#define CUT_SPEED 0.1f
/// A slower move is a cut too if it is this fast, and JUMP_RATIO times as fast as the recent ones. So is a step of the
/// eye that is as much longer than the recent ones, and this fraction of a typical depth.
#define JUMP_SPEED 0.02f
#define JUMP_STEP 0.002f
#define JUMP_RATIO 8
/// A selection is renewed once the picture has moved this far, or has left the selection's window by MAX_OVERSHOOT.
#define MAX_DISPLACEMENT 0.15f
#define MAX_OVERSHOOT 0.01f

enum {
    /// The most updates that a selection serves. With HEED_RETEST_PHASES, it sets how long hiding may lag.
    SELECTION_PERIOD = 6,
    /// The same after backing off. Visible objects are then retested only with a new selection.
    BACKED_OFF_PERIOD = 8,
    /// A selection that costs fewer work units is made in every update, and fewer visible objects are always retested.
    MIN_REUSED_COST = 2000,
    MIN_LAGGING_COUNT = 128,
    COST_PER_RETEST = 12,
    /// A view backs off once its selection has cost this many work units for each hidden object, for this many updates.
    MAX_COST_PER_HIDDEN_OBJECT = 1000,
    BACK_OFF_DELAY = 16,
    /// The camera's motion is measured at the mean depth of this many of the thickest polygons.
    DEPTH_SAMPLE_COUNT = 32,
};

_Static_assert(SELECTION_PERIOD - 1 + HEED_RETEST_PHASES - 1 <= 8, "Hiding lags by at most 8 updates");

/// How the picture has moved in one update.
typedef struct picture_motion {
    /// In pixels, at each side of the window, for the corner that has moved furthest inward.
    heed_rectangle sides;
    /// The fastest corner's move, as a fraction of the window. It is infinite if it cannot be measured.
    float speed;
    /// How far the eye has moved, as a fraction of the typical depth.
    float step;
} picture_motion;

/// Keeps the last value while there are no polygons.
static float update_typical_inverse_depth(heed_depth_buffer* buffer) {
    const heed_polygon_set* set = &buffer->view.polygons;
    uint32_t count = heed_min(set->count, DEPTH_SAMPLE_COUNT);
    float sum = 0, unit_depth = buffer->view.projection.has_perspective ? 1 : -1;
    for (uint32_t i = 0; i < count; i++) {
        sum += set->polygons[set->index.order[i]].min_inverse_depth;
    }
    float typical = count > 0 ? sum / (float)count : buffer->history.typical_inverse_depth;
    return buffer->history.typical_inverse_depth = typical * unit_depth > 0 ? typical : unit_depth;
}

/// Follows the points at the corners of the last update's window, at a typical depth, into the new one.
static picture_motion measure_picture_motion(const heed_occlusion_view* last, float inverse_depth,
                                             const heed_projection* next) {
    const dplane* rows = last->projection.rows;
    const float* half_size = next->half_size;

    dplane depth_plane =
        last->projection.has_perspective ? dplane_scale(rows[HEED_ROW_W], inverse_depth) : rows[HEED_ROW_NEAR];
    depth_plane.offset -= last->projection.has_perspective ? 1 : inverse_depth;
    dvec3 shift = dvec3_sub(dvec3_from_float(last->projection.origin), dvec3_from_float(next->origin));
    picture_motion motion = {{{-INFINITY, -INFINITY}, {INFINITY, INFINITY}}, 0, 0};
    double depth_unit = last->projection.has_perspective ? 1 / (double)inverse_depth : -(double)inverse_depth;
    motion.step = (float)fmin(dvec3_length(shift) / depth_unit, 1e6);
    for (int corner = 0; corner < 4; corner++) {
        double from[2] = {corner & 1 ? half_size[0] : -half_size[0], corner & 2 ? half_size[1] : -half_size[1]};
        dvec3 point =
            heed_intersect_planes(dplane_add_scaled(rows[HEED_ROW_X], rows[HEED_ROW_W], -from[0]),
                                  dplane_add_scaled(rows[HEED_ROW_Y], rows[HEED_ROW_W], -from[1]), depth_plane);
        dvec3 moved = dvec3_add(point, shift);
        double w = dplane_distance(next->rows[HEED_ROW_W], moved);
        // An orthographic camera can move along its axis, and an oblique one its near plane, without moving the
        // picture.
        double depth = dplane_distance(rows[HEED_ROW_NEAR], point);
        double depth_change = fabs(dplane_distance(next->rows[HEED_ROW_NEAR], moved) - depth);
        double depth_speed = depth_change / (4 * fmax(fabs(depth), dvec3_length(point)));
        for (int axis = 0; axis < 2; axis++) {
            double move = dplane_distance(next->rows[axis], moved) / w - from[axis];
            double speed = fabs(move) / (2 * half_size[axis]);
            if (!(w > 0 && speed + depth_speed < 1e6)) {
                return (picture_motion){.speed = INFINITY};
            }
            motion.speed = heed_max_float(motion.speed, (float)fmax(speed, depth_speed));
            if (from[axis] < 0) {
                motion.sides.low[axis] = heed_max_float(motion.sides.low[axis], (float)move);
            } else {
                motion.sides.high[axis] = heed_min_float(motion.sides.high[axis], (float)move);
            }
        }
    }
    return motion;
}

/// Adds to the displacement. Returns whether the selection's window, moved by that, still serves.
static bool accumulate_displacement(heed_depth_buffer* buffer, const picture_motion* motion) {
    heed_rectangle* displacement = &buffer->history.displacement;
    const heed_rectangle* window = &buffer->selection.window;
    bool is_within = true;
    for (int axis = 0; axis < 2; axis++) {
        float half_size = buffer->view.projection.half_size[axis];
        float low = displacement->low[axis] += motion->sides.low[axis];
        float high = displacement->high[axis] += motion->sides.high[axis];
        float overshoot = half_size + heed_max_float(window->low[axis] + low, -(window->high[axis] + high));
        is_within &= overshoot < 2 * half_size * MAX_OVERSHOOT &&
                     heed_max_float(fabsf(low), fabsf(high)) < 2 * half_size * MAX_DISPLACEMENT;
    }
    return is_within;
}

/// Widens the selection's window to where the camera will look if it keeps up its motion.
static void widen_selection_window(heed_rectangle* window, const picture_motion* motion, uint32_t period) {
    float update_count = heed_min_float((float)(period - 1), floorf(MAX_DISPLACEMENT / motion->speed));
    for (int axis = 0; axis < 2; axis++) {
        window->low[axis] -= 1.2f * update_count * heed_max_float(motion->sides.low[axis], 0);
        window->high[axis] -= 1.2f * update_count * heed_min_float(motion->sides.high[axis], 0);
    }
}

/// Returns whether the motion is a cut, and remembers it for the next update.
static bool detect_cut(heed_occlusion_history* history, const picture_motion* motion) {
    bool is_cut = motion->speed > CUT_SPEED ||
                  (motion->speed > JUMP_SPEED && motion->speed > JUMP_RATIO * history->recent_speed) ||
                  (motion->step > JUMP_STEP && motion->step > JUMP_RATIO * history->recent_step);
    bool is_measured = motion->speed < CUT_SPEED;
    history->recent_speed = is_measured ? heed_max_float(motion->speed, history->recent_speed / 2) : 0;
    history->recent_step = is_measured ? heed_max_float(motion->step, history->recent_step / 2) : 0;
    return is_cut;
}

static void retest_next_phases(heed_occlusion_history* history, bool must_retest_all) {
    uint32_t next_phase = history->is_backed_off ? 0 : 1u << history->update_count % HEED_RETEST_PHASES;
    must_retest_all |= history->last_counts.visible_count < MIN_LAGGING_COUNT;
    history->retested_phases = must_retest_all ? HEED_ALL_RETEST_PHASES : next_phase;
    history->stale_phases &= ~history->retested_phases;
    history->update_count++;
}

static uint32_t get_selection_period(const heed_occlusion_history* history) {
    return history->is_backed_off ? BACKED_OFF_PERIOD : SELECTION_PERIOD;
}

/// Ages the selection, and returns whether it has to be renewed.
static bool is_selection_due(heed_depth_buffer* buffer, const heed_scene* scene, const picture_motion* motion) {
    heed_occlusion_history* history = &buffer->history;
    return history->is_cut || ++history->selection_age >= get_selection_period(history) ||
           buffer->selection.total.cost < MIN_REUSED_COST || !accumulate_displacement(buffer, motion) ||
           (history->scene_revision != scene->revision &&
            !heed_selection_is_valid(&buffer->selection, scene, buffer->layers));
}

/// For a draw that has begun with a new selection. `is_still` says that the camera and the scene are unchanged.
static void begin_selection(heed_depth_buffer* buffer, const picture_motion* motion, bool is_still) {
    heed_occlusion_history* history = &buffer->history;
    int64_t cost = buffer->selection.total.cost;
    // What a stale selection has let through is hidden again at once, if that costs little beside the selection.
    bool is_retest_cheap = (int64_t)history->last_counts.visible_count * COST_PER_RETEST < cost;
    bool was_backed_off = history->is_backed_off;
    history->is_backed_off = history->low_yield_count >= BACK_OFF_DELAY;
    history->selection_age = 0;
    history->displacement = (heed_rectangle){0};
    history->is_selection_current = history->is_cut || motion->speed == 0 || cost < MIN_REUSED_COST;
    if (!history->is_selection_current) {
        widen_selection_window(&buffer->selection.window, motion, get_selection_period(history));
    }
    retest_next_phases(history,
                       history->is_cut || is_still || is_retest_cheap || was_backed_off || history->is_backed_off);
}

bool heed_depth_buffer_begin_update(heed_depth_buffer* buffer, const heed_scene* scene, const heed_view* view) {
    heed_occlusion_history* history = &buffer->history;
    bool is_camera_still = heed_depth_buffer_is_for(buffer, view);
    bool is_still = is_camera_still && history->scene_revision == scene->revision;
    heed_projection projection = is_camera_still ? buffer->view.projection : heed_make_projection(view);
    picture_motion motion = {.speed = is_camera_still ? 0 : INFINITY};
    if (!is_camera_still && heed_depth_buffer_has_settings(buffer, view)) {
        motion = measure_picture_motion(&buffer->view, update_typical_inverse_depth(buffer), &projection);
    }
    // A change to a scene that was at rest, such as a door that shuts, is a cut too.
    history->is_cut = detect_cut(history, &motion) || (history->is_settled && is_camera_still && !is_still);
    history->is_selection_current &= is_still;
    history->is_settled = history->is_selection_current && history->stale_phases == 0;
    if (history->is_selection_current) {
        history->is_backed_off = false;
        buffer->kept_cells = UINT64_MAX;
    }

    bool must_select = !history->is_selection_current && is_selection_due(buffer, scene, &motion);
    history->scene_revision = scene->revision;
    if (must_select || !is_still) {
        heed_depth_buffer_begin_draw(buffer, scene, view, &projection, must_select);
        history->stale_phases = HEED_ALL_RETEST_PHASES;
    }
    if (must_select) {
        begin_selection(buffer, &motion, is_still);
    } else {
        retest_next_phases(history, false);
    }
    return must_select || !is_still;
}

void heed_depth_buffer_end_update(heed_depth_buffer* buffer, heed_occlusion_counts counts) {
    heed_occlusion_history* history = &buffer->history;
    if (history->is_settled) {
        return;
    }
    history->last_counts = counts;
    int64_t cost = buffer->selection.total.cost;
    bool is_yield_low = cost >= MIN_REUSED_COST && (int64_t)counts.hidden_count * MAX_COST_PER_HIDDEN_OBJECT < cost;
    history->low_yield_count = is_yield_low ? heed_min(history->low_yield_count + 1, BACK_OFF_DELAY) : 0;
    if (history->is_backed_off && history->selection_age == 0) {
        history->is_backed_off = is_yield_low;
        buffer->kept_cells = is_yield_low ? counts.hidden_cells : UINT64_MAX;
    }
}
