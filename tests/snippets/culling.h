#include "game.h"

static uint32_t animated_counts[3];

static void animate_instances(uint32_t band, const uint32_t* indices, uint32_t count) {
    assert(indices != NULL);
    animated_counts[band] += count;
}

static void check_group(heed_bands bands) {
    heed_view view = view_ahead();
    struct {
        heed_sphere bounds;
        bool is_drawn;
        uint32_t band;
    } crowd[COUNT] = {0};
    uint32_t count = COUNT;
    for (uint32_t i = 0; i < count; i++) {
        crowd[i].bounds = sphere_ahead(i);
    }
#include "groups-1.inc"

#include "groups-2.inc"
    assert(crowd[0].is_drawn && crowd[0].band == 0 && crowd[COUNT - 1].band == 2);

    uint32_t index = 0;
#include "groups-3.inc"
    check(heed_group_update(group, &view, &crowd[0].bounds, count, sizeof crowd[0]));
    assert(count == COUNT - 1 && heed_group_get_events(group).count == 0);
    heed_group_destroy(group);
}

int main(void) {
    heed_view view = view_ahead();
    struct {
        int material;
        heed_sphere bounds;
    } meshes[COUNT];
    heed_box local_bounds = {{-0.25f, -0.25f, -0.25f}, {0.25f, 0.25f, 0.25f}};
    heed_mat4 transforms[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        meshes[i].bounds = sphere_ahead(i);
        transforms[i] = (heed_mat4){{[0] = 1, [5] = 1, [10] = 1, [14] = sphere_ahead(i).center.z, [15] = 1}};
    }
#include "bands-1.inc"
    check_group(bands);

#include "culling-an-array-1.inc"
    assert(visible_count == COUNT);

#include "culling-an-array-2.inc"
    assert(animated_counts[0] == 19 && animated_counts[1] == 40 && animated_counts[2] == COUNT - 59);

#include "shadow-casters-1.inc"
    heed_sphere below_and_above[] = {{{0, -100, -10}, 1}, {{0, 100, -10}, 1}};
    check(heed_cull_spheres(&casters, below_and_above, 2, sizeof(heed_sphere), visible, &visible_count));
    assert(visible_count == 1 && visible[0] == 1);
}
