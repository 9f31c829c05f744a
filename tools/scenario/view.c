#include "scenario/view.h"

#include <math.h>

#define LOOK_AT_KEYS "target", "up", "aspect", "near", "far"

static heed_vec3 read_vec3_or(json_value value, heed_vec3 fallback) {
    return json_exists(value) ? json_read_vec3(value) : fallback;
}

static bool are_equal(heed_vec3 a, heed_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static text_buffer describe_vector(heed_vec3 v) {
    text_buffer description = {};
    append_text(&description, "[%.7g, %.7g, %.7g]", v.x, v.y, v.z);
    return description;
}

/// For a camera whose members are valid one by one, but not together. The message lists them all.
static void require_valid_camera(heed_result result, const json_value* view) {
    if (result == HEED_OK) {
        return;
    }
    const char* const* keys = NAMES("position", "fov_y", "height", LOOK_AT_KEYS, "view_projection", "depth");
    text_buffer members = {};
    for (; *keys != nullptr; keys++) {
        json_value member = json_get_member(view, *keys);
        if (json_exists(member)) {
            append_text(&members, "%s%s %s", members.text[0] != 0 ? ", " : "", *keys, json_describe(member).text);
        }
    }
    json_reject(*view, "expected a valid camera (%s), got %s", heed_result_text(result), members.text);
}

/// `context` completes "expected no value".
static void forbid_keys(const json_value* view, const char* const* keys, const char* context) {
    for (; *keys != nullptr; keys++) {
        json_value member = json_get_member(view, *keys);
        JSON_EXPECT(!json_exists(member), member, "no value %s", context);
    }
}

// ---- Cameras ----

/// What perspective and orthographic cameras share.
typedef struct look_at {
    heed_vec3 target, up;
    heed_mat4 view_matrix;
    float aspect, near_distance, far_distance;
} look_at;

static look_at read_look_at(const json_value* view, heed_vec3 position) {
    forbid_keys(view, NAMES("depth"), "without view_projection");
    json_value target = json_get_member(view, "target"), up = json_get_member(view, "up");
    look_at look = {.target = json_read_vec3(target)};
    JSON_EXPECT(!are_equal(look.target, position), target, "a point other than position");
    look.up = read_vec3_or(up, (heed_vec3){0, 1, 0});
    heed_result result = heed_mat4_look_at(position, look.target, look.up, &look.view_matrix);
    if (result == HEED_ERROR_PARALLEL_UP || are_equal(look.up, (heed_vec3){})) {
        heed_vec3 direction = {look.target.x - position.x, look.target.y - position.y, look.target.z - position.z};
        json_reject(up, "expected a nonzero vector that is not parallel to the view direction %s, got %s%s",
                    describe_vector(direction).text, describe_vector(look.up).text,
                    json_exists(up) ? "" : " (the default)");
    }
    require_valid_camera(result, view);
    look.aspect = json_read_positive(json_get_member(view, "aspect"));
    look.near_distance = json_read_float(json_get_member(view, "near"));
    look.far_distance = json_read_unbounded_float(json_get_member(view, "far"));
    return look;
}

static void require_near_before_far(const json_value* view, const look_at* look) {
    JSON_EXPECT(look->near_distance < look->far_distance, json_get_member(view, "near"), "less than far, %.7g",
                look->far_distance);
}

static heed_camera read_perspective(const json_value* view, heed_vec3 position) {
    forbid_keys(view, NAMES("height", "view_projection"), "with fov_y (a view has at most one camera)");
    json_value fov_y = json_get_member(view, "fov_y");
    float degrees = json_read_positive(fov_y);
    JSON_EXPECT(degrees < 180, fov_y, "less than 180");
    look_at look = read_look_at(view, position);
    JSON_EXPECT(look.near_distance >= 0, json_get_member(view, "near"), "at least 0");
    JSON_EXPECT(look.far_distance > 0, json_get_member(view, "far"), "more than 0");
    require_near_before_far(view, &look);

    heed_lens lens;
    require_valid_camera(heed_lens_look_at(position, look.target, look.up, (float)(degrees * M_PI / 180), look.aspect,
                                           look.near_distance, look.far_distance, &lens),
                         view);
    return heed_lens_camera(&lens);
}

static heed_camera read_orthographic(const json_value* view, heed_vec3 position) {
    forbid_keys(view, NAMES("view_projection"), "with height (a view has at most one camera)");
    float height = json_read_positive(json_get_member(view, "height"));
    look_at look = read_look_at(view, position);
    JSON_EXPECT(isfinite(look.far_distance), json_get_member(view, "far"),
                "a finite distance in an orthographic camera");
    require_near_before_far(view, &look);

    heed_mat4 projection;
    require_valid_camera(heed_mat4_orthographic(height * look.aspect, height, look.near_distance, look.far_distance,
                                                HEED_DEPTH_ZERO_TO_ONE, &projection),
                         view);
    heed_mat4 view_projection = heed_mat4_multiply(&look.view_matrix, &projection);
    return heed_matrix_camera(&view_projection, HEED_DEPTH_ZERO_TO_ONE);
}

static heed_camera read_matrix_camera(const json_value* view) {
    static const heed_depth depths[] = {HEED_DEPTH_ZERO_TO_ONE, HEED_DEPTH_MINUS_ONE_TO_ONE, HEED_DEPTH_REVERSED};
    forbid_keys(view, NAMES(LOOK_AT_KEYS), "with view_projection (the matrix is the whole camera)");
    heed_mat4 view_projection;
    json_read_floats(json_get_member(view, "view_projection"), view_projection.m, 16);
    uint32_t depth =
        json_read_choice(json_get_member(view, "depth"), NAMES("zero_to_one", "minus_one_to_one", "reversed"));
    return heed_matrix_camera(&view_projection, depths[depth]);
}

/// Runs the library's validation now, before any frame is printed.
static heed_camera validate_camera(heed_camera camera, const json_value* view) {
    heed_frustum frustum;
    require_valid_camera(heed_frustum_from_camera(&camera, &frustum), view);
    return camera;
}

static heed_camera read_camera(const json_value* view, heed_vec3 position) {
    if (json_exists(json_get_member(view, "fov_y"))) {
        return validate_camera(read_perspective(view, position), view);
    }
    if (json_exists(json_get_member(view, "height"))) {
        return validate_camera(read_orthographic(view, position), view);
    }
    if (json_exists(json_get_member(view, "view_projection"))) {
        return validate_camera(read_matrix_camera(view), view);
    }
    forbid_keys(view, NAMES(LOOK_AT_KEYS, "depth"), "without a camera (add fov_y, height or view_projection)");
    return (heed_camera){.kind = HEED_CAMERA_NONE};
}

// ---- Views ----

const char* const counts_names[] = {[HEED_COUNTS_NONE] = "none",
                                    [HEED_COUNTS_VISIBILITY] = "visibility",
                                    [HEED_COUNTS_DISTANCE] = "distance",
                                    [HEED_COUNTS_BOTH] = "both",
                                    nullptr};

const char* const occlusion_names[] = {"at_resolution", "strict", nullptr};

static heed_resolution read_resolution(json_value resolution) {
    JSON_EXPECT(cJSON_IsArray(resolution.item) && json_get_length(resolution) == 2, resolution, "[width, height]");
    json_value first = json_get_first(&resolution);
    uint32_t width = json_read_integer(first, 1, HEED_MAX_RESOLUTION);
    return (heed_resolution){width, json_read_integer(json_get_next(first), 1, HEED_MAX_RESOLUTION)};
}

static void set_resolution(heed_view* view, const occluder_set* occluders, heed_resolution resolution) {
    if (view->camera.kind != HEED_CAMERA_NONE && occluders->placement_count > 0) {
        view->resolution = resolution;
    }
}

void set_default_resolution(heed_view* view, const occluder_set* occluders) {
    set_resolution(view, occluders, DEFAULT_RESOLUTION);
}

heed_view read_view(json_value source, const occluder_set* occluders) {
    json_check_keys(&source, NAMES("position", "fov_y", "height", LOOK_AT_KEYS, "view_projection", "depth", "reference",
                                   "resolution", "margin", "distance_scale", "layers", "counts", "exact", "ignore_axis",
                                   "occlusion", "occlusion_limit", "detail_bias"));
    heed_view view = heed_default_view();
    heed_vec3 position = json_read_vec3(json_get_member(&source, "position"));
    view.camera = read_camera(&source, position);
    view.reference = read_vec3_or(json_get_member(&source, "reference"), position);
    view.margin = json_read_nonnegative_or(json_get_member(&source, "margin"), view.margin);
    view.distance_scale = json_read_nonnegative_or(json_get_member(&source, "distance_scale"), view.distance_scale);
    view.layers = json_read_mask_or(json_get_member(&source, "layers"), view.layers);
    json_value counts = json_get_member(&source, "counts");
    if (json_exists(counts)) {
        view.counts = json_read_choice(counts, counts_names);
    }
    view.exact = json_read_bool_or(json_get_member(&source, "exact"), false);
    json_value occlusion = json_get_member(&source, "occlusion");
    if (json_exists(occlusion)) {
        view.occlusion_mode = json_read_choice(occlusion, occlusion_names);
    }
    json_value occlusion_limit = json_get_member(&source, "occlusion_limit");
    if (json_exists(occlusion_limit)) {
        view.occlusion_limit = json_read_integer(occlusion_limit, 0, UINT32_MAX);
    }
    json_value ignore_axis = json_get_member(&source, "ignore_axis");
    if (json_exists(ignore_axis)) {
        view.ignore_axis = HEED_AXIS_X + json_read_choice(ignore_axis, NAMES("x", "y", "z"));
    }
    json_value detail_bias = json_get_member(&source, "detail_bias");
    if (json_exists(detail_bias)) {
        view.detail_bias = json_read_positive(detail_bias);
    }
    json_value resolution = json_get_member(&source, "resolution");
    set_resolution(&view, occluders, json_exists(resolution) ? read_resolution(resolution) : DEFAULT_RESOLUTION);
    return view;
}
