// heed's task hooks on native threads. A world that splits its update among threads gives the same events as a serial
// one. A game would pass the tasks to its job system instead of starting a thread for each.
#include "check.h"

#include <heed/heed.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <pthread.h>
#endif

enum {
    ROWS = 600,
    OBJECTS = ROWS * ROWS,
    FRAMES = 30,
    WORKERS = 4
};

// ---- Threads. C11's <threads.h> is missing on macOS and MinGW. ----

typedef struct job {
    heed_work* task;
    void* argument;
#ifdef _WIN32
    HANDLE thread;
#else
    pthread_t thread;
#endif
} job;

#ifdef _WIN32
static DWORD WINAPI run_job(void* data) {
    job* self = data;
    self->task(self->argument);
    return 0;
}

static bool start_thread(job* self) {
    self->thread = CreateThread(NULL, 0, run_job, self, 0, NULL);
    return self->thread != NULL;
}

static void join_thread(job* self) {
    WaitForSingleObject(self->thread, INFINITE);
    CloseHandle(self->thread);
}
#else
static void* run_job(void* data) {
    job* self = data;
    self->task(self->argument);
    return NULL;
}

static bool start_thread(job* self) {
    return pthread_create(&self->thread, NULL, run_job, self) == 0;
}

static void join_thread(job* self) {
    pthread_join(self->thread, NULL);
}
#endif

// ---- The hooks ----

/// This hook cannot fail. If no thread starts, it runs the task at once and returns a null handle.
static void* enqueue_task(heed_work* task, void* argument, void* context) {
    (void)context;
    job* handle = malloc(sizeof *handle);
    if (handle != NULL) {
        handle->task = task;
        handle->argument = argument;
        if (start_thread(handle)) {
            return handle;
        }
        free(handle);
    }
    task(argument);
    return NULL;
}

static void wait_for_task(void* handle, void* context) {
    (void)context;
    if (handle != NULL) {
        join_thread(handle);
        free(handle);
    }
}

// ---- Two worlds over the same objects ----

typedef struct simulation {
    heed_world* world;
    heed_object_id ids[OBJECTS];
} simulation;

static heed_sphere spheres[OBJECTS];

static void set_sphere_positions(int frame) {
    for (int i = 0; i < OBJECTS; i++) {
        int column = i % ROWS - ROWS / 2;
        int row = i / ROWS - ROWS / 2;
        float offset = 5 * sinf(0.05f * (float)frame + (float)i);
        spheres[i] = (heed_sphere){{4 * (float)column + offset, 1, 4 * (float)row - offset}, 1};
    }
}

static void create_simulation(simulation* self, heed_workers workers) {
    heed_world_def def = heed_default_world_def();
    const float distances[] = {100, 300};
    def.bands = (heed_bands){.distances = distances, .count = 2};
    def.workers = workers;
    check(heed_world_create(&def, &self->world));

    heed_object_def object = heed_default_object_def();
    check(heed_world_add_spheres(self->world, &object, spheres, OBJECTS, sizeof spheres[0], NULL, self->ids));
    heed_lens lens;
    check(heed_lens_look_at((heed_vec3){0, 4, 0}, (heed_vec3){0, 4, -1}, (heed_vec3){0, 1, 0}, 1.05f, 16.0f / 9, 0.1f,
                            750, &lens));
    heed_view view = heed_lens_view(&lens);
    heed_view_id view_id;
    check(heed_world_add_view(self->world, &view, 0, &view_id));
}

static heed_world_events update_simulation(simulation* self) {
    check(heed_world_move_spheres(self->world, self->ids, spheres, OBJECTS, sizeof spheres[0]));
    check(heed_world_update(self->world));
    return heed_world_get_events(self->world);
}

static bool are_events_equal(heed_world_events a, heed_world_events b) {
    return a.count == b.count && memcmp(a.items, b.items, a.count * sizeof *a.items) == 0;
}

int main(void) {
    static simulation serial, threaded;
    set_sphere_positions(0);
    create_simulation(&serial, (heed_workers){0});
    create_simulation(&threaded,
                      (heed_workers){.enqueue = enqueue_task, .wait = wait_for_task, .worker_count = WORKERS});

    int mismatch_count = 0;
    for (int frame = 1; frame <= FRAMES; frame++) {
        set_sphere_positions(frame);
        mismatch_count += !are_events_equal(update_simulation(&serial), update_simulation(&threaded));
    }
    printf("serial    worker_count %u\n", heed_world_get_stats(serial.world).worker_count);
    printf("threaded  worker_count %u\n", heed_world_get_stats(threaded.world).worker_count);
    printf("%d moving objects, %d frames: the events %s\n", OBJECTS, FRAMES,
           mismatch_count == 0 ? "are the same" : "differ");

    heed_world_destroy(serial.world);
    heed_world_destroy(threaded.world);
    return mismatch_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
