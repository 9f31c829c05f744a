#include "support/hosts.h"

#include "support/check.h"

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#elif !defined(__wasi__)
#include <pthread.h>
#endif

enum {
    HEADER = sizeof(size_t) + 1,
    /// A depth buffer reserves megabytes, which would take most of the time of a test that injects failures to fill.
    MAX_FILL_WITH_FAILURES = 1 << 16,
};

static void* allocate(size_t size, void* context) {
    allocation_tracker* tracker = context;
    if (tracker->fail_in > 0) {
        tracker->injects_failures = true;
        tracker->fail_in--;
        if (tracker->fail_in == 0) {
            return NULL;
        }
    }
    char* block = malloc(size + HEADER);
    CHECK(block != NULL);
    memcpy(block, &size, sizeof size);
    memset(block + HEADER, 0xA5,
           tracker->injects_failures && size > MAX_FILL_WITH_FAILURES ? MAX_FILL_WITH_FAILURES : size);
    tracker->bytes += size;
    tracker->allocation_count++;
    return block + HEADER;
}

static void release(void* memory, size_t size, void* context) {
    char* block = (char*)memory - HEADER;
    CHECK(memcmp(block, &size, sizeof size) == 0);
    ((allocation_tracker*)context)->bytes -= size;
    free(block);
}

heed_allocator make_test_allocator(allocation_tracker* tracker) {
    return (heed_allocator){allocate, release, tracker};
}

typedef struct worker {
    heed_work* task;
    void* argument;
#if defined(_WIN32)
    HANDLE thread;
#elif !defined(__wasi__)
    pthread_t thread;
#endif
} worker;

#if defined(_WIN32)
static DWORD WINAPI run_worker(void* self) {
    ((worker*)self)->task(((worker*)self)->argument);
    return 0;
}

static void start_thread(worker* self) {
    self->thread = CreateThread(NULL, 0, run_worker, self, 0, NULL);
    CHECK(self->thread != NULL);
}

static void join_thread(worker* self) {
    CHECK(WaitForSingleObject(self->thread, INFINITE) == WAIT_OBJECT_0 && CloseHandle(self->thread));
}
#elif defined(__wasi__)
// There are no threads. A task runs as late as it may, so that a missing wait still shows.
static void start_thread(worker* self) {
    (void)self;
}

static void join_thread(worker* self) {
    self->task(self->argument);
}
#else
static void* run_worker(void* self) {
    ((worker*)self)->task(((worker*)self)->argument);
    return NULL;
}

static void start_thread(worker* self) {
    CHECK(pthread_create(&self->thread, NULL, run_worker, self) == 0);
}

static void join_thread(worker* self) {
    CHECK(pthread_join(self->thread, NULL) == 0);
}
#endif

static void* start_worker(heed_work* task, void* argument, void* context) {
    (void)context;
    worker* self = malloc(sizeof *self);
    CHECK(self != NULL);
    self->task = task;
    self->argument = argument;
    start_thread(self);
    return self;
}

static void join_worker(void* self, void* context) {
    (void)context;
    join_thread(self);
    free(self);
}

heed_workers make_test_workers(uint32_t worker_count) {
    return (heed_workers){.enqueue = start_worker, .wait = join_worker, .worker_count = worker_count};
}

void for_each_kernel(void (*test)(heed_kernel kernel)) {
    // Without this, a platform could fall back to a slower kernel and still pass.
    const char* expected = getenv("HEED_TEST_KERNEL");
    CHECK(expected == NULL || strcmp(expected, heed_kernel_name(heed_best_kernel())) == 0);
    for (heed_kernel kernel = HEED_KERNEL_SCALAR; kernel <= HEED_KERNEL_AVX512; kernel++) {
        if (is_quick_run() ? kernel == heed_best_kernel() : heed_kernel_is_supported(kernel)) {
            printf("  %s\n", heed_kernel_name(kernel));
            test(kernel);
        }
    }
}
