// Creating and destroying an interest, and the hooks through which the world changes it.
#include "interest/interest.h"

#include "base/sized.h"
#include "interest/nearest.h"

enum {
    // Reserving memory assumes these. They are cautious, so most scenes need less memory than is reserved.
    RESERVED_OBJECTS_PER_BLOCK = 3,
    RESERVED_PAIRS_PER_SUBSCRIPTION = 2,
    RESERVED_SUBSCRIPTIONS_PER_OBSERVER = 128,
    /// The largest range of subscriptions is this many times the mean.
    RESERVED_RANGE_FACTOR = 4,
};

void heed_interest_def_init(heed_interest_def* def, size_t size) {
    heed_interest_def defaults = {0};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

static void forget_interest_object(heed_change_set* change_set, heed_object_id id, uint64_t user_data) {
    heed_interest* interest = (heed_interest*)change_set;
    if (id.slot < change_set->slot_capacity) {
        heed_objects_remove(interest, id.slot, user_data);
        heed_links_remove_object(&interest->links, id.slot);
        heed_event_log_mark_removed(&interest->events, id.slot);
        interest->source.bands[id.slot] = HEED_UNMEASURED;
    }
}

static void shift_interest(heed_change_set* change_set, heed_vec3 offset) {
    heed_interest* interest = (heed_interest*)change_set;
    // The cells move with the objects, which therefore stay in them.
    if (heed_grid_shift(&interest->grid, offset)) {
        heed_objects_invalidate_keys(interest);
    }
    interest->objects.was_shifted = true;
    heed_observers_shift(&interest->observers, offset);
}

static heed_result reserve_interest(heed_interest* interest) {
    const heed_interest_def* def = &interest->def;
    heed_tracked_allocator* allocator = &interest->allocator;
    heed_change_set_settings settings = heed_change_set_get_settings(&interest->change_set);
    uint32_t block_count = settings.slot_capacity / RESERVED_OBJECTS_PER_BLOCK + 1;
    uint32_t subscription_count = def->pair_capacity / RESERVED_PAIRS_PER_SUBSCRIPTION +
                                  (def->observer_capacity + 1) * RESERVED_SUBSCRIPTIONS_PER_OBSERVER;
    uint32_t range_capacity =
        RESERVED_RANGE_FACTOR * heed_min(subscription_count / (def->observer_capacity + 1), block_count);
    interest->subscriptions.max_range_capacity = range_capacity;
    HEED_TRY(heed_objects_reserve_slots(interest));
    HEED_TRY(heed_list_reserve(allocator, &interest->objects.pending, 2 * (uint64_t)settings.slot_capacity,
                               sizeof(heed_cell_entry)));
    HEED_TRY(heed_blocks_reserve(&interest->blocks, allocator, block_count));
    HEED_TRY(heed_list_reserve(allocator, &interest->grid.entries, block_count, sizeof(heed_cell_entry)));
    HEED_TRY(heed_list_reserve(allocator, &interest->grid.new_entries, block_count, sizeof(heed_cell_entry)));
    HEED_TRY(heed_observers_reserve(&interest->observers, allocator, def->observer_capacity));
    HEED_TRY(heed_subscription_pool_reserve(&interest->subscriptions, allocator, subscription_count));
    HEED_TRY(heed_event_log_reserve(&interest->events, allocator, def->event_capacity));
    for (uint32_t job = 0; job < heed_count_jobs(settings.workers, UINT64_MAX); job++) {
        HEED_TRY(heed_workspace_reserve(&interest->workspaces[job], allocator, block_count, range_capacity,
                                        def->event_capacity));
    }
    return HEED_OK;
}

heed_result heed_interest_create(const heed_interest_def* def, heed_interest** interest) {
    HEED_READ_SIZED(heed_interest_def, def);
    HEED_REQUIRE(interest != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(def->world != NULL, HEED_ERROR_NO_WORLD);
    HEED_REQUIRE(def->observer_capacity <= HEED_MAX_OBSERVERS, HEED_ERROR_TOO_MANY_OBSERVERS);
    HEED_REQUIRE(def->pair_capacity <= HEED_MAX_OBJECTS / 2 && def->event_capacity <= HEED_MAX_OBJECTS / 2,
                 HEED_ERROR_TOO_MANY_OBJECTS);
    HEED_REQUIRE(heed_change_set_can_observe(def->world), HEED_ERROR_TOO_MANY_INTERESTS);
    heed_tracked_allocator allocator;
    HEED_TRY(heed_tracked_allocator_init(&allocator, &def->allocator));
    heed_interest* created = heed_allocate(&allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    *created = (heed_interest){
        .change_set = {.world = def->world, .forget = forget_interest_object, .observers = &created->source},
        .source = {.view = {.tags = def->tags, .source = &created->change_set},
                   .measure = heed_interest_measure,
                   .shift = shift_interest},
        .allocator = allocator,
        .def = *def,
        .objects = {.payload_revision = 1},
        .links = {.is_stale = true}};
    heed_change_set_open(&created->change_set);
    created->kernels = heed_get_pair_kernels(heed_change_set_get_settings(&created->change_set).kernel);
    heed_result result = reserve_interest(created);
    if (result != HEED_OK) {
        heed_interest_destroy(created);
        return result;
    }
    *interest = created;
    return HEED_OK;
}

void heed_interest_destroy(heed_interest* interest) {
    if (interest == NULL) {
        return;
    }
    heed_change_set_close(&interest->change_set);
    heed_tracked_allocator* allocator = &interest->allocator;
    heed_sparse_release(allocator, &interest->change_set.changed);
    heed_release(allocator, interest->source.bands);
    heed_sparse_release(allocator, &interest->stale_nearest_bands);
    heed_release(allocator, interest->grid.entries.items);
    heed_release(allocator, interest->grid.new_entries.items);
    heed_blocks_release(&interest->blocks, allocator);
    heed_objects_release(&interest->objects, allocator);
    heed_release(allocator, interest->links.items);
    heed_sparse_release(allocator, &interest->links.linked);
    heed_release(allocator, interest->subscriptions.memory);
    heed_release(allocator, interest->subscriptions.nodes);
    heed_observers_release(&interest->observers, allocator);
    heed_event_log_release(&interest->events, allocator);
    for (uint32_t job = 0; job < HEED_MAX_JOBS; job++) {
        heed_workspace_release(&interest->workspaces[job], allocator);
    }
    heed_release(allocator, interest);
}

heed_result heed_interest_read_stats(const heed_interest* interest, heed_interest_stats* stats) {
    HEED_REQUIRE(interest != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(HEED_CHECK_SIZED(stats));
    heed_interest_stats result = interest->last_update;
    result.observer_count = interest->observers.count;
    result.bytes = interest->allocator.bytes;
    return HEED_WRITE_SIZED(stats, result);
}
