// A spawn director: it picks points that no player sees, neither too near nor too far, and loads a few a frame.
#include "check.h"

#include <heed/heed.h>

#include <stdio.h>

enum {
    POINTS = 21,
    LOADS_PER_FRAME = 2
};

enum {
    BAND_TOO_NEAR,
    BAND_AMBUSH,
    BAND_REINFORCE,
    BAND_TOO_FAR
};

/// The points line a street that runs east along x.
static float get_point_x(uint64_t point) {
    return 10 * (float)point - 100;
}

static heed_world* create_street(void) {
    heed_world_def def = heed_default_world_def();
    const float distances[] = {15, 35, 65};
    def.bands = (heed_bands){.distances = distances, .count = 3};
    heed_world* world;
    check(heed_world_create(&def, &world));
    heed_object_def point = heed_default_object_def();
    for (; point.user_data < POINTS; point.user_data++) {
        heed_object_id id;
        check(heed_world_add_sphere(world, &point, (heed_sphere){{get_point_x(point.user_data), 1, 0}, 2}, &id));
    }
    return world;
}

static void add_player_facing_east(heed_world* world, float x) {
    heed_vec3 eye = {x, 1, 0}, ahead = {x + 1, 1, 0}, up = {0, 1, 0};
    heed_lens lens;
    check(heed_lens_look_at(eye, ahead, up, 1.05f, 16.0f / 9, 0.1f, 500, &lens));
    heed_view view = heed_lens_view(&lens);
    heed_view_id id;
    check(heed_world_add_view(world, &view, 0, &id));
}

/// Combined, hidden means hidden from every player, and the band is that of the nearest player.
static void plan_wave(const heed_world* world, heed_queue* loads) {
    uint64_t points[POINTS];
    heed_page page = heed_default_page();
    page.user_data = points;
    page.capacity = POINTS;
    heed_filter filter = heed_band_filter(HEED_HIDDEN, BAND_AMBUSH, BAND_REINFORCE);
    heed_buckets buckets;
    check(heed_world_query_by_band(world, HEED_COMBINED, filter, &page, &buckets));
    for (uint32_t i = 0; i < page.count; i++) {
        bool is_ambush = i < buckets.starts[BAND_REINFORCE];
        check(heed_queue_push(loads, is_ambush ? 1 : 0, points[i], NULL));
    }
}

int main(void) {
    heed_world* world = create_street();
    // What lies between the two is behind the one in front, but in sight of the other.
    add_player_facing_east(world, 0);
    add_player_facing_east(world, 50);
    check(heed_world_update(world));

    heed_queue_def def = heed_default_queue_def();
    heed_queue* loads;
    check(heed_queue_create(&def, &loads));
    plan_wave(world, loads);

    // Players turn while an enemy loads, so a game would look at its point's state again before showing it.
    for (int frame = 1; heed_queue_get_count(loads) > 0; frame++) {
        heed_queue_item items[LOADS_PER_FRAME];
        uint32_t count = heed_queue_pull(loads, items, LOADS_PER_FRAME);
        for (uint32_t i = 0; i < count; i++) {
            printf("frame %d loads %s at x %g\n", frame, items[i].priority > 0 ? "an ambush" : "reinforcements",
                   get_point_x(items[i].user_data));
        }
    }

    heed_queue_destroy(loads);
    heed_world_destroy(world);
    return 0;
}
