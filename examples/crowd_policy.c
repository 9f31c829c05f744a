// A policy for a crowd's AI: the nearest few think fully, a guard wakes at a noise, and a dog follows the guard.
#include "check.h"

#include <heed/heed.h>

#include <stdio.h>

enum {
    AGENTS = 100,
    GUARD = 98,
    DOG = 99,
    FRAME_NS = 20000000,
    SECOND_NS = 1000000000
};

enum {
    TIER_FULL,
    TIER_SIMPLE,
    TIER_ASLEEP,
    TIERS
};

static heed_world* world;
static heed_budget* budget;
static uint32_t ai_channel;
static heed_object_id agents[AGENTS];

static void create_policy(void) {
    heed_budget_def def = heed_default_budget_def();
    def.world = world;
    check(heed_budget_create(&def, &budget));

    heed_channel_def channel = heed_default_channel_def();
    channel.tier_count = TIERS;
    channel.tiers[TIER_FULL] = (heed_tier){.rate = heed_every_frames(1), .max_members = 8};
    channel.tiers[TIER_SIMPLE] = (heed_tier){.rate = heed_every_frames(4)};
    channel.tiers[TIER_ASLEEP] = (heed_tier){.rate = heed_off()};
    // Thinking goes by distance alone. Bands that are left out get the last tier.
    channel.visible_tiers[0] = channel.hidden_tiers[0] = TIER_FULL;
    channel.visible_tiers[1] = channel.hidden_tiers[1] = TIER_SIMPLE;
    check(heed_budget_add_channel(budget, &channel, &ai_channel));
}

/// They stand in a line, a metre apart: 20 in band 0, which is more than the full tier's max_members, and 40 in band 1.
static void create_crowd(void) {
    heed_world_def def = heed_default_world_def();
    const float distances[] = {20, 60};
    def.bands = (heed_bands){.distances = distances, .count = 2};
    check(heed_world_create(&def, &world));
    heed_view player = heed_default_view();
    heed_view_id player_id;
    check(heed_world_add_view(world, &player, 0, &player_id));

    heed_object_def agent = heed_default_object_def();
    for (int i = 0; i < AGENTS; i++) {
        check(heed_world_add_sphere(world, &agent, (heed_sphere){{1 + (float)i, 0, 0}, 0.5f}, &agents[i]));
    }
}

static void run_one_second(const char* name) {
    for (int frame = 0; frame < SECOND_NS / FRAME_NS; frame++) {
        check(heed_world_update(world));
        check(heed_budget_update(budget, FRAME_NS));
    }
    heed_channel_stats stats = {.size = sizeof stats};
    check(heed_budget_read_channel_stats(budget, ai_channel, &stats));
    uint8_t dog_tier;
    check(heed_budget_get_tier(budget, ai_channel, agents[DOG], &dog_tier));
    printf("%-6s %2u full, %u simple, %u asleep, %u ticks a frame, the dog %s\n", name, stats.member_counts[TIER_FULL],
           stats.member_counts[TIER_SIMPLE], stats.member_counts[TIER_ASLEEP], stats.tick_count,
           dog_tier == TIER_ASLEEP ? "sleeps" : "is awake");
}

int main(void) {
    create_crowd();
    create_policy();
    check(heed_budget_add_members(budget, agents, AGENTS));
    check(heed_budget_set_leader(budget, agents[DOG], agents[GUARD]));

    run_one_second("quiet:");
    // The guard is too far off to think, and the full tier is at max_members. A floor overrides both until it runs out.
    check(heed_budget_set_floor(budget, ai_channel, agents[GUARD], TIER_FULL, SECOND_NS + SECOND_NS / 2));
    run_one_second("noise:");
    run_one_second("later:");

    heed_budget_destroy(budget);
    heed_world_destroy(world);
    return 0;
}
