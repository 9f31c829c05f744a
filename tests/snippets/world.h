#include "game.h"

static uint32_t bands[COUNT], drawn_count;

static void set_activity(uint64_t entity, bool is_visible, uint32_t band) {
    assert(is_visible);
    bands[entity] = band;
}

static void draw_slots(const uint32_t* slots, uint32_t count) {
    assert(slots != NULL);
    drawn_count += count;
}

#include "profiler-zones-1.inc"

int main(void) {
    heed_view view = view_ahead();
    heed_sphere spheres[COUNT];
    fill_row(spheres);
    uint64_t entities[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        entities[i] = i;
    }
#include "each-frame-1.inc"

#include "each-frame-2.inc"
    assert(bands[0] == 0 && bands[COUNT - 1] == 2);

    struct {
        heed_sphere bounds;
        uint64_t entity;
    } crowd[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        crowd[i].entity = 1000 + i;
    }
#include "objects-1.inc"
    uint64_t entity;
    check(heed_world_get_user_data(world, &ids[7], 1, &entity));
    assert(entity == 1007);

#include "rows-1.inc"

    heed_sphere mesh_sphere = {{0, 0, 0}, 1};
    heed_mat4 transforms[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        heed_vec3 center = spheres[i].center;
        transforms[i] = (heed_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, center.x, center.y, center.z, 1}};
    }
#include "local-bounds-and-transforms-1.inc"
    assert(moved[COUNT - 1].center.z == spheres[COUNT - 1].center.z);

#include "queries-1.inc"
    assert(drawn_count == COUNT);

#include "floating-origin-1.inc"

#include "stats-and-explanations-1.inc"
    assert(why.cause == HEED_CAUSE_IN_VIEW);
    heed_world_destroy(world);
}
