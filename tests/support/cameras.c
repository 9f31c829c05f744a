#include "support/cameras.h"

#include "support/check.h"

static point normalize(point p) {
    return add_scaled((point){0, 0, 0}, p, 1 / norm(p));
}

static point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

point random_direction(rng* r) {
    return normalize(to_point(random_point(r, 1)));
}

/// The plane with a x + b y + c z + d = 0 in the camera's own axes.
static reference_plane plane_to_world(const test_camera* camera, double a, double b, double c, double d) {
    point normal =
        add_scaled(add_scaled(add_scaled((point){0, 0, 0}, camera->right, a), camera->up, b), camera->forward, c);
    return (reference_plane){normalize(normal), (d - dot(normal, camera->eye)) / norm(normal)};
}

static reference_plane make_side_plane(const test_camera* camera, double x, double y, double edge) {
    return camera->style == STYLE_ORTHOGRAPHIC ? plane_to_world(camera, x, y, 0, -edge)
                                               : plane_to_world(camera, x, y, -edge, 0);
}

/// The projection for view space with +Z forward. `slant` tilts the near plane, as a mirror does.
static heed_mat4 make_projection(const test_camera* camera, heed_depth depth, double slant) {
    double n = camera->near_distance, f = camera->far_distance;
    double width = camera->right_edge - camera->left_edge, height = camera->top_edge - camera->bottom_edge;
    double at_near = depth == HEED_DEPTH_REVERSED ? 1 : depth == HEED_DEPTH_ZERO_TO_ONE ? 0 : -1;
    double at_far = depth == HEED_DEPTH_REVERSED ? 0 : 1;
    bool is_parallel = camera->style == STYLE_ORTHOGRAPHIC;
    heed_mat4 p = {{[0] = (float)(2 / width), [5] = (float)(2 / height)}};
    p.m[is_parallel ? 12 : 8] = (float)(-(camera->right_edge + camera->left_edge) / width);
    p.m[is_parallel ? 13 : 9] = (float)(-(camera->top_edge + camera->bottom_edge) / height);
    p.m[is_parallel ? 15 : 11] = 1;
    double scale = is_parallel ? (at_far - at_near) / (f - n) : at_near + (at_far - at_near) / (1 - n / f);
    p.m[10] = (float)scale;
    p.m[14] = (float)(is_parallel ? at_near - scale * n : (at_near - scale) * n);
    p.m[2] = (float)(slant * scale);
    return p;
}

/// Multiplied in floats, as an engine does.
static heed_mat4 make_view_projection(const test_camera* camera, heed_depth depth, double slant) {
    heed_mat4 projection = make_projection(camera, depth, slant);
    heed_vec3 eye = point_to_float(camera->eye);
    heed_vec3 axes[3] = {point_to_float(camera->right), point_to_float(camera->up), point_to_float(camera->forward)};
    float view[16] = {[15] = 1};
    for (int a = 0; a < 3; a++) {
        view[a] = axes[a].x;
        view[4 + a] = axes[a].y;
        view[8 + a] = axes[a].z;
        view[12 + a] = -(axes[a].x * eye.x + axes[a].y * eye.y + axes[a].z * eye.z);
    }
    heed_mat4 product = {{0}};
    for (int i = 0; i < 16; i++) {
        for (int k = 0; k < 4; k++) {
            product.m[i] += view[i / 4 * 4 + k] * projection.m[k * 4 + i % 4];
        }
        product.m[i] *= camera->style == STYLE_VULKAN && i % 4 == 1 ? -1 : 1;
    }
    return product;
}

static heed_depth choose_depth_range(rng* r, camera_style style) {
    switch (style) {
    case STYLE_XNA:
    case STYLE_VULKAN:
    case STYLE_LEFT_HANDED:
    case STYLE_OBLIQUE:
        return HEED_DEPTH_ZERO_TO_ONE;
    case STYLE_UNITY:
    case STYLE_INFINITE:
        return HEED_DEPTH_MINUS_ONE_TO_ONE;
    case STYLE_REVERSED:
    case STYLE_INFINITE_REVERSED:
        return HEED_DEPTH_REVERSED;
    default:
        return HEED_DEPTH_ZERO_TO_ONE + random_below(r, 3);
    }
}

static void set_view(rng* r, test_camera* camera, double slant) {
    heed_vec3 eye = point_to_float(camera->eye);
    if (camera->style == STYLE_LENS || camera->style == STYLE_OFF_CENTRE_LENS) {
        heed_lens lens = {eye,
                          point_to_float(camera->right),
                          point_to_float(camera->up),
                          point_to_float(camera->forward),
                          (float)camera->left_edge,
                          (float)camera->right_edge,
                          (float)camera->bottom_edge,
                          (float)camera->top_edge,
                          (float)camera->near_distance,
                          (float)camera->far_distance};
        camera->view = heed_lens_view(&lens);
    } else if (camera->style == STYLE_PLANES) {
        camera->view = heed_default_view();
        camera->view.reference = eye;
        camera->view.plane_count = 6;
        for (int i = 0; i < 6; i++) {
            double length = random_double(r, 0.1, 10);
            camera->view.planes[i] =
                (heed_plane){point_to_float(add_scaled((point){0}, camera->planes[i].normal, length)),
                             (float)(camera->planes[i].offset * length)};
        }
    } else {
        heed_depth depth = choose_depth_range(r, camera->style);
        heed_mat4 matrix = make_view_projection(camera, depth, slant);
        camera->view = heed_matrix_view(&matrix, depth, eye);
    }
}

void complete_camera(rng* r, test_camera* c) {
    // A slanted depth coordinate tilts both caps: z = scale * (slant x + depth - near) runs from 0 to w = depth.
    double slant = c->style == STYLE_OBLIQUE ? random_double(r, -0.3, 0.3) : 0;
    double far_fraction = 1 / (1 + c->near_distance / (c->far_distance - c->near_distance));
    c->planes[HEED_SIDE_NEAR] = plane_to_world(c, -slant, 0, -1, c->near_distance);
    c->planes[HEED_SIDE_FAR] = c->style == STYLE_OBLIQUE
                                   ? plane_to_world(c, slant, 0, 1 - far_fraction, -c->near_distance)
                                   : plane_to_world(c, 0, 0, 1, -c->far_distance);
    c->planes[HEED_SIDE_LEFT] = make_side_plane(c, -1, 0, -c->left_edge);
    c->planes[HEED_SIDE_RIGHT] = make_side_plane(c, 1, 0, c->right_edge);
    c->planes[HEED_SIDE_TOP] = make_side_plane(c, 0, 1, c->top_edge);
    c->planes[HEED_SIDE_BOTTOM] = make_side_plane(c, 0, -1, -c->bottom_edge);
    set_view(r, c, slant);
}

test_camera random_camera(rng* r, camera_style style, double position_scale, double view_distance) {
    test_camera c = {.style = style, .eye = to_point(random_point(r, position_scale))};
    c.forward = random_one_in(r, 8) ? (point){0, 0, -1} : random_direction(r);
    c.right = normalize(cross(c.forward, random_one_in(r, 2) ? (point){0, 1, 0} : random_direction(r)));
    c.up = style == STYLE_LEFT_HANDED ? cross(c.forward, c.right) : cross(c.right, c.forward);

    double breadth = style == STYLE_ORTHOGRAPHIC ? view_distance : 1;
    c.right_edge = random_float(r, 0.05 * breadth, 2 * breadth);
    c.top_edge = random_float(r, 0.05 * breadth, 2 * breadth);
    bool is_off_centre = style == STYLE_OFF_CENTRE || style == STYLE_OFF_CENTRE_LENS ||
                         (style == STYLE_ORTHOGRAPHIC && random_one_in(r, 2));
    c.left_edge = is_off_centre ? random_float(r, -2 * breadth, c.right_edge / 2) : -c.right_edge;
    c.bottom_edge = is_off_centre ? random_float(r, -2 * breadth, c.top_edge / 2) : -c.top_edge;
    static const double depth_ratios[] = {3, 100, 3000, 1e5, 1e8};
    c.near_distance = (float)(view_distance / depth_ratios[random_below(r, COUNT_OF(depth_ratios))]);
    c.far_distance = style == STYLE_INFINITE || style == STYLE_INFINITE_REVERSED ? INFINITY : (float)view_distance;
    complete_camera(r, &c);
    return c;
}

static double random_with_ends(rng* r, double low, double high) {
    if (random_one_in(r, 2)) {
        return random_double(r, low, high);
    }
    return random_one_in(r, 2) ? low : high;
}

point random_visible_point(rng* r, const test_camera* camera) {
    double x = random_with_ends(r, camera->left_edge, camera->right_edge);
    double y = random_with_ends(r, camera->bottom_edge, camera->top_edge);
    point sideways = add_scaled(add_scaled((point){0}, camera->right, x), camera->up, y);
    bool is_parallel = camera->style == STYLE_ORTHOGRAPHIC;
    point start = add_scaled(camera->eye, sideways, is_parallel);
    point ray = add_scaled(camera->forward, sideways, !is_parallel);

    reference_plane near_plane = camera->planes[HEED_SIDE_NEAR], far_plane = camera->planes[HEED_SIDE_FAR];
    double enter = -get_plane_distance(near_plane, start) / dot(near_plane.normal, ray);
    double leave = -get_plane_distance(far_plane, start) / dot(far_plane.normal, ray);
    bool is_endless = !(leave > 0 && leave < enter * 1e9);
    return add_scaled(start, ray, random_with_ends(r, enter, is_endless ? enter * 1e4 : leave));
}

heed_view make_simple_view(void) {
    heed_lens lens = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, -1, 1, -1, 1, 1, 100};
    return heed_lens_view(&lens);
}

double distance_to_box(point p, heed_box box) {
    point nearest = {fmin(fmax(p.x, box.min.x), box.max.x), fmin(fmax(p.y, box.min.y), box.max.y),
                     fmin(fmax(p.z, box.min.z), box.max.z)};
    return get_distance(p, nearest);
}
