#include "scenario/scenario.h"

#include "common/json.h"
#include "import/model.h"
#include "scenario/details.h"
#include "scenario/proxies.h"
#include "scenario/view.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

constexpr int FORMAT_VERSION = 1;
constexpr int SIZE_LIMIT_IN_MIB = 128;

/// Inverting a float matrix leaves about this much noise in its last row.
constexpr float AFFINE_TOLERANCE = 1e-6f;

// ---- Bands ----

static void read_thresholds(json_value bands, scenario_def* scenario) {
    JSON_EXPECT(json_get_length(bands) <= HEED_MAX_THRESHOLDS, bands, "at most %d thresholds", HEED_MAX_THRESHOLDS);
    float previous = -1;
    for (json_value band = json_get_first(&bands); json_exists(band); band = json_get_next(band)) {
        float threshold = json_read_unbounded_float(band);
        JSON_EXPECT(threshold >= 0, band, "at least 0");
        JSON_EXPECT(threshold > previous, band, "more than the previous threshold, %.7g", previous);
        scenario->thresholds[scenario->threshold_count++] = previous = threshold;
    }
}

static void read_hysteresis(json_value hysteresis, scenario_def* scenario) {
    if (!cJSON_IsArray(hysteresis.item)) {
        float width = json_read_nonnegative_or(hysteresis, 0);
        for (uint32_t i = 0; i < scenario->threshold_count; i++) {
            scenario->hysteresis[i] = width;
        }
        return;
    }
    JSON_EXPECT(json_get_length(hysteresis) == scenario->threshold_count, hysteresis,
                "a number, or an array of %u (one per threshold)", scenario->threshold_count);
    float* next = scenario->hysteresis;
    for (json_value width = json_get_first(&hysteresis); json_exists(width); width = json_get_next(width)) {
        *next++ = json_read_nonnegative_or(width, 0);
    }
}

// ---- Objects ----

static scenario_bounds read_sphere(json_value sphere) {
    float n[4];
    json_read_floats(sphere, n, 4);
    JSON_EXPECT(n[3] >= 0, sphere, "[x, y, z, radius] with a radius of at least 0");
    return (scenario_bounds){.sphere = {{n[0], n[1], n[2]}, n[3]}};
}

static scenario_bounds read_box(json_value box) {
    float n[6];
    json_read_floats(box, n, 6);
    JSON_EXPECT(n[0] <= n[3] && n[1] <= n[4] && n[2] <= n[5], box, "min x, y, z and then max x, y, z, with min <= max");
    return (scenario_bounds){.is_box = true, .box = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}}};
}

static heed_mat4 read_transform(json_value transform) {
    heed_mat4 matrix;
    json_read_floats(transform, matrix.m, 16);
    float projection = fabsf(matrix.m[3]) + fabsf(matrix.m[7]) + fabsf(matrix.m[11]) + fabsf(matrix.m[15] - 1);
    JSON_EXPECT(projection <= AFFINE_TOLERANCE, transform,
                "an affine matrix (0, 0, 0 and 1 at elements 3, 7, 11 and 15, and the translation at 12 to 14)");
    return make_affine(matrix);
}

static scenario_bounds apply_transform(json_value transform, scenario_bounds bounds) {
    heed_mat4 matrix = read_transform(transform);
    if (bounds.is_box) {
        bounds.box = heed_box_transform(bounds.box, &matrix);
    } else {
        bounds.sphere = heed_sphere_transform(bounds.sphere, &matrix);
    }
    JSON_EXPECT(bounds_are_finite(bounds), transform,
                "a matrix that keeps the bounds within the range of a 32-bit float");
    return bounds;
}

static scenario_bounds read_bounds(const json_value* owner) {
    json_value sphere = json_get_member(owner, "sphere");
    json_value box = json_get_member(owner, "box");
    json_value transform = json_get_member(owner, "transform");
    if (json_exists(sphere) == json_exists(box)) {
        json_reject(*owner, "expected either sphere or box, got %s", json_exists(box) ? "both" : "neither");
    }
    scenario_bounds bounds = json_exists(box) ? read_box(box) : read_sphere(sphere);
    return json_exists(transform) ? apply_transform(transform, bounds) : bounds;
}

/// `scenario->objects` has capacity for them.
static void add_objects(json_value objects, scenario_def* scenario) {
    for (json_value object = json_get_first(&objects); json_exists(object); object = json_get_next(object)) {
        json_check_keys(&object, NAMES("sphere", "box", "transform", "layers", "static", "detail"));
        scenario_object* added = &scenario->objects[scenario->object_count++];
        *added = (scenario_object){.bounds = read_bounds(&object)};
        added->layers = json_read_mask_or(json_get_member(&object, "layers"), SCENARIO_DEFAULT_LAYERS);
        added->is_static = json_read_bool_or(json_get_member(&object, "static"), false);
        added->table = read_table_index(json_get_member(&object, "detail"), scenario);
    }
}

// ---- Occluders ----

static heed_mat4 read_occluder_transform(json_value transform, const occluder_mesh* mesh) {
    heed_mat4 matrix = read_transform(transform);
    scenario_bounds world_bounds = {.is_box = true, .box = heed_box_transform(mesh->box, &matrix)};
    JSON_EXPECT(bounds_are_finite(world_bounds), transform,
                "a matrix that keeps the vertices within the range of a 32-bit float");
    return matrix;
}

static void read_vertices(json_value vertices, occluder_mesh* mesh) {

    mesh->vertices = allocate(json_get_length(vertices), sizeof *mesh->vertices);
    for (json_value vertex = json_get_first(&vertices); json_exists(vertex); vertex = json_get_next(vertex)) {
        mesh->vertices[mesh->vertex_count++] = json_read_vec3(vertex);
    }
    JSON_EXPECT(mesh->vertex_count >= 3, vertices, "at least 3 vertices");
    heed_box_from_points(mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices, &mesh->box);
}

static void read_triangles(json_value triangles, occluder_mesh* mesh) {
    mesh->triangle_count = json_get_length(triangles);
    JSON_EXPECT(mesh->triangle_count > 0, triangles, "at least 1 triangle");
    uint32_t* next = mesh->indices = allocate(mesh->triangle_count, 3 * sizeof *mesh->indices);
    for (json_value triangle = json_get_first(&triangles); json_exists(triangle); triangle = json_get_next(triangle)) {
        JSON_EXPECT(cJSON_IsArray(triangle.item) && json_get_length(triangle) == 3, triangle,
                    "an array of 3 vertex indices");
        for (json_value corner = json_get_first(&triangle); json_exists(corner); corner = json_get_next(corner)) {
            *next++ = json_read_index(corner, mesh->vertex_count, "vertices");
        }
    }
}

static void read_occluders(json_value occluders, occluder_set* set) {
    uint32_t capacity = 0;
    for (json_value occluder = json_get_first(&occluders); json_exists(occluder); occluder = json_get_next(occluder)) {
        json_check_keys(&occluder, NAMES("vertices", "triangles", "two_sided", "transform"));
        occluder_mesh mesh = {.is_two_sided = json_read_bool_or(json_get_member(&occluder, "two_sided"), false)};
        read_vertices(json_get_member(&occluder, "vertices"), &mesh);
        read_triangles(json_get_member(&occluder, "triangles"), &mesh);
        if (set->mesh_count == capacity) {
            reserve_occluders(set, capacity + 1, capacity + 1);
            capacity += capacity + 1;
        }
        json_value transform = json_get_member(&occluder, "transform");
        set->placements[set->placement_count++] = (occluder_placement){
            set->mesh_count, json_exists(transform) ? read_occluder_transform(transform, &mesh) : IDENTITY_MATRIX};
        set->meshes[set->mesh_count++] = mesh;
    }
}

static void read_level(json_value level, bool adds_objects, scenario_def* scenario) {
    char* path = resolve_relative_path(scenario->path, json_read_string(level));
    struct stat status;
    if (stat(path, &status) != 0) {
        const char* cause = strerror(errno);
        json_reject(level, "expected the path of a model file, relative to the scenario, got %s: %s",
                    json_describe(level).text, cause);
    }
    JSON_EXPECT(S_ISREG(status.st_mode), level, "the path of a regular file");
    uint32_t mesh_count;
    model_options options = {.up = UP_AXIS_Y, .is_scenario_level = true};
    scenario->objects = read_model(path, options, &mesh_count, &scenario->occluders, &(model_summary){});
    scenario->object_count = adds_objects ? mesh_count : 0;
    free(path);
}

// ---- Frames ----

/// Most of a frame's arrays are empty, and a block for each would double its memory.
static void* allocate_unless_empty(uint32_t length, size_t element_size) {
    return length > 0 ? allocate(length, element_size) : nullptr;
}

static void read_removals(json_value removals, const scenario_def* scenario, bool* removed, scenario_frame* frame) {
    frame->removals = allocate_unless_empty(json_get_length(removals), sizeof *frame->removals);
    for (json_value removal = json_get_first(&removals); json_exists(removal); removal = json_get_next(removal)) {
        uint32_t index = read_object_index(removal, scenario, removed);
        removed[index] = true;
        frame->removals[frame->removal_count++] = index;
    }
}

static void read_moves(json_value moves, const scenario_def* scenario, const bool* removed, scenario_frame* frame) {
    frame->moves = allocate_unless_empty(json_count_objects(moves), sizeof *frame->moves);
    for (json_value move = json_get_first(&moves); json_exists(move); move = json_get_next(move)) {
        json_check_keys(&move, NAMES("object", "sphere", "box", "transform"));
        uint32_t index = read_object_index(json_get_member(&move, "object"), scenario, removed);
        frame->moves[frame->move_count++] = (scenario_move){index, read_bounds(&move)};
    }
}

static occluder_change read_occluder_change(json_value source, const scenario_def* scenario) {
    json_check_keys(&source, NAMES("occluder", "enabled", "transform"));
    json_value index = json_get_member(&source, "occluder");
    json_value enabled = json_get_member(&source, "enabled"), transform = json_get_member(&source, "transform");
    occluder_change change = {.occluder = json_read_index(index, scenario->listed_occluder_count, "occluders"),
                              .sets_enabled = json_exists(enabled),
                              .sets_transform = json_exists(transform)};
    if (!change.sets_enabled && !change.sets_transform) {
        json_reject(source, "expected enabled, transform or both, got neither");
    }
    change.is_enabled = json_read_bool_or(enabled, true);
    if (change.sets_transform) {
        const occluder_set* set = &scenario->occluders;
        change.transform = read_occluder_transform(transform, &set->meshes[set->placements[change.occluder].mesh]);
    }
    return change;
}

static void read_occluder_changes(json_value changes, const scenario_def* scenario, scenario_frame* frame) {
    frame->occluder_changes = allocate_unless_empty(json_count_objects(changes), sizeof *frame->occluder_changes);
    for (json_value change = json_get_first(&changes); json_exists(change); change = json_get_next(change)) {
        frame->occluder_changes[frame->occluder_change_count++] = read_occluder_change(change, scenario);
    }
}

static void read_views(json_value views, const scenario_def* scenario, scenario_frame* frame) {
    JSON_EXPECT(json_get_length(views) <= HEED_MAX_VIEWS, views, "at most %d views", HEED_MAX_VIEWS);
    frame->views = allocate(json_get_length(views), sizeof *frame->views);
    for (json_value view = json_get_first(&views); json_exists(view); view = json_get_next(view)) {
        frame->views[frame->view_count++] = read_view(view, &scenario->occluders);
    }
    if (scenario->has_details && frame->view_count > 0 && frame->views[0].camera.kind == HEED_CAMERA_NONE) {
        json_reject(
            json_get_first(&views),
            "expected fov_y, height or view_projection, since details are measured in the first view, got no camera");
    }
}

static void add_frame(json_value source, scenario_def* scenario, object_graph* graph) {
    json_check_keys(&source, NAMES("views", "add", "move", "remove", "proxies", "occluders", "expect"));
    scenario_frame* frame = &scenario->frames[scenario->frame_count++];
    read_removals(json_get_member(&source, "remove"), scenario, graph->removed, frame);
    add_objects(json_get_member(&source, "add"), scenario);
    frame->object_count = scenario->object_count;
    read_moves(json_get_member(&source, "move"), scenario, graph->removed, frame);
    read_proxy_changes(json_get_member(&source, "proxies"), scenario, graph, &frame->proxies);
    read_occluder_changes(json_get_member(&source, "occluders"), scenario, frame);

    json_value views = json_get_member(&source, "views");
    if (json_exists(views) || frame == scenario->frames) {
        read_views(views, scenario, frame);
    } else {
        frame->views = frame[-1].views;
        frame->view_count = frame[-1].view_count;
    }
}

static void read_objects_and_frames(json_value objects, json_value proxies, json_value frames, scenario_def* scenario) {
    JSON_EXPECT(json_get_length(frames) > 0, frames, "at least 1 frame");
    size_t capacity = scenario->object_count + json_count_objects(objects);
    for (json_value frame = json_get_first(&frames); json_exists(frame); frame = json_get_next(frame)) {
        capacity += json_count_objects(json_get_member(&frame, "add"));
        scenario->has_details |= json_exists(json_get_member(&frame, "proxies"));
    }
    scenario->has_details |= json_exists(proxies);
    scenario->objects = reallocate(scenario->objects, capacity, sizeof *scenario->objects);
    add_objects(objects, scenario);
    scenario->initial_object_count = scenario->object_count;

    scenario->frames = allocate(json_get_length(frames), sizeof *scenario->frames);
    object_graph graph = {allocate(capacity, sizeof *graph.removed), allocate(capacity, sizeof *graph.proxies)};
    read_proxy_changes(proxies, scenario, &graph, &scenario->initial_proxies);
    for (json_value frame = json_get_first(&frames); json_exists(frame); frame = json_get_next(frame)) {
        add_frame(frame, scenario, &graph);
    }
    free(graph.proxies);
    free(graph.removed);
}

// ---- The file ----

scenario_def read_scenario(const char* path) {
    input_file file = read_file(path, SIZE_LIMIT_IN_MIB);
    if (!starts_json_object(&file) && strcasecmp(get_extension(path), ".json") != 0) {
        reject_input(
            "%s: expected a scenario in UTF-8 JSON or a model extension that assimp supports, got the extension \"%s\"",
            path, make_excerpt(get_extension(path)).text);
    }
    require_text(&file);
    json_value root = json_parse(&file, 0, file.size);
    free(file.bytes);

    // The version comes first, since it explains any unknown key.
    json_value version = json_get_member(&root, "version");
    JSON_EXPECT(cJSON_IsNumber(version.item) && json_read_float(version) == FORMAT_VERSION, version, "%d",
                FORMAT_VERSION);
    json_check_keys(&root, NAMES("version", "about", "bands", "hysteresis", "hide_beyond_last_band", "objects",
                                 "occluders", "level", "frames", "details", "proxies"));

    scenario_def scenario = {.path = path};
    read_thresholds(json_get_member(&root, "bands"), &scenario);
    read_hysteresis(json_get_member(&root, "hysteresis"), &scenario);
    scenario.hide_beyond_last_band = json_read_bool_or(json_get_member(&root, "hide_beyond_last_band"), false);
    read_details(json_get_member(&root, "details"), &scenario);

    read_occluders(json_get_member(&root, "occluders"), &scenario.occluders);
    scenario.listed_occluder_count = scenario.occluders.placement_count;
    json_value objects = json_get_member(&root, "objects");
    json_value level = json_get_member(&root, "level");
    if (json_exists(level)) {
        read_level(level, !json_exists(objects), &scenario);
    }
    read_objects_and_frames(objects, json_get_member(&root, "proxies"), json_get_member(&root, "frames"), &scenario);
    cJSON_Delete(root.item);
    return scenario;
}

void free_scenario(scenario_def* scenario) {
    for (uint32_t i = scenario->frame_count; i-- > 0;) {
        scenario_frame* frame = &scenario->frames[i];
        if (i == 0 || frame->views != frame[-1].views) {
            free(frame->views);
        }
        free(frame->occluder_changes);
        free_proxy_changes(&frame->proxies);
        free(frame->moves);
        free(frame->removals);
    }
    free(scenario->frames);
    free(scenario->objects);
    free(scenario->tables);
    free_proxy_changes(&scenario->initial_proxies);
    free_occluders(&scenario->occluders);
}
