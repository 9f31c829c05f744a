// The same events from every kernel, compiler and number of workers, and const calls from several threads at once.
#include "world/fixture.h"

/// This may change with a version, but never within one.
#define EVENT_HASH 0xF2AE5423u

enum {
    /// With two views, the movers alone are enough work for four jobs.
    MOVER_COUNT = 68000,
    COUNT = MOVER_COUNT + 22003,
    MAX_WORKERS = 4,
};

/// FNV-1a, a word at a time.
static void mix(uint32_t* hash, uint32_t word) {
    *hash = (*hash ^ word) * 16777619u;
}

static void mix_events(uint32_t* hash, heed_world_events events) {
    for (const heed_world_event* event = events.items; event < events.items + events.count; event++) {
        mix(hash, event->id.slot);
        mix(hash, event->id.generation);
        mix(hash, (uint32_t)event->user_data);
        mix(hash, event->change.previous << 8 | event->change.current);
    }
}

typedef struct scene {
    heed_world* world;
    heed_view_id views[2];
    heed_object_id ids[COUNT];
    rng r;
} scene;

static void add_object(scene* s, uint32_t index) {
    heed_object_def def = make_object_def(index % 97 == 0 ? 2 : 1, index >= MOVER_COUNT ? HEED_OBJECT_STATIC : 0);
    def.distance_scale = index % 1009 == 0 ? 0.5f : 1;
    def.user_data = index;
    heed_sphere sphere = {random_point(&s->r, 100), 1};
    heed_box box = {sphere.center, {sphere.center.x + 2, sphere.center.y + 1, sphere.center.z}};
    CHECK_OK(index % 5 == 0 ? heed_world_add_box(s->world, &def, box, &s->ids[index])
                            : heed_world_add_sphere(s->world, &def, sphere, &s->ids[index]));
}

static scene* create_scene(heed_kernel kernel, uint32_t worker_count) {
    static scene s;
    heed_world_def def = make_banded_def();
    def.bands.hysteresis = (float[]){1, 4};
    def.kernel = kernel;
    def.workers = make_test_workers(worker_count);
    s.world = create_world(def);
    s.r = (rng){1};
    for (uint32_t i = 0; i < COUNT; i++) {
        add_object(&s, i);
    }
    CHECK_OK(heed_world_optimize(s.world));
    s.views[0] = add_view(s.world, make_simple_view());
    s.views[1] = add_view(s.world, make_simple_view());
    return &s;
}

/// The first view drifts and the second cuts, while objects teleport, change shape, and are replaced.
static void run_frame(scene* s, uint32_t frame) {
    heed_view other = random_camera(&s->r, frame * 3 % STYLE_COUNT, 30, 100).view;
    other.layers = 1;
    set_view(s->world, s->views[0], make_view_at((float)frame, HEED_COUNTS_BOTH));
    set_view(s->world, s->views[1], other);
    for (uint32_t i = frame; i < COUNT; i += 101) {
        CHECK_OK(heed_world_move_sphere(s->world, s->ids[i], (heed_sphere){random_point(&s->r, 100), 2}));
        CHECK_OK(heed_world_remove_object(s->world, s->ids[COUNT - 1 - i]));
        add_object(s, COUNT - 1 - i);
    }
    update(s->world);
}

/// Hashes the results of queries in the order that they come.
static uint32_t hash_queries(const scene* s) {
    uint32_t hash = 0, slots[500];
    for (int kind = 0; kind < 3; kind++) {
        heed_page page = make_slot_page(slots, COUNT_OF(slots));
        heed_filter filter = heed_visibility_filter(HEED_VISIBLE);
        heed_buckets buckets;
        do {
            CHECK_OK(kind == 0   ? heed_world_query(s->world, HEED_COMBINED, filter, &page)
                     : kind == 1 ? heed_world_query_by_band(s->world, s->views[0], filter, &page, &buckets)
                                 : heed_world_query_sphere(s->world, (heed_sphere){{0, 0, 0}, 50}, &page));
            CHECK(page.count > 0);
            for (uint32_t i = 0; i < page.count; i++) {
                mix(&hash, slots[i]);
            }
        } while (page.has_more);
    }
    return hash;
}

static void check_hashes(heed_kernel kernel) {
    // The order of a query is unspecified, so it is not pinned. It must still be the same every time.
    static uint32_t query_hash;
    uint32_t step = kernel == heed_best_kernel() ? 1 : 2;
    for (uint32_t workers = 1; workers <= MAX_WORKERS; workers += step) {
        scene* s = create_scene(kernel, workers);
        uint32_t hash = 0;
        for (uint32_t frame = 0; frame < 6; frame++) {
            run_frame(s, frame);
            CHECK_EQUAL(heed_world_get_stats(s->world).worker_count, workers);
            mix_events(&hash, heed_world_get_events(s->world));
            mix_events(&hash, get_view_events(s->world, s->views[0]));
            mix_events(&hash, get_view_events(s->world, s->views[1]));
        }
        CHECK_EQUAL(hash, EVENT_HASH);
        query_hash = query_hash != 0 ? query_hash : hash_queries(s);
        CHECK(hash_queries(s) == query_hash);
        heed_world_destroy(s->world);
    }
}

static void results_are_the_same_with_any_kernel_and_workers(void) {
    for_each_kernel(check_hashes);
}

static void a_small_world_stays_on_one_thread(void) {
    heed_world_def def = make_banded_def();
    def.workers = make_test_workers(MAX_WORKERS);
    heed_world* world = create_world(def);
    add_view(world, make_simple_view());
    scatter_spheres(world, &(rng){2}, 0, 0, 100, 1000, (heed_object_id[1000]){0});
    CHECK(update(world).count == 1000 && heed_world_get_stats(world).worker_count == 1);
    heed_world_destroy(world);
}

typedef struct reader {
    const scene* scene;
    uint32_t hash;
} reader;

static void read_everything(void* argument) {
    reader* self = argument;
    const scene* s = self->scene;
    self->hash = hash_queries(s);
    mix_events(&self->hash, heed_world_get_events(s->world));
    heed_view_stats stats = {.size = sizeof stats};
    CHECK_OK(heed_world_read_view_stats(s->world, s->views[1], &stats));
    mix(&self->hash, stats.visible_count + heed_world_get_stats(s->world).resting_count);
    for (uint32_t i = 0; i < COUNT; i += 50) {
        mix(&self->hash, explain(s->world, s->views[0], s->ids[i]).cause);
        mix(&self->hash, get_combined_state(s->world, s->ids[i]) + get_object(s->world, s->ids[i]).layers);
    }
}

static void const_calls_may_run_at_once(void) {
    scene* s = create_scene(HEED_KERNEL_BEST, 1);
    run_frame(s, 0);
    // Pending changes would tempt a lazy implementation to write.
    CHECK_OK(heed_world_move_sphere(s->world, s->ids[COUNT - 2], make_sphere(0, 0)));
    heed_workers threads = make_test_workers(MAX_WORKERS);
    reader readers[MAX_WORKERS], alone = {s, 0};
    void* handles[MAX_WORKERS];
    for (int i = 0; i < MAX_WORKERS; i++) {
        readers[i] = alone;
        handles[i] = threads.enqueue(read_everything, &readers[i], threads.context);
    }
    for (int i = 0; i < MAX_WORKERS; i++) {
        threads.wait(handles[i], threads.context);
    }
    read_everything(&alone);
    for (int i = 0; i < MAX_WORKERS; i++) {
        CHECK(readers[i].hash == alone.hash);
    }
    heed_world_destroy(s->world);
}

int main(void) {
    RUN(a_small_world_stays_on_one_thread);
    RUN(const_calls_may_run_at_once);
    RUN(results_are_the_same_with_any_kernel_and_workers);
}
