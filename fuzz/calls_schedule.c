// The scheduler, which must deliver all time once, and the queue, which must keep its order.
#include "calls.h"

#include "schedule/invariants.h"

uint64_t read_ns(fuzz_input* input) {
    static const uint64_t edges[] = {1, 999, HEED_MAX_PERIOD_NS, HEED_MAX_PERIOD_NS + 1, INT64_MAX, UINT64_MAX};
    return read_one_in(input, 8) ? edges[read_below(input, COUNT_OF(edges))] : read_byte(input) * (uint64_t)250001;
}

heed_rate read_rate(fuzz_input* input) {
    heed_rate rate = read_one_in(input, 3) ? heed_every_ns(read_ns(input)) : heed_every_frames(read_count(input, 6));
    if (read_one_in(input, 2)) {
        rate.max_stretch = read_count(input, 9);
        rate.priority = (int32_t)read_count(input, 3);
    }
    return rate;
}

heed_cap read_cap(fuzz_input* input) {
    uint64_t max_ns = read_ns(input);
    return (heed_cap){max_ns, read_count(input, 40), 0};
}

// ---- The scheduler ----

static void update_scheduler(game_pair* pair, uint64_t frame_ns) {
    ON_BOTH(pair, heed_scheduler_update(g->scheduler, frame_ns));
    CHECK((pair->result == HEED_OK) == (frame_ns <= HEED_MAX_PERIOD_NS));
    if (pair->result != HEED_OK) {
        return;
    }
    check_scheduler_invariants(pair->tested.scheduler);
    heed_ticks ticks = heed_scheduler_get_ticks(pair->tested.scheduler);
    heed_ticks reference = heed_scheduler_get_ticks(pair->reference.scheduler);
    CHECK_EQUAL(ticks.count, reference.count);
    CHECK_SAME(ticks.items, reference.items, ticks.count);
    for (uint32_t i = 0; i < pair->tasks.count; i++) {
        pair->pending_ns[pair->tasks.live[i].slot] += frame_ns;
    }
    bool has_run[MAX_IDS] = {};
    for (uint32_t i = 0; i < ticks.count; i++) {
        uint32_t slot = ticks.items[i].id.slot;
        CHECK(!has_run[slot] && ticks.items[i].elapsed_ns == pair->pending_ns[slot]);
        has_run[slot] = true;
        pair->pending_ns[slot] = 0;
    }
    id_batch batch = read_ids(pair, &pair->tasks, 8);
    float blends[8];
    pair->result = heed_scheduler_get_blends(pair->tested.scheduler, batch.ids.tasks, batch.count, blends);
    for (uint32_t i = check_ids_used(pair, &batch) ? batch.count : 0; i-- > 0;) {
        CHECK(blends[i] >= 0 && blends[i] <= 1);
    }
}

static void read_rates(fuzz_input* input, heed_rate rates[MAX_BATCH]) {
    heed_rate first = read_rate(input);
    uint32_t variety = read_one_in(input, 4) ? 1 + read_byte(input) : 1;
    for (uint32_t i = 0; i < MAX_BATCH; i++) {
        rates[i] = first;
        rates[i].priority ^= (int32_t)(i % variety);
    }
    if (read_one_in(input, 4)) {
        heed_rate outlier = read_rate(input);
        rates[read_below(input, 8)] = outlier;
    }
}

void call_scheduler(game_pair* pair) {
    heed_rate rates[MAX_BATCH];
    uint32_t call = read_below(&pair->input, 8);
    if (call == 0) {
        uint32_t count = read_add_count(pair, &pair->tasks);
        read_rates(&pair->input, rates);
        ON_BOTH(pair,
                heed_scheduler_add_tasks(g->scheduler, rates, count, sizeof *rates, nullptr, g->created_ids.tasks));
        for (uint32_t i = check_ids_created(pair, &pair->tasks, count) ? count : 0; i-- > 0;) {
            pair->pending_ns[pair->tested.created_ids.tasks[i].slot] = 0;
        }
    } else if (call == 1) {
        id_batch batch = read_ids(pair, &pair->tasks, MAX_BATCH);
        ON_BOTH(pair, heed_scheduler_remove_tasks(g->scheduler, batch.ids.tasks, batch.count));
        check_ids_removed(pair, &pair->tasks, &batch);
    } else if (call == 2) {
        id_batch batch = read_ids(pair, &pair->tasks, MAX_BATCH);
        read_rates(&pair->input, rates);
        ON_BOTH(pair, heed_scheduler_set_rates(g->scheduler, batch.ids.tasks, rates, batch.count, sizeof *rates));
        check_ids_used(pair, &batch);
    } else if (call == 3) {
        heed_cap cap = read_cap(&pair->input);
        ON_BOTH(pair, heed_scheduler_set_cap(g->scheduler, cap));
    } else {
        uint64_t ns = read_ns(&pair->input);
        if (call == 4) {
            ON_BOTH(pair, heed_scheduler_report(g->scheduler, ns));
        } else {
            update_scheduler(pair, ns);
        }
    }
    CHECK_EQUAL(heed_scheduler_get_stats(pair->tested.scheduler).task_count, pair->tasks.count);
}

// ---- The queue ----

static void check_dequeued(game_pair* pair, heed_queue_items dequeued, heed_queue_items reference) {
    CHECK_EQUAL(dequeued.count, reference.count);
    CHECK_SAME(dequeued.items, reference.items, dequeued.count);
    for (uint32_t i = 0; i < dequeued.count; i++) {
        CHECK(i == 0 || dequeued.items[i - 1].priority >= dequeued.items[i].priority);
        remove_id(&pair->items, (heed_object_id){dequeued.items[i].id.slot, dequeued.items[i].id.generation});
    }
    CHECK(dequeued.count == 0 ||
          !heed_queue_has_above(pair->tested.queue, dequeued.items[dequeued.count - 1].priority));
}

void call_queue(game_pair* pair) {
    uint32_t call = read_below(&pair->input, 5);
    int32_t priority = (int32_t)read_count(&pair->input, 8);
    if (call == 0) {
        int32_t priorities[MAX_BATCH];
        uint64_t user_data[MAX_BATCH];
        uint32_t count = read_add_count(pair, &pair->items);
        for (uint32_t i = 0; i < count; i++) {
            priorities[i] = priority ^ (int32_t)(i * i % 5);
            user_data[i] = i;
        }
        ON_BOTH(pair, heed_queue_push_items(g->queue, priorities, user_data, count, g->created_ids.items));
        check_ids_created(pair, &pair->items, count);
    } else if (call == 1) {
        id_batch batch = read_ids(pair, &pair->items, MAX_BATCH);
        ON_BOTH(pair, heed_queue_cancel_items(g->queue, batch.ids.items, batch.count));
        check_ids_removed(pair, &pair->items, &batch);
    } else if (call == 2) {
        id_batch id = read_id(pair, &pair->items);
        ON_BOTH(pair, heed_queue_set_priority(g->queue, id.ids.items[0], priority));
        check_ids_used(pair, &id);
    } else if (call == 3) {
        heed_queue_item items[16], reference[16];
        uint32_t capacity = read_below(&pair->input, 17);
        check_dequeued(pair, (heed_queue_items){items, heed_queue_pull(pair->tested.queue, items, capacity), 0},
                       (heed_queue_items){reference, heed_queue_pull(pair->reference.queue, reference, capacity), 0});
    } else {
        check_dequeued(pair, heed_queue_flush(pair->tested.queue, priority),
                       heed_queue_flush(pair->reference.queue, priority));
    }
    CHECK_EQUAL(heed_queue_get_count(pair->tested.queue), pair->items.count);
}
