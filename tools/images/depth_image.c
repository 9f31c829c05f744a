#include "common/program.h"
#include "images/images.h"
#include "scenario/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr int WIDTH = 1280;
constexpr int MIN_PANEL_HEIGHT = 64;
constexpr color NO_OCCLUDER_COLOR = {14, 20, 40};
constexpr color NEAR_COLOR = {225, 225, 225};
constexpr color FAR_COLOR = {50, 52, 60};
constexpr int MAX_DEPTH_RATIO = 1000;
/// In pixels: between the two panels, and between the outlines of two agents.
constexpr int PANEL_GAP = 4;
constexpr int AGENT_GAP = 6;
/// For an object wider than the screen, such as a floor. A level may have so many that they would obscure the rest.
constexpr double WIDE_OPACITY = 0.2;
constexpr int SPHERE_STEPS = 12;
/// Keeps a point that is level with the eye from projecting to infinity.
constexpr double MIN_W = 1e-12;

// ---- Depths ----

/// It draws a buffer of its own, since a world's may lack the occluders that have hidden nothing lately.
static float* compute_depths(const heed_scene* scene, const heed_view* view, const canvas* image) {
    heed_depth_buffer_def def = heed_default_depth_buffer_def();
    heed_depth_buffer* buffer = nullptr;
    check_result(heed_depth_buffer_create(&def, &buffer));
    check_result(heed_depth_buffer_draw(buffer, scene, view));
    heed_resolution size = view->resolution;
    float* source_depths = allocate((size_t)size.width * size.height, sizeof *source_depths);
    check_result(heed_depth_buffer_get_depths(buffer, source_depths, size.width * size.height));
    heed_depth_buffer_destroy(buffer);
    float* depths = allocate((size_t)image->width * image->height, sizeof *depths);
    for (int y = 0; y < image->height; y++) {
        const float* row = &source_depths[(2 * y + 1) * size.height / (2 * image->height) * size.width];
        for (int x = 0; x < image->width; x++) {
            depths[y * image->width + x] = row[(2 * x + 1) * size.width / (2 * image->width)];
        }
    }
    free(source_depths);
    return depths;
}

/// On a logarithmic scale, which shows both a near wall and a far street.
static void shade_depths(canvas* image, const float* depths, int count) {
    float nearest = INFINITY, farthest = 0;
    for (int i = 0; i < count; i++) {
        if (isfinite(depths[i])) {
            nearest = fminf(nearest, depths[i]);
            farthest = fmaxf(farthest, depths[i]);
        }
    }
    // A lone flat wall must not have its rounding stretched over the whole scale.
    double start = fmaxf(nearest, farthest / MAX_DEPTH_RATIO), end = fmax(farthest, 2 * start);
    for (int i = 0; i < count; i++) {
        if (isfinite(depths[i])) {
            image->pixels[i] = mix_colors(NEAR_COLOR, FAR_COLOR, log(depths[i] / start) / log(end / start));
        }
    }
    if (isfinite(nearest)) {
        add_caption(image, TEXT_COLOR, "depth %.3g (light) to %.3g (dark)", nearest, farthest);
    }
}

// ---- Outlines ----

/// A point in clip space, and how far it is beyond the near plane.
typedef struct clip_point {
    double x, y, w, clearance;
} clip_point;

typedef struct camera_projection {
    const heed_camera* camera;
    heed_plane near_plane;
} camera_projection;

static double dot(heed_vec3 a, heed_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static double project_onto_axis(heed_vec3 axis, heed_vec3 offset) {
    return dot(axis, offset) / sqrt(dot(axis, axis));
}

static clip_point project_point(const camera_projection* projection, heed_vec3 p) {
    double clearance = -dot(projection->near_plane.normal, p) - projection->near_plane.offset;
    if (projection->camera->kind == HEED_CAMERA_MATRIX) {
        const float* m = projection->camera->view_projection.m;
        return (clip_point){dot((heed_vec3){m[0], m[4], m[8]}, p) + m[12],
                            dot((heed_vec3){m[1], m[5], m[9]}, p) + m[13],
                            dot((heed_vec3){m[3], m[7], m[11]}, p) + m[15], clearance};
    }
    const heed_lens* lens = &projection->camera->lens;
    heed_vec3 offset = {p.x - lens->position.x, p.y - lens->position.y, p.z - lens->position.z};
    double x = project_onto_axis(lens->right, offset), y = project_onto_axis(lens->up, offset);
    double w = project_onto_axis(lens->forward, offset);
    return (clip_point){(2 * x - w * (lens->tan_right + lens->tan_left)) / (lens->tan_right - lens->tan_left),
                        (2 * y - w * (lens->tan_top + lens->tan_bottom)) / (lens->tan_top - lens->tan_bottom), w,
                        clearance};
}

/// `area` runs from 0 to 1 across the screen and down it.
static void include_point(rectangle* area, double x, double y, double w) {
    point p = {(1 + x / fmax(w, MIN_W)) / 2, (1 - y / fmax(w, MIN_W)) / 2};
    *area =
        (rectangle){{fmin(area->min.x, p.x), fmin(area->min.y, p.y)}, {fmax(area->max.x, p.x), fmax(area->max.y, p.y)}};
}

/// Includes the edge's start if that is in front of the near plane, and the point where the edge crosses it.
static void include_edge(rectangle* area, const camera_projection* projection, heed_vec3 start, heed_vec3 end) {
    clip_point a = project_point(projection, start), b = project_point(projection, end);
    if (a.clearance >= 0) {
        include_point(area, a.x, a.y, a.w);
    }
    if ((a.clearance >= 0) != (b.clearance >= 0)) {
        double t = a.clearance / (a.clearance - b.clearance);
        include_point(area, a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.w + t * (b.w - a.w));
    }
}

static heed_vec3 get_box_corner(heed_box box, int corner) {
    return (heed_vec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                       corner & 4 ? box.max.z : box.min.z};
}

static heed_vec3 get_sphere_point(heed_sphere sphere, int meridian, int step) {
    float around = (float)M_PI * (float)meridian / SPHERE_STEPS, down = (float)M_PI * (float)step / SPHERE_STEPS;
    float ring = sphere.radius * sinf(down);
    return (heed_vec3){sphere.center.x + ring * cosf(around), sphere.center.y + sphere.radius * cosf(down),
                       sphere.center.z + ring * sinf(around)};
}

static rectangle compute_screen_bounds(const camera_projection* projection, scenario_bounds bounds) {
    rectangle area = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    if (bounds.is_box) {
        for (int corner = 0; corner < 8; corner++) {
            for (int axis = 0; axis < 3; axis++) {
                include_edge(&area, projection, get_box_corner(bounds.box, corner),
                             get_box_corner(bounds.box, corner ^ 1 << axis));
            }
        }
        return area;
    }
    for (int meridian = 0; meridian < SPHERE_STEPS; meridian++) {
        for (int step = 0; step < 2 * SPHERE_STEPS; step++) {
            include_edge(&area, projection, get_sphere_point(bounds.sphere, meridian, step),
                         get_sphere_point(bounds.sphere, meridian, step + 1));
        }
    }
    return area;
}

typedef struct outline {
    /// In pixels.
    rectangle area;
    bool is_box;
} outline;

typedef struct outline_list {
    outline* items;
    uint32_t count;
} outline_list;

/// Those of the objects that have the cause. The caller frees the items.
static outline_list list_outlines(const canvas* panel, const scene_snapshot* scene, uint32_t view, heed_cause cause) {
    const frame_result* frame = &scene->frame;
    const heed_camera* camera = &frame->views[view].camera;
    heed_frustum frustum;
    heed_frustum_from_camera(camera, &frustum);
    camera_projection projection = {camera, frustum.planes[HEED_SIDE_NEAR]};
    outline_list list = {.items = allocate(frame->object_count, sizeof *list.items)};
    for (uint32_t i = 0; i < frame->object_count; i++) {
        if (frame->states[i] != STATE_REMOVED && runner_explain_object(scene->runner, i, view).cause == cause) {
            scenario_bounds bounds = runner_get_bounds(scene->runner, i);
            rectangle area = compute_screen_bounds(&projection, bounds);
            list.items[list.count++] = (outline){{{area.min.x * panel->width, area.min.y * panel->height},
                                                  {area.max.x * panel->width, area.max.y * panel->height}},
                                                 bounds.is_box};
        }
    }
    return list;
}

static rectangle expand_rectangle(rectangle area, double padding) {
    return (rectangle){{area.min.x - padding, area.min.y - padding}, {area.max.x + padding, area.max.y + padding}};
}

/// Returns how many objects have the cause.
static uint32_t outline_objects(canvas* panel, const scene_snapshot* objects, uint32_t view, heed_cause cause,
                                color draw_color) {
    outline_list list = list_outlines(panel, objects, view, cause);
    for (const outline* item = list.items; item < list.items + list.count; item++) {
        bool is_wide = item->area.max.x - item->area.min.x > panel->width;
        (item->is_box ? draw_rectangle : draw_ellipse)(panel, item->area, draw_color, is_wide ? WIDE_OPACITY : 1);
    }
    free(list.items);
    return list.count;
}

static int compare_heights_descending(const void* a, const void* b) {
    rectangle left = ((const outline*)a)->area, right = ((const outline*)b)->area;
    double difference = (right.max.y - right.min.y) - (left.max.y - left.min.y);
    return (difference > 0) - (difference < 0);
}

static bool overlaps_any(rectangle area, const outline* others, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        rectangle other = others[i].area;
        if (area.min.x < other.max.x && other.min.x < area.max.x && area.min.y < other.max.y &&
            other.min.y < area.max.y) {
            return true;
        }
    }
    return false;
}

/// Agents crowd along the horizon, so one that would touch a nearer one is left out. Returns how many have the cause.
static uint32_t outline_agents(canvas* panel, const scene_snapshot* agents, uint32_t view, heed_cause cause,
                               color draw_color) {
    outline_list list = list_outlines(panel, agents, view, cause);
    qsort(list.items, list.count, sizeof *list.items, compare_heights_descending);
    uint32_t drawn_count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        rectangle area = list.items[i].area;
        // An agent that is taller than the panel is beside the camera, and would displace all the rest.
        if (area.max.y - area.min.y <= panel->height &&
            !overlaps_any(expand_rectangle(area, AGENT_GAP), list.items, drawn_count)) {
            list.items[drawn_count++].area = area;
            draw_rectangle(panel, area, draw_color, 1);
            draw_rectangle(panel, expand_rectangle(area, 1), draw_color, 1);
        }
    }
    free(list.items);
    return list.count;
}

// ---- The image ----

canvas draw_depth_image(const scene_snapshot* objects, const scene_snapshot* agents, uint32_t view) {
    const frame_result* frame = &objects->frame;
    heed_resolution size = frame->views[view].resolution.width > 0 ? frame->views[view].resolution : DEFAULT_RESOLUTION;
    int height = (int)fmin(fmax((double)WIDTH * size.height / size.width, MIN_PANEL_HEIGHT), 2 * WIDTH);
    canvas image = create_canvas(WIDTH, 2 * height + PANEL_GAP, NO_OCCLUDER_COLOR);
    canvas upper = {.width = WIDTH, .height = height, .pixels = image.pixels}, lower = upper;
    lower.pixels += WIDTH * (height + PANEL_GAP);
    fill_rectangle(&image, (rectangle){{0, height}, {WIDTH, height + PANEL_GAP}}, VIEW_COLOR);
    add_caption(&image, TEXT_COLOR, "frame %u, view %u", frame->frame_index, view);
    if (frame->views[view].resolution.width > 0) {
        float* depths = compute_depths(runner_get_scene(objects->runner), &frame->views[view], &upper);
        shade_depths(&image, depths, WIDTH * height);
        free(depths);
        memcpy(lower.pixels, upper.pixels, sizeof(color) * WIDTH * height);
    }
    add_caption(&image, KEPT_COLOR, "above: %u kept",
                outline_objects(&upper, objects, view, HEED_CAUSE_IN_VIEW, KEPT_COLOR));
    if (agents != nullptr) {
        add_caption(&image, KEPT_AGENT_COLOR, "%u agents",
                    outline_agents(&upper, agents, view, HEED_CAUSE_IN_VIEW, KEPT_AGENT_COLOR));
    }
    add_caption(&image, OCCLUDED_COLOR, "below: %u occluded",
                outline_objects(&lower, objects, view, HEED_CAUSE_OCCLUDED, OCCLUDED_COLOR));
    if (agents != nullptr) {
        add_caption(&image, OCCLUDED_AGENT_COLOR, "%u agents",
                    outline_agents(&lower, agents, view, HEED_CAUSE_OCCLUDED, OCCLUDED_AGENT_COLOR));
    }
    return image;
}
