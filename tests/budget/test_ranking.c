// Which member gets a capped tier when distances are equal.
#include "budget/fixture.h"

enum {
    LAMPS = 12
};

/// A row of lamps 4 apart along the X axis, each of which reaches all the others.
static void add_lamps(scene* s, bool are_boxes, heed_object_id ids[LAMPS]) {
    for (uint32_t i = 0; i < LAMPS; i++) {
        uint32_t index = (i * 5 + 3) % LAMPS;
        heed_sphere sphere = {{4 * (float)index, 2, 0}, 100 + 10 * (float)i};
        ids[index] = are_boxes ? add_box(s->world, heed_box_from_sphere(sphere))
                               : add_sphere_with_def(s->world, heed_default_object_def(), sphere);
        register_member(s, ids[index]);
    }
}

static void members_around_the_view_rank_by_their_centres(void) {
    for (uint32_t variant = 0; variant < 4; variant++) {
        heed_object_id ids[LAMPS];
        heed_channel_def def = make_band_channel_def();
        def.tiers[0].max_members = 3;
        def.incumbent_bias = variant & 2 ? 0.1f : 0;
        scene* s = create_scene_with_channel(def);
        add_lamps(s, variant & 1, ids);
        const uint32_t stops[] = {1, 2, 6, 10, 4};
        for (size_t i = 0; i < COUNT_OF(stops); i++) {
            teleport_player(s, 4 * (float)stops[i]);
            step_frame(s);
            for (uint32_t lamp = 0; lamp < LAMPS; lamp++) {
                CHECK_EQUAL(get_tier(s, ids[lamp]) == 0, lamp + 1 >= stops[i] && lamp <= stops[i] + 1);
            }
        }
        destroy_scene(s);
    }
}

static void a_member_around_the_view_beats_one_whose_centre_is_nearer(void) {
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].max_members = 1;
    scene* s = create_scene_with_channel(def);
    heed_object_id candle = add_member(s, 0.01f);
    heed_object_id sun = add_sphere_with_def(s->world, heed_default_object_def(), (heed_sphere){{0, 5000, 0}, 6000});
    register_member(s, sun);
    step_frame(s);
    CHECK(get_tier(s, sun) == 0 && get_tier(s, candle) == 1);
    destroy_scene(s);
}

static void the_incumbent_bias_applies_to_centres_too(void) {
    heed_object_id ids[LAMPS];
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].max_members = 1;
    scene* s = create_scene_with_channel(def);
    add_lamps(s, false, ids);
    teleport_player(s, 1.9f);
    step_frame(s);
    for (uint32_t frame = 0; frame < 10; frame++) {
        teleport_player(s, frame % 2 == 0 ? 2.05f : 1.95f);
        CHECK(step_frame(s).count == 0 && get_tier(s, ids[0]) == 0);
    }
    destroy_scene(s);
}

static void pacing_promotes_members_around_the_view_by_their_centres(void) {
    heed_object_id ids[LAMPS];
    heed_channel_def def = make_band_channel_def();
    def.max_transitions = 1;
    scene* s = create_scene_with_channel(def);
    add_lamps(s, false, ids);
    for (uint32_t i = 0; i < LAMPS; i++) {
        CHECK(is_transition(step_frame(s).items[0], ids[i], 3, 0));
    }
    destroy_scene(s);
}

static void a_view_that_ignores_an_axis_ranks_on_the_ground(void) {
    heed_channel_def def = make_band_channel_def();
    def.tiers[0].max_members = 1;
    scene* s = create_scene_with_channel(def);
    heed_view view = make_simple_view();
    view.ignore_axis = HEED_AXIS_Y;
    set_view(s->world, s->player, view);
    heed_object_id level = add_member(s, 5);
    heed_object_id below = add_sphere_with_def(s->world, heed_default_object_def(), (heed_sphere){{0, -500, -3}, 1});
    register_member(s, below);
    step_frame(s);
    CHECK(get_tier(s, below) == 0 && get_tier(s, level) == 1);
    destroy_scene(s);
}

int main(void) {
    RUN(members_around_the_view_rank_by_their_centres);
    RUN(a_member_around_the_view_beats_one_whose_centre_is_nearer);
    RUN(the_incumbent_bias_applies_to_centres_too);
    RUN(pacing_promotes_members_around_the_view_by_their_centres);
    RUN(a_view_that_ignores_an_axis_ranks_on_the_ground);
}
