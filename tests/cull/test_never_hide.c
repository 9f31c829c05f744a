// The first contract, against double precision: what can be seen is visible and never in a farther band than its own,
// and what is outside by more than the stated slack is hidden.
#include "support/cameras.h"
#include "support/check.h"
#include "support/hosts.h"

enum {
    OBJECTS = 150,
    CAMERAS_PER_SCALE = 6
};

typedef enum form {
    SPHERES,
    BOXES,
    TRANSFORMED_SPHERES,
    TRANSFORMED_BOXES,
    FORM_COUNT,
} form;

typedef struct objects {
    form kind;
    heed_sphere spheres[OBJECTS];
    heed_box boxes[OBJECTS];
    heed_mat4 transforms[OBJECTS];
} objects;

static bool is_box(form kind) {
    return kind == BOXES || kind == TRANSFORMED_BOXES;
}

static point get_matrix_row(const heed_mat4* m, int index) {
    return (point){m->m[4 * index], m->m[4 * index + 1], m->m[4 * index + 2]};
}

static point transform_point(const heed_mat4* m, point p) {
    return add_scaled(
        add_scaled(add_scaled(get_matrix_row(m, 3), get_matrix_row(m, 0), p.x), get_matrix_row(m, 1), p.y),
        get_matrix_row(m, 2), p.z);
}

static double compute_determinant(point a, point b, point c) {
    return a.x * (b.y * c.z - b.z * c.y) - a.y * (b.x * c.z - b.z * c.x) + a.z * (b.x * c.y - b.y * c.x);
}

static point inverse_transform_point(const heed_mat4* m, point p) {
    point a = get_matrix_row(m, 0), b = get_matrix_row(m, 1), c = get_matrix_row(m, 2),
          q = add_scaled(p, get_matrix_row(m, 3), -1);
    double whole = compute_determinant(a, b, c);
    return (point){compute_determinant(q, b, c) / whole, compute_determinant(a, q, c) / whole,
                   compute_determinant(a, b, q) / whole};
}

static float round_up(double value) {
    return (float)value < value ? nextafterf((float)value, INFINITY) : (float)value;
}

/// Makes object `i` just hold `target`, on its surface, with the rest of it lying to any side.
static void add_touching_object(rng* r, objects* set, int i, point target, double size) {
    heed_mat4* m = &set->transforms[i];
    *m = (heed_mat4){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    if (set->kind >= TRANSFORMED_SPHERES) {
        // Any matrix at all: mirrored, sheared and unevenly scaled.
        for (int k = 0; k < 12; k++) {
            m->m[k] = k % 4 == 3 ? 0 : random_float(r, -2, 2);
        }
        heed_vec3 origin = point_to_float(add_scaled(target, random_direction(r), size));
        memcpy(&m->m[12], &origin, sizeof origin);
        target = inverse_transform_point(m, target);
    }
    point other = add_scaled(target, random_direction(r), size);
    set->spheres[i].center = point_to_float(other);
    set->spheres[i].radius = round_up(get_distance(target, to_point(set->spheres[i].center)));
    set->boxes[i] = (heed_box){
        {-round_up(-fmin(target.x, other.x)), -round_up(-fmin(target.y, other.y)), -round_up(-fmin(target.z, other.z))},
        {round_up(fmax(target.x, other.x)), round_up(fmax(target.y, other.y)), round_up(fmax(target.z, other.z))}};
}

static point get_box_corner(const objects* set, int i, int corner) {
    heed_box box = set->boxes[i];
    return transform_point(&set->transforms[i],
                           (point){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                                   corner & 4 ? box.max.z : box.min.z});
}

/// A sphere about a transformed one that is no smaller than Gershgorin's.
static double compute_loose_radius(const objects* set, int i) {
    const heed_mat4* m = &set->transforms[i];
    double longest = fmax(fmax(norm(get_matrix_row(m, 0)), norm(get_matrix_row(m, 1))), norm(get_matrix_row(m, 2)));
    return set->spheres[i].radius * (set->kind == SPHERES ? 1 : sqrt(3) * longest);
}

static double distance_outside(const objects* set, int i, reference_plane plane) {
    if (!is_box(set->kind)) {
        return get_plane_distance(plane, transform_point(&set->transforms[i], to_point(set->spheres[i].center))) -
               compute_loose_radius(set, i);
    }
    double min_value = INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        min_value = fmin(min_value, get_plane_distance(plane, get_box_corner(set, i, corner)));
    }
    return min_value;
}

/// The size of the numbers that describe the object, as seen from `origin`.
static double compute_extent(const objects* set, int i, point origin) {
    double extent = 0;
    for (int corner = 0; corner < 8; corner++) {
        extent = fmax(extent, get_distance(get_box_corner(set, i, corner), origin));
    }
    if (set->kind >= TRANSFORMED_SPHERES) {
        extent += norm(get_matrix_row(&set->transforms[i], 3)) +
                  3 * (norm(to_point(set->spheres[i].center)) + compute_loose_radius(set, i));
    }
    return extent;
}

/// The bound that docs/culling.md states.
static double compute_documented_slack(const test_camera* camera, const objects* set, int i, int side) {
    point reference = to_point(camera->view.reference);
    double size = compute_extent(set, i, reference) + get_distance(camera->eye, reference);
    size += camera->style == STYLE_ORTHOGRAPHIC ? fabs(camera->left_edge) + camera->right_edge : 0;
    size += camera->style == STYLE_ORTHOGRAPHIC ? fabs(camera->bottom_edge) + camera->top_edge : 0;
    if (camera->view.camera.kind != HEED_CAMERA_LENS) {
        size += norm(camera->eye);
    }
    if (camera->view.camera.kind == HEED_CAMERA_MATRIX) {
        size += camera->style == STYLE_ORTHOGRAPHIC ? camera->far_distance : 0;
        size *= side == HEED_SIDE_FAR ? camera->far_distance / camera->near_distance : 1;
    }
    return 2e-5 * size;
}

static void classify(const test_camera* camera, const objects* set, heed_bands bands, heed_kernel kernel,
                     heed_state states[OBJECTS]) {
    heed_cull_def def = heed_default_cull_def();
    def.count = OBJECTS;
    def.spheres = is_box(set->kind) ? NULL : set->spheres;
    def.boxes = is_box(set->kind) ? set->boxes : NULL;
    def.transforms = set->kind >= TRANSFORMED_SPHERES ? set->transforms : NULL;
    def.bands = bands;
    def.kernel = kernel;
    uint32_t indices[OBJECTS];
    heed_buckets buckets;
    heed_cull_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_cull_to_bands(&camera->view, &def, states, indices, &buckets, &stats));
    CHECK_EQUAL(stats.invalid_count, 0);
}

/// What the GPU would decide from the float matrix, which may differ from what the camera meant.
static bool is_inside_clip_volume(const heed_camera* camera, point p) {
    double clip[4];
    for (int i = 0; i < 4; i++) {
        const float* m = camera->view_projection.m + i;
        clip[i] = m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12];
    }
    double lowest = camera->depth == HEED_DEPTH_MINUS_ONE_TO_ONE ? -clip[3] : 0;
    return fabs(clip[0]) <= clip[3] && fabs(clip[1]) <= clip[3] && clip[2] >= lowest && clip[2] <= clip[3];
}

/// Slides a visible point outward for as long as the float matrix still draws it.
static point push_to_matrix_edge(rng* r, const test_camera* camera, point inside, double view_distance) {
    point direction = random_direction(r);
    for (int i = 0; i < 40 && camera->view.camera.kind == HEED_CAMERA_MATRIX; i++) {
        point next = add_scaled(inside, direction, ldexp(view_distance, -i));
        inside = is_inside_clip_volume(&camera->view.camera, next) ? next : inside;
    }
    return inside;
}

static void check_visible(rng* r, const test_camera* camera, form kind, double view_distance, heed_kernel kernel) {
    objects set = {.kind = kind};
    double distances[OBJECTS];
    for (int i = 0; i < OBJECTS; i++) {
        point target = random_visible_point(r, camera);
        target = i % 2 ? target : push_to_matrix_edge(r, camera, target, view_distance);
        add_touching_object(r, &set, i, target, i % 5 == 0 ? 0 : ldexp(view_distance, 3 - (int)random_below(r, 24)));
        distances[i] = get_distance(target, to_point(camera->view.reference));
    }
    // Objects that reach exactly as near as a threshold are the hardest.
    float thresholds[] = {round_up(fmin(distances[0], distances[1])), 0};
    thresholds[1] = fmaxf(round_up(fmax(distances[0], distances[1])), nextafterf(thresholds[0], INFINITY));
    heed_state states[OBJECTS];
    classify(camera, &set, (heed_bands){.distances = thresholds, .count = 2}, kernel, states);
    for (int i = 0; i < OBJECTS; i++) {
        CHECK(heed_state_is_visible(states[i]));
        CHECK((int)heed_state_band(states[i]) <= (distances[i] > thresholds[0]) + (distances[i] > thresholds[1]));
    }
}

static uint32_t clearly_outside_count;

static void check_hidden(rng* r, const test_camera* camera, form kind, double view_distance, heed_kernel kernel) {
    objects set = {.kind = kind};
    for (int i = 0; i < OBJECTS; i++) {
        double step = ldexp(view_distance + norm(camera->eye), -(int)random_below(r, 18));
        point target = add_scaled(random_visible_point(r, camera), random_direction(r), step);
        add_touching_object(r, &set, i, target, ldexp(step, -(int)random_below(r, 6)));
    }
    float threshold = (float)(view_distance / 2);
    heed_state states[OBJECTS];
    classify(camera, &set, (heed_bands){.distances = &threshold, .count = 1}, kernel, states);
    point reference = to_point(camera->view.reference);
    for (int i = 0; i < OBJECTS; i++) {
        for (int side = 0; side < 6; side++) {
            if (distance_outside(&set, i, camera->planes[side]) > compute_documented_slack(camera, &set, i, side)) {
                CHECK(!heed_state_is_visible(states[i]));
                clearly_outside_count++;
            }
        }
        if (kind <= BOXES) {
            double distance = kind == BOXES
                                  ? distance_to_box(reference, set.boxes[i])
                                  : get_distance(reference, to_point(set.spheres[i].center)) - set.spheres[i].radius;
            CHECK(distance > threshold || heed_state_band(states[i]) == 0);
            CHECK(distance < threshold + 4e-6 * compute_extent(&set, i, reference) || heed_state_band(states[i]) == 1);
        }
    }
}

static void check_every_camera(heed_kernel kernel) {
    rng r = {kernel};
    clearly_outside_count = 0;
    for (camera_style style = 0; style < STYLE_COUNT; style++) {
        for (int exponent = -3; exponent <= 7; exponent++) {
            for (int i = 0; i < CAMERAS_PER_SCALE; i++) {
                if (is_quick_run() && i != (exponent + 3 + (int)style) % CAMERAS_PER_SCALE) {
                    continue;
                }
                double scale = pow(10, exponent);
                double view_distance = i % 2 ? scale : random_scale(&r);
                test_camera camera = random_camera(&r, style, scale, view_distance);
                if (i % 3 == 2) {
                    camera.view.reference = random_point(&r, scale + view_distance);
                }
                for (form kind = 0; kind < FORM_COUNT; kind++) {
                    check_visible(&r, &camera, kind, view_distance, kernel);
                    check_hidden(&r, &camera, kind, view_distance, kernel);
                }
            }
        }
    }
    CHECK(clearly_outside_count > (is_quick_run() ? 15000u : 100000u));
}

static void no_camera_culls_wrongly_at_any_scale(void) {
    for_each_kernel(check_every_camera);
}

/// The eye is far from the origin but level with it in depth, so the matrix's translation shows little of its rounding.
static void the_far_plane_holds_for_an_eye_far_to_one_side(void) {
    const double far_distance = 1000, stretch = far_distance / (far_distance - 1);
    rng r = {5};
    for (int i = 0; i < 500; i++) {
        test_camera axes = random_camera(&r, STYLE_LENS, 1, 1);
        point origin = {0, 0, 0}, eye = add_scaled(origin, axes.right, 1e5);
        const point rows[] = {axes.right, axes.up, add_scaled(origin, axes.forward, stretch), axes.forward};
        heed_mat4 matrix;
        for (int get_matrix_row = 0; get_matrix_row < 4; get_matrix_row++) {
            matrix.m[get_matrix_row] = (float)rows[get_matrix_row].x;
            matrix.m[4 + get_matrix_row] = (float)rows[get_matrix_row].y;
            matrix.m[8 + get_matrix_row] = (float)rows[get_matrix_row].z;
            matrix.m[12 + get_matrix_row] =
                (float)(-dot(rows[get_matrix_row], eye) - (get_matrix_row == 2 ? stretch : 0));
        }
        heed_view view = heed_default_view();
        view.camera = heed_matrix_camera(&matrix, HEED_DEPTH_ZERO_TO_ONE);
        view.reference = point_to_float(eye);
        heed_sphere sphere = {point_to_float(add_scaled(eye, axes.forward, far_distance - 0.1)), 0};
        uint32_t index, count;
        CHECK_OK(heed_cull_spheres(&view, &sphere, 1, sizeof sphere, &index, &count));
        CHECK_EQUAL(count, 1);
    }
}

int main(void) {
    RUN(no_camera_culls_wrongly_at_any_scale);
    RUN(the_far_plane_holds_for_an_eye_far_to_one_side);
}
