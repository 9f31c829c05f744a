// The update of 40,000 movers with a camera and 28 small views that see nothing, against that with the camera alone.
#include "harness/benchmark.h"
#include "harness/report.h"
#include "harness/world_fixture.h"
#include "suites/suites.h"

enum {
    MOVER_COUNT = 40000,
    EMPTY_VIEW_COUNT = 28,
};

typedef struct empty_view_setup {
    const char* name;
    /// The views are spread over a square this many times as wide as the field, whose middle is this many widths away.
    float spread, offset;
    /// At 0, the views have no bands of their own.
    float distance_scale;
} empty_view_setup;

/// Each view is just above the movers, and looks up.
static void add_empty_views(const world_fixture* fixture, const empty_view_setup* setup) {
    rng r = {28};
    float side = fixture->scene->side;
    for (int i = 0; i < EMPTY_VIEW_COUNT; i++) {
        heed_vec3 point = random_point(&r, setup->spread * side / 2),
                  eye = {point.x + setup->offset * side, 13, point.z};
        heed_lens lens;
        require(heed_lens_look_at(eye, (heed_vec3){eye.x, eye.y + 1, eye.z}, (heed_vec3){1, 0, 0}, 1.5f, 1, 0.1f, 20,
                                  &lens));
        heed_view view = heed_lens_view(&lens);
        view.counts = HEED_COUNTS_VISIBILITY;
        view.distance_scale = setup->distance_scale;
        heed_view_id id;
        require(heed_world_add_view(fixture->world, &view, 0, &id));
    }
}

static void measure_empty_views(const empty_view_setup* setup) {
    field scene = make_field(MOVER_COUNT, MOVER_COUNT);
    start_movers(&scene, scene.count);
    world_fixture alone = make_fixture(&scene, nullptr), with_views = make_fixture(&scene, nullptr);
    add_empty_views(&with_views, setup);
    implementation implementations[] = {
        {.name = "alone", .self = &alone, .scene = &scene, .prepare = move_fixture_objects, .run = update_fixture},
        {.name = "views",
         .self = &with_views,
         .scene = &scene,
         .prepare = move_fixture_objects,
         .run = update_fixture}};
    benchmark bench = {setup->name, implementations, 2, 200, check_two_fixtures};
    run_benchmark(&bench);
    report_ratio(&bench, "", 1, 0);
    free_fixture(&alone);
    free_fixture(&with_views);
    free_field(&scene);
}

void run_empty_views_suite(void) {
    static const empty_view_setup setups[] = {
        {"world.empty_views.slowdown", 1, 0, 0},           {"world.empty_views.clustered", 0.02f, 0, 0},
        {"world.empty_views.distant_with_bands", 1, 3, 1}, {"world.empty_views.with_near_bands", 1, 0, 5},
        {"world.empty_views.with_far_bands", 1, 0, 1},
    };
    for (size_t i = 0; i < sizeof setups / sizeof setups[0]; i++) {
        if (is_selected(setups[i].name)) {
            measure_empty_views(&setups[i]);
        }
    }
}
