#include "harness/world_fixture.h"

#include "baselines/culling.h"
#include "harness/agreement.h"
#include "harness/options.h"
#include "harness/report.h"

#include <stdlib.h>

world_fixture make_fixture_from_def(const field* scene, heed_world_def def) {
    world_fixture fixture = {.scene = scene,
                             .ids = allocate_zeroed(scene->count, sizeof *fixture.ids),
                             .visible = allocate_zeroed(scene->count, sizeof *fixture.visible)};
    def.sphere_capacity = scene->count;
    def.kernel = get_selected_kernel();
    def.bands = get_field_bands(scene);
    require(heed_world_create(&def, &fixture.world));
    camera_pose camera = get_field_camera_pose(scene, 0, 0);
    require(heed_world_add_view(fixture.world, &camera.view, 0, &fixture.view));

    heed_object_def object = heed_default_object_def();
    uint32_t movers = scene->mover_count;
    require(heed_world_add_spheres(fixture.world, &object, scene->spheres, movers, sizeof(heed_sphere), nullptr,
                                   fixture.ids));
    object.flags = HEED_OBJECT_STATIC;
    require(heed_world_add_spheres(fixture.world, &object, scene->spheres + movers, scene->count - movers,
                                   sizeof(heed_sphere), nullptr, fixture.ids + movers));
    return fixture;
}

world_fixture make_fixture(const field* scene, const heed_workers* workers) {
    heed_world_def def = heed_default_world_def();
    def.workers = workers != nullptr ? *workers : def.workers;
    return make_fixture_from_def(scene, def);
}

world_fixture make_optimized_fixture(const field* scene, const heed_workers* workers) {
    world_fixture fixture = make_fixture(scene, workers);
    require(heed_world_optimize(fixture.world));
    return fixture;
}

void free_fixture(world_fixture* fixture) {
    heed_world_destroy(fixture->world);
    free(fixture->ids);
    free(fixture->visible);
}

void move_fixture_objects(void* fixture, [[maybe_unused]] const camera_pose* camera) {
    world_fixture* self = fixture;
    require(heed_world_move_spheres(self->world, self->ids, self->scene->spheres, self->scene->mover_count,
                                    sizeof(heed_sphere)));
}

void update_fixture(void* fixture, const camera_pose* camera) {
    world_fixture* self = fixture;
    require(heed_world_set_view(self->world, self->view, &camera->view));
    require(heed_world_update(self->world));
}

void run_fixture_frame(void* fixture, const camera_pose* camera) {
    world_fixture* self = fixture;
    move_fixture_objects(self, camera);
    update_fixture(self, camera);
    heed_page page = heed_default_page();
    page.slots = self->visible;
    page.capacity = self->scene->count;
    require(heed_world_query(self->world, HEED_COMBINED, heed_visibility_filter(HEED_VISIBLE), &page));
    self->visible_count = page.count;
}

void check_fixture_states(const char* name, const world_fixture* fixture, const camera_pose* camera,
                          const heed_state* expected) {
    heed_state* states = allocate_zeroed(fixture->scene->count, sizeof *states);
    require(heed_world_get_states(fixture->world, HEED_COMBINED, fixture->ids, fixture->scene->count, states));
    check_agreement(name, fixture->scene, camera, states, expected);
    free(states);
}

void check_two_fixtures(const benchmark* bench, const camera_pose* camera) {
    for (int i = 0; i < 2; i++) {
        const world_fixture* fixture = bench->implementations[i].self;
        baseline_loop loop = make_loop(fixture->scene);
        require(heed_world_get_states(fixture->world, HEED_COMBINED, fixture->ids, fixture->scene->count, loop.states));
        run_vector_loop(&loop, camera);
        check_fixture_states(bench->name, fixture, camera, loop.states);
        free_loop(&loop);
    }
}
