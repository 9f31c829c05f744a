// Long random sequences of calls, checked after each frame against a naive model. An argument gives another seed.
#include "world/invariants.h"
#include "world/model.h"
#include "world/world.h"

static uint64_t seed;

enum {
    OPTIMIZES = 1,
    USES_ROWS = 2,
    INDEXES_MOVERS = 4,
    MIXES_SIZES = 8,
};

typedef struct test_case {
    uint32_t upkeep_budget;
    /// The population rises to the peak, stays, falls to nothing and rises again.
    uint32_t peak, frame_count;
    uint32_t features;
} test_case;

static model* create_model(heed_kernel kernel, const test_case* plan, coverage_counts* counts) {
    model* m = calloc(1, sizeof *m);
    CHECK(m != NULL);
    m->r.state = seed++;
    m->counts = counts;
    m->mixes_sizes = plan->features & MIXES_SIZES;
    m->views[0].is_present = m->views[0].has_events = true;
    heed_world_def def = heed_default_world_def();
    def.kernel = kernel;
    def.upkeep_budget = 0;
    CHECK_OK(heed_world_create(&def, &m->reference_world));
    def.upkeep_budget = plan->upkeep_budget;
    def.index_movers = plan->features & INDEXES_MOVERS;
    def.allocator = make_test_allocator(&m->tracker);
    CHECK_OK(heed_world_create(&def, &m->world));
    change_bands(m);
    return m;
}

static void destroy_model(model* m) {
    heed_world_destroy(m->world);
    heed_world_destroy(m->reference_world);
    CHECK_EQUAL(m->tracker.bytes, 0);
    free(m);
}

static void adjust_object_count(model* m, const test_case* plan, uint32_t frame) {
    static const uint32_t percents_of_peak[] = {50, 100, 100, 100, 100, 60, 15, 0, 30, 60};
    uint32_t target = plan->peak * percents_of_peak[frame * COUNT_OF(percents_of_peak) / plan->frame_count] / 100;
    uint32_t count = 1 + random_below(&m->r, plan->peak * 20 / plan->frame_count);
    if (m->object_count < target) {
        add_objects(m, count);
    } else if (m->object_count > target + target / 8) {
        remove_objects(m, 2 * count);
    }
}

static void optimize(model* m) {
    inject_allocation_failure(m);
    check_call_succeeded(m, heed_world_optimize(m->world));
}

static void reserve(model* m) {
    uint32_t sphere_capacity = random_below(&m->r, 2 * m->object_count);
    uint32_t box_capacity = random_below(&m->r, m->object_count);
    inject_allocation_failure(m);
    check_call_succeeded(m, heed_world_reserve(m->world, sphere_capacity, box_capacity));
}

static void apply_random_operation(model* m, const test_case* plan) {
    uint32_t roll = random_below(&m->r, 200);
    if (roll < 30) {
        add_objects(m, 1 + roll % 3);
    } else if (roll < 60) {
        remove_objects(m, 1 + roll % 3);
    } else if (roll < 90) {
        move_objects(m);
    } else if (roll < 110) {
        change_properties(m);
    } else if (roll < 125) {
        change_random_view(m);
    } else if (roll < 129) {
        change_bands(m);
    } else if (roll < 131) {
        shift_origin(m);
    } else if (roll < 133) {
        reserve(m);
    } else if (roll < 139 && plan->features & OPTIMIZES) {
        optimize(m);
    } else {
        check_random_query(m);
    }
}

static uint32_t count_trees(const heed_world* world) {
    uint32_t count = 0;
    for (uint32_t tree = 0; tree < HEED_TREE_COUNT; tree++) {
        count += world->stores[HEED_SHAPE_SPHERE].forest.roots[tree] != HEED_NONE;
    }
    return count;
}

static void run_test_case(const test_case* plan, heed_kernel kernel, coverage_counts* counts) {
    model* m = create_model(kernel, plan, counts);
    for (uint32_t frame = 0, levels = 0; frame < plan->frame_count; frame++) {
        adjust_object_count(m, plan, frame);
        move_dynamic_objects(m);
        drift_views(m);
        if (plan->features & USES_ROWS) {
            set_rows(m);
            move_rows(m);
        }
        for (uint32_t i = random_below(&m->r, 8); i > 0; i--) {
            apply_random_operation(m, plan);
        }
        check_contents(m);
        check_invariants(m->world);
        update_and_check(m);

        uint32_t new_levels = check_invariants(m->world);
        counts->lost_levels += new_levels < levels && !(plan->features & OPTIMIZES);
        levels = new_levels;
        counts->max_levels = levels > counts->max_levels ? levels : counts->max_levels;
        counts->max_trees = heed_max(counts->max_trees, count_trees(m->world));
    }
    destroy_model(m);
}

static void check_kernel(heed_kernel kernel) {
    static const test_case episodes[] = {
        {4096, 4000, 150, 0}, {4096, 11000, 300, 0},     {UINT32_MAX, 5000, 200, OPTIMIZES},
        {100, 3000, 300, 0},  {1, 2000, 200, OPTIMIZES}, {0, 3000, 150, OPTIMIZES},
        {4096, 200, 1000, 0}, {8, 200, 1000, OPTIMIZES},
    };
    bool is_thorough = kernel == heed_best_kernel() && !is_quick_run();
    coverage_counts counts = {0};
    for (size_t i = 0; i < (is_thorough ? COUNT_OF(episodes) : 1); i++) {
        run_test_case(&episodes[i], kernel, &counts);
    }
    printf("    %.0f%% skipped, %.2f%% too close to call, %u levels, %u lost, %u failure_count\n",
           100.0 * (double)counts.skipped / (double)(counts.tested + counts.skipped),
           100.0 * (double)counts.close_states / (double)counts.certain_states, counts.max_levels, counts.lost_levels,
           counts.failure_count);
    // One test_case alone can spend long far from the origin, where more is too close to call.
    CHECK(counts.skipped > counts.tested / (is_thorough ? 3 : 20));
    CHECK(counts.close_states < counts.certain_states / (is_thorough ? 20 : 5));
    CHECK(counts.listed > 0 && counts.failure_count > 0);
    CHECK(!is_thorough || (counts.max_levels >= 3 && counts.lost_levels >= 2));
}

static void the_world_follows_the_model(void) {
    for_each_kernel(check_kernel);
}

static void check_features(heed_kernel kernel) {
    static const test_case episodes[] = {
        {4096, 1500, 60, USES_ROWS | INDEXES_MOVERS | MIXES_SIZES | OPTIMIZES},
        {4096, 3000, 120, USES_ROWS},
        {0, 4000, 120, INDEXES_MOVERS},
        {4096, 4000, 120, MIXES_SIZES},
        {8, 200, 400, USES_ROWS | MIXES_SIZES | OPTIMIZES},
    };
    bool is_thorough = kernel == heed_best_kernel() && !is_quick_run();
    coverage_counts counts = {0};
    for (size_t i = 0; i < (is_thorough ? COUNT_OF(episodes) : 1); i++) {
        run_test_case(&episodes[i], kernel, &counts);
    }
    printf("    %u moved by row, %u rejected for their shape, %u trees\n", counts.moved_by_row, counts.wrong_shapes,
           counts.max_trees);
    CHECK(counts.moved_by_row > 0 && counts.wrong_shapes > 0 && counts.listed > 0);
    CHECK(!is_thorough || counts.max_trees == HEED_DEFAULT_TREE_COUNT);
}

static void the_world_follows_the_model_with_rows_indexed_movers_and_mixed_sizes(void) {
    for_each_kernel(check_features);
}

int main(int argument_count, char** arguments) {
    seed = argument_count > 1 ? strtoull(arguments[1], NULL, 10) : 1;
    RUN(the_world_follows_the_model);
    RUN(the_world_follows_the_model_with_rows_indexed_movers_and_mixed_sizes);
}
