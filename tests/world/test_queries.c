#include "world/fixture.h"

#include <float.h>

enum {
    PAGE_CAPACITY = 64
};

/// A bit for each slot that the page lists.
static uint64_t listed(const heed_page* page) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < page->count; i++) {
        bits |= (uint64_t)1 << page->slots[i];
    }
    return bits;
}

static uint64_t get_slot_bit(heed_object_id id) {
    return (uint64_t)1 << id.slot;
}

static uint64_t query_state_mask(const heed_world* world, heed_view_id view, heed_filter filter) {
    heed_page page = make_slot_page((uint32_t[PAGE_CAPACITY]){0}, PAGE_CAPACITY);
    CHECK_OK(heed_world_query(world, view, filter, &page));
    return listed(&page);
}

static uint64_t query_sphere_mask(const heed_world* world, heed_sphere sphere) {
    heed_page page = make_slot_page((uint32_t[PAGE_CAPACITY]){0}, PAGE_CAPACITY);
    CHECK_OK(heed_world_query_sphere(world, sphere, &page));
    return listed(&page);
}

static uint64_t query_box_mask(const heed_world* world, heed_box box) {
    heed_page page = make_slot_page((uint32_t[PAGE_CAPACITY]){0}, PAGE_CAPACITY);
    CHECK_OK(heed_world_query_box(world, box, &page));
    return listed(&page);
}

static uint64_t query_simple_view_mask(const heed_world* world) {
    heed_view view = make_simple_view();
    heed_frustum frustum;
    CHECK_OK(heed_frustum_from_lens(&view.camera.lens, &frustum));
    heed_page page = make_slot_page((uint32_t[PAGE_CAPACITY]){0}, PAGE_CAPACITY);
    CHECK_OK(heed_world_query_frustum(world, &frustum, &page));
    return listed(&page);
}

static void states_are_of_the_last_update_and_bounds_are_current(void) {
    heed_world* world = create_world(make_banded_def());
    heed_filter any = heed_visibility_filter(HEED_VISIBLE_OR_HIDDEN);
    CHECK(query_state_mask(world, HEED_COMBINED, any) == 0 && query_simple_view_mask(world) == 0);
    heed_view_id view = add_view(world, make_simple_view());
    heed_object_id mover = add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), make_sphere(0, -5));
    CHECK_OK(heed_world_optimize(world));
    update(world);
    CHECK_OK(heed_world_move_sphere(world, mover, make_sphere(0, 30)));
    heed_object_id inserted = add_sphere_at(world, 0, -70);

    CHECK(query_state_mask(world, view, any) == get_slot_bit(mover) &&
          query_state_mask(world, HEED_COMBINED, any) == get_slot_bit(mover));
    CHECK(get_combined_state(world, mover) == VISIBLE_IN(0) && get_combined_state(world, inserted) == VISIBLE_IN(0));
    CHECK(query_simple_view_mask(world) == get_slot_bit(inserted) &&
          query_sphere_mask(world, make_sphere(0, 30)) == get_slot_bit(mover));
    float distances[2];
    CHECK_OK(heed_world_get_distances(world, (heed_vec3){0}, (heed_object_id[]){mover, inserted}, 2, distances));
    CHECK(distances[0] == 29 && distances[1] == 69);
    CHECK_EQUAL(query_state_mask(world, add_view(world, make_simple_view()), any), 0);
    heed_world_destroy(world);
}

static void spawn_points_are_hidden_from_every_player_and_between_bands(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id first = add_view(world, make_simple_view());
    add_view(world, make_view_at(30, HEED_COUNTS_BOTH));
    heed_object_id suitable = add_sphere_at(world, 0, 20), seen_by_second = add_sphere_at(world, 30, -20);
    heed_object_id near_second = add_sphere_at(world, 30, 5);
    add_sphere_at(world, 0, 90);
    update(world);
    heed_filter filter = heed_band_filter(HEED_HIDDEN, 1, 1);
    CHECK(query_state_mask(world, HEED_COMBINED, filter) == get_slot_bit(suitable));
    CHECK(query_state_mask(world, first, filter) ==
          (get_slot_bit(suitable) | get_slot_bit(seen_by_second) | get_slot_bit(near_second)));
    CHECK(query_state_mask(world, first, heed_band_filter(HEED_HIDDEN, 3, UINT32_MAX)) == 0);
    heed_world_destroy(world);
}

static void a_draw_list_is_bucketed_by_band(void) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_simple_view());
    heed_object_id far_away = add_sphere_at(world, 0, -70);
    heed_object_id close_by = add_box(world, heed_box_from_sphere(make_sphere(0, -5)));
    add_sphere_at(world, 0, 20);
    update(world);
    // The buckets are those of the update, whatever the bands have become.
    CHECK_OK(heed_world_set_bands(world, &(heed_bands){0}));
    heed_page page = make_slot_page((uint32_t[PAGE_CAPACITY]){0}, PAGE_CAPACITY);
    heed_buckets buckets;
    CHECK_OK(heed_world_query_by_band(world, view, heed_visibility_filter(HEED_VISIBLE), &page, &buckets));
    CHECK(page.count == 2 && page.slots[0] == close_by.slot && page.slots[1] == far_away.slot);
    CHECK(buckets.starts[0] == 0 && buckets.starts[1] == 1 && buckets.starts[2] == 1 && buckets.starts[3] == 2);
    heed_world_destroy(world);
}

static void touching_counts_and_corners_do_not(void) {
    heed_world* world = create_world(make_banded_def());
    heed_object_id sphere = add_sphere_at(world, 3, 0);
    heed_object_id box = add_box(world, (heed_box){{-4, -1, -1}, {-2, 1, 1}});
    heed_object_id off_the_corner = add_sphere_at(world, 2.9f, 2.9f);
    CHECK(query_sphere_mask(world, (heed_sphere){{0, 0, 0}, 2}) == (get_slot_bit(sphere) | get_slot_bit(box)));
    CHECK(query_box_mask(world, (heed_box){{-2, -2, -2}, {2, 2, 2}}) == (get_slot_bit(sphere) | get_slot_bit(box)));
    CHECK(query_box_mask(world, (heed_box){{3, 0, 3}, {3, 0, 3}}) == get_slot_bit(off_the_corner));
    CHECK(query_sphere_mask(world, (heed_sphere){{0, 0, 0}, 1.99f}) == 0);
    heed_world_destroy(world);
}

static void the_largest_shapes_find_everything(void) {
    heed_world* world = create_world(make_banded_def());
    uint64_t all = get_slot_bit(add_sphere_at(world, 3, 0));
    all |= get_slot_bit(add_sphere_with_def(world, make_object_def(1, HEED_OBJECT_STATIC), make_sphere(-1e30f, 0)));
    CHECK_OK(heed_world_optimize(world));
    CHECK(query_sphere_mask(world, (heed_sphere){{1e33f, 2, -3}, FLT_MAX}) == all);
    CHECK(query_box_mask(world, (heed_box){{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}}) == all);
    heed_world_destroy(world);
}

static void pages_add_up_to_the_whole_in_the_same_order(void) {
    enum {
        COUNT = 1000
    };
    heed_world* world = create_world(make_banded_def());
    heed_object_id ids[COUNT];
    rng r = {1};
    scatter_spheres(world, &r, HEED_OBJECT_STATIC, 0, 80, COUNT / 2, ids);
    scatter_spheres(world, &r, 0, 0, 80, COUNT / 2, ids + COUNT / 2);
    CHECK_OK(heed_world_optimize(world));
    heed_sphere area = {{0, 0, 0}, 60};
    heed_page whole = make_slot_page((uint32_t[COUNT]){0}, COUNT), count_only = make_slot_page(NULL, UINT32_MAX);
    CHECK_OK(heed_world_query_sphere(world, area, &whole));
    CHECK_OK(heed_world_query_sphere(world, area, &count_only));
    CHECK(whole.count > COUNT / 4 && !whole.has_more && count_only.count == whole.count);

    heed_page page = make_slot_page((uint32_t[9]){0}, 9);
    uint32_t count = 0;
    do {
        CHECK_OK(heed_world_query_sphere(world, area, &page));
        CHECK(count + page.count <= whole.count);
        CHECK(memcmp(page.slots, whole.slots + count, page.count * sizeof *page.slots) == 0);
        count += page.count;
        // Neither growth nor a move disturbs the cursor.
        scatter_spheres(world, &r, 0, 500, 80, 100, ids);
        CHECK_OK(heed_world_move_sphere(world, ids[0], make_sphere(900, 0)));
    } while (page.has_more);
    CHECK_EQUAL(count, whole.count);
    heed_world_destroy(world);
}

static void a_cursor_goes_stale_when_objects_may_have_been_relocated(void) {
    heed_world* world = create_world(make_banded_def());
    heed_object_id id = add_sphere_at(world, 0, 0);
    add_sphere_at(world, 0, 0);
    for (int cause = 0; cause < 4; cause++) {
        heed_page page = make_slot_page(NULL, 1);
        CHECK_OK(heed_world_query_sphere(world, make_sphere(0, 0), &page));
        CHECK(page.count == 1 && page.has_more);
        CHECK_OK(cause == 0   ? heed_world_update(world)
                 : cause == 1 ? heed_world_optimize(world)
                 : cause == 2 ? heed_world_shift(world, (heed_vec3){0, 1, 0})
                              : heed_world_move_box(world, id, (heed_box){0}));
        CHECK_EQUAL(heed_world_query_sphere(world, make_sphere(0, 0), &page), HEED_ERROR_STALE_CURSOR);
    }
    heed_world_destroy(world);
}

static void a_finished_page_starts_again(void) {
    heed_world* world = create_world(make_banded_def());
    add_sphere_at(world, 0, 0);
    heed_page page = make_slot_page(NULL, 1);
    for (int frame = 0; frame < 4; frame++) {
        CHECK_OK(heed_world_query_sphere(world, make_sphere(0, 0), &page));
        CHECK(page.count == 1 && !page.has_more);
        CHECK_OK(frame == 1 ? heed_world_update(world) : HEED_OK);
    }
    heed_world_destroy(world);
}

int main(void) {
    RUN(states_are_of_the_last_update_and_bounds_are_current);
    RUN(spawn_points_are_hidden_from_every_player_and_between_bands);
    RUN(a_draw_list_is_bucketed_by_band);
    RUN(touching_counts_and_corners_do_not);
    RUN(pages_add_up_to_the_whole_in_the_same_order);
    RUN(a_cursor_goes_stale_when_objects_may_have_been_relocated);
    RUN(a_finished_page_starts_again);
    RUN(the_largest_shapes_find_everything);
}
