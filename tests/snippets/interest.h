#include "game.h"

static uint32_t spawn_count, despawn_count, first_count;

static void send_spawn(uint32_t client, uint64_t entity) {
    assert(client == 0 && entity == 0);
    spawn_count++;
}

static void send_despawn(uint32_t client, uint64_t entity) {
    assert(client == 0 && entity == 0);
    despawn_count++;
}

static void write_state(uint32_t client, uint64_t entity, bool is_first) {
    assert(client == 0 && entity == 0);
    first_count += is_first;
}

static void serve(heed_world* world, heed_interest* interest) {
#include "each-tick-2.inc"
}

int main(void) {
    heed_object_id ids[COUNT];
    heed_view_id view;
    heed_world* world = make_row_world(ids, &view);
    check(heed_world_remove_view(world, view));
    heed_object_id avatar = ids[0], horse = ids[1], speaker = ids[40];
    heed_object_id scoreboard = ids[COUNT - 1], inventory = ids[COUNT - 2], rider = ids[COUNT - 3];
#include "each-tick-1.inc"
    serve(world, interest);
    assert(spawn_count == 121 && despawn_count == 0);

#include "relevance-at-any-distance-1.inc"
    serve(world, interest);
    assert(spawn_count == 124);

#include "what-to-send-1.inc"

#include "what-to-send-2.inc"
    assert(send_count == 10 && first_count == 10);

#include "what-to-send-3.inc"

    const heed_object_id* changed_objects = ids;
    const heed_send* lost_sends = sends;
    const uint32_t changed_count = COUNT, lost_count = send_count;
#include "changes-and-lost-packets-1.inc"
    uint32_t arrival_count = 0;
    heed_send all_sends[COUNT];
    check(heed_interest_pick_sends(interest, client, UINT32_MAX, all_sends, COUNT, &arrival_count));
    assert(arrival_count == spawn_count);

    const heed_object_id* match_objects = &ids[50];
    const uint32_t match_object_count = 5;
#include "relevance-at-any-distance-2.inc"
    serve(world, interest);
    assert(despawn_count == match_object_count + 1);

#include "sets-and-broadcasts-1.inc"
    assert(listener_count == 1 && listeners[0].slot == client.slot);

    heed_budget_def budget_def = heed_default_budget_def();
    budget_def.world = world;
    budget_def.preset = HEED_PRESET_SERVER;
    heed_budget* budget;
    check(heed_budget_create(&budget_def, &budget));
    check(heed_budget_add_member(budget, speaker));
#include "with-a-budget-1.inc"
    uint8_t tier;
    check(heed_budget_get_tier(budget, HEED_SERVER_AI, speaker, &tier));
    assert(tier == 1);

    check(heed_interest_remove_observer(interest, client));
    serve(world, interest);
    assert(despawn_count == spawn_count);
    heed_budget_destroy(budget);
    heed_interest_destroy(interest);
    heed_world_destroy(world);
}
