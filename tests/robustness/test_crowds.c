// Crowds that give a tree or a ranking nothing to tell its members apart by. The argument is how many there are.
#include "occlusion/fixture.h"
#include "world/invariants.h"

static uint32_t crowd_size = 20000;

static heed_object_id* add_crowd(heed_world* world, uint32_t flags) {
    heed_object_id* ids = malloc(crowd_size * sizeof *ids);
    heed_object_def def = make_object_def(1, flags);
    heed_sphere speck = {{0, 0, -5}, 0};
    CHECK_OK(heed_world_add_spheres(world, &def, &speck, crowd_size, 0, NULL, ids));
    return ids;
}

static uint32_t count_within(const heed_world* world, heed_sphere sphere) {
    uint32_t slots[1000], count = 0;
    heed_page page = make_slot_page(slots, COUNT_OF(slots));
    do {
        CHECK_OK(heed_world_query_sphere(world, sphere, &page));
        count += page.count;
    } while (page.has_more);
    return count;
}

static void check_crowd_in_a_tree(bool optimizes) {
    heed_world* world = create_world(make_banded_def());
    heed_view_id view = add_view(world, make_simple_view());
    heed_object_id* ids = add_crowd(world, HEED_OBJECT_STATIC);
    CHECK_OK(optimizes ? heed_world_optimize(world) : HEED_OK);
    CHECK_EQUAL(update(world).count, crowd_size);
    for (uint32_t frame = 0; heed_world_get_stats(world).resting_count < crowd_size; frame++) {
        CHECK(update(world).count == 0 && frame < 50 + crowd_size / 200);
    }
    CHECK(check_invariants(world) <= 8);

    set_view(world, view, make_view_at(0.5f, HEED_COUNTS_BOTH));
    CHECK(update(world).count == 0 && heed_world_get_stats(world).tested_count < crowd_size / 100);
    set_view(world, view, make_view_at(30, HEED_COUNTS_BOTH));
    CHECK(update(world).count == crowd_size && get_combined_state(world, ids[crowd_size - 1]) == HIDDEN_IN(1));
    CHECK(count_within(world, make_sphere(1, -5)) == crowd_size && count_within(world, make_sphere(1.01f, -5)) == 0);

    heed_sphere elsewhere = make_sphere(30, -5);
    CHECK_OK(heed_world_move_spheres(world, ids, &elsewhere, crowd_size / 2, 0));
    CHECK(update(world).count == crowd_size / 2 && get_combined_state(world, ids[0]) == VISIBLE_IN(0));
    CHECK_OK(heed_world_remove_objects(world, ids, crowd_size));
    CHECK(update(world).count == 0 && count_within(world, make_sphere(0, -5)) == 0);
    check_invariants(world);
    heed_world_destroy(world);
    free(ids);
}

static void objects_on_one_point_make_a_shallow_tree(void) {
    check_crowd_in_a_tree(true);
    check_crowd_in_a_tree(false);
}

static heed_channel_stats next_frame(heed_world* world, heed_budget* budget) {
    update(world);
    CHECK_OK(heed_budget_update(budget, 16000000));
    heed_channel_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_budget_read_channel_stats(budget, 0, &stats));
    return stats;
}

static void members_on_one_point_keep_to_the_caps(void) {
    heed_budget_def def = heed_default_budget_def();
    heed_world* world = def.world = create_world(make_banded_def());
    add_view(world, make_simple_view());
    heed_object_id* ids = add_crowd(world, 0);
    heed_budget* budget = NULL;
    CHECK_OK(heed_budget_create(&def, &budget));
    heed_channel_def channel = heed_default_channel_def();
    channel.tier_count = 3;
    channel.visible_tiers[0] = 0;
    channel.tiers[0] = (heed_tier){heed_every_frames(1), 100, 0};
    channel.tiers[1] = (heed_tier){heed_every_frames(2), 1000, 0};
    channel.tiers[2].rate = heed_off();
    channel.max_transitions = 400;
    channel.cap.max_ticks = 300;
    CHECK_OK(heed_budget_add_channel(budget, &channel, NULL));
    CHECK_OK(heed_budget_add_members(budget, ids, crowd_size));
    static const uint32_t transition_counts[] = {400, 400, 300, 0, 0};
    for (size_t frame = 0; frame < COUNT_OF(transition_counts); frame++) {
        heed_channel_stats stats = next_frame(world, budget);
        CHECK_EQUAL(stats.transition_count, transition_counts[frame]);
        CHECK(stats.member_counts[0] == 100 && stats.member_counts[1] <= 1000);
        // Only those that have just come into view may exceed the cap on ticks.
        CHECK(stats.tick_count <= 300 + stats.transition_count);
    }
    // As one set, they fit neither tier.
    CHECK_OK(heed_budget_set_leaders(budget, ids + 1, crowd_size - 1, ids[0]));
    channel.max_transitions = 0;
    CHECK_OK(heed_budget_set_channel(budget, 0, &channel));
    CHECK_EQUAL(next_frame(world, budget).member_counts[2], crowd_size);
    CHECK_OK(heed_budget_set_floor(budget, 0, ids[crowd_size / 2], 1, 0));
    CHECK_EQUAL(next_frame(world, budget).member_counts[1], crowd_size);
    CHECK_EQUAL(next_frame(world, budget).member_counts[2], crowd_size);
    CHECK_OK(heed_world_remove_objects(world, ids, crowd_size - 50));
    CHECK_EQUAL(next_frame(world, budget).member_counts[0], 50);
    heed_budget_destroy(budget);
    heed_world_destroy(world);
    free(ids);
}

static void coincident_occluders_hide_as_one_does(void) {
    uint32_t count = crowd_size / 20;
    heed_scene* scene = create_scene();
    heed_occluder_id* ids = malloc(count * sizeof *ids);
    heed_mat4 here = make_translation(0, 0, 0), there = make_translation(0, 0, -20);
    CHECK_OK(heed_scene_add_occluders(scene, add_mesh(scene, make_square_def()), &here, count, 0, ids));
    heed_view view = make_occluding_view();
    view.resolution = (heed_resolution){32, 32};
    CHECK(scene_hides_from(scene, view, make_sphere(0, -20)) && !scene_hides_from(scene, view, make_sphere(0, -10)));
    CHECK_OK(heed_scene_move_occluders(scene, ids, &there, count, 0));
    CHECK(scene_hides_from(scene, view, make_sphere(0, -40)) && !scene_hides_from(scene, view, make_sphere(0, -20)));
    CHECK_OK(heed_scene_remove_occluders(scene, ids, count - 1));
    CHECK(scene_hides_from(scene, view, make_sphere(0, -40)));
    heed_scene_destroy(scene);
    free(ids);
}

/// Each occluder has a tile of a wall, and a speck near the camera. So the bounds of all are nearer than any tile, and
/// every tile has to wait until every occluder has been opened. Any that is lost leaves a hole.
static void queued_boxes_may_exceed_the_queue_capacity(heed_kernel kernel) {
    enum {
        SIDE = 72,
        PART_COUNT = 32,
    };
    // Half of the parts are the tile and half the speck, so that each fills packets of its own.
    heed_vec3 vertices[PART_COUNT][3];
    for (uint32_t i = 0; i < PART_COUNT; i++) {
        float size = i < PART_COUNT / 2 ? 0.25f : 0.0001f, z = i < PART_COUNT / 2 ? -20 : -10;
        float left = i % 2 ? size : 0, right = size - left;
        memcpy(vertices[i], (heed_vec3[]){{left, left, z}, {right, left, z}, {left, right, z}}, sizeof vertices[i]);
    }
    heed_mesh_def def = heed_default_mesh_def();
    def.vertices = vertices[0];
    def.vertex_count = 3 * PART_COUNT;
    def.triangle_count = PART_COUNT;
    heed_scene* scene = create_scene();
    heed_mesh_id mesh = add_mesh(scene, def);
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            add_occluder(scene, mesh, make_translation((float)column / 4 - 9, (float)row / 4 - 9, 0));
        }
    }
    heed_depth_buffer* buffer = create_buffer(kernel);
    heed_view view = make_occluding_view();
    view.occlusion_limit = 0;
    CHECK_OK(heed_depth_buffer_draw(buffer, scene, &view));
    CHECK(heed_depth_buffer_get_stats(buffer).occluder_count > 4096);
    CHECK(hides_box(buffer, &view, (heed_box){{-17, -17, -41}, {17, 17, -40}}));
    CHECK(!hides_box(buffer, &view, (heed_box){{-19, -17, -41}, {17, 17, -40}}));
    CHECK(!hides_sphere(buffer, &view, make_sphere(0, -19)));
    heed_depth_buffer_destroy(buffer);
    heed_scene_destroy(scene);
}

static void a_full_draw_loses_no_occluder(void) {
    for_each_kernel(queued_boxes_may_exceed_the_queue_capacity);
}

int main(int argc, char** argv) {
    crowd_size = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 0) : crowd_size;
    RUN(objects_on_one_point_make_a_shallow_tree);
    RUN(members_on_one_point_keep_to_the_caps);
    RUN(coincident_occluders_hide_as_one_does);
    RUN(a_full_draw_loses_no_occluder);
    return 0;
}
