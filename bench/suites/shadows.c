// A sun's four cascades in the demo's town, along the first player's path: how many of their draws a light drops, and
// what that costs beside the main view's occlusion.
#include "game/camera_path.h"
#include "game/crowd.h"
#include "harness/options.h"
#include "harness/report.h"
#include "heed/world.h"
#include "suites/suites.h"

#include <stdlib.h>

enum {
    CASCADE_COUNT = 4,
    /// Each frame counts with its fastest round.
    ROUND_COUNT = 5,
};

/// Along the camera's axis. The last is its far plane.
static const float cascade_splits[CASCADE_COUNT + 1] = {0, 8, 20, 50, 120};

typedef struct shadow_case {
    const char* name;
    uint32_t agent_count;
    float sun_degrees, softness;
    /// If set, the agents are in the tree, as props are. Otherwise they are in rows.
    bool is_static;
} shadow_case;

typedef enum shadow_mode {
    MODE_FRUSTUMS,
    MODE_OCCLUSION,
    MODE_LIGHT,
    MODE_COUNT,
} shadow_mode;

typedef struct shadow_run {
    heed_world* world;
    heed_draw_list* list;
    double frame_us[FRAME_COUNT], mean_us, worst_us;
    uint64_t cascade_draw_count;
} shadow_run;

static void load_town(shadow_run* run, const shadow_case* source, const crowd_state* crowd) {
    heed_world_def world_def = heed_default_world_def();
    world_def.kernel = get_selected_kernel();
    heed_draw_list_def list_def = heed_default_draw_list_def();
    heed_object_def def = heed_default_object_def();
    def.flags = HEED_OBJECT_STATIC;
    heed_object_id* ids = allocate_zeroed(crowd->count + BUILDING_COUNT, sizeof *ids);
    const heed_box* buildings = crowd->town->buildings;
    require(heed_world_create(&world_def, &run->world));
    require(heed_draw_list_create(&list_def, &run->list));
    require(heed_world_add_boxes(run->world, &def, buildings, BUILDING_COUNT, sizeof *buildings, nullptr, ids));
    require(heed_world_add_spheres(run->world, &def, crowd->bounds, crowd->count, sizeof(heed_sphere), nullptr, ids));
    require(heed_world_set_rows(run->world, 0, ids, source->is_static ? 0 : crowd->count));
    require(heed_world_optimize(run->world));
    for (uint32_t i = 0; i < BUILDING_COUNT; i++) {
        heed_occluder_id id;
        require(heed_scene_add_box(heed_world_get_scene(run->world), buildings[i], nullptr, &id));
    }
    free(ids);
}

static heed_light make_sun(const shadow_case* source, const town_map* town) {
    heed_light sun = {.range = INFINITY, .softness = source->softness, .up = {0, 1, 0}, .min_height = INFINITY};
    for (int z = 0; z <= GROUND_SIDE; z++) {
        for (int x = 0; x <= GROUND_SIDE; x++) {
            sun.min_height = fminf(sun.min_height, town->heights[z][x]);
        }
    }
    return sun;
}

/// A stable cascade: it is fitted to the smallest sphere round its slice of the frustum.
static heed_view make_cascade_view(const heed_lens* camera, int index, float sun_degrees) {
    float near_distance = cascade_splits[index], far_distance = cascade_splits[index + 1];
    float spread = camera->tan_right * camera->tan_right + camera->tan_top * camera->tan_top;
    float depth = fminf((near_distance + far_distance) * (1 + spread) / 2, far_distance);
    float radius = sqrtf((far_distance - depth) * (far_distance - depth) + far_distance * far_distance * spread);
    float elevation = sun_degrees * TAU / 360, sun_distance = radius + 200;
    vec3 center = add_scaled(camera->position, camera->forward, depth);
    vec3 to_sun = {0.8f * cosf(elevation), sinf(elevation), 0.6f * cosf(elevation)};
    heed_mat4 look, projection;
    require(heed_mat4_look_at(scale(to_sun, sun_distance), (vec3){0, 0, 0}, (vec3){0, 1, 0}, &look));
    require(
        heed_mat4_orthographic(2 * radius, 2 * radius, 0, sun_distance + radius, HEED_DEPTH_ZERO_TO_ONE, &projection));
    heed_mat4 translation = {{[0] = 1, [5] = 1, [10] = 1, [12] = -center.x, -center.y, -center.z, 1}};
    heed_mat4 matrix = heed_mat4_multiply(&translation, &look);
    matrix = heed_mat4_multiply(&matrix, &projection);
    heed_view view = heed_matrix_view(&matrix, HEED_DEPTH_ZERO_TO_ONE, camera->position);
    // Two texels of a map that is 2,048 wide.
    view.margin = radius / 512;
    return view;
}

static void run_round(shadow_run* run, shadow_mode mode, const shadow_case* source, const town_map* town,
                      heed_light sun) {
    run->cascade_draw_count = 0;
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        heed_lens camera = get_player_cameras(town, frame).lenses[0];
        heed_view views[1 + CASCADE_COUNT] = {heed_lens_view(&camera)};
        views[0].resolution = mode >= MODE_OCCLUSION ? (heed_resolution){1920, 1080} : (heed_resolution){0, 0};
        for (int i = 0; i < CASCADE_COUNT; i++) {
            views[1 + i] = make_cascade_view(&camera, i, source->sun_degrees);
            views[1 + i].light = mode == MODE_LIGHT ? sun : (heed_light){0};
        }
        double start_us = get_time_us();
        require(heed_world_cull_to_draws(run->world, views, 1 + CASCADE_COUNT, run->list));
        double elapsed_us = get_time_us() - start_us;
        run->frame_us[frame] = run->frame_us[frame] > 0 ? fmin(run->frame_us[frame], elapsed_us) : elapsed_us;
        for (uint32_t i = 1; i <= CASCADE_COUNT; i++) {
            run->cascade_draw_count += heed_draw_list_get_view(run->list, i).count;
        }
    }
}

static void report_run(shadow_run* run, const char* name, shadow_mode mode) {
    static const char* const mode_names[MODE_COUNT] = {"frustums", "occlusion", "light"};
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        run->mean_us += run->frame_us[frame] / FRAME_COUNT;
        run->worst_us = fmax(run->worst_us, run->frame_us[frame]);
    }
    report_figure(run->mean_us, "%s.%s.mean_us", name, mode_names[mode]);
    report_figure(run->worst_us, "%s.%s.worst_us", name, mode_names[mode]);
    report_figure((double)run->cascade_draw_count / FRAME_COUNT, "%s.%s.cascade_draws", name, mode_names[mode]);
}

static void measure_case(const shadow_case* source) {
    town_map* town = make_town();
    crowd_state* crowd = make_crowd(town, source->agent_count);
    heed_light sun = make_sun(source, town);
    shadow_run runs[MODE_COUNT] = {};
    for (shadow_mode mode = 0; mode < MODE_COUNT; mode++) {
        load_town(&runs[mode], source, crowd);
    }
    for (uint32_t i = 0; i < ROUND_COUNT * MODE_COUNT; i++) {
        run_round(&runs[i % MODE_COUNT], i % MODE_COUNT, source, town, sun);
    }
    for (shadow_mode mode = 0; mode < MODE_COUNT; mode++) {
        report_run(&runs[mode], source->name, mode);
        heed_draw_list_destroy(runs[mode].list);
        heed_world_destroy(runs[mode].world);
    }
    const shadow_run *occlusion = &runs[MODE_OCCLUSION], *light = &runs[MODE_LIGHT];
    report_figure(1 - (double)light->cascade_draw_count / (double)occlusion->cascade_draw_count, "%s.dropped",
                  source->name);
    report_figure((light->mean_us - occlusion->mean_us) / (occlusion->mean_us - runs[MODE_FRUSTUMS].mean_us),
                  "%s.over_occlusion", source->name);
    free_crowd(crowd);
    free(town);
}

void run_shadows_suite(void) {
    static const shadow_case cases[] = {
        {"shadow.casters", 20000, 45, 0, false},     {"shadow.low_soft_sun", 20000, 10, 0.02f, false},
        {"shadow.static", 20000, 45, 0, true},       {"shadow.crowd_2k", 2000, 45, 0, false},
        {"shadow.static_200k", 200000, 45, 0, true}, {"shadow.buildings", 0, 45, 0, true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        if (is_selected(cases[i].name)) {
            measure_case(&cases[i]);
        }
    }
}
