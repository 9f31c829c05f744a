#include "base/workers.h"

#include "base/bits.h"
#include "base/try.h"

/// About 20 microseconds of work, which is what waking a sleeping worker can cost.
enum {
    MIN_TESTS_PER_JOB = 32768
};

heed_result heed_check_workers(const heed_workers* workers) {
    HEED_REQUIRE(workers->worker_count < 2 || (workers->enqueue != NULL && workers->wait != NULL),
                 HEED_ERROR_INCOMPLETE_HOOKS);
    return HEED_OK;
}

uint32_t heed_count_jobs(const heed_workers* workers, uint64_t test_count) {
    uint64_t useful_job_count = test_count / MIN_TESTS_PER_JOB;
    uint32_t max_job_count = heed_min(workers->worker_count, HEED_MAX_JOBS);
    return heed_max(1, useful_job_count < max_job_count ? (uint32_t)useful_job_count : max_job_count);
}

uint32_t heed_assign_to_lightest_job(uint64_t* loads, uint32_t job_count, uint64_t cost) {
    uint32_t lightest = 0;
    for (uint32_t i = 1; i < job_count; i++) {
        lightest = loads[i] < loads[lightest] ? i : lightest;
    }
    loads[lightest] += cost;
    return lightest;
}

void heed_run_jobs(const heed_workers* workers, heed_work* task, void* jobs, size_t job_size, uint32_t count) {
    void* handles[HEED_MAX_JOBS];
    for (uint32_t i = 1; i < count; i++) {
        handles[i] = workers->enqueue(task, (char*)jobs + i * job_size, workers->context);
    }
    task(jobs);
    for (uint32_t i = 1; i < count; i++) {
        workers->wait(handles[i], workers->context);
    }
}

typedef struct interleaved_job {
    void (*run_task)(void* context, uint32_t index);
    void* context;
    uint32_t first_task, task_count, job_count;
} interleaved_job;

static void run_interleaved_job(void* argument) {
    const interleaved_job* job = argument;
    for (uint32_t index = job->first_task; index < job->task_count; index += job->job_count) {
        job->run_task(job->context, index);
    }
}

void heed_run_interleaved_tasks(const heed_workers* workers, uint32_t job_count,
                                void (*run_task)(void* context, uint32_t index), void* context, uint32_t task_count) {
    interleaved_job jobs[HEED_MAX_JOBS];
    job_count = heed_max(heed_min(job_count, task_count), 1);
    for (uint32_t i = 0; i < job_count; i++) {
        jobs[i] = (interleaved_job){run_task, context, i, task_count, job_count};
    }
    heed_run_jobs(workers, run_interleaved_job, jobs, sizeof jobs[0], job_count);
}
