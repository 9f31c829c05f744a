#include "game.h"

/// By table and level.
static uint32_t steady_counts[2][3], fading_out_counts[2][3], fading_in_counts[2][3];

static void draw(uint32_t table, uint32_t level, const uint32_t* indices, uint32_t count) {
    assert(indices[0] % 2 == table);
    steady_counts[table][level] += count;
}

static void draw_fading_out(uint32_t table, uint32_t level, const uint32_t* indices, const float* fades,
                            uint32_t count) {
    assert(indices[0] % 2 == table && fades[0] >= 0 && fades[0] <= 1);
    fading_out_counts[table][level] += count;
}

static void draw_fading_in(uint32_t table, uint32_t level, const uint32_t* indices, const float* fades,
                           uint32_t count) {
    assert(indices[0] % 2 == table && fades[0] >= 0 && fades[0] <= 1);
    fading_in_counts[table][level] += count;
}

int main(void) {
    heed_view view = view_ahead();
    struct {
        heed_sphere bounds;
        uint16_t table;
    } props[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        props[i].bounds = sphere_ahead(i);
        props[i].table = i % 2;
    }
    // Trees are large enough up to 107.9 away, and signs are near enough up to 30.
    const uint32_t tree_count = 54, sign_count = 14;
#include "tables-1.inc"

#include "from-an-array-1.inc"
    assert(heed_draw_list_get(list).count == tree_count + sign_count);

    heed_object_id ids[COUNT];
    heed_view_id player, sun;
    heed_world* world = make_row_world(ids, &player);
#include "from-a-world-1.inc"

#include "drawing-1.inc"
    assert(draws.count == tree_count + sign_count && steady_counts[SIGN][0] == sign_count);
    assert(fading_out_counts[TREE][1] == 2 && fading_in_counts[TREE][2] == 2 && fading_out_counts[TREE][2] == 9);

#include "fades-in-time-1.inc"

    bool is_cut = false;
#include "fades-in-time-2.inc"
    assert(heed_draw_list_get(list).count == tree_count + sign_count);

    heed_view casters = heed_default_view();
    casters.counts = HEED_COUNTS_VISIBILITY;
    check(heed_shadow_caster_planes(&view.camera, (heed_vec3){0, -1, 0}, casters.planes, &casters.plane_count));
    heed_draw_list* shadow_list;
    check(heed_draw_list_create(&list_def, &shadow_list));
    check(heed_draw_list_set_tables(shadow_list, tables, 2));
#include "shadows-1.inc"
    assert(heed_draw_list_get(shadow_list).count == tree_count + sign_count);

    check(heed_world_add_view(world, &casters, 0, &sun));
    check(heed_world_update(world));
#include "shadows-2.inc"
    assert(heed_draw_list_get(shadow_list).count == tree_count + sign_count);
    heed_object_id block = ids[20];
    const heed_object_id* houses = &ids[10];
    const uint32_t house_count = 10;
#include "proxies-1.inc"
    check(heed_world_cull_to_draws(world, &view, 1, list));
    assert(heed_draw_list_get(list).count == tree_count + sign_count - house_count);
    heed_draw_list_destroy(shadow_list);
    heed_draw_list_destroy(list);
    heed_world_destroy(world);
}
