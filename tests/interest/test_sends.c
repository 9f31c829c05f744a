#include "interest/fixture.h"

enum {
    MAX_SENDS = 1024,
    BYTES = 10
};

/// What the last pick wrote.
static heed_send sends[MAX_SENDS];

static uint32_t pick(server* s, heed_observer_id observer, uint32_t max_bytes) {
    uint32_t count = 0;
    CHECK_OK(heed_interest_pick_sends(s->interest, observer, max_bytes, sends, MAX_SENDS, &count));
    return count;
}

static heed_object_id add_entity(server* s, float x, float weight) {
    heed_object_id id = add_sphere_at(s->world, x, 0);
    set_payload(s, id, BYTES, weight);
    return id;
}

static void nearer_and_heavier_objects_go_first(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    // The distance factors are 9 at x = 0 and 1 at x = 101.
    heed_object_id edge = add_entity(s, 101, 1), middle = add_entity(s, 40, 1), here = add_entity(s, 0, 1);
    heed_object_id above = add_entity(s, 101, 9.5f), below = add_entity(s, 101, 8.5f), light = add_entity(s, 0, 0.1f);
    add_sphere_at(s->world, 0, 0);
    const heed_object_id order[] = {above, here, below, middle, edge, light};
    tick(s);
    CHECK(pick(s, client, UINT32_MAX) == COUNT_OF(order));
    CHECK_EQUAL(pick(s, client, UINT32_MAX), 0);
    tick(s);
    CHECK(pick(s, client, UINT32_MAX) == COUNT_OF(order));
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        CHECK_EQUAL(sends[i].id.slot, order[i].slot);
        CHECK(!sends[i].is_first && sends[i].bytes == BYTES);
    }
    destroy_server(s);
}

static void picking_stops_at_the_first_that_does_not_fit(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id first = add_entity(s, 0, 100), second = add_entity(s, 0, 10), third = add_entity(s, 0, 1);
    set_payload(s, second, 3 * BYTES, 10);
    tick(s);
    pick(s, client, UINT32_MAX);
    tick(s);
    CHECK_EQUAL(pick(s, client, 0), 0);
    CHECK(pick(s, client, 4 * BYTES - 1) == 1 && sends[0].id.slot == first.slot);
    CHECK(pick(s, client, 4 * BYTES) == 2 && sends[0].id.slot == second.slot && sends[1].id.slot == third.slot);
    tick(s);
    uint32_t count;
    CHECK_OK(heed_interest_pick_sends(s->interest, client, UINT32_MAX, NULL, 0, &count));
    CHECK_EQUAL(count, 0);
    CHECK_OK(heed_interest_pick_sends(s->interest, client, UINT32_MAX, sends, 2, &count));
    CHECK_EQUAL(count, 2);
    CHECK(pick(s, client, UINT32_MAX) == 1 && sends[0].id.slot == third.slot);
    destroy_server(s);
}

static void an_oversized_object_goes_alone(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id giant = add_sphere_at(s->world, 50, 0);
    set_payload(s, giant, UINT32_MAX, 1);
    add_entity(s, 0, 1);
    add_entity(s, 90, 1);
    uint32_t turn_count = 0;
    for (int frame = 0; frame < 50; frame++) {
        tick(s);
        uint32_t count = pick(s, client, 100);
        CHECK(count > 0);
        for (uint32_t i = 0; i < count; i++) {
            CHECK(sends[i].id.slot != giant.slot || count == 1);
            turn_count += sends[i].id.slot == giant.slot;
        }
    }
    CHECK(turn_count >= 5 && turn_count <= 25);
    destroy_server(s);
}

static void arrivals_go_first_each_time_that_they_enter(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0)), other = add_observer(s, observer_at(0, 0));
    add_entity(s, 0, 1000);
    heed_object_id visitor = add_entity(s, 500, 0.001f);
    for (int visit = 0; visit < 3; visit++) {
        tick(s);
        CHECK_EQUAL(pick(s, client, UINT32_MAX), 1);
        move_sphere(s, visitor, 99, 0);
        tick(s);
        CHECK(pick(s, client, BYTES) == 1 && sends[0].id.slot == visitor.slot && sends[0].is_first);
        move_sphere(s, visitor, 500, 0);
    }
    CHECK(pick(s, other, UINT32_MAX) == 2 && sends[0].is_first && sends[1].is_first);
    destroy_server(s);
}

static void linked_arrivals_go_together(void) {
    enum {
        HORSES = 20
    };
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    for (uint32_t i = 0; i < HORSES; i++) {
        add_entity(s, (float)(5 * i), 1);
    }
    for (uint32_t i = 0; i < HORSES; i++) {
        heed_object_id rider = add_entity(s, (float)(200 - 9 * i), 1), horse = {i, rider.generation};
        CHECK_OK(heed_interest_set_links(s->interest, &rider, 1, horse));
    }
    uint32_t arrival_count = 0;
    for (int frame = 0; frame < HORSES; frame++) {
        tick(s);
        uint32_t count = pick(s, client, 5 * BYTES), horses = 0, riders = 0;
        CHECK(count <= 5);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t is_first = sends[i].is_first != 0;
            *(sends[i].id.slot < HORSES ? &horses : &riders) |= is_first << sends[i].id.slot % HORSES;
            arrival_count += is_first;
        }
        CHECK_EQUAL(horses, riders);
    }
    CHECK_EQUAL(arrival_count, 2 * HORSES);
    destroy_server(s);
}

static void a_linked_group_that_can_never_fit_is_spread_over_packets(void) {
    for (int is_short_of_bytes = 0; is_short_of_bytes < 2; is_short_of_bytes++) {
        server* s = create_server();
        heed_observer_id client = add_observer(s, observer_at(0, 0));
        heed_object_id ship = add_entity(s, 0, 1);
        for (int i = 0; i < 9; i++) {
            heed_object_id sailor = add_entity(s, 0, 1);
            CHECK_OK(heed_interest_set_links(s->interest, &sailor, 1, ship));
        }
        uint32_t arrival_count = 0, count;
        for (int frame = 0; frame < 10; frame++) {
            tick(s);
            CHECK_OK(heed_interest_pick_sends(s->interest, client, is_short_of_bytes ? 3 * BYTES : UINT32_MAX, sends,
                                              is_short_of_bytes ? MAX_SENDS : 3, &count));
            CHECK(count <= 3 && (frame > 0 || sends[0].id.slot == ship.slot));
            for (uint32_t i = 0; i < count; i++) {
                arrival_count += sends[i].is_first != 0;
            }
        }
        CHECK_EQUAL(arrival_count, 10);
        destroy_server(s);
    }
}

static void nothing_starves_in_a_crowd(void) {
    enum {
        CROWD = 200,
        SENDS_PER_TICK = 10
    };
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    for (uint32_t i = 0; i < CROWD; i++) {
        add_entity(s, (float)i / 2, 1);
    }
    uint32_t last_frames[CROWD] = {0}, counts[CROWD] = {0};
    for (uint32_t frame = 0; frame < 600; frame++) {
        tick(s);
        CHECK_EQUAL(pick(s, client, SENDS_PER_TICK * BYTES), SENDS_PER_TICK);
        for (uint32_t i = 0; i < SENDS_PER_TICK; i++) {
            last_frames[sends[i].id.slot] = frame;
            counts[sends[i].id.slot]++;
        }
        for (uint32_t slot = 0; slot < CROWD; slot++) {
            CHECK(frame - last_frames[slot] <= 9 * CROWD / SENDS_PER_TICK);
        }
    }
    CHECK(counts[0] > 5 * counts[CROWD - 1]);
    destroy_server(s);
}

static void endless_arrivals_do_not_starve_the_rest(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id resident = add_entity(s, 0, 1);
    tick(s);
    pick(s, client, BYTES);
    uint32_t last_frame = 0, turn_count = 0;
    for (uint32_t frame = 1; frame <= 100; frame++) {
        add_entity(s, 5, 1);
        add_entity(s, 5, 1);
        tick(s);
        CHECK_EQUAL(pick(s, client, BYTES), 1);
        turn_count += !sends[0].is_first;
        last_frame = sends[0].id.slot == resident.slot ? frame : last_frame;
    }
    CHECK(last_frame > 0);
    CHECK_EQUAL(turn_count, 50);
    destroy_server(s);
}

static void a_stream_of_arrivals_takes_half_of_each_packet(void) {
    enum {
        ROOM = 30
    };
    for (uint32_t rate = ROOM - 1; rate <= ROOM + 1; rate++) {
        server* s = create_server();
        heed_observer_id client = add_observer(s, observer_at(0, 0));
        heed_object_id avatar = add_entity(s, 0, 1000);
        for (uint32_t frame = 0; frame < 40; frame++) {
            for (uint32_t i = 0; i < (frame == 0 ? 2000 : rate); i++) {
                add_entity(s, 5, 0.001f);
            }
            tick(s);
            CHECK_EQUAL(pick(s, client, ROOM * BYTES), ROOM);
            for (uint32_t i = 0; i < ROOM; i++) {
                CHECK_EQUAL(sends[i].is_first != 0, frame == 0 || i < ROOM / 2);
            }
            CHECK_EQUAL(sends[frame == 0 ? 0 : ROOM / 2].id.slot, avatar.slot);
        }
        destroy_server(s);
    }
}

static void a_first_send_has_its_own_size(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id ids[] = {add_sphere_at(s->world, 0, 0), add_sphere_at(s->world, 10, 0),
                            add_sphere_at(s->world, 20, 0)};
    const heed_payload payloads[] = {{24, 120, 0, 0}, {0, 100, 0, 0}, {24, 120, 0, 0}};
    CHECK_OK(heed_interest_set_payloads(s->interest, ids, payloads, 3, sizeof *payloads));
    tick(s);
    CHECK(pick(s, client, 339) == 2 && sends[0].bytes == 120 && sends[1].bytes == 100);
    tick(s);
    CHECK(pick(s, client, 339) == 2 && sends[0].bytes == 120 && sends[1].bytes == 24);
    tick(s);
    CHECK(pick(s, client, 339) == 2 && sends[0].id.slot == ids[0].slot && sends[1].id.slot == ids[2].slot);
    destroy_server(s);
}

static void a_leave_says_whether_the_object_was_sent(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id ids[] = {add_entity(s, 0, 9), add_entity(s, 0, 9), add_entity(s, 0, 1), add_entity(s, 0, 1)};
    tick(s);
    CHECK_EQUAL(pick(s, client, 2 * BYTES), 2);
    for (int i = 0; i < 4; i += 2) {
        move_sphere(s, ids[i], 500, 0);
        CHECK_OK(heed_world_remove_object(s->world, ids[i + 1]));
    }
    const uint8_t flags[] = {HEED_INTEREST_WAS_SENT, HEED_INTEREST_WAS_SENT | HEED_INTEREST_REMOVED, 0,
                             HEED_INTEREST_REMOVED};
    heed_interest_events events = tick(s);
    CHECK(events.count == 4);
    for (int i = 0; i < 4; i++) {
        CHECK_EQUAL(events.items[i].flags, flags[i]);
    }
    destroy_server(s);
}

/// The objects trade places on a circle and far beyond it, among others that come and go. Whenever all are back on
/// the circle, only their waits tell them apart, so they must go in the same order in every round.
static void waits_survive_moves_between_cells_and_out_of_range(void) {
    enum {
        RING = 150,
        SENDS_PER_TICK = 10
    };
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    rng r = {1};
    heed_object_id ids[RING], extras[RING];
    for (uint32_t i = 0; i < RING; i++) {
        ids[i] = add_sphere_at(s->world, 60, 0);
    }
    CHECK_OK(heed_interest_set_pinned(s->interest, client, ids, RING, true));
    uint32_t turns[RING] = {0};
    for (uint32_t frame = 0; frame < 4 * RING / SENDS_PER_TICK; frame++) {
        // There are no updates until all have arrived, so that each packet has one kind.
        heed_payload payload = {.bytes = frame < RING / SENDS_PER_TICK ? 0 : BYTES, .first_bytes = BYTES};
        CHECK_OK(heed_interest_set_payloads(s->interest, ids, &payload, RING, 0));
        scatter_spheres(s->world, &r, 0, 0, 90, RING, extras);
        for (uint32_t i = 0; i < RING; i++) {
            heed_vec3 position = random_point(&r, 200);
            move_sphere(s, ids[i], position.x, position.z);
        }
        tick(s);
        CHECK_OK(heed_world_remove_objects(s->world, extras, RING));
        for (uint32_t i = 0; i < RING; i++) {
            double angle = random_double(&r, 0, 7);
            move_sphere(s, ids[i], (float)(60 * cos(angle)), (float)(60 * sin(angle)));
        }
        tick(s);
        CHECK_EQUAL(pick(s, client, SENDS_PER_TICK * BYTES), SENDS_PER_TICK);
        for (uint32_t i = 0; i < SENDS_PER_TICK; i++) {
            uint32_t* turn = &turns[sends[i].id.slot];
            CHECK_EQUAL(sends[i].is_first != 0, frame < RING / SENDS_PER_TICK);
            CHECK(sends[i].is_first || frame - *turn == RING / SENDS_PER_TICK);
            *turn = frame;
        }
    }
    destroy_server(s);
}

static void an_object_that_is_pinned_or_linked_as_it_teleports_does_not_arrive_again(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id leader = add_sphere_at(s->world, 0, 0), ids[] = {add_entity(s, 0, 1), add_entity(s, 0, 1)};
    tick(s);
    CHECK_EQUAL(pick(s, client, UINT32_MAX), 2);
    for (int i = 0; i < 2; i++) {
        // With a new shape or size, it goes to a cell that the client does not watch.
        float x = i == 0 ? 9000 : 8000;
        CHECK_OK(i == 0 ? heed_world_move_box(s->world, ids[i], (heed_box){{x, 0, 0}, {x, 1, 1}})
                        : heed_world_move_sphere(s->world, ids[i], (heed_sphere){{x, 0, 0}, 500}));
        CHECK_OK(i == 0 ? heed_interest_set_pinned(s->interest, client, &ids[i], 1, true)
                        : heed_interest_set_links(s->interest, &ids[i], 1, leader));
        heed_interest_events events = tick(s);
        CHECK(events.count == 1 && events.items[0].change == HEED_INTEREST_CHANGED_BAND);
        CHECK(pick(s, client, UINT32_MAX) == 2 && !sends[0].is_first && !sends[1].is_first);
    }
    destroy_server(s);
}

static void a_reused_slot_starts_without_a_payload(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id old = add_entity(s, 0, 1);
    tick(s);
    CHECK_OK(heed_world_remove_object(s->world, old));
    CHECK_EQUAL(pick(s, client, UINT32_MAX), 0);
    heed_object_id reused_id = add_sphere_at(s->world, 0, 0);
    CHECK_EQUAL(reused_id.slot, old.slot);
    tick(s);
    CHECK_EQUAL(pick(s, client, UINT32_MAX), 0);
    set_payload(s, reused_id, BYTES, 1);
    CHECK(pick(s, client, UINT32_MAX) == 1 && sends[0].id.generation == reused_id.generation && sends[0].is_first);
    destroy_server(s);
}

static void the_last_change_is_sent_after_bytes_is_set_to_0(void) {
    enum {
        OBJECT_COUNT = 200,
        LAST_MOVE_FRAME = 40
    };
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id ids[OBJECT_COUNT];
    uint32_t final_counts[OBJECT_COUNT] = {0};
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        ids[i] = add_entity(s, (float)i / 2, 1);
    }
    for (uint32_t frame = 0; frame < 2 * LAST_MOVE_FRAME; frame++) {
        if (frame == LAST_MOVE_FRAME) {
            CHECK_OK(heed_interest_set_payloads(s->interest, ids, &(heed_payload){.first_bytes = 99}, OBJECT_COUNT, 0));
        }
        tick(s);
        for (uint32_t i = pick(s, client, 30 * BYTES); i-- > 0;) {
            CHECK_EQUAL(sends[i].bytes, BYTES);
            final_counts[sends[i].id.slot] += frame >= LAST_MOVE_FRAME;
        }
    }
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        CHECK_EQUAL(final_counts[i], 1);
    }
    destroy_server(s);
}

static void an_object_arrives_after_the_one_that_it_is_linked_to(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    // Both slots and priorities are in the opposite order.
    heed_object_id hat = add_entity(s, 0, 100), passenger = add_entity(s, 10, 10), vehicle = add_entity(s, 20, 1);
    CHECK_OK(heed_interest_set_links(s->interest, &hat, 1, passenger));
    CHECK_OK(heed_interest_set_links(s->interest, &passenger, 1, vehicle));
    tick(s);
    CHECK_EQUAL(pick(s, client, 3 * BYTES), 3);
    CHECK(sends[0].id.slot == vehicle.slot && sends[1].id.slot == passenger.slot && sends[2].id.slot == hat.slot);
    destroy_server(s);
}

static void arrivals_fill_the_space_that_an_update_or_a_larger_arrival_does_not_fit(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    set_payload(s, add_sphere_at(s->world, 0, 0), 7 * BYTES, 1);
    tick(s);
    pick(s, client, 12 * BYTES);
    for (uint32_t i = 0; i < 12; i++) {
        add_entity(s, 0, 1);
    }
    tick(s);
    CHECK_EQUAL(pick(s, client, 12 * BYTES), 12);
    pick(s, client, UINT32_MAX);
    add_entity(s, 0, 100);
    set_payload(s, add_sphere_at(s->world, 0, 0), 12 * BYTES, 10);
    add_entity(s, 0, 1);
    for (uint32_t slot = 0; slot <= 12; slot++) {
        CHECK_OK(heed_world_remove_object(s->world, (heed_object_id){slot, 1}));
    }
    tick(s);
    CHECK_EQUAL(pick(s, client, 12 * BYTES), 2);
    destroy_server(s);
}

static void many_arrivals_that_do_not_fit_leave_space_for_smaller_ones(void) {
    for (uint32_t first_bytes = 100; first_bytes <= 600; first_bytes += 500) {
        server* s = create_server();
        heed_observer_id client = add_observer(s, observer_at(0, 0));
        set_payload(s, add_sphere_at(s->world, 0, 0), first_bytes, 9);
        for (uint32_t i = 0; i < 330; i++) {
            set_payload(s, add_sphere_at(s->world, 0, 0), i < 300 ? 1150 : 20, i < 300 ? 5 : 1);
        }
        tick(s);
        CHECK_EQUAL(pick(s, client, 1200), 31);
        destroy_server(s);
    }
}

static void an_object_that_stops_before_its_first_send_still_arrives(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id id = add_entity(s, 0, 1);
    tick(s);
    set_payload(s, id, 0, 1);
    tick(s);
    CHECK(pick(s, client, UINT32_MAX) == 1 && sends[0].is_first && sends[0].bytes == BYTES);
    tick(s);
    CHECK_EQUAL(pick(s, client, UINT32_MAX), 0);
    destroy_server(s);
}

static void only_marked_objects_get_updates_when_changes_are_tracked(void) {
    heed_interest_def def = heed_default_interest_def();
    def.track_changes = 1;
    server* s = create_server_with(heed_default_world_def(), def);
    heed_observer_id prompt = add_observer(s, observer_at(0, 0)), delayed = add_observer(s, observer_at(0, 0));
    add_entity(s, 0, 1);
    heed_object_id door = add_entity(s, 30, 1);
    tick(s);
    CHECK(pick(s, prompt, UINT32_MAX) == 2 && pick(s, delayed, UINT32_MAX) == 2);
    for (uint32_t frame = 0; frame < 150; frame++) {
        // By the second mark, the objects are at rest.
        bool is_marked = frame % 100 == 5;
        CHECK_OK(heed_interest_mark_changed(s->interest, &door, is_marked));
        tick(s);
        CHECK_EQUAL(pick(s, prompt, UINT32_MAX), is_marked);
    }
    CHECK(pick(s, delayed, UINT32_MAX) == 1 && sends[0].id.slot == door.slot && !sends[0].is_first);
    destroy_server(s);
}

static void a_weight_puts_an_avatar_in_each_of_its_own_packets(void) {
    server* s = create_server();
    heed_observer_id owner = add_observer(s, observer_at(0, 0)), other = add_observer(s, observer_at(0, 0));
    heed_object_id avatar = add_entity(s, 0, 1);
    for (uint32_t i = 0; i < 99; i++) {
        add_entity(s, 0, 1);
    }
    CHECK_OK(heed_interest_set_weights(s->interest, owner, &avatar, &(float){1000}, 1, 0));
    uint32_t other_count = 0;
    for (uint32_t frame = 0; frame < 100; frame++) {
        tick(s);
        uint32_t max_bytes = frame == 0 ? UINT32_MAX : 10 * BYTES;
        CHECK(pick(s, owner, max_bytes) > 0 && sends[0].id.slot == avatar.slot);
        for (uint32_t i = pick(s, other, max_bytes); i-- > 0;) {
            other_count += sends[i].id.slot == avatar.slot;
        }
    }
    CHECK(other_count >= 10 && other_count <= 11);
    destroy_server(s);
}

static void an_interval_delays_updates_and_not_first_sends(void) {
    server* s = create_server();
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id id = add_sphere_at(s->world, 0, 0);
    CHECK_OK(heed_interest_set_payloads(s->interest, &id, &(heed_payload){.bytes = BYTES, .min_interval = 3}, 1, 0));
    for (uint32_t frame = 0; frame < 10; frame++) {
        tick(s);
        CHECK_EQUAL(pick(s, client, UINT32_MAX), frame % 3 == 0);
    }
    destroy_server(s);
}

static void the_sends_of_a_lost_packet_are_picked_again(void) {
    heed_interest_def def = heed_default_interest_def();
    def.track_changes = 1;
    server* s = create_server_with(heed_default_world_def(), def);
    heed_observer_id client = add_observer(s, observer_at(0, 0));
    heed_object_id updated = add_entity(s, 0, 1);
    tick(s);
    pick(s, client, UINT32_MAX);
    heed_object_id spawned = add_entity(s, 0, 1), leaving = add_entity(s, 0, 1), removed = add_entity(s, 0, 1);
    CHECK_OK(heed_interest_mark_changed(s->interest, &updated, 1));
    tick(s);
    CHECK_EQUAL(pick(s, client, UINT32_MAX), 4);
    CHECK_OK(heed_world_remove_object(s->world, removed));
    tick(s);
    CHECK_OK(heed_interest_requeue_sends(s->interest, client, sends, 4));
    move_sphere(s, leaving, 900, 0);
    heed_interest_events events = tick(s);
    // The packet may only have been late, so the client needs the despawn.
    CHECK(events.count == 1 && events.items[0].flags == HEED_INTEREST_WAS_SENT);
    CHECK_EQUAL(pick(s, client, UINT32_MAX), 2);
    CHECK(sends[0].id.slot == spawned.slot && sends[0].is_first && sends[1].id.slot == updated.slot &&
          !sends[1].is_first);
    destroy_server(s);
}

int main(void) {
    RUN(the_last_change_is_sent_after_bytes_is_set_to_0);
    RUN(an_object_arrives_after_the_one_that_it_is_linked_to);
    RUN(arrivals_fill_the_space_that_an_update_or_a_larger_arrival_does_not_fit);
    RUN(many_arrivals_that_do_not_fit_leave_space_for_smaller_ones);
    RUN(an_object_that_stops_before_its_first_send_still_arrives);
    RUN(only_marked_objects_get_updates_when_changes_are_tracked);
    RUN(a_weight_puts_an_avatar_in_each_of_its_own_packets);
    RUN(an_interval_delays_updates_and_not_first_sends);
    RUN(the_sends_of_a_lost_packet_are_picked_again);
    RUN(picking_stops_at_the_first_that_does_not_fit);
    RUN(an_oversized_object_goes_alone);
    RUN(arrivals_go_first_each_time_that_they_enter);
    RUN(linked_arrivals_go_together);
    RUN(a_linked_group_that_can_never_fit_is_spread_over_packets);
    RUN(nothing_starves_in_a_crowd);
    RUN(endless_arrivals_do_not_starve_the_rest);
    RUN(a_stream_of_arrivals_takes_half_of_each_packet);
    RUN(a_first_send_has_its_own_size);
    RUN(a_leave_says_whether_the_object_was_sent);
    RUN(waits_survive_moves_between_cells_and_out_of_range);
    RUN(an_object_that_is_pinned_or_linked_as_it_teleports_does_not_arrive_again);
    RUN(a_reused_slot_starts_without_a_payload);
    RUN(nearer_and_heavier_objects_go_first);
    return 0;
}
