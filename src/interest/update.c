// The update: follow the world, run each observer's pass on the host's workers, and report.
#include "base/profiler.h"
#include "interest/nearest.h"
#include "interest/pass.h"

enum {
    /// For sharing the work: an observer costs as much as this many subscriptions, besides its own.
    OBSERVER_OVERHEAD = 24
};

// ---- The world ----

static heed_result follow_world_changes(heed_interest* interest) {
    const heed_band_table* bands = heed_change_set_get_settings(&interest->change_set).bands;
    HEED_TRY(heed_objects_reserve_slots(interest));
    if (heed_ranges_set_bands(&interest->ranges, bands)) {
        interest->grid.are_searches_stale = true;
        if (heed_grid_set_range(&interest->grid, heed_ranges_get_max_distance(&interest->ranges))) {
            heed_objects_invalidate_keys(interest);
        }
    }
    if (interest->source.last_band != bands->count) {
        heed_change_set_set_counting(&interest->change_set, false);
        interest->source.last_band = bands->count;
    }
    return heed_objects_read_moves(interest);
}

static heed_result arrange_objects(heed_interest* interest) {
    HEED_TRY(heed_objects_assign_blocks(interest));
    return heed_links_update(interest);
}

// ---- Passes ----

/// A range of the observers' order.
typedef struct pass_job {
    heed_interest* interest;
    uint32_t workspace, first, end;
} pass_job;

static void try_observer_pass(heed_interest* interest, uint32_t slot, uint32_t next_slot, uint32_t workspace) {
    heed_observer_state* observer = &interest->observers.items[slot];
    bool has_succeeded = heed_pass_run(interest, slot, next_slot, &interest->workspaces[workspace]) == HEED_OK;
    observer->progress = has_succeeded ? HEED_OBSERVER_UPDATED : HEED_OBSERVER_FULL;
    observer->workspace = (uint8_t)workspace;
}

/// Only the calling thread may allocate, so this leaves it the observers that need memory.
static void run_pass_job(void* argument) {
    const pass_job* job = argument;
    heed_interest* interest = job->interest;
    const heed_list* changes = &interest->workspaces[job->workspace].changes;
    for (uint32_t i = job->first; i < job->end; i++) {
        if (i + 2 < job->end) {
            heed_prefetch_range(
                &interest->observers.items[heed_observers_get_ordered_slot(&interest->observers, i + 2)],
                sizeof(heed_observer_state));
        }
        uint32_t slot = heed_observers_get_ordered_slot(&interest->observers, i);
        const heed_observer_state* observer = &interest->observers.items[slot];
        if (observer->progress == HEED_OBSERVER_WAITING &&
            changes->capacity - changes->count >= observer->subscriptions.capacity * HEED_LANE_COUNT) {
            try_observer_pass(interest, slot,
                              i + 1 < job->end ? heed_observers_get_ordered_slot(&interest->observers, i + 1)
                                               : HEED_NONE,
                              job->workspace);
        }
    }
}

static heed_result reserve_pass_workspace(heed_interest* interest, uint32_t index, uint32_t change_count) {
    return heed_workspace_reserve(&interest->workspaces[index], &interest->allocator, interest->blocks.capacity,
                                  interest->subscriptions.max_range_capacity, change_count);
}

static heed_result finish_observer_pass(heed_interest* interest, uint32_t slot) {
    heed_observer_state* observer = &interest->observers.items[slot];
    while (observer->progress != HEED_OBSERVER_UPDATED) {
        if (observer->progress == HEED_OBSERVER_FULL) {
            uint32_t capacity = heed_max(2 * observer->subscriptions.capacity, HEED_LANE_COUNT);
            HEED_TRY(heed_subscription_pool_resize_range(&interest->subscriptions, &interest->allocator,
                                                         &interest->blocks, &observer->subscriptions, capacity));
        }
        HEED_TRY(reserve_pass_workspace(interest, 0, 0));
        try_observer_pass(interest, slot, HEED_NONE, 0);
    }
    heed_subscription_pool_link(&interest->subscriptions, &interest->blocks, &observer->subscriptions, slot);
    return HEED_OK;
}

static uint32_t estimate_pass_cost(const heed_interest* interest, uint32_t index) {
    return OBSERVER_OVERHEAD +
           interest->observers.items[heed_observers_get_ordered_slot(&interest->observers, index)].active_count;
}

/// Gives the jobs about equal costs, going by the last update, and returns their count.
static uint32_t split_pass_jobs(heed_interest* interest, const heed_workers* workers, pass_job jobs[HEED_MAX_JOBS]) {
    uint32_t count = interest->observers.order.count, end = 0;
    uint64_t total_cost = (uint64_t)count * OBSERVER_OVERHEAD + interest->last_update.tested_count / HEED_LANE_COUNT;
    uint32_t job_count = heed_count_jobs(workers, total_cost * HEED_LANE_COUNT);
    uint64_t cost = 0;
    for (uint32_t job = 0; job < job_count; job++) {
        jobs[job] = (pass_job){interest, job, end, count};
        if (job + 1 < job_count) {
            while (end < count && cost < total_cost * (job + 1) / job_count) {
                cost += estimate_pass_cost(interest, end++);
            }
            jobs[job].end = end;
        }
    }
    return job_count;
}

static heed_result run_observer_passes(heed_interest* interest, uint32_t* job_count) {
    const heed_workers* workers = heed_change_set_get_settings(&interest->change_set).workers;
    pass_job jobs[HEED_MAX_JOBS];
    *job_count = split_pass_jobs(interest, workers, jobs);
    for (uint32_t job = 0; job < *job_count; job++) {
        HEED_TRY(reserve_pass_workspace(interest, job, interest->last_update.event_count));
    }
    heed_run_jobs(workers, run_pass_job, jobs, sizeof jobs[0], *job_count);
    for (uint32_t i = 0; i < interest->observers.order.count; i++) {
        HEED_TRY(finish_observer_pass(interest, heed_observers_get_ordered_slot(&interest->observers, i)));
    }
    uint64_t change_count = 0;
    for (uint32_t job = 0; job < *job_count; job++) {
        change_count += interest->workspaces[job].changes.count;
    }
    return heed_event_log_reserve(&interest->events, &interest->allocator, change_count);
}

// ---- Committing and undoing ----

static void undo_observer_passes(heed_interest* interest) {
    for (uint32_t slot = 0; slot < interest->observers.slots.count; slot++) {
        heed_observer_state* observer = &interest->observers.items[slot];
        heed_pair_columns columns = heed_interest_get_columns(interest, observer);
        heed_undo_pair_changes(&columns, heed_interest_get_changes(interest, observer), observer->change_count);
        heed_subscription_pool_link(&interest->subscriptions, &interest->blocks, &observer->subscriptions, slot);
    }
}

static void commit_observer_passes(heed_interest* interest) {
    heed_event_log_publish(interest);
    uint64_t active_count = 0;
    for (uint32_t slot = 0; slot < interest->observers.slots.count; slot++) {
        heed_observer_state* observer = &interest->observers.items[slot];
        if (observer->phase == HEED_OBSERVER_LEAVING) {
            heed_subscription_pool_free_range(&interest->subscriptions, &interest->blocks, &observer->subscriptions);
            observer->phase = HEED_OBSERVER_GONE;
            observer->active_count = 0;
        }
        active_count += observer->active_count;
    }
    heed_blocks_commit(&interest->blocks);
    interest->last_update.tested_count = active_count * HEED_LANE_COUNT;
    interest->ranges.band_limit = interest->ranges.count;
    interest->grid.are_searches_stale = interest->objects.has_marks = false;
}

static void restart_update_lists(heed_interest* interest) {
    heed_tracked_allocator* allocator = &interest->allocator;
    uint32_t event_capacity = interest->def.event_capacity;
    heed_list_restart(allocator, &interest->events.items, event_capacity, sizeof(heed_interest_event));
    heed_list_restart(allocator, &interest->events.earlier_events, event_capacity, sizeof(uint32_t));
    for (uint32_t job = 0; job < HEED_MAX_JOBS; job++) {
        heed_list_restart(allocator, &interest->workspaces[job].changes, event_capacity, sizeof(heed_pair_change));
    }
}

static heed_result run_interest_update(heed_interest* interest, const heed_profiler* profiler) {
    heed_result result;
    uint32_t job_count;
    interest->update_count++;
    restart_update_lists(interest);
    HEED_ZONE(profiler, "heed: moves", result = follow_world_changes(interest));
    if (result == HEED_OK) {
        HEED_ZONE(profiler, "heed: cells", result = arrange_objects(interest));
    }
    // Observers follow their targets even in an update that fails.
    heed_observers_prepare(interest);
    HEED_TRY(result);
    HEED_ZONE(profiler, "heed: pairs", result = run_observer_passes(interest, &job_count));
    if (result != HEED_OK) {
        undo_observer_passes(interest);
        return result;
    }
    HEED_ZONE(profiler, "heed: events", commit_observer_passes(interest));
    HEED_ZONE(profiler, "heed: nearest", heed_interest_update_nearest_bands(interest));
    interest->last_update.worker_count = job_count;
    return HEED_OK;
}

heed_result heed_interest_update(heed_interest* interest) {
    HEED_TRY(heed_interest_check(interest));
    const heed_profiler* profiler = heed_change_set_get_profiler(&interest->change_set);
    heed_result result;
    HEED_ZONE(profiler, "heed_interest_update", result = run_interest_update(interest, profiler));
    interest->is_unfinished = result != HEED_OK;
    return result;
}
