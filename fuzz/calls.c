// Fuzzes sequences of calls. calls.h says how they are judged.
#include "calls.h"

#include "world/invariants.h"

// ---- Ids ----

static bool is_same_id(heed_object_id a, heed_object_id b) {
    return a.slot == b.slot && a.generation == b.generation;
}

id_batch read_ids(game_pair* pair, const id_pool* pool, uint32_t limit) {
    id_batch batch = {.count = read_below(&pair->input, 1 + (pool->count < limit ? pool->count : limit))};
    uint32_t first = read_below(&pair->input, MAX_IDS);
    for (uint32_t i = 0; i < batch.count; i++) {
        batch.ids.objects[i] = pool->live[(first + i) % pool->count];
    }
    if (batch.count > 0 && read_one_in(&pair->input, 8)) {
        uint32_t index = read_below(&pair->input, batch.count);
        batch.has_duplicate = index > 0 && read_one_in(&pair->input, 2);
        batch.has_stale = !batch.has_duplicate;
        batch.ids.objects[index] = batch.has_stale ? pool->stale : batch.ids.objects[0];
    }
    return batch;
}

id_batch read_id(game_pair* pair, const id_pool* pool) {
    id_batch batch = {.count = 1, .has_stale = pool->count == 0 || read_one_in(&pair->input, 16)};
    batch.ids.objects[0] = batch.has_stale ? pool->stale : pool->live[read_below(&pair->input, pool->count)];
    return batch;
}

uint32_t read_add_count(game_pair* pair, const id_pool* pool) {
    uint32_t count = read_below(&pair->input, read_one_in(&pair->input, 2) ? MAX_BATCH + 1 : 6),
             free_capacity = MAX_IDS - pool->count;
    return count < free_capacity ? count : free_capacity;
}

void remove_id(id_pool* pool, heed_object_id id) {
    for (uint32_t i = 0; i < pool->count; i++) {
        if (is_same_id(pool->live[i], id)) {
            pool->live[i] = pool->live[--pool->count];
            pool->stale = id;
            return;
        }
    }
}

bool check_ids_used(const game_pair* pair, const id_batch* batch) {
    CHECK(pair->result != HEED_OK || !batch->has_stale);
    return pair->result == HEED_OK;
}

bool check_ids_removed(const game_pair* pair, id_pool* pool, const id_batch* batch) {
    CHECK((pair->result != HEED_OK) == (batch->has_stale || batch->has_duplicate));
    for (uint32_t i = 0; i < batch->count && pair->result == HEED_OK; i++) {
        remove_id(pool, batch->ids.objects[i]);
    }
    return pair->result == HEED_OK;
}

bool check_ids_created(const game_pair* pair, id_pool* pool, uint32_t count) {
    for (uint32_t i = 0; i < count && pair->result == HEED_OK; i++) {
        heed_object_id id = pair->tested.created_ids.objects[i];
        CHECK(is_same_id(id, pair->reference.created_ids.objects[i]) && !is_same_id(id, pool->stale) &&
              id.slot < MAX_IDS);
        pool->live[pool->count++] = id;
    }
    return pair->result == HEED_OK;
}

// ---- The games ----

static void create_game(game* g, heed_kernel kernel, uint32_t upkeep_budget, bool indexes_movers, uint32_t capacity,
                        heed_budget_def budget) {
    heed_group_def group = heed_default_group_def();
    heed_world_def world = heed_default_world_def();
    heed_scheduler_def scheduler = heed_default_scheduler_def();
    heed_queue_def queue = heed_default_queue_def();
    group.allocator = world.allocator = scheduler.allocator = queue.allocator = budget.allocator =
        make_test_allocator(&g->tracker);
    group.capacity = world.sphere_capacity = scheduler.capacity = queue.capacity = budget.capacity = capacity;
    group.kernel = world.kernel = kernel;
    group.bands = world.bands = (heed_bands){(float[]){5, 15, 30}, (float[]){0, 1, 4}, 3, 0};
    world.upkeep_budget = upkeep_budget;
    world.index_movers = indexes_movers;
    scheduler.max_off_ns = UINT64_MAX;
    CHECK_OK(heed_group_create(&group, &g->group));
    CHECK_OK(heed_world_create(&world, &g->world));
    CHECK_OK(heed_scheduler_create(&scheduler, &g->scheduler));
    CHECK_OK(heed_queue_create(&queue, &g->queue));
    budget.world = g->world;
    CHECK_OK(heed_budget_create(&budget, &g->budget));
    heed_throttle_def throttle = heed_default_throttle_def();
    throttle.allocator = world.allocator;
    throttle.capacity = capacity;
    throttle.kernel = kernel;
    CHECK_OK(heed_throttle_create(&throttle, &g->throttle));
}

static void destroy_game(game* g, bool is_world_first) {
    check_invariants(g->world);
    heed_world_destroy(is_world_first ? g->world : nullptr);
    heed_budget_destroy(g->budget);
    heed_world_destroy(is_world_first ? nullptr : g->world);
    heed_throttle_destroy(g->throttle);
    heed_queue_destroy(g->queue);
    heed_scheduler_destroy(g->scheduler);
    heed_group_destroy(g->group);
    CHECK_EQUAL(g->tracker.bytes, 0);
}

/// Several at a time, since objects take some frames to come to rest.
static void run_frames(game_pair* pair) {
    for (uint32_t count = read_one_in(&pair->input, 8) ? 12 : 1; count > 0; count--) {
        update_world(pair);
        update_budget(pair);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static void (*const calls[])(game_pair*) = {run_frames,  call_objects, call_objects, call_world,     call_world,
                                                call_scene,  call_group,   call_queue,   call_scheduler, call_scheduler,
                                                call_budget, call_budget,  call_budget,  call_rows,      call_throttle};
    static game_pair pair;
    pair = (game_pair){.input = {data, data + size}};
    heed_budget_def budget = heed_default_budget_def();
    budget.preset = read_below(&pair.input, 3);
    budget.sleep_without_views = read_one_in(&pair.input, 2);
    uint32_t upkeep_budget = 4096 - read_count(&pair.input, 4097);
    bool indexes_movers = read_one_in(&pair.input, 3);
    create_game(&pair.tested, HEED_KERNEL_BEST, upkeep_budget, indexes_movers, read_byte(&pair.input), budget);
    create_game(&pair.reference, HEED_KERNEL_SCALAR, 0, false, 0, budget);
    while (pair.input.next < pair.input.end) {
        pair.tested.tracker.fail_in = read_one_in(&pair.input, 8) ? 1 + read_below(&pair.input, 24) : 0;
        calls[read_below(&pair.input, COUNT_OF(calls))](&pair);
    }
    run_frames(&pair);
    destroy_game(&pair.tested, true);
    destroy_game(&pair.reference, false);
    return 0;
}
