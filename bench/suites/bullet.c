// The world against Bullet's btDbvt. Both sides move the objects and list the visible ones.
// The vector loop, which needs no moves, runs beside them to show what either tree is worth.
#include "baselines/culling.h"
#include "harness/agreement.h"
#include "harness/benchmark.h"
#include "harness/report.h"
#include "harness/world_fixture.h"
#include "suites/suites.h"

#include <stdlib.h>

typedef struct list_runner {
    const field* scene;
    bullet_world* world;
    uint32_t* visible;
    uint32_t visible_count;
} list_runner;

static void draw_bullet(void* self, const camera_pose* camera) {
    list_runner* lister = self;
    lister->visible_count = run_bullet(lister->world, camera, lister->visible);
}

static void draw_vector_loop(void* self, const camera_pose* camera) {
    list_runner* lister = self;
    lister->visible_count = vector_cull_spheres(lister->scene->spheres, lister->scene->count, camera, lister->visible);
}

static void check_lists(const benchmark* bench, const camera_pose* camera) {
    const world_fixture* fixture = bench->implementations[0].self;
    for (uint32_t i = 1; i < bench->implementation_count; i++) {
        const list_runner* lister = bench->implementations[i].self;
        check_lists_agree(bench->name, fixture->scene, camera, false, fixture->visible, fixture->visible_count,
                          lister->visible, lister->visible_count);
    }
}

static void measure_bullet(const char* name, uint32_t mover_count, bullet_setup fastest) {
    if (!is_selected(name)) {
        return;
    }
    field scene = make_field(1000000, 1000000);
    if (mover_count > 0) {
        start_movers(&scene, mover_count);
    }
    world_fixture fixture = make_optimized_fixture(&scene, nullptr);
    bullet_setup setups[] = {fastest, {.is_cloned = false, .lookahead_frames = 30}};
    list_runner bullets[2];
    for (int i = 0; i < 2; i++) {
        bullets[i] =
            (list_runner){&scene, make_bullet(&scene, setups[i]), allocate_zeroed(scene.count, sizeof(uint32_t)), 0};
    }
    list_runner loop = {.scene = &scene, .visible = allocate_blocks(scene.count, sizeof(uint32_t))};

    implementation implementations[] = {
        {.name = "heed", .self = &fixture, .scene = &scene, .run = run_fixture_frame},
        {.name = "vector_loop", .self = &loop, .scene = &scene, .run = draw_vector_loop},
        {.name = "bullet", .self = &bullets[0], .scene = &scene, .run = draw_bullet},
        {.name = "untuned_bullet", .self = &bullets[1], .scene = &scene, .run = draw_bullet}};
    benchmark bench = {name, implementations, 4, 100, check_lists};
    run_benchmark(&bench);
    report_ratio(&bench, "", 2, 0);
    report_ratio(&bench, ".untuned", 3, 0);
    report_ratio(&bench, ".vs_vector_loop", 1, 0);

    for (int i = 0; i < 2; i++) {
        free_bullet(bullets[i].world);
        free(bullets[i].visible);
    }
    free(loop.visible);
    free_fixture(&fixture);
    free_field(&scene);
}

/// Each set-up is the fastest that a search found. docs/performance.md lists what was tried.
void run_bullet_suite(void) {
    measure_bullet("world.vs_bullet.static_1m", 0, (bullet_setup){true, 0});
    measure_bullet("world.vs_bullet.moving10_1m", 100000, (bullet_setup){true, 500});
    measure_bullet("world.vs_bullet.moving100_1m", 1000000, (bullet_setup){false, 1000});
}
