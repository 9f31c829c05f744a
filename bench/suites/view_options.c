// What a view's options cost: each is compared with the same work without it.
#include "harness/options.h"
#include "harness/report.h"
#include "harness/world_fixture.h"
#include "suites/suites.h"

#include <stdlib.h>

enum {
    MILLION = 1000000,
    WORLD_FRAMES = 1000,
    /// With the frames that a benchmark does not time.
    MAX_FRAMES = 2 * WORLD_FRAMES,
};

// ---- Exact tests of an array ----

typedef struct array_side {
    heed_cull_def def;
    bool is_exact;
    /// Null for the stateless call.
    heed_group* group;
    uint32_t* indices;
    uint32_t visible_count;
} array_side;

static void run_array(void* self, const camera_pose* camera) {
    array_side* side = self;
    heed_view view = camera->view;
    view.exact = side->is_exact;
    if (side->group != nullptr) {
        require(heed_group_update(side->group, &view, side->def.spheres, side->def.count, sizeof(heed_sphere)));
        return;
    }
    heed_cull_stats stats = {.size = sizeof stats};
    require(heed_cull_to_indices(&view, &side->def, side->indices, &stats));
    side->visible_count = stats.visible_count;
}

static void list_group(array_side* side) {
    if (side->group != nullptr) {
        require(heed_group_query(side->group, heed_visibility_filter(HEED_VISIBLE), &(uint32_t){0}, side->indices,
                                 side->def.count, &side->visible_count));
    }
}

/// The exact list is the default one, less objects that do not touch the frustum.
static void check_arrays(const benchmark* bench, const camera_pose* camera) {
    array_side *inexact = bench->implementations[0].self, *exact = bench->implementations[1].self;
    list_group(inexact);
    list_group(exact);
    uint32_t matched = 0;
    for (uint32_t i = 0; i < inexact->visible_count; i++) {
        uint32_t index = inexact->indices[i];
        // A little smaller, since the two tests round differently.
        heed_sphere core = bench->implementations[0].scene->spheres[index];
        core.radius -= 0.05f;
        if (matched < exact->visible_count && exact->indices[matched] == index) {
            matched++;
        } else if (heed_frustum_touches_sphere(&camera->frustum, core)) {
            exit_with_message("an exact view hides what touches it");
        }
    }
    if (matched != exact->visible_count) {
        exit_with_message("an exact view shows what a default one hides");
    }
}

static void measure_exact_array(const char* name, bool has_boxes, bool has_group) {
    if (!is_selected(name)) {
        return;
    }
    field scene = make_field(MILLION, MILLION);
    heed_box* boxes = allocate_blocks(scene.count, sizeof *boxes);
    for (uint32_t i = 0; i < scene.count; i++) {
        boxes[i] = heed_box_from_sphere(scene.spheres[i]);
    }
    heed_cull_def def = heed_default_cull_def();
    def.count = scene.count;
    def.spheres = has_boxes ? nullptr : scene.spheres;
    def.boxes = has_boxes ? boxes : nullptr;
    heed_group_def group_def = heed_default_group_def();
    group_def.bands = get_field_bands(&scene);
    group_def.kernel = def.kernel = get_selected_kernel();

    array_side sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = (array_side){def, i == 1, nullptr, allocate_blocks(scene.count, sizeof(uint32_t)), 0};
        require(has_group ? heed_group_create(&group_def, &sides[i].group) : HEED_OK);
    }
    implementation implementations[] = {{.name = "plain", .self = &sides[0], .scene = &scene, .run = run_array},
                                        {.name = "exact", .self = &sides[1], .scene = &scene, .run = run_array}};
    benchmark bench = {name, implementations, 2, 500, check_arrays};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);

    for (int i = 0; i < 2; i++) {
        heed_group_destroy(sides[i].group);
        free(sides[i].indices);
    }
    free(boxes);
    free_field(&scene);
}

// ---- A resting world ----

/// Converts the field's camera pose into the view that a side uses.
typedef heed_view view_function(const field* scene, const camera_pose* camera);

typedef struct world_side {
    world_fixture fixture;
    view_function* make_view;
    heed_view view;
    /// For each frame.
    double tested_counts[MAX_FRAMES];
    uint32_t frame_count;
} world_side;

static heed_view make_default_view([[maybe_unused]] const field* scene, const camera_pose* camera) {
    return camera->view;
}

static heed_view make_exact_view(const field* scene, const camera_pose* camera) {
    heed_view view = make_default_view(scene, camera);
    view.exact = true;
    return view;
}

/// The same frustum, so that only distances differ. They run from a point that climbs from 1 km up.
static heed_view make_ground_view(const field* scene, const camera_pose* camera) {
    heed_view view = make_default_view(scene, camera);
    view.reference.y = 1000 + (float)camera->frame;
    view.ignore_axis = HEED_AXIS_Y;
    return view;
}

/// The camera stands and turns. Zooming moves the last threshold by `speed` in each frame.
static heed_view make_zoom_view(const field* scene, const camera_pose* camera, float speed) {
    heed_view view = camera->view;
    view.reference = view.camera.lens.position = (heed_vec3){0, 0, 0};
    float swing = fabsf((float)(camera->frame % 200) - 100) - 50;
    view.distance_scale = scene->far_distance / (scene->far_distance + speed * swing);
    return view;
}

/// As fast as the field's camera runs.
static heed_view make_slow_zoom_view(const field* scene, const camera_pose* camera) {
    return make_zoom_view(scene, camera, 0.1f);
}

/// About 6% a second.
static heed_view make_fast_zoom_view(const field* scene, const camera_pose* camera) {
    return make_zoom_view(scene, camera, scene->far_distance / 1000);
}

static void prepare_view(void* self, const camera_pose* camera) {
    world_side* side = self;
    side->view = side->make_view(side->fixture.scene, camera);
}

static void run_world(void* self, [[maybe_unused]] const camera_pose* camera) {
    world_side* side = self;
    require(heed_world_set_view(side->fixture.world, side->fixture.view, &side->view));
    require(heed_world_update(side->fixture.world));
    side->tested_counts[side->frame_count++] = (double)heed_world_get_stats(side->fixture.world).tested_count;
}

/// Skipping must have left each object with the state that testing it gives.
static void check_worlds(const benchmark* bench, [[maybe_unused]] const camera_pose* camera) {
    for (uint32_t i = 0; i < bench->implementation_count; i++) {
        const world_fixture* fixture = &((const world_side*)bench->implementations[i].self)->fixture;
        for (uint32_t index = 0; index < fixture->scene->count; index += 37) {
            heed_explanation explanation = {.size = sizeof explanation};
            require(heed_world_explain(fixture->world, fixture->view, fixture->ids[index], &explanation));
            if (explanation.state != explanation.last_state) {
                exit_with_message("a world skipped an object whose state has changed");
            }
        }
    }
}

static void measure_world(const char* name, const char* option, view_function* make_view) {
    if (!is_selected(name)) {
        return;
    }
    field scene = make_field(MILLION, MILLION);
    world_side sides[] = {{.fixture = make_optimized_fixture(&scene, nullptr), .make_view = make_default_view},
                          {.fixture = make_optimized_fixture(&scene, nullptr), .make_view = make_view}};
    implementation implementations[] = {
        {.name = "plain", .self = &sides[0], .scene = &scene, .prepare = prepare_view, .run = run_world},
        {.name = option, .self = &sides[1], .scene = &scene, .prepare = prepare_view, .run = run_world}};
    benchmark bench = {name, implementations, 2, WORLD_FRAMES, check_worlds};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);
    report_figure(compute_percentile(sides[1].tested_counts, sides[1].frame_count, 0.5) /
                      compute_percentile(sides[0].tested_counts, sides[0].frame_count, 0.5),
                  "%s.tested", name);
    free_fixture(&sides[0].fixture);
    free_fixture(&sides[1].fixture);
    free_field(&scene);
}

void run_view_options_suite(void) {
    measure_exact_array("view.exact.over_plain.spheres_1m", false, false);
    measure_exact_array("view.exact.over_plain.boxes_1m", true, false);
    measure_exact_array("view.exact.over_plain.group_1m", false, true);
    measure_world("view.exact.over_plain.world_1m", "exact", make_exact_view);
    measure_world("view.ground.over_plain.world_1m", "ground", make_ground_view);
    measure_world("view.zoom.over_moving.slow_1m", "zoom", make_slow_zoom_view);
    measure_world("view.zoom.over_moving.fast_1m", "zoom", make_fast_zoom_view);
}
