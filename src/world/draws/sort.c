#include "world/draws/sort.h"

#include "world/draws/output.h"

enum {
    /// The costs of sorting one draw and of starting one view, in the object tests that heed_count_jobs takes.
    DRAW_SORT_COST = 8,
    VIEW_SORT_COST = 256,
};

typedef struct draw_sort_job {
    const heed_draw_pass* pass;
    uint32_t index;
} draw_sort_job;

static void sort_view_draws(const heed_draw_pass* pass, uint32_t view, const heed_draw_scratch* scratch) {
    const heed_draw_visit* visits = pass->visits.items;
    const uint64_t* masks = pass->masks.items;
    uint32_t *positions = scratch->positions.items, count = 0;
    for (uint32_t i = pass->views[view].first_visit; i != HEED_NONE; i = visits[i].next) {
        count += pass->kernels->list_lanes(masks + visits[i].first_mask, visits[i].blocks,
                                           visits[i].first_output_block * HEED_BLOCK, positions + count);
    }
    heed_view_draws* result = &pass->list->views[view];
    HEED_ASSERT(count == result->count);
    result->batch_count =
        heed_sort_draws(&scratch->sorter, &pass->list->tables, pass->output, positions, count, result->arrays);
    heed_resolve_draw_indices(pass->stores, result);
}

static void run_draw_sort_job(void* argument) {
    const draw_sort_job* job = argument;
    const heed_draw_pass* pass = job->pass;
    for (uint32_t view = 0; view < pass->view_count; view++) {
        if (pass->views[view].job == job->index && pass->list->views[view].count > 0) {
            sort_view_draws(pass, view, &pass->scratch[job->index]);
        }
    }
}

heed_result heed_draw_pass_sort(heed_draw_pass* pass, const heed_workers* workers) {
    heed_tracked_allocator* allocator = pass->stores->def.allocator;
    const heed_draw_visit* visits = pass->visits.items;
    uint32_t counts[HEED_MAX_VIEWS] = {0}, max_count = 0;
    uint64_t total_count = 0;
    for (uint32_t view = 0; view < pass->view_count; view++) {
        for (uint32_t i = pass->views[view].first_visit; i != HEED_NONE; i = visits[i].next) {
            counts[view] += visits[i].draw_count;
        }
        max_count = heed_max(max_count, counts[view]);
        total_count += counts[view];
    }

    uint32_t job_count = heed_min(heed_count_jobs(workers, total_count * DRAW_SORT_COST), pass->view_count);
    uint64_t loads[HEED_MAX_JOBS] = {0};
    for (uint32_t view = 0; view < pass->view_count; view++) {
        uint64_t cost = (uint64_t)counts[view] * DRAW_SORT_COST + VIEW_SORT_COST;
        pass->views[view].job = heed_assign_to_lightest_job(loads, job_count, cost);
    }
    draw_sort_job jobs[HEED_MAX_JOBS];
    for (uint32_t i = 0; i < job_count; i++) {
        heed_draw_scratch* scratch = &pass->scratch[i];
        HEED_TRY(heed_draw_sorter_reserve(allocator, &scratch->sorter, pass->list->tables.bucket_count));
        HEED_TRY(heed_list_reserve(allocator, &scratch->positions, (uint64_t)max_count + HEED_BLOCK, sizeof(uint32_t)));
        jobs[i] = (draw_sort_job){pass, i};
    }
    HEED_TRY(heed_draw_list_allocate_results(pass->list, counts, pass->view_count, pass->list->has_user_data));
    heed_run_jobs(workers, run_draw_sort_job, jobs, sizeof jobs[0], job_count);
    return HEED_OK;
}
