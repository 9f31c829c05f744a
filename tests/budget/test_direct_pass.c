// The direct pass gives the same results as the separate stages.
#include "budget/fixture.h"
#include "support/random.h"

enum {
    MEMBER_COUNT = 150,
    FRAME_COUNT = 200,
};

/// A `max_members` above 0 keeps the channel out of the direct pass.
static scene* create_scene_with_cap(uint32_t max_members, heed_object_id* ids) {
    heed_channel_def def = make_band_channel_def();
    memset(def.hidden_tiers, HEED_LAST_TIER, sizeof def.hidden_tiers);
    def.min_dwell_ns = 5 * FRAME;
    def.tiers[0].max_members = max_members;
    scene* s = create_scene_with_channel(def);
    add_member_row(s, CLOSE, 0.6f, MEMBER_COUNT, ids);
    return s;
}

static void change_random_member(scene* s, const heed_object_id* ids, rng* random) {
    uint32_t index = 1 + random_below(random, MEMBER_COUNT - 1);
    switch (random_below(random, 16)) {
    case 0:
        set_floor(s, ids[index], 1, 3 * FRAME);
        break;
    case 1:
        set_leader(s, ids[index], ids[random_below(random, index)]);
        break;
    case 2:
    case 3:
        set_leader(s, ids[index], (heed_object_id){0});
        break;
    default:
        move_member(s, ids[index], random_float(random, -BEYOND, BEYOND));
    }
}

static void an_uncapped_channel_matches_one_whose_cap_is_never_reached(void) {
    heed_object_id ids[2][MEMBER_COUNT];
    scene* scenes[2] = {create_scene_with_cap(0, ids[0]), create_scene_with_cap(MEMBER_COUNT, ids[1])};
    rng randoms[2] = {{22}, {22}};
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        for (uint32_t side = 0; side < 2; side++) {
            for (uint32_t i = 0; i < 20; i++) {
                change_random_member(scenes[side], ids[side], &randoms[side]);
            }
            step_frame(scenes[side]);
        }
        for (uint32_t i = 0; i < MEMBER_COUNT; i++) {
            CHECK_EQUAL(get_tier(scenes[0], ids[0][i]), get_tier(scenes[1], ids[1][i]));
        }
    }
    destroy_scene(scenes[0]);
    destroy_scene(scenes[1]);
}

/// The run log shares the array of ticks, which these fill at each capacity that the budget grows through.
static void every_member_can_tick_in_one_frame(void) {
    heed_channel_def def = make_band_channel_def();
    def.tiers[1].rate = def.tiers[2].rate = heed_every_frames(1);
    scene* s = create_scene_with_channel(def);
    const float distances[] = {CLOSE, MEDIUM, FAR};
    for (uint32_t count = 1; count <= MEMBER_COUNT; count++) {
        add_member(s, distances[count % COUNT_OF(distances)]);
        step_frame(s);
        CHECK_EQUAL(heed_budget_get_ticks(s->budget, 0).count, count);
    }
    destroy_scene(s);
}

int main(void) {
    RUN(an_uncapped_channel_matches_one_whose_cap_is_never_reached);
    RUN(every_member_can_tick_in_one_frame);
}
