// A world whose capacity is left to heed has headroom after a level has loaded.
#include "world/fixture.h"

enum {
    MAX_LEVEL_COUNT = 6000,
};

static heed_object_id ids[MAX_LEVEL_COUNT];

static void check_headroom(heed_world* world, uint32_t level_count) {
    uint64_t bytes = heed_world_get_stats(world).bytes;
    scatter_spheres(world, &(rng){2}, 0, 0, 100, level_count / 4, ids);
    CHECK(heed_world_get_stats(world).bytes == bytes);
}

static void a_bulk_add_leaves_headroom(void) {
    heed_world* world = create_world(make_banded_def());
    heed_object_def def = make_object_def(1, HEED_OBJECT_STATIC);
    heed_sphere sphere = make_sphere(0, 0);
    CHECK_OK(heed_world_add_spheres(world, &def, &sphere, MAX_LEVEL_COUNT, 0, NULL, ids));
    check_headroom(world, MAX_LEVEL_COUNT);
    heed_world_destroy(world);
}

static void optimize_leaves_headroom_after_single_adds(void) {
    for (uint32_t count = MAX_LEVEL_COUNT / 2; count <= MAX_LEVEL_COUNT; count += 250) {
        heed_world* world = create_world(make_banded_def());
        scatter_spheres(world, &(rng){1}, HEED_OBJECT_STATIC, 0, 100, count, ids);
        CHECK_OK(heed_world_optimize(world));
        check_headroom(world, count);
        heed_world_destroy(world);
    }
}

static void optimize_retains_a_capacity_that_the_game_has_set(void) {
    heed_world_def def = make_banded_def();
    def.sphere_capacity = MAX_LEVEL_COUNT;
    heed_world* world = create_world(def);
    uint64_t bytes = heed_world_get_stats(world).bytes;
    scatter_spheres(world, &(rng){1}, HEED_OBJECT_STATIC, 0, 100, MAX_LEVEL_COUNT, ids);
    CHECK_OK(heed_world_optimize(world));
    CHECK(heed_world_get_stats(world).bytes == bytes);
    heed_world_destroy(world);
}

int main(void) {
    RUN(a_bulk_add_leaves_headroom);
    RUN(optimize_leaves_headroom_after_single_adds);
    RUN(optimize_retains_a_capacity_that_the_game_has_set);
}
