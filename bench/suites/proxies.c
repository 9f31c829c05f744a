// A static city under two levels of proxies: as it grows, against an engine's own descent, and with timed fades.
#include "baselines/proxy_tree.h"
#include "harness/benchmark.h"
#include "harness/options.h"
#include "harness/report.h"
#include "renderer_frame.h"
#include "suites/suites.h"

enum {
    /// Districts along each side, for 104,025 and 1,065,216 objects.
    SMALL_SIDE = 5,
    LARGE_SIDE = 16,
    FRAME_COUNT = 1000,
    FRAME_NS = 16666667,
};

/// Either `heed` or `baseline` is set.
typedef struct city_fixture {
    const proxy_city* city;
    renderer* heed;
    proxy_tree* baseline;
    heed_draws draws[RENDERER_VIEW_COUNT];
} city_fixture;

static void prepare_frame(void* data, const camera_pose* camera) {
    prepare_city_frame(((city_fixture*)data)->city, camera);
}

static void run_frame(void* data, [[maybe_unused]] const camera_pose* camera) {
    city_fixture* fixture = data;
    if (fixture->baseline != nullptr) {
        run_proxy_tree(fixture->baseline);
        return;
    }
    require(heed_draw_list_set_frame_time(fixture->heed->list, FRAME_NS));
    cull_views(fixture->heed, fixture->city->scene->views, fixture->draws);
}

static implementation make_implementation(const char* name, city_fixture* fixture) {
    return (implementation){.name = name,
                            .self = fixture,
                            .scene = &fixture->city->scene->objects,
                            .prepare = prepare_frame,
                            .run = run_frame};
}

static city_fixture load_city(const proxy_city* city) {
    const renderer_scene* scene = city->scene;
    heed_world_def def = heed_default_world_def();
    def.kernel = get_selected_kernel();
    renderer* heed = create_empty_renderer(&def, scene->tables, RENDERER_TABLE_COUNT, RENDERER_VIEW_COUNT);
    heed_object_id* ids = allocate_zeroed(scene->objects.count, sizeof *ids);
    heed_object_def object_def = heed_default_object_def();
    object_def.flags = HEED_OBJECT_STATIC;
    require(heed_world_add_spheres(heed->world, &object_def, scene->objects.spheres, scene->objects.count,
                                   sizeof(heed_sphere), nullptr, ids));
    require(
        heed_world_set_table_indices(heed->world, ids, scene->table_indices, scene->objects.count, sizeof(uint16_t)));
    for (uint32_t i = 0; i < city->proxy_count; i++) {
        require(heed_world_set_proxy(heed->world, ids[i], get_switch_size(city, i), ids + get_first_child(city, i),
                                     PROXY_CHILD_COUNT));
    }
    require(heed_world_optimize(heed->world));
    free(ids);
    return (city_fixture){.city = city, .heed = heed};
}

/// The implementations come in pairs, of heed and of the baseline in one city.
static void check_draw_counts(const benchmark* bench, [[maybe_unused]] const camera_pose* camera) {
    for (uint32_t i = 0; i + 1 < bench->implementation_count; i += 2) {
        const city_fixture *heed_side = bench->implementations[i].self, *other = bench->implementations[i + 1].self;
        for (uint32_t view = 0; view < RENDERER_VIEW_COUNT; view++) {
            uint32_t count = heed_side->draws[view].count, expected = count_proxy_tree_draws(other->baseline, view);
            // Both test plane by plane, but the bounds around their objects hide different near misses.
            if (abs((int)(count - expected)) > 8 + (int)count / 200) {
                exit_with_message("%s: view %u has %u draws, expected %u", bench->name, view, count, expected);
            }
        }
    }
}

static void enable_timed_fades(const city_fixture* fixture) {
    heed_detail_table tables[RENDERER_TABLE_COUNT];
    uint64_t durations_ns[RENDERER_TABLE_COUNT];
    for (size_t i = 0; i < RENDERER_TABLE_COUNT; i++) {
        tables[i] = fixture->city->scene->tables[i];
        tables[i].hysteresis = 0.1f;
        durations_ns[i] = 300000000;
    }
    require(heed_draw_list_set_tables(fixture->heed->list, tables, RENDERER_TABLE_COUNT));
    require(heed_draw_list_set_fade_durations(fixture->heed->list, durations_ns, RENDERER_TABLE_COUNT));
}

static void measure_proxies(const char* name) {
    proxy_city small = make_proxy_city(SMALL_SIDE), large = make_proxy_city(LARGE_SIDE);
    city_fixture fixtures[] = {load_city(&small),
                               {.city = &small, .baseline = create_proxy_tree(&small)},
                               load_city(&large),
                               {.city = &large, .baseline = create_proxy_tree(&large)},
                               load_city(&large)};
    enable_timed_fades(&fixtures[4]);
    implementation implementations[] = {
        make_implementation("heed_100k", &fixtures[0]), make_implementation("descent_100k", &fixtures[1]),
        make_implementation("heed_1m", &fixtures[2]), make_implementation("descent_1m", &fixtures[3]),
        make_implementation("heed_1m_timed_fades", &fixtures[4])};
    benchmark bench = {name, implementations, 5, FRAME_COUNT, check_draw_counts};
    run_benchmark(&bench);
    report_ratio(&bench, ".growth.100k_to_1m", 2, 0);
    report_ratio(&bench, ".vs_descent.100k", 1, 0);
    report_ratio(&bench, ".vs_descent.1m", 3, 2);
    report_ratio(&bench, ".timed_fades.over_none", 4, 2);
    for (const city_fixture* fixture = fixtures; fixture < fixtures + bench.implementation_count; fixture++) {
        if (fixture->heed != nullptr) {
            destroy_renderer(fixture->heed);
        } else {
            free_proxy_tree(fixture->baseline);
        }
    }
    free_renderer_scene(small.scene);
    free_renderer_scene(large.scene);
}

void run_proxies_suite(void) {
    run_if_selected("proxy", measure_proxies);
}
