#include "occlusion/ray_caster.h"

#include "support/check.h"

enum {
    /// Each of six cuts adds one corner to a convex polygon, and rounding may add more.
    MAX_CORNERS = 24
};

static reference_plane blend_planes(reference_plane a, double a_weight, reference_plane b, double b_weight) {
    return (reference_plane){add_scaled(add_scaled((point){0, 0, 0}, a.normal, a_weight), b.normal, b_weight),
                             a.offset * a_weight + b.offset * b_weight};
}

static point intersect_planes(reference_plane a, reference_plane b, reference_plane c) {
    point bc = cross_product(b.normal, c.normal);
    double whole = -dot(a.normal, bc);
    point p = add_scaled((point){0, 0, 0}, bc, a.offset / whole);
    p = add_scaled(p, cross_product(c.normal, a.normal), b.offset / whole);
    return add_scaled(p, cross_product(a.normal, b.normal), c.offset / whole);
}

static reference_plane make_axis_plane(heed_vec3 direction) {
    return (reference_plane){add_scaled((point){0, 0, 0}, to_point(direction), 1 / norm(to_point(direction))), 0};
}

static void read_lens(caster* c, const heed_lens* lens) {
    double x_scale = c->resolution.width / ((double)lens->tan_right - lens->tan_left);
    double y_scale = c->resolution.height / ((double)lens->tan_top - lens->tan_bottom);
    c->origin = to_point(lens->position);
    c->w = make_axis_plane(lens->forward);
    c->x = blend_planes(make_axis_plane(lens->right), x_scale, c->w, -lens->tan_left * x_scale);
    c->y = blend_planes(make_axis_plane(lens->up), -y_scale, c->w, lens->tan_top * y_scale);
    c->beyond_near = (reference_plane){c->w.normal, -lens->near_distance};
    c->before_far = (reference_plane){add_scaled((point){0, 0, 0}, c->w.normal, -1), lens->far_distance};
}

static void read_matrix(caster* c, const heed_camera* camera) {
    const float* m = camera->view_projection.m;
    reference_plane clip[4];
    for (int i = 0; i < 4; i++) {
        clip[i] = (reference_plane){{m[i], m[4 + i], m[8 + i]}, m[12 + i]};
    }
    c->origin = (point){0, 0, 0};
    c->w = clip[3];
    c->x = blend_planes(clip[0], c->resolution.width / 2.0, c->w, c->resolution.width / 2.0);
    c->y = blend_planes(clip[1], c->resolution.height / -2.0, c->w, c->resolution.height / 2.0);
    reference_plane low = blend_planes(clip[2], 1, c->w, camera->depth == HEED_DEPTH_MINUS_ONE_TO_ONE);
    reference_plane high = blend_planes(clip[2], -1, c->w, 1);
    c->beyond_near = camera->depth == HEED_DEPTH_REVERSED ? high : low;
    c->before_far = camera->depth == HEED_DEPTH_REVERSED ? low : high;
}

void caster_start(caster* c, const heed_view* view) {
    c->resolution = view->resolution;
    c->count = 0;
    if (view->camera.kind == HEED_CAMERA_LENS) {
        read_lens(c, &view->camera.lens);
    } else {
        read_matrix(c, &view->camera);
    }
    c->is_parallel = norm(c->w.normal) == 0;
    if (c->is_parallel) {
        point axis = cross_product(c->x.normal, c->y.normal);
        c->eye = add_scaled((point){0, 0, 0}, axis, dot(axis, c->beyond_near.normal) > 0 ? -1 : 1);
        c->depth = blend_planes(c->beyond_near, 1 / norm(c->beyond_near.normal), c->w, 0);
    } else {
        c->eye = add_scaled(intersect_planes(c->x, c->y, c->w), c->origin, 1);
        c->depth = c->w;
    }
}

/// `p` is relative to the caster's origin.
static clip_point project(const caster* c, point p) {
    return (clip_point){get_plane_distance(c->x, p), get_plane_distance(c->y, p), get_plane_distance(c->w, p),
                        get_plane_distance(c->depth, p), get_plane_distance(c->beyond_near, p)};
}

static clip_point lerp_clip_points(clip_point a, clip_point b, double t) {
    return (clip_point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.w + (b.w - a.w) * t,
                        a.depth + (b.depth - a.depth) * t, a.beyond_near + (b.beyond_near - a.beyond_near) * t};
}

/// Keeps what lies between the near plane and `max_depth` and shows within `window`, and returns its corner count.
static int clip_triangle(const reference_triangle* triangle, screen_rectangle window, double max_depth,
                         clip_point polygon[MAX_CORNERS]) {
    int count = 3;
    memcpy(polygon, triangle->corners, sizeof triangle->corners);
    for (int side = 0; side < 6 && count > 0; side++) {
        clip_point before[MAX_CORNERS];
        double inside[MAX_CORNERS];
        for (int i = 0; i < count; i++) {
            clip_point p = before[i] = polygon[i];
            double sides[] = {p.x - window.left * p.w, window.right * p.w - p.x,
                              p.y - window.top * p.w,  window.bottom * p.w - p.y,
                              p.beyond_near,           max_depth - p.depth};
            inside[i] = sides[side];
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int next = i + 1 < count ? i + 1 : 0;
            if (inside[i] >= 0) {
                polygon[kept++] = before[i];
            }
            if ((inside[i] >= 0) != (inside[next] >= 0)) {
                // Starting from the closer end keeps the precision of a huge triangle.
                int from = fabs(inside[i]) < fabs(inside[next]) ? i : next, to = i + next - from;
                polygon[kept++] =
                    lerp_clip_points(before[from], before[to], inside[from] / (inside[from] - inside[to]));
            }
        }
        count = kept;
    }
    return count;
}

/// The screen, grown by `margin` pixels.
static screen_rectangle make_window(const caster* c, double margin) {
    return (screen_rectangle){-margin, c->resolution.width + margin, -margin, c->resolution.height + margin};
}

static bool contains_point(const screen_rectangle* rectangle, double x, double y) {
    return (x >= rectangle->left) & (x <= rectangle->right) & (y >= rectangle->top) & (y <= rectangle->bottom);
}

/// Positive if the eye is where cross(b - a, c - a) points. Starting from the corner that is nearest to the eye keeps
/// the precision of a needle.
static double compute_facing(const caster* c, const point corners[3]) {
    point eye = add_scaled(c->eye, c->origin, -1);
    int first = 0;
    for (int i = 1; i < 3 && !c->is_parallel; i++) {
        first = get_distance(corners[i], eye) < get_distance(corners[first], eye) ? i : first;
    }
    point normal = cross_product(add_scaled(corners[(first + 1) % 3], corners[first], -1),
                                 add_scaled(corners[(first + 2) % 3], corners[first], -1));
    return dot(normal, c->is_parallel ? c->eye : add_scaled(eye, corners[first], -1));
}

/// The corners are relative to the caster's origin.
static void add_triangle(caster* c, const point corners[3], int side) {
    double facing = compute_facing(c, corners);
    if (facing == 0 || facing * side < 0) {
        return;
    }
    reference_triangle t;
    point rays[3];
    for (int i = 0; i < 3; i++) {
        t.corners[i] = project(c, corners[i]);
        rays[i] = (point){t.corners[i].x, t.corners[i].y, t.corners[i].w};
    }
    double whole = dot(rays[0], cross_product(rays[1], rays[2]));
    for (int i = 0; i < 3; i++) {
        t.weights[i] = add_scaled((point){0, 0, 0}, cross_product(rays[(i + 1) % 3], rays[(i + 2) % 3]), 1 / whole);
    }
    clip_point shown[MAX_CORNERS];
    screen_rectangle bounds = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    int count = clip_triangle(&t, make_window(c, JITTER + MIN_GAP), INFINITY, shown);
    for (int i = 0; i < count; i++) {
        bounds.left = fmin(bounds.left, shown[i].x / shown[i].w - MIN_GAP);
        bounds.right = fmax(bounds.right, shown[i].x / shown[i].w + MIN_GAP);
        bounds.top = fmin(bounds.top, shown[i].y / shown[i].w - MIN_GAP);
        bounds.bottom = fmax(bounds.bottom, shown[i].y / shown[i].w + MIN_GAP);
    }
    if (count > 0) {
        CHECK(c->count < MAX_TRIANGLES);
        c->bounds[c->count] = bounds;
        c->triangles[c->count++] = t;
    }
}

/// The result is relative to the caster's origin.
static point transform_vertex(const caster* c, const heed_mat4* m, heed_vec3 vertex) {
    point p = add_scaled(get_matrix_row(m, 3), c->origin, -1);
    p = add_scaled(add_scaled(p, get_matrix_row(m, 0), vertex.x), get_matrix_row(m, 1), vertex.y);
    return add_scaled(p, get_matrix_row(m, 2), vertex.z);
}

void caster_add_mesh(caster* c, const heed_vec3* vertices, const uint32_t* indices, uint32_t index_count,
                     const heed_mat4* transform, int side) {
    for (uint32_t i = 0; i < index_count; i += 3) {
        point corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = transform_vertex(c, transform, vertices[indices != NULL ? indices[i + k] : i + k]);
        }
        add_triangle(c, corners, compute_signed_volume(transform) < 0 ? -side : side);
    }
}

void caster_add_box(caster* c, heed_box box, const heed_mat4* transform) {
    static const uint32_t outward[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    heed_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] =
            (heed_vec3){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z};
    }
    caster_add_mesh(c, corners, outward, COUNT_OF(outward), transform, 1);
}

/// The depth at which the ray through a point of the screen hits the triangle, or INFINITY.
static double intersect_triangle(const reference_triangle* t, double x, double y) {
    double total = 0, depth = 0, beyond_near = 0;
    for (int i = 0; i < 3; i++) {
        double weight = dot(t->weights[i], (point){x, y, 1});
        if (!(weight >= 0)) {
            return INFINITY;
        }
        total += weight;
        depth += weight * t->corners[i].depth;
        beyond_near += weight * t->corners[i].beyond_near;
    }
    return beyond_near >= 0 ? depth / total : INFINITY;
}

double caster_depth_at(const caster* c, double x, double y) {
    double nearest = INFINITY;
    for (uint32_t i = 0; i < c->count; i++) {
        if (contains_point(&c->bounds[i], x, y)) {
            nearest = fmin(nearest, intersect_triangle(&c->triangles[i], x, y));
        }
    }
    return nearest;
}

static double measure_distance_to_edge(clip_point from, clip_point to, double x, double y) {
    point start = {from.x / from.w - x, from.y / from.w - y, 0};
    point edge = add_scaled((point){to.x / to.w - x, to.y / to.w - y, 0}, start, -1);
    double fraction = dot(edge, edge) > 0 ? -dot(start, edge) / dot(edge, edge) : 0;
    return norm(add_scaled(start, edge, fmin(fmax(fraction, 0), 1)));
}

double caster_measure_clearance(const caster* c, double x, double y, double depth) {
    for (uint32_t i = 0; i < c->count; i++) {
        if (contains_point(&c->bounds[i], x, y) && intersect_triangle(&c->triangles[i], x, y) < depth) {
            return 0;
        }
    }
    screen_rectangle window = {x - MIN_GAP, x + MIN_GAP, y - MIN_GAP, y + MIN_GAP};
    double clearance = MIN_GAP;
    for (uint32_t i = 0; i < c->count; i++) {
        clip_point shown[MAX_CORNERS];
        int count = contains_point(&c->bounds[i], x, y) ? clip_triangle(&c->triangles[i], window, depth, shown) : 0;
        for (int k = 0; k < count; k++) {
            clearance = fmin(clearance, measure_distance_to_edge(shown[k], shown[(k + 1) % count], x, y));
        }
    }
    return clearance;
}

static double pick_coordinate(rng* r, double low, double high) {
    uint32_t choice = random_below(r, 5);
    return choice < 2 ? low : choice < 4 ? high : random_double(r, low, high);
}

static point pick_point_in_object(const caster* c, rng* r, const heed_object* object) {
    if (object->is_box) {
        point p;
        p.x = pick_coordinate(r, object->box.min.x, object->box.max.x);
        p.y = pick_coordinate(r, object->box.min.y, object->box.max.y);
        p.z = pick_coordinate(r, object->box.min.z, object->box.max.z);
        return p;
    }
    point center = to_point(object->sphere.center), direction = random_direction(r);
    if (!random_one_in(r, 4)) {
        direction = cross_product(direction, c->is_parallel ? c->eye : add_scaled(c->eye, center, -1));
    }
    return add_scaled(center, direction, object->sphere.radius / norm(direction));
}

bool caster_reaches_object(const caster* c, rng* r, const heed_object* object, uint32_t ray_count,
                           uint64_t* cast_count) {
    screen_rectangle window = make_window(c, JITTER);
    for (uint32_t i = 0; i < ray_count; i++) {
        point p = pick_point_in_object(c, r, object);
        clip_point target = project(c, add_scaled(p, c->origin, -1));
        double x = target.x / target.w, y = target.y / target.w;
        if (contains_point(&window, x, y) && caster_is_between_caps(c, p)) {
            ++*cast_count;
            if (caster_reaches_depth(c, x, y, target.depth)) {
                return true;
            }
        }
    }
    return false;
}

point caster_unproject(const caster* c, double x, double y, double depth) {
    reference_plane at_depth = {c->depth.normal, c->depth.offset - depth};
    return add_scaled(intersect_planes(blend_planes(c->x, 1, c->w, -x), blend_planes(c->y, 1, c->w, -y), at_depth),
                      c->origin, 1);
}

bool caster_is_between_caps(const caster* c, point p) {
    p = add_scaled(p, c->origin, -1);
    return get_plane_distance(c->w, p) > 0 && get_plane_distance(c->beyond_near, p) > 0 &&
           get_plane_distance(c->before_far, p) > 0;
}

void caster_pick_point(const caster* c, rng* r, double* x, double* y) {
    screen_rectangle window = make_window(c, JITTER);
    *x = random_double(r, window.left, window.right);
    *y = random_double(r, window.top, window.bottom);
    if (c->count == 0 || random_one_in(r, 2)) {
        return;
    }
    clip_point shown[MAX_CORNERS];
    int count = clip_triangle(&c->triangles[random_below(r, c->count)], window, INFINITY, shown);
    if (count > 0) {
        int from = (int)random_below(r, count);
        clip_point a = shown[from], b = shown[(from + 1) % count];
        double t = random_one_in(r, 4) ? 0 : random_double(r, 0, 1), spread = ldexp(1, -(int)random_below(r, 7));
        double across = a.x / a.w * (1 - t) + b.x / b.w * t + random_double(r, -spread, spread);
        double down = a.y / a.w * (1 - t) + b.y / b.w * t + random_double(r, -spread, spread);
        *x = fmin(fmax(across, window.left), window.right);
        *y = fmin(fmax(down, window.top), window.bottom);
    }
}
