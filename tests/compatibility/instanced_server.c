// Written against 0.3.0: a server with overlapping instances, change tracking, a hidden rider and packet loss.
#include <heed/heed.h>
#include <stdio.h>
#include <stdlib.h>

static void check_result(heed_result result) {
    if (result != HEED_OK) {
        fprintf(stderr, "expected HEED_OK, got: %s\n", heed_result_text(result));
        exit(EXIT_FAILURE);
    }
}

// Client i controls entity i. Even entities are in instance 0, and odd ones in instance 1.
enum {
    CLIENT_COUNT = 4,
    HORSE = 4,
    RIDER = 6,
    DESPAWNED = 8,
    ENTITY_COUNT = 40
};
enum {
    MAX_SENDS = 16,
    PACKET_BYTES = 200,
    ACK_DELAY = 3,
    LAST_CHANGE_TICK = 120,
    TICK_COUNT = 200
};

typedef struct packet {
    heed_send sends[MAX_SENDS];
    uint32_t count;
    bool is_lost;
} packet;

typedef struct client {
    heed_observer_id observer;
    uint32_t versions[ENTITY_COUNT]; // 0 for an entity that the client does not have.
    packet unacknowledged[ACK_DELAY];
} client;

static heed_world* world;
static heed_interest* interest;
static heed_object_id ids[ENTITY_COUNT];
static heed_sphere spheres[ENTITY_COUNT];
static uint32_t versions[ENTITY_COUNT];
static client clients[CLIENT_COUNT];
static uint32_t requeued_count, oversized_count, missing_avatar_count, idle_send_count;

static void create_server(void) {
    const float distances[] = {30, 100};
    heed_world_def world_def = heed_default_world_def();
    world_def.bands = (heed_bands){.distances = distances, .count = 2};
    check_result(heed_world_create(&world_def, &world));
    heed_interest_def def = heed_default_interest_def();
    def.world = world;
    def.track_changes = true;
    check_result(heed_interest_create(&def, &interest));

    uint64_t entities[ENTITY_COUNT];
    uint32_t instances[ENTITY_COUNT];
    for (uint32_t i = 0; i < ENTITY_COUNT; i++) {
        spheres[i] = (heed_sphere){{(float)(i - i % 2), 0, 0}, 0.5f};
        entities[i] = i;
        instances[i] = i % 2;
        versions[i] = 1;
    }
    heed_object_def object = heed_default_object_def();
    const heed_payload payload = {.bytes = 20, .first_bytes = 50, .weight = 1};
    check_result(heed_world_add_spheres(world, &object, spheres, ENTITY_COUNT, sizeof *spheres, entities, ids));
    check_result(heed_interest_set_instances(interest, ids, instances, ENTITY_COUNT, sizeof *instances));
    check_result(heed_interest_set_payloads(interest, ids, &payload, ENTITY_COUNT, 0));
    check_result(heed_interest_set_links(interest, &ids[RIDER], 1, ids[HORSE]));
    for (uint32_t i = 0; i < CLIENT_COUNT; i++) {
        heed_observer observer = heed_default_observer();
        observer.target = ids[i];
        const float weight = 1000;
        check_result(heed_interest_add_observer(interest, &observer, &clients[i].observer));
        check_result(heed_interest_set_weights(interest, clients[i].observer, &ids[i], &weight, 1, 0));
    }
    check_result(heed_interest_set_hidden(interest, clients[0].observer, &ids[RIDER], 1, true));
}

static void simulate_entities(uint32_t tick) {
    if (tick == 60) {
        check_result(heed_world_remove_object(world, ids[DESPAWNED]));
        versions[DESPAWNED] = 0;
    }
    for (uint32_t i = 0; i < ENTITY_COUNT && tick <= LAST_CHANGE_TICK; i++) {
        if (versions[i] != 0 && (i < CLIENT_COUNT || (i + tick) % 3 != 0)) {
            versions[i]++;
            spheres[i].center.z += 0.125f;
            check_result(heed_world_move_spheres(world, &ids[i], &spheres[i], 1, sizeof *spheres));
            check_result(heed_interest_mark_changed(interest, &ids[i], 1));
        }
    }
}

static void replicate_to_client(uint32_t index, uint32_t tick) {
    client* current = &clients[index];
    heed_interest_events events;
    check_result(heed_interest_get_observer_events(interest, current->observer, &events));
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].change == HEED_INTEREST_LEFT && (events.items[i].flags & HEED_INTEREST_WAS_SENT)) {
            current->versions[events.items[i].user_data] = 0;
        }
    }
    packet* sent = &current->unacknowledged[tick % ACK_DELAY];
    if (sent->is_lost) {
        check_result(heed_interest_requeue_sends(interest, current->observer, sent->sends, sent->count));
        requeued_count += sent->count;
    }
    check_result(
        heed_interest_pick_sends(interest, current->observer, PACKET_BYTES, sent->sends, MAX_SENDS, &sent->count));
    sent->is_lost = tick <= LAST_CHANGE_TICK + 10 && (tick + index) % 4 == 0;
    uint32_t byte_count = 0;
    bool has_avatar = false;
    for (uint32_t i = 0; i < sent->count; i++) {
        heed_send send = sent->sends[i];
        byte_count += send.bytes;
        has_avatar |= send.user_data == index;
        if (!sent->is_lost && (send.is_first || current->versions[send.user_data] != 0)) {
            current->versions[send.user_data] = versions[send.user_data];
        }
    }
    oversized_count += byte_count > PACKET_BYTES;
    missing_avatar_count += tick >= 40 && tick <= LAST_CHANGE_TICK && !has_avatar;
    idle_send_count += tick >= TICK_COUNT - 20 ? sent->count : 0;
}

int main(void) {
    create_server();
    for (uint32_t tick = 0; tick < TICK_COUNT; tick++) {
        simulate_entities(tick);
        check_result(heed_world_update(world));
        check_result(heed_interest_update(interest));
        for (uint32_t i = 0; i < CLIENT_COUNT; i++) {
            replicate_to_client(i, tick);
        }
    }
    for (uint32_t index = 0; index < CLIENT_COUNT; index++) {
        uint32_t entity_count = 0, mismatch_count = 0;
        for (uint32_t i = 0; i < ENTITY_COUNT; i++) {
            bool is_relevant = i % 2 == index % 2 && !(index == 0 && i == RIDER);
            entity_count += clients[index].versions[i] != 0;
            mismatch_count += clients[index].versions[i] != (is_relevant ? versions[i] : 0);
        }
        printf("client %u: %u entities, %u differ from the final state\n", index, entity_count, mismatch_count);
    }
    for (uint32_t i = 0; i < CLIENT_COUNT; i += 2) {
        printf("client %u: horse %s, rider %s\n", i, clients[i].versions[HORSE] ? "present" : "absent",
               clients[i].versions[RIDER] ? "present" : "absent");
    }
    printf("lost sends were requeued: %s\n", requeued_count ? "yes" : "no");
    printf("packets over the byte limit: %u\n", oversized_count);
    printf("packets without the moving avatar after the spawns: %u\n", missing_avatar_count);
    printf("sends in the last 20 ticks: %u\n", idle_send_count);
    heed_interest_destroy(interest);
    heed_world_destroy(world);
    return 0;
}
