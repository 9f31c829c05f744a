// Tests a block of bounds. Neighbours overlap on screen, so each proof is used to decide others too.
#pragma once

#include "occlusion/kernels/columns.h"

/// A group's density is the sum of its members' areas over its own. From the first of these it is tried as a whole, and
/// from the second its parts may be.
#define MIN_GROUP_DENSITY 2.0f
#define MIN_SPLIT_DENSITY 0.3f

enum {
    MIN_GROUP_SIZE = 3,
    /// The most work units to spend on a group, for each member.
    MAX_COST_PER_MEMBER = 60,
};

typedef struct block_test {
    const heed_occlusion_view* view;
    /// The work units that are left.
    int64_t credit;
    /// The lanes that are undecided, and those that have been proved hidden.
    uint64_t pending, hidden;
    occludee_columns columns;
    recent_polygons recent;
} block_test;

/// Tries to hide `lanes`, which `target` contains. A polygon that hides it alone, or a point at which it shows, is then
/// tried on all that are pending. Unless it is hidden, this returns that point.
HEED_INLINE uncovered_point test_occludee(block_test* test, const occludee* target, uint64_t lanes, int32_t max_cost) {
    coverage_result result;
    prove_coverage(test->view, target, &test->recent, test->credit < max_cost ? (int32_t)test->credit : max_cost,
                   &result);
    test->credit -= result.cost;
    if (!result.is_hidden) {
        test->pending &= test->pending != 0 ? ~find_showing(&test->columns, test->pending, result.uncovered) : 0;
        return result.uncovered;
    }
    if (result.sole_polygon != HEED_NONE && (test->pending & ~lanes) != 0) {
        lanes |= find_behind_polygon(&test->columns, test->pending & ~lanes,
                                     &test->view->polygons.polygons[result.sole_polygon]);
    }
    test->hidden |= lanes;
    test->pending &= ~lanes;
    return result.uncovered;
}

static void test_group(block_test* test, uint64_t lanes, float min_density);

/// Tests the members before, after and across a position on one axis as three groups, if those are smaller than
/// `parent_count`.
static void test_subgroups(block_test* test, uint64_t lanes, int axis, float position, uint32_t parent_count) {
    uint64_t before = find_below(test->columns.sides[1][axis], lanes, position);
    uint64_t after = lanes & ~find_below(test->columns.sides[0][axis], lanes, position);
    const uint64_t parts[3] = {before, after, lanes & ~before & ~after};
    for (int i = 0; i < 3 && (before | after) != 0; i++) {
        if (heed_count_bits(parts[i]) < parent_count) {
            test_group(test, parts[i], MIN_GROUP_DENSITY);
        }
    }
}

/// Covering objects that overlap costs little more than covering one. If that fails, they are split where it did.
static void test_group(block_test* test, uint64_t lanes, float min_density) {
    lanes &= test->pending;
    uint32_t count = heed_count_bits(lanes);
    if (count < MIN_GROUP_SIZE || test->credit <= 0) {
        return;
    }
    float area_sum;
    occludee group = make_group(&test->columns, lanes, &area_sum);
    const heed_rectangle* whole = &group.footprint;
    float width = whole->high[0] - whole->low[0], height = whole->high[1] - whole->low[1];
    int axis = height > width;
    if (area_sum < min_density * width * height) {
        if (area_sum >= MIN_SPLIT_DENSITY * width * height) {
            test_subgroups(test, lanes, axis, (whole->low[axis] + whole->high[axis]) / 2, count);
        }
        return;
    }
    uncovered_point hole = test_occludee(test, &group, lanes, (int32_t)count * MAX_COST_PER_MEMBER);
    lanes &= test->pending;
    if (lanes == 0) {
        return;
    }
    uint64_t behind = find_below(test->columns.nearest, lanes, hole.inverse_depth);
    if (behind != 0 && behind != lanes) {
        test_group(test, behind, MIN_GROUP_DENSITY);
        test_group(test, lanes & ~behind, MIN_GROUP_DENSITY);
    } else {
        float middle = (whole->low[axis] + whole->high[axis]) / 2;
        test_subgroups(test, lanes, axis, hole.inverse_depth < INFINITY ? hole.position[axis] : middle, count);
    }
}

HEED_INLINE uint64_t find_touched_cells(const block_test* test, uint64_t lanes) {
    uint64_t cells = 0;
    while (lanes != 0) {
        uint32_t lane = heed_pop_lowest_bit(&lanes), sides[2][2];
        for (int i = 0; i < 4; i++) {
            float position = test->columns.sides[i / 2][i % 2][lane];
            sides[i / 2][i % 2] = find_index_bin(&test->view->polygons, i % 2, position) / (HEED_INDEX_BINS / 8);
        }
        cells |= heed_make_cell_mask(sides[0][0], sides[0][1], sides[1][0], sides[1][1]);
    }
    return cells;
}

static uint64_t find_occluded(const heed_occlusion_view* view, const heed_bounds_block* bounds, float margin,
                              heed_occlusion_work* work) {
    block_test test;
    test.view = view;
    test.credit = work->credit;
    test.pending = project_bounds(view, bounds, margin, &test.columns);
    test.hidden = 0;
    memset(&test.recent, 0, sizeof test.recent);
    if (bounds->grouping != HEED_GROUP_NONE) {
        test_group(&test, test.pending, bounds->grouping == HEED_GROUP_ALL ? 0 : MIN_GROUP_DENSITY);
    }
    while (test.pending != 0 && test.credit > 0) {
        uint32_t lane = heed_pop_lowest_bit(&test.pending);
        occludee target = get_occludee(&test.columns, lane);
        target.is_optional = bounds->kind != HEED_BOUNDS_OF_OBJECTS;
        test_occludee(&test, &target, heed_bit(lane), work->max_cost);
    }
    work->credit = test.credit - (int64_t)HEED_COST_OF_FOOTPRINTS * heed_divide_up(bounds->count, 8);
    work->hidden_cells |= work->records_cells ? find_touched_cells(&test, test.hidden) : 0;
    return test.hidden;
}
