// A view that caches levels gives exactly the draws of an identical view that cannot.
#include "detail/reference.h"
#include "world/fixture.h"
#include "world/invariants.h"
#include "world/world.h"

enum {
    OBJECT_COUNT = 6000,
    CLUSTER_COUNT = 24,
    RANGE = 600,
    FRAME_COUNT = 160,
};

typedef struct cache_fixture {
    rng random;
    heed_world* world;
    /// All three have the same camera. `uncached` is listed with `empty` as its detail view, whose layers match
    /// nothing.
    heed_view_id cached, uncached, empty;
    heed_draw_list* list;
    table_set tables;
    heed_vec3 eye, velocity, reference_offset;
    float yaw, bias;
    heed_object_id ids[OBJECT_COUNT];
} cache_fixture;

static void set_cameras(const cache_fixture* f, uint32_t run) {
    heed_lens lens;
    heed_vec3 target = {f->eye.x + 64 * sinf(f->yaw), f->eye.y, f->eye.z - 64 * cosf(f->yaw)};
    CHECK_OK(heed_lens_look_at(f->eye, target, (heed_vec3){0, 1, 0}, 1.2f, 2, 0.1f, 2 * RANGE, &lens));
    heed_view view = heed_lens_view(&lens);
    view.reference = heed_vec3_add(f->eye, f->reference_offset);
    view.ignore_axis = run % 3 == 0 ? HEED_AXIS_Y : HEED_AXIS_NONE;
    view.detail_bias = f->bias;
    set_view(f->world, f->cached, view);
    set_view(f->world, f->uncached, view);
    view.layers = 2;
    set_view(f->world, f->empty, view);
}

static heed_sphere make_random_sphere(rng* r) {
    // Tight clusters put a leaf's members at about its own distance, where the bounds on their sizes have least slack.
    heed_vec3 center = random_point(&(rng){random_below(r, CLUSTER_COUNT)}, RANGE);
    center.y /= 30;
    center = heed_vec3_add(center, random_point(r, random_one_in(r, 200) ? 100 : 10));
    return (heed_sphere){center, random_float(r, 0.3, 3)};
}

static void set_random_table(cache_fixture* f, uint32_t index) {
    uint16_t table = random_table_index(&f->random);
    CHECK_OK(heed_world_set_table_indices(f->world, &f->ids[index], &table, 1, 0));
}

static void add_random_object(cache_fixture* f, uint32_t index) {
    heed_object_def def = make_object_def(1, HEED_OBJECT_STATIC);
    heed_sphere sphere = make_random_sphere(&f->random);
    CHECK_OK(index % 3 == 0 ? heed_world_add_box(f->world, &def, heed_box_from_sphere(sphere), &f->ids[index])
                            : heed_world_add_sphere(f->world, &def, sphere, &f->ids[index]));
    set_random_table(f, index);
}

static void edit_random_object(cache_fixture* f) {
    uint32_t index = random_below(&f->random, OBJECT_COUNT), kind = random_below(&f->random, 3);
    heed_object object = get_object(f->world, f->ids[index]);
    if (kind == 0) {
        set_random_table(f, index);
    } else if (kind == 1 || object.is_box) {
        CHECK_OK(heed_world_remove_object(f->world, f->ids[index]));
        add_random_object(f, index);
    } else {
        object.sphere.radius *= 0.7f;
        CHECK_OK(heed_world_move_sphere(f->world, f->ids[index], object.sphere));
    }
}

/// Makes one of the changes that affect every leaf.
static void edit_scene(cache_fixture* f, uint32_t kind) {
    rng* r = &f->random;
    if (kind == 0) {
        f->bias *= 1.05f;
    } else if (kind == 1) {
        CHECK_OK(heed_world_shift(f->world, random_point(r, 20)));
    } else if (kind == 2) {
        f->reference_offset = random_point(r, 30);
    } else {
        for (heed_detail_table* table = f->tables.items; table < f->tables.items + f->tables.count; table++) {
            table->sizes[0] *= kind == 3 && table->level_count > 1 ? 1.2f : 1;
            table->fade *= kind == 4 ? 1.5f : 1;
        }
        CHECK_OK(heed_draw_list_set_tables(f->list, f->tables.items, f->tables.count));
    }
}

/// Returns how many objects were drawn from a cache.
static uint32_t compare_draws(const cache_fixture* f) {
    static draw actual[OBJECT_COUNT], expected[OBJECT_COUNT];
    CHECK_OK(heed_world_fill_draw_list(f->world, f->cached, f->cached, f->list));
    read_draws(f->list, false, actual, OBJECT_COUNT);
    CHECK_OK(heed_world_fill_draw_list(f->world, f->uncached, f->empty, f->list));
    read_draws(f->list, false, expected, OBJECT_COUNT);
    heed_view_record* record = NULL;
    CHECK_OK(heed_world_find_view_record(f->world, f->cached, &record));
    uint32_t cached_count = 0;
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        CHECK(is_same_draw(actual[f->ids[i].slot], expected[f->ids[i].slot]));
        heed_object_ref object = heed_world_locate(f->world, f->ids[i]);
        const heed_level_cache* cache =
            &object.store->state_tables.items[record->state_table].level_caches[object.index / HEED_BLOCK];
        cached_count +=
            heed_level_cache_is_valid(cache, &record->level_tracker) && cache->steady_lanes & heed_bit(object.index);
    }
    return cached_count;
}

static void cached_levels_equal_measured_ones(void) {
    static cache_fixture f;
    uint32_t run_count = is_quick_run() ? 3 : 10;
    uint64_t cached_count = 0;
    for (uint32_t run = 0; run < run_count; run++) {
        heed_world_def def = make_banded_def();
        def.index_movers = run % 4 == 2;
        f = (cache_fixture){.random = {run + 1}, .world = create_world(def), .bias = 1};
        f.tables = random_tables(&f.random, 0.006, RANGE);
        f.list = create_list(&f.tables);
        f.cached = add_view(f.world, make_simple_view());
        f.uncached = add_view(f.world, make_simple_view());
        f.empty = add_view(f.world, make_simple_view());
        f.velocity = (heed_vec3){0.05f, 0, run % 2 == 0 ? -0.15f : 0.15f};
        for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
            add_random_object(&f, i);
        }
        CHECK_OK(heed_world_optimize(f.world));
        for (uint32_t frame = 1; frame <= FRAME_COUNT; frame++) {
            if (frame % 50 == 0) {
                edit_scene(&f, (run + frame / 50) % 5);
            }
            f.eye = heed_vec3_add(f.eye, f.velocity);
            f.yaw += run % 3 == 1 ? 0.01f : 0;
            // Each step of this zoom is within the tolerance of the camera's factor, but their sum is not.
            f.bias *= run % 5 == 4 ? 1.0004f : 1;
            set_cameras(&f, run);
            update(f.world);
            edit_random_object(&f);
            cached_count += compare_draws(&f);
        }
        check_invariants(f.world);
        heed_draw_list_destroy(f.list);
        heed_world_destroy(f.world);
    }
    printf("  %llu draws from caches\n", (unsigned long long)cached_count);
    CHECK(cached_count > (uint64_t)run_count * FRAME_COUNT * 100);
}

int main(void) {
    RUN(cached_levels_equal_measured_ones);
}
