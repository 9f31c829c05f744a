#include "game.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static uint32_t transition_count, thought_count;
static uint64_t clock_ns;
static char last_line[200];

static void set_tier(uint64_t entity, uint32_t channel, uint32_t tier) {
    assert(entity == 0 && channel <= HEED_GAME_EFFECTS && tier < HEED_MAX_TIERS);
    transition_count++;
}

static void think(uint64_t entity, uint64_t elapsed_ns) {
    assert(entity == 0 && elapsed_ns <= frame_ns);
    thought_count++;
}

static uint64_t now_ns(void) {
    return clock_ns;
}

static void run_ticks(heed_member_ticks ticks) {
    clock_ns += ticks.count * UINT64_C(100000);
}

static void log_line(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_line, sizeof last_line, format, arguments);
    va_end(arguments);
}

static uint8_t get_tier(const heed_budget* budget, uint32_t channel, heed_object_id id) {
    uint8_t tier;
    check(heed_budget_get_tier(budget, channel, id, &tier));
    return tier;
}

static void play_seconds(heed_budget* budget, int seconds) {
    for (int frame = 0; frame < 60 * seconds; frame++) {
        check(heed_budget_update(budget, frame_ns));
    }
}

static void grow_from_throttle(void) {
    heed_throttle_def def = heed_default_throttle_def();
    heed_throttle* throttle;
    check(heed_throttle_create(&def, &throttle));
    heed_sphere spheres[COUNT];
    fill_row(spheres);
    heed_view view = view_ahead(), second_view = view_ahead();
    second_view.camera.lens.position.z = second_view.reference.z = -1000;
    heed_box wall_box = {{-100, -100, -41}, {100, 100, -40}};
    uint32_t boss_index = COUNT - 1;
    check(heed_throttle_update(throttle, &view, spheres, COUNT, sizeof *spheres, frame_ns));
#include "growing-from-a-throttle-1.inc"
    for (int frame = 0; frame < 30; frame++) {
        check(heed_throttle_update(throttle, &view, spheres, COUNT, sizeof *spheres, frame_ns));
    }
    assert(get_tier(budget, HEED_GAME_AI, heed_throttle_get_object_id(throttle, boss_index)) == 0);
    assert(get_tier(budget, HEED_GAME_AI, heed_throttle_get_object_id(throttle, 16)) == 1);
    assert(get_tier(budget, HEED_GAME_ANIMATION, heed_throttle_get_object_id(throttle, 30)) == 1);
    assert(get_tier(budget, HEED_GAME_ANIMATION, heed_throttle_get_object_id(throttle, 50)) > 1);
    heed_throttle_destroy(throttle);
}

int main(void) {
    grow_from_throttle();
    heed_object_id ids[COUNT];
    heed_view_id player;
    heed_world* world = make_row_world(ids, &player);
    heed_object_id guard = ids[COUNT - 1], rider = ids[COUNT - 2], horse = ids[0], sword = ids[COUNT - 3];
    const heed_object_id* villagers = ids + 200;
    uint32_t villager_count = 20;
#include "each-frame-1.inc"

#include "each-frame-2.inc"
    assert(transition_count > 0 && thought_count > 0);

    heed_channel_def ik = heed_default_channel_def();
    check(heed_budget_get_channel(budget, HEED_GAME_IK, &ik));
    ik.tiers[0].max_members = 16;
    check(heed_budget_set_channel(budget, HEED_GAME_IK, &ik));

#include "your-own-channel-1.inc"
    play_seconds(budget, 1);
    assert(get_tier(budget, HEED_GAME_IK, ids[15]) == 0 && get_tier(budget, HEED_GAME_IK, ids[16]) == 1);
    assert(get_tier(budget, cloth, ids[7]) == 0 && get_tier(budget, cloth, ids[8]) == 1);

#include "capping-the-time-1.inc"
    for (int frame = 0; frame < 10; frame++) {
        check(heed_budget_update(budget, frame_ns));
#include "capping-the-time-2.inc"
    }
    assert(heed_budget_get_ticks(budget, HEED_GAME_AI).count <= 15);

#include "keeping-a-member-awake-1.inc"

#include "keeping-a-member-awake-2.inc"

#include "keeping-members-together-1.inc"
    play_seconds(budget, 2);
    assert(get_tier(budget, HEED_GAME_AI, villagers[0]) == 1);
    assert(get_tier(budget, HEED_GAME_ANIMATION, sword) == 0 && get_tier(budget, HEED_GAME_AI, sword) == 3);
    play_seconds(budget, 2);
    assert(get_tier(budget, HEED_GAME_AI, guard) == 0 && get_tier(budget, HEED_GAME_AI, rider) == 0);
    play_seconds(budget, 2);
    assert(get_tier(budget, HEED_GAME_AI, guard) == 1 && get_tier(budget, HEED_GAME_AI, villagers[0]) == 3);

#include "pauses-slow-motion-and-cuts-1.inc"
    assert(heed_budget_get_ticks(budget, HEED_GAME_AI).count == 0);

    heed_object_id hero = ids[18];
#include "why-isn-t-it-ticking-1.inc"
    assert(why.rule == HEED_RULE_TIER_CAP && strstr(last_line, "earned tier 0, has tier 1") != NULL);

    heed_view player_view = view_ahead();
    heed_object_id ahead = ids[150], behind = ids[151];
    check(heed_world_move_sphere(world, behind, (heed_sphere){{0, 0, 150}, 1}));
    check(heed_world_update(world));
    play_seconds(budget, 1);
    assert(get_tier(budget, HEED_GAME_ANIMATION, ahead) == 3);
    heed_lens scope_lens;
    check(heed_lens_look_at(eye, target, up, 0.145f, 16.0f / 9, 0.1f, 500, &scope_lens));
#include "a-scope-or-a-zoom-1.inc"
    check(heed_world_update(world));
    play_seconds(budget, 1);
    assert(get_tier(budget, HEED_GAME_ANIMATION, ahead) == 0 && get_tier(budget, HEED_GAME_AI, ahead) == 3);
    assert(get_tier(budget, HEED_GAME_ANIMATION, behind) == 3 && get_tier(budget, HEED_GAME_AI, behind) == 3);
    heed_budget_destroy(budget);
    heed_world_destroy(world);
}
