// The update: plan which blocks need testing, share them among jobs, and turn the jobs' change records into events.
#include "base/profiler.h"
#include "bvh/partition.h"
#include "world/tree/upkeep.h"
#include "world/update/job.h"
#include "world/update/plan.h"
#include "world/update/prepare.h"
#include "world/update/view_occlusion.h"
#include "world/update/view_shadows.h"

/// Event lists are numbered like state tables, with the combined one first.
static heed_event_list* get_event_list(heed_world* world, uint32_t state_table) {
    return state_table == HEED_COMBINED_STATE_TABLE ? &world->events : &world->views.items[state_table - 1]->events;
}

static void for_each_store(heed_world* world, void (*step)(heed_store* store)) {
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        step(&world->stores[shape]);
    }
}

static void run_update_job(void* jobs, uint32_t index) {
    heed_update_job_run((heed_update_job*)jobs + index);
}

/// Returns the number of jobs. Occlusion's cost varies from block to block, so with it each thread gets several.
static uint32_t run_update_jobs(heed_world* world, uint64_t tests, heed_world_stats* stats) {
    heed_update_job jobs[HEED_MAX_JOBS];
    uint64_t occlusion_tests = heed_world_share_occlusion_credit(world) + heed_world_share_shadow_credit(world);
    uint32_t block_count = heed_work_list_get_count(&world->work),
             thread_count = heed_count_jobs(&world->workers, tests + occlusion_tests);
    uint32_t job_count =
        thread_count > 1 && occlusion_tests > tests ? HEED_MAX_JOBS / thread_count * thread_count : thread_count;
    for (uint32_t i = 0; i < job_count; i++) {
        jobs[i] = (heed_update_job){world, i, heed_partition_get_start(block_count, job_count, i),
                                    heed_partition_get_start(block_count, job_count, i + 1), 0};
    }
    heed_run_interleaved_tasks(&world->workers, thread_count, run_update_job, jobs, job_count);
    heed_world_end_occlusion(world, job_count);
    for (uint32_t i = 0; i < job_count; i++) {
        stats->tested_count += jobs[i].tested_count;
    }
    // A pair counts twice if the broad phase tests it and then plans its block.
    uint64_t pair_count = (uint64_t)heed_world_count_objects(world) * world->views.count;
    stats->tested_count = stats->tested_count < pair_count ? stats->tested_count : pair_count;
    stats->skipped_count = pair_count - stats->tested_count;
    stats->worker_count = thread_count;
    return job_count;
}

/// Marks the changes that the jobs have recorded in the change sets, and the objects in range of each view that has
/// started to count.
static void publish_changes(heed_world* world) {
    heed_work_list* work = &world->work;
    for (uint32_t i = 0; i < heed_work_list_get_count(work) && world->changes.first != NULL; i++) {
        if (work->published_changes[i] != 0) {
            const heed_store* store = &world->stores[heed_work_list_get_shape(work, i)];
            heed_change_registry_mark_lanes(&world->changes, store->ids + work->blocks[i] * HEED_BLOCK,
                                            work->published_changes[i]);
            work->published_changes[i] = 0;
        }
    }
    for (uint32_t i = 0; i < world->views.count; i++) {
        if (world->views.items[i]->has_new_role) {
            heed_change_registry_mark_view(&world->changes, world->stores, &world->views.items[i]->snapshot);
        }
    }
}

static void report_state_changes(heed_world* world, uint32_t job_count) {
    uint32_t starts[HEED_MAX_JOBS];
    for (uint32_t i = 0; i < job_count; i++) {
        starts[i] = heed_partition_get_start(heed_work_list_get_count(&world->work), job_count, i);
    }
    for (uint32_t state_table = 0; state_table <= world->views.count; state_table++) {
        heed_event_list_build(get_event_list(world, state_table), world->stores, state_table, starts, job_count);
    }
    publish_changes(world);
}

static void run_update_steps(heed_world* world) {
    const heed_profiler* profiler = &world->profiler;
    heed_world_stats stats = {0};
    uint64_t tests;
    uint32_t job_count;
    HEED_ZONE(profiler, "heed: views", heed_world_prepare_views(world));
    HEED_ZONE(profiler, "heed: tidy", for_each_store(world, heed_upkeep_evict_and_refit));
    HEED_ZONE(profiler, "heed: plan", tests = heed_world_plan_work(world));
    HEED_ZONE(profiler, "heed: test", job_count = run_update_jobs(world, tests, &stats));
    HEED_ZONE(profiler, "heed: events", report_state_changes(world, job_count));
    HEED_ZONE(profiler, "heed: sweep", for_each_store(world, heed_upkeep_sweep));

    world->combination.must_combine_all = false;
    world->combination.has_new_objects = false;
    world->update_revision = (uint32_t)world->revision;
    world->revision++;
    world->last_band = world->bands.count;
    stats.event_count = world->events.count;
    world->last_update = stats;
}

heed_result heed_world_update(heed_world* world) {
    HEED_REQUIRE(world != NULL, HEED_ERROR_NULL_POINTER);
    HEED_ZONE(&world->profiler, "heed_world_update", run_update_steps(world));
    return HEED_OK;
}

heed_world_events heed_world_get_events(const heed_world* world) {
    return world != NULL ? (heed_world_events){world->events.result_buffer.items, world->events.count, 0}
                         : (heed_world_events){0};
}

heed_result heed_world_get_view_events(const heed_world* world, heed_view_id view, heed_world_events* events) {
    uint32_t state_table;
    HEED_TRY(heed_world_find_state_table(world, view, &state_table));
    HEED_REQUIRE(events != NULL, HEED_ERROR_NULL_POINTER);
    const heed_event_list* list = get_event_list((heed_world*)world, state_table);
    HEED_REQUIRE(list->is_enabled, HEED_ERROR_NO_VIEW_EVENTS);
    *events = (heed_world_events){list->result_buffer.items, list->count, 0};
    return HEED_OK;
}
