#include "common/objects.h"
#include "common/program.h"
#include "images/images.h"
#include "scenario/view.h"

#include <math.h>
#include <stdlib.h>

constexpr int SIZE = 1280;
constexpr int MIN_HEIGHT = 400;
constexpr int BORDER = 40;
/// With fewer objects than this, none counts as an outlier.
constexpr int MIN_OBJECTS_FOR_OUTLIERS = 20;
/// How far the map may extend beyond the trimmed bounds to include outliers, as a fraction of their size.
constexpr float OUTLIER_MARGIN = 0.25f;
/// An occluder with more triangles than this to a pixel is drawn as its box.
constexpr int MAX_TRIANGLES_PER_PIXEL = 4;
constexpr int MIN_MARK_SIZE = 4;
constexpr int AGENT_SIZE = 7;
/// Among many objects, larger ones are drawn faint, so that they do not obscure the rest.
#define MAX_BOLD_SIZE (SIZE / 4.0)
constexpr double FAINT_OPACITY = 0.15;

constexpr color EMPTY_COLOR = {255, 255, 255};
constexpr color LOW_COLOR = {240, 238, 232};
constexpr color HIGH_COLOR = {190, 184, 170};
constexpr color WALL_COLOR = {30, 30, 36};

/// +X is to the right and +Z is down.
typedef struct map_image {
    canvas image;
    point center;
    double pixels_per_unit;
    /// As in a floor plan, what is above this height is cut away, and what crosses it is a wall.
    float cut_height;
    /// For each pixel, the top of what is below the cut.
    float* heights;
} map_image;

// ---- Framing ----

static heed_vec3 get_eye_position(const heed_view* view) {
    return view->camera.kind == HEED_CAMERA_LENS ? view->camera.lens.position : view->reference;
}

static heed_box get_occluder_box(const scenario_def* scenario, const frame_result* frame, uint32_t index) {
    const occluder_set* set = &scenario->occluders;
    return heed_box_transform(set->meshes[set->placements[index].mesh].box, &frame->occluders[index].transform);
}

static void include_box(rectangle* area, heed_box box) {
    *area = (rectangle){{fmin(area->min.x, box.min.x), fmin(area->min.y, box.min.z)},
                        {fmax(area->max.x, box.max.x), fmax(area->max.y, box.max.z)}};
}

static void drop_outliers(rectangle* area, const scenario_def* scenario) {
    heed_box trimmed = compute_trimmed_bounds(scenario->objects, scenario->object_count);
    double margin = OUTLIER_MARGIN * fmaxf(trimmed.max.x - trimmed.min.x, trimmed.max.z - trimmed.min.z);
    *area = (rectangle){{fmax(area->min.x, trimmed.min.x - margin), fmax(area->min.y, trimmed.min.z - margin)},
                        {fmin(area->max.x, trimmed.max.x + margin), fmin(area->max.y, trimmed.max.z + margin)}};
}

/// It covers every frame, so that the maps line up.
static rectangle choose_area(const scenario_def* scenario) {
    rectangle area = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < scenario->object_count; i++) {
        include_box(&area, get_bounding_box(scenario->objects[i].bounds));
    }
    const occluder_set* set = &scenario->occluders;
    for (uint32_t i = 0; i < set->placement_count; i++) {
        include_box(&area, heed_box_transform(set->meshes[set->placements[i].mesh].box, &set->placements[i].transform));
    }
    if (scenario->object_count >= MIN_OBJECTS_FOR_OUTLIERS) {
        drop_outliers(&area, scenario);
    }
    for (const scenario_frame* frame = scenario->frames; frame < scenario->frames + scenario->frame_count; frame++) {
        for (uint32_t i = 0; i < frame->move_count; i++) {
            include_box(&area, get_bounding_box(frame->moves[i].bounds));
        }
        for (uint32_t i = 0; i < frame->view_count; i++) {
            include_box(&area, (heed_box){get_eye_position(&frame->views[i]), get_eye_position(&frame->views[i])});
        }
    }
    return isfinite(area.min.x + area.max.x + area.min.y + area.max.y) ? area : (rectangle){{-1, -1}, {1, 1}};
}

static map_image create_map(rectangle area, float cut_height) {
    double depth = area.max.y - area.min.y, extent = fmax(area.max.x - area.min.x, depth);
    double scale = (SIZE - 2 * BORDER) / (extent > 0 ? extent : 1);
    int height = (int)fmax(depth * scale + 2 * BORDER, MIN_HEIGHT);
    map_image map = {.image = create_canvas(SIZE, height, EMPTY_COLOR),
                     .center = {(area.min.x + area.max.x) / 2, (area.min.y + area.max.y) / 2},
                     .pixels_per_unit = scale,
                     .cut_height = cut_height,
                     .heights = allocate((size_t)SIZE * height, sizeof *map.heights)};
    for (int i = 0; i < SIZE * height; i++) {
        map.heights[i] = -INFINITY;
    }
    return map;
}

static point to_pixels(const map_image* map, heed_vec3 p) {
    return (point){map->image.width / 2.0 + (p.x - map->center.x) * map->pixels_per_unit,
                   map->image.height / 2.0 + (p.z - map->center.y) * map->pixels_per_unit};
}

static rectangle get_footprint(const map_image* map, heed_box box) {
    return (rectangle){to_pixels(map, box.min), to_pixels(map, box.max)};
}

// ---- Occluders ----

static double compute_signed_area(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void rasterize_ground(map_image* map, const heed_vec3 corners[3]) {
    point a = to_pixels(map, corners[0]), b = to_pixels(map, corners[1]), c = to_pixels(map, corners[2]);
    double area = compute_signed_area(a, b, c);
    int width = map->image.width, height = map->image.height;
    int left = round_to_pixel_edge(fmin(a.x, fmin(b.x, c.x)), width),
        right = round_to_pixel_edge(fmax(a.x, fmax(b.x, c.x)), width);
    int top = round_to_pixel_edge(fmin(a.y, fmin(b.y, c.y)), height),
        bottom = round_to_pixel_edge(fmax(a.y, fmax(b.y, c.y)), height);
    for (int y = top; y < bottom && area != 0; y++) {
        for (int x = left; x < right; x++) {
            point p = {x + 0.5, y + 0.5};
            double u = compute_signed_area(p, b, c) / area, v = compute_signed_area(a, p, c) / area,
                   w = compute_signed_area(a, b, p) / area;
            float ground = (float)(u * corners[0].y + v * corners[1].y + w * corners[2].y);
            if (u >= 0 && v >= 0 && w >= 0) {
                map->heights[y * width + x] =
                    fmaxf(map->heights[y * width + x], ground <= map->cut_height ? ground : -INFINITY);
            }
        }
    }
}

static bool is_above_ground(const map_image* map, heed_vec3 p) {
    point at = to_pixels(map, p);
    int x = round_to_pixel_edge(at.x, map->image.width - 1), y = round_to_pixel_edge(at.y, map->image.height - 1);
    return p.y <= map->cut_height && p.y > map->heights[y * map->image.width + x];
}

/// An upright triangle below the cut covers no pixel, and so is not in the ground's heights.
static void draw_low_wall(map_image* map, const heed_vec3 corners[3]) {
    point at[] = {to_pixels(map, corners[0]), to_pixels(map, corners[1]), to_pixels(map, corners[2])};
    for (int i = 0; i < 3 && fabs(compute_signed_area(at[0], at[1], at[2])) < 1; i++) {
        if (is_above_ground(map, corners[i]) && is_above_ground(map, corners[(i + 1) % 3])) {
            draw_line(&map->image, at[i], at[(i + 1) % 3], HIGH_COLOR, 1);
        }
    }
}

static void draw_wall(map_image* map, const heed_vec3 corners[3]) {
    point ends[3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        heed_vec3 a = corners[i], b = corners[(i + 1) % 3];
        if ((a.y > map->cut_height) != (b.y > map->cut_height)) {
            float t = (map->cut_height - a.y) / (b.y - a.y);
            ends[count++] = to_pixels(map, (heed_vec3){a.x + t * (b.x - a.x), 0, a.z + t * (b.z - a.z)});
        }
    }
    if (count == 2) {
        for (int shift = 0; shift < 2; shift++) {
            draw_line(&map->image, (point){ends[0].x + shift, ends[0].y}, (point){ends[1].x + shift, ends[1].y},
                      WALL_COLOR, 1);
            draw_line(&map->image, (point){ends[0].x, ends[0].y - shift}, (point){ends[1].x, ends[1].y - shift},
                      WALL_COLOR, 1);
        }
    }
}

/// Passes each triangle of the occluders that are on, and that extend below the cut, to `draw`.
static void draw_occluders(map_image* map, const scenario_def* scenario, const frame_result* frame,
                           void (*draw)(map_image*, const heed_vec3[3])) {
    const occluder_set* set = &scenario->occluders;
    for (uint32_t i = 0; i < set->placement_count; i++) {
        const occluder_mesh* mesh = &set->meshes[set->placements[i].mesh];
        heed_box box = get_occluder_box(scenario, frame, i);
        if (!frame->occluders[i].is_enabled || box.min.y > map->cut_height) {
            continue;
        }
        rectangle area = get_footprint(map, box);
        double pixels = (area.max.x - area.min.x + 1) * (area.max.y - area.min.y + 1);
        if (mesh->triangle_count > MAX_TRIANGLES_PER_PIXEL * pixels) {
            draw_rectangle(&map->image, area, box.max.y > map->cut_height ? WALL_COLOR : HIGH_COLOR, 0.5);
            continue;
        }
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            heed_vec3 corners[3];
            transform_triangle(mesh, triangle, &frame->occluders[i].transform, corners);
            draw(map, corners);
        }
    }
}

static void shade_ground(map_image* map) {
    int count = map->image.width * map->image.height;
    float lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < count; i++) {
        if (isfinite(map->heights[i])) {
            lowest = fminf(lowest, map->heights[i]);
            highest = fmaxf(highest, map->heights[i]);
        }
    }
    // A flat floor must not have its rounding stretched over the whole scale.
    double range = fmax(highest - lowest, 1 / map->pixels_per_unit);
    for (int i = 0; i < count; i++) {
        if (isfinite(map->heights[i])) {
            map->image.pixels[i] = mix_colors(LOW_COLOR, HIGH_COLOR, (map->heights[i] - lowest) / range);
        }
    }
}

// ---- Objects and views ----

static rectangle make_square(point center, double size) {
    return (rectangle){{center.x - size / 2, center.y - size / 2}, {center.x + size / 2, center.y + size / 2}};
}

/// Returns how many objects have the outcome.
static uint32_t draw_objects(map_image* map, const scenario_runner* runner, const frame_result* frame,
                             outcome selected_outcome, color draw_color, double opacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->object_count; i++) {
        if (get_outcome(frame, i) != selected_outcome) {
            continue;
        }
        scenario_bounds bounds = runner_get_bounds(runner, i);
        rectangle area = get_footprint(map, get_bounding_box(bounds));
        double size = fmax(area.max.x - area.min.x, area.max.y - area.min.y);
        if (size > MAX_BOLD_SIZE && frame->object_count >= MIN_OBJECTS_FOR_OUTLIERS) {
            (bounds.is_box ? draw_rectangle : draw_ellipse)(&map->image, area, draw_color, FAINT_OPACITY);
        } else if (size < MIN_MARK_SIZE) {
            point center = {(area.min.x + area.max.x) / 2, (area.min.y + area.max.y) / 2};
            fill_rectangle(&map->image, make_square(center, MIN_MARK_SIZE), mix_colors(LOW_COLOR, draw_color, opacity));
        } else {
            for (int padding = 0; padding < (selected_outcome == OUTCOME_VISIBLE ? 2 : 1); padding++) {
                rectangle padded = {{area.min.x - padding, area.min.y - padding},
                                    {area.max.x + padding, area.max.y + padding}};
                (bounds.is_box ? draw_rectangle : draw_ellipse)(&map->image, padded, draw_color, opacity);
            }
        }
        count++;
    }
    return count;
}

/// Returns how many agents have the outcome. Those on a floor above the cut are hollow, since that floor is not drawn.
static uint32_t draw_agents(map_image* map, const scene_snapshot* agents, outcome selected_outcome, color draw_color,
                            double size) {
    for (uint32_t i = 0; i < agents->frame.object_count; i++) {
        if (get_outcome(&agents->frame, i) != selected_outcome) {
            continue;
        }
        heed_box box = runner_get_bounds(agents->runner, i).box;
        point center = to_pixels(map, heed_sphere_from_box(box).center);
        if (selected_outcome == OUTCOME_VISIBLE) {
            fill_rectangle(&map->image, make_square(center, size + 2), WALL_COLOR);
        }
        fill_rectangle(&map->image, make_square(center, size), draw_color);
        if (box.min.y > map->cut_height) {
            fill_rectangle(&map->image, make_square(center, size - 2), EMPTY_COLOR);
        }
    }
    return agents->frame.counts->objects[selected_outcome];
}

static bool get_corners(const map_image* map, const heed_camera* camera, heed_vec3 corners[8]) {
    heed_frustum frustum;
    if (camera->kind == HEED_CAMERA_NONE || heed_frustum_from_camera(camera, &frustum) != HEED_OK) {
        return false;
    }
    if (heed_frustum_get_corners(&frustum, corners) == HEED_OK) {
        return true;
    }
    // An infinite frustum is clipped beyond the edge of the map.
    heed_plane near_plane = frustum.planes[HEED_SIDE_NEAR];
    frustum.planes[HEED_SIDE_FAR] = (heed_plane){{-near_plane.normal.x, -near_plane.normal.y, -near_plane.normal.z},
                                                 -near_plane.offset - (float)(2 * SIZE / map->pixels_per_unit)};
    return heed_frustum_get_corners(&frustum, corners) == HEED_OK;
}

static void draw_view(map_image* map, const heed_view* view) {
    heed_vec3 corners[8];
    if (get_corners(map, &view->camera, corners)) {
        for (int i = 0; i < 4; i++) {
            int next = (i + 1) % 4;
            point near_corner = to_pixels(map, corners[i]), far_corner = to_pixels(map, corners[4 + i]);
            draw_line(&map->image, near_corner, far_corner, VIEW_COLOR, 1);
            draw_line(&map->image, near_corner, to_pixels(map, corners[next]), VIEW_COLOR, 1);
            draw_line(&map->image, far_corner, to_pixels(map, corners[4 + next]), VIEW_COLOR, 1);
        }
    }
    point eye = to_pixels(map, get_eye_position(view));
    fill_rectangle(&map->image, make_square(eye, 4 * MIN_MARK_SIZE), EMPTY_COLOR);
    fill_rectangle(&map->image, make_square(eye, 3 * MIN_MARK_SIZE), VIEW_COLOR);
}

canvas draw_map_image(const scenario_def* scenario, const scene_snapshot* objects, const scene_snapshot* agents) {
    const scenario_runner* runner = objects->runner;
    const frame_result* frame = &objects->frame;
    map_image map =
        create_map(choose_area(scenario), frame->view_count > 0 ? get_eye_position(&frame->views[0]).y : INFINITY);
    draw_occluders(&map, scenario, frame, rasterize_ground);
    shade_ground(&map);
    draw_occluders(&map, scenario, frame, draw_low_wall);
    free(map.heights);
    uint32_t outside = draw_objects(&map, runner, frame, OUTCOME_OUTSIDE, OUTSIDE_COLOR, 0.5);
    draw_occluders(&map, scenario, frame, draw_wall);
    uint32_t occluded = draw_objects(&map, runner, frame, OUTCOME_OCCLUDED, OCCLUDED_COLOR, 0.8);
    uint32_t visible = draw_objects(&map, runner, frame, OUTCOME_VISIBLE, KEPT_COLOR, 1);
    add_caption(&map.image, TEXT_COLOR, "frame %u, %.4g across, cut at y = %.4g", frame->frame_index,
                SIZE / map.pixels_per_unit, map.cut_height);
    add_caption(&map.image, KEPT_COLOR, "%u visible", visible);
    add_caption(&map.image, OCCLUDED_COLOR, "%u occluded", occluded);
    add_caption(&map.image, OUTSIDE_COLOR, "%u outside", outside);
    if (agents != nullptr) {
        draw_agents(&map, agents, OUTCOME_OUTSIDE, OUTSIDE_COLOR, MIN_MARK_SIZE);
        occluded = draw_agents(&map, agents, OUTCOME_OCCLUDED, OCCLUDED_AGENT_COLOR, AGENT_SIZE);
        visible = draw_agents(&map, agents, OUTCOME_VISIBLE, KEPT_AGENT_COLOR, AGENT_SIZE);
        add_caption(&map.image, KEPT_AGENT_COLOR, "agents: %u visible", visible);
        add_caption(&map.image, OCCLUDED_AGENT_COLOR, "%u occluded", occluded);
    }
    for (uint32_t i = 0; i < frame->view_count; i++) {
        draw_view(&map, &frame->views[i]);
    }
    return map.image;
}
