#include "world/reference.h"

#include "support/check.h"
#include "support/polytopes.h"

#include <float.h>

// ---- Planes ----

static void add_plane(volume* space, reference_plane plane, double blur) {
    double length = norm(plane.normal);
    if (length > 0 && isfinite(plane.offset)) {
        space->planes[space->count] =
            (reference_plane){add_scaled((point){0}, plane.normal, 1 / length), plane.offset / length};
        space->blurs[space->count++] = blur;
    }
}

static point get_axis(heed_vec3 direction, double sign) {
    return add_scaled((point){0}, to_point(direction), sign / norm(to_point(direction)));
}

/// `overscan` is the fraction of the width and of the height that is added at each side.
static void add_lens_planes(volume* space, const heed_lens* lens, const double overscan[2]) {
    double across = overscan[0] * ((double)lens->tan_right - lens->tan_left);
    double upward = overscan[1] * ((double)lens->tan_top - lens->tan_bottom);
    point forward = get_axis(lens->forward, 1);
    const reference_plane from_eye[] = {{get_axis(lens->forward, -1), lens->near_distance},
                                        {forward, -lens->far_distance},
                                        {add_scaled(get_axis(lens->right, -1), forward, lens->tan_left - across), 0},
                                        {add_scaled(get_axis(lens->right, 1), forward, -lens->tan_right - across), 0},
                                        {add_scaled(get_axis(lens->up, -1), forward, lens->tan_bottom - upward), 0},
                                        {add_scaled(get_axis(lens->up, 1), forward, -lens->tan_top - upward), 0}};
    for (size_t i = 0; i < COUNT_OF(from_eye); i++) {
        reference_plane plane = from_eye[i];
        add_plane(space, (reference_plane){plane.normal, plane.offset - dot(plane.normal, to_point(lens->position))},
                  1);
    }
}

/// The outside is where sign * coordinate > limit * w.
static void add_clip_plane(volume* space, const float* m, int axis, double sign, double limit) {
    point coordinate = {m[axis], m[4 + axis], m[8 + axis]};
    point w = {m[3], m[7], m[11]};
    reference_plane plane = {add_scaled(add_scaled((point){0}, coordinate, sign), w, -limit),
                             sign * m[12 + axis] - limit * m[15]};
    // In a far plane the two all but cancel, which magnifies their rounding.
    add_plane(space, plane, (norm(coordinate) + limit * norm(w)) / norm(plane.normal));
}

volume make_volume(const heed_view* view) {
    volume space = {.reference = to_point(view->reference), .margin = view->margin, .is_exact = view->exact != 0};
    const heed_camera* camera = &view->camera;
    // A view with a resolution sees one pixel past each edge.
    double overscan[3] = {0, 0, 0};
    if (view->resolution.width > 0) {
        overscan[0] = 1.0 / view->resolution.width;
        overscan[1] = 1.0 / view->resolution.height;
    }
    if (camera->kind == HEED_CAMERA_LENS) {
        add_lens_planes(&space, &camera->lens, overscan);
    }
    for (int axis = 0; axis < 3 && camera->kind == HEED_CAMERA_MATRIX; axis++) {
        double limit = 1 + 2 * overscan[axis];
        add_clip_plane(&space, camera->view_projection.m, axis, 1, limit);
        add_clip_plane(&space, camera->view_projection.m, axis, -1,
                       axis < 2 || camera->depth == HEED_DEPTH_MINUS_ONE_TO_ONE ? limit : 0);
    }
    for (uint32_t i = 0; i < view->plane_count; i++) {
        add_plane(&space, (reference_plane){to_point(view->planes[i].normal), view->planes[i].offset}, 1);
    }
    return space;
}

// ---- Objects ----

/// A sphere is a box of no size with a radius, so one formula serves both shapes.
static heed_box get_core(const heed_object* object) {
    return object->is_box ? object->box : (heed_box){object->sphere.center, object->sphere.center};
}

/// How far rounding may move anything that involves the object and `p`. Floats cannot square the largest lengths.
static double compute_slack(const heed_object* object, point p) {
    heed_box core = get_core(object);
    double size = 1 + norm(p) + norm(to_point(core.min)) + norm(to_point(core.max)) + object->sphere.radius;
    return size < 1e18 ? size * 2e-5 : INFINITY;
}

static answer classify_distance(double excess, double slack) {
    return excess <= 0 ? SURELY_YES : excess > slack ? SURELY_NO : TOO_CLOSE;
}

double distance_to_object(point p, const heed_object* object) {
    double distance =
        object->is_box ? distance_to_box(p, object->box) : get_distance(p, to_point(object->sphere.center));
    return distance > object->sphere.radius ? distance - object->sphere.radius : 0;
}

double distance_in_view(const heed_view* view, const heed_object* object) {
    point from = to_point(view->reference), inside = to_point(get_core(object).min);
    from.x = view->ignore_axis == HEED_AXIS_X ? inside.x : from.x;
    from.y = view->ignore_axis == HEED_AXIS_Y ? inside.y : from.y;
    from.z = view->ignore_axis == HEED_AXIS_Z ? inside.z : from.z;
    return distance_to_object(from, object);
}

/// The view's volume, grown by its margin and by `slack`. Planes that have the ball wholly inside are left out.
static polytope polytope_near(const volume* space, double slack, point center, double radius) {
    polytope result = {.count = 0};
    for (uint32_t i = 0; i < space->count; i++) {
        if (get_plane_distance(space->planes[i], center) > -radius) {
            polytope_add_plane(&result, space->planes[i], space->margin + (slack > 0 ? slack * space->blurs[i] : 0));
        }
    }
    return result;
}

static answer touches_exactly(const heed_object* object, const volume* space) {
    heed_box core = get_core(object);
    point low = to_point(core.min), high = to_point(core.max), center = add_scaled(low, add_scaled(high, low, -1), 0.5);
    double slack = compute_slack(object, space->reference);
    for (int has_slack = 0; has_slack < 2 && slack < INFINITY; has_slack++) {
        polytope near_part =
            polytope_near(space, has_slack * slack, center, object->sphere.radius + get_distance(low, center));
        if (object->is_box && near_part.count > 0) {
            const reference_plane faces[] = {{{1, 0, 0}, -high.x}, {{0, 1, 0}, -high.y}, {{0, 0, 1}, -high.z},
                                             {{-1, 0, 0}, low.x},  {{0, -1, 0}, low.y},  {{0, 0, -1}, low.z}};
            for (size_t i = 0; i < COUNT_OF(faces); i++) {
                polytope_add_plane(&near_part, faces[i], 0);
            }
        }
        if (distance_to_polytope(center, &near_part) <= (object->is_box ? DBL_MAX : object->sphere.radius)) {
            return has_slack ? TOO_CLOSE : SURELY_YES;
        }
    }
    return slack < INFINITY ? SURELY_NO : TOO_CLOSE;
}

answer cell_touches_volume(point center, const point half_axes[3], const volume* space) {
    double range = norm(half_axes[0]) + norm(half_axes[1]) + norm(half_axes[2]);
    double slack = 2e-5 * (1 + norm(space->reference) + norm(center) + range);
    for (int has_slack = 0; has_slack < 2; has_slack++) {
        polytope common = polytope_near(space, has_slack * slack, center, range);
        polytope_add_box(&common, center, half_axes, 0);
        if (distance_to_polytope(center, &common) < INFINITY) {
            return has_slack ? TOO_CLOSE : SURELY_YES;
        }
    }
    return SURELY_NO;
}

answer touches_volume(const heed_object* object, const volume* space) {
    heed_box core = get_core(object);
    double slack = compute_slack(object, space->reference);
    answer result = SURELY_YES;
    for (uint32_t i = 0; i < space->count && result != SURELY_NO; i++) {
        point n = space->planes[i].normal;
        point innermost = {n.x < 0 ? core.max.x : core.min.x, n.y < 0 ? core.max.y : core.min.y,
                           n.z < 0 ? core.max.z : core.min.z};
        double excess = get_plane_distance(space->planes[i], innermost) - object->sphere.radius - space->margin;
        answer by_plane = classify_distance(excess, slack * space->blurs[i]);
        result = by_plane < result ? by_plane : result;
    }
    return space->is_exact && result != SURELY_NO ? touches_exactly(object, space) : result;
}

answer touches_sphere(const heed_object* object, heed_sphere sphere) {
    point center = to_point(sphere.center);
    return classify_distance(distance_to_object(center, object) - sphere.radius, compute_slack(object, center));
}

answer touches_box(const heed_object* object, heed_box box) {
    if (!object->is_box) {
        return touches_sphere(&(heed_object){.box = box, .is_box = true}, object->sphere);
    }
    heed_box own = object->box;
    bool overlaps = own.min.x <= box.max.x && own.min.y <= box.max.y && own.min.z <= box.max.z &&
                    box.min.x <= own.max.x && box.min.y <= own.max.y && box.min.z <= own.max.z;
    return overlaps ? SURELY_YES : SURELY_NO;
}

// ---- States ----

static uint32_t compute_next_band(const heed_bands* bands, double distance, uint32_t previous) {
    uint32_t lowest = 0, highest = 0;
    for (uint32_t i = 0; i < bands->count; i++) {
        lowest += distance > (double)bands->distances[i] + bands->hysteresis[i];
        highest += distance > bands->distances[i];
    }
    return previous < lowest ? lowest : previous > highest ? highest : previous;
}

bool check_state(const heed_object* object, const heed_view* view, const volume* space, const heed_bands* bands,
                 heed_state previous, heed_state state) {
    if ((object->layers & view->layers) == 0) {
        CHECK_EQUAL(state, bands->count);
        return true;
    }
    double scale = (double)view->distance_scale * object->distance_scale;
    double distance = distance_in_view(view, object);
    // No scale makes a length count that floats cannot square.
    double min_scaled = (distance - compute_slack(object, space->reference)) * scale - 1e-17;
    uint32_t band = heed_state_band(state);
    uint32_t nearest = compute_next_band(bands, min_scaled, heed_state_band(previous));
    uint32_t farthest = compute_next_band(bands, distance * scale, heed_state_band(previous));
    CHECK(nearest <= band && band <= farthest);

    bool is_too_far = bands->hide_beyond_last_band && has_volume(view) && bands->count > 0 && band == bands->count;
    answer is_visible = is_too_far ? SURELY_NO : touches_volume(object, space);
    is_visible = object->flags & HEED_OBJECT_ALWAYS_VISIBLE ? SURELY_YES : is_visible;
    CHECK(is_allowed(heed_state_is_visible(state), is_visible));
    return nearest == farthest && is_visible != TOO_CLOSE;
}
