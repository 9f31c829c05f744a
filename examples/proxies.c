// One mesh stands in for a block of houses while the block is small on screen.
#include "check.h"

#include <heed/heed.h>

#include <stdio.h>

enum {
    HOUSE_COUNT = 16
};

/// Returns the proxy.
static heed_object_id add_block(heed_world* world) {
    heed_object_def def = heed_default_object_def();
    def.flags = HEED_OBJECT_STATIC;
    heed_object_id houses[HOUSE_COUNT], proxy;
    for (int i = 0; i < HOUSE_COUNT; i++) {
        int row = i / 4, column = i % 4;
        float x = 10 * (float)column - 20, z = 10 * (float)row - 20;
        check(heed_world_add_box(world, &def, (heed_box){{x, 0, z}, {x + 8, 6, z + 8}}, &houses[i]));
    }
    check(heed_world_add_box(world, &def, (heed_box){{-20, 0, -20}, {18, 6, 18}}, &proxy));
    // The proxy is drawn while it is less than a quarter of the screen's height.
    check(heed_world_set_proxy(world, proxy, 0.25f, houses, HOUSE_COUNT));
    return proxy;
}

int main(void) {
    heed_world_def world_def = heed_default_world_def();
    heed_draw_list_def list_def = heed_default_draw_list_def();
    heed_world* world;
    heed_draw_list* list;
    check(heed_world_create(&world_def, &world));
    check(heed_draw_list_create(&list_def, &list));
    heed_object_id proxy = add_block(world);

    for (int z = 400; z >= 100; z -= 100) {
        heed_vec3 eye = {0, 2, (float)z}, target = {0, 2, 0}, up = {0, 1, 0};
        heed_lens lens;
        check(heed_lens_look_at(eye, target, up, 1.05f, 16.0f / 9, 0.1f, 1000, &lens));
        heed_view view = heed_lens_view(&lens);
        check(heed_world_update(world));
        check(heed_world_cull_to_draws(world, &view, 1, list));
        heed_draws draws = heed_draw_list_get(list);
        printf("%d m: %u %s\n", z, draws.count, draws.indices[0] == proxy.slot ? "proxy" : "houses");
    }
    heed_draw_list_destroy(list);
    heed_world_destroy(world);
    return 0;
}
