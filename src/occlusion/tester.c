#include "occlusion/tester.h"

#include "base/sized.h"
#include "base/try.h"
#include "cull/batch.h"

enum {
    /// The most work units to spend on the region of a leaf and of a node. Their contents can be tested in their stead.
    MAX_LEAF_COST = 1500,
    MAX_NODE_COST = 8000,
    /// The same for an object. It is enough to subtract every polygon.
    MAX_OBJECT_COST = 64 * HEED_MAX_POLYGONS,
    TYPICAL_OBJECT_COST = 2,
    /// Few blocks need this many work units for each object.
    AMPLE_CREDIT_PER_OBJECT = 64,
    /// How many objects a hidden region counts as.
    OBJECTS_PER_REGION = 32,
};

heed_occlusion_tester heed_make_occlusion_tester(const heed_depth_buffer* buffer, float margin) {
    return (heed_occlusion_tester){.buffer = buffer,
                                   .margin = margin + buffer->shift_slack,
                                   .credit = heed_convert_limit_to_units(buffer->limit) - buffer->selection.total.cost};
}

bool heed_occlusion_tester_has_ample_credit(const heed_occlusion_tester* tester, uint64_t object_count) {
    return tester->credit / AMPLE_CREDIT_PER_OBJECT >= (int64_t)object_count;
}

uint64_t heed_occlusion_tester_share_credit(heed_occlusion_tester* tester, uint64_t object_count) {
    tester->shared_credit = tester->credit;
    tester->object_count = object_count > 0 ? (int64_t)object_count : 1;
    return object_count * TYPICAL_OBJECT_COST * HEED_TESTS_PER_UNIT;
}

static bool can_test(const heed_occlusion_tester* tester, uint64_t lanes) {
    return lanes != 0 && tester->credit > 0 && tester->buffer->view.polygons.count > 0;
}

uint64_t heed_find_occluded_bounds(heed_occlusion_tester* tester, const heed_bounds_block* bounds, uint64_t lanes) {
    static const int32_t max_costs[] = {[HEED_BOUNDS_OF_OBJECTS] = MAX_OBJECT_COST,
                                        [HEED_BOUNDS_OF_LEAVES] = MAX_LEAF_COST,
                                        [HEED_BOUNDS_OF_NODES] = MAX_NODE_COST};
    if (!can_test(tester, lanes)) {
        return 0;
    }
    const heed_depth_buffer* buffer = tester->buffer;
    heed_occlusion_work work = {tester->credit, max_costs[bounds->kind], buffer->history.is_backed_off,
                                tester->counts.hidden_cells};
    uint64_t found = buffer->kernels->find_occluded(&buffer->view, bounds, tester->margin, &work);
    tester->credit = work.credit;
    tester->counts.hidden_cells = work.hidden_cells;
    tester->counts.hidden_count +=
        (uint64_t)heed_count_bits(found) * (bounds->kind == HEED_BOUNDS_OF_OBJECTS ? 1 : OBJECTS_PER_REGION);
    return heed_scatter_bits(found, lanes);
}

uint32_t heed_find_occluded_regions(heed_occlusion_tester* tester, const heed_boxes8* boxes, uint32_t lanes,
                                    bool are_leaves) {
    if (!can_test(tester, lanes)) {
        return 0;
    }
    heed_bounds_block bounds;
    heed_gather_regions(boxes, lanes, are_leaves, &bounds);
    return (uint32_t)heed_find_occluded_bounds(tester, &bounds, lanes);
}

/// Tests the objects in `lanes` of the block that starts at index `first`.
static uint64_t find_occluded_objects(heed_occlusion_tester* tester, const heed_batch* batch, uint32_t first,
                                      uint64_t lanes, heed_grouping grouping) {
    if (!can_test(tester, lanes)) {
        return 0;
    }
    heed_bounds_block bounds;
    heed_gather_objects(batch, first, lanes, &bounds);
    bounds.grouping = grouping;
    return heed_find_occluded_bounds(tester, &bounds, lanes);
}

void heed_hide_occluded_in_block(heed_occlusion_tester* tester, const heed_batch* batch, uint32_t block,
                                 heed_block_hints hints) {
    uint32_t first = block * HEED_BLOCK, in_view_count = heed_count_bits(batch->masks[block].visible);
    uint64_t lanes = heed_batch_select_hideable(batch, block, ~hints.skipped);
    if (tester->object_count > 0) {
        tester->credit = tester->shared_credit * in_view_count / tester->object_count;
    }
    heed_grouping grouping = hints.tries_whole_block ? HEED_GROUP_ALL : HEED_GROUP_OVERLAPPING;
    uint64_t hidden = find_occluded_objects(tester, batch, first, lanes & ~hints.likely_visible, grouping);
    hidden |= find_occluded_objects(tester, batch, first, lanes & hints.likely_visible, HEED_GROUP_NONE);
    tester->counts.visible_count += in_view_count - heed_count_bits(hidden);
    heed_batch_hide_lanes(batch, block, hidden);
}

void heed_hide_occluded(heed_occlusion_tester* tester, const heed_batch* batch) {
    for (uint32_t block = 0; block * HEED_BLOCK < batch->count; block++) {
        if (batch->masks[block].visible != 0) {
            heed_hide_occluded_in_block(tester, batch, block, (heed_block_hints){0});
        }
    }
}

// ---- On their own ----

static heed_result depth_buffer_test_batch(const heed_depth_buffer* buffer, const heed_view* view,
                                           const heed_batch* batch, uint8_t* are_occluded) {
    HEED_REQUIRE(buffer != NULL && (batch->count == 0 || (batch->bounds != NULL && are_occluded != NULL)),
                 HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(batch->count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    HEED_TRY(heed_check_stride(batch->stride, heed_shape_size(batch->shape)));
    HEED_READ_SIZED(heed_view, view);
    HEED_TRY(heed_check_view(view));
    HEED_REQUIRE(heed_depth_buffer_is_for(buffer, view), HEED_ERROR_OTHER_VIEW);
    heed_occlusion_tester tester = heed_make_occlusion_tester(buffer, view->margin);
    for (uint32_t first = 0; first < batch->count; first += HEED_BLOCK) {
        uint32_t count = heed_min(batch->count - first, HEED_BLOCK);
        uint64_t hidden = find_occluded_objects(&tester, batch, first, heed_low_bits(count), HEED_GROUP_OVERLAPPING);
        for (uint32_t lane = 0; lane < count; lane++) {
            are_occluded[first + lane] = hidden >> lane & 1;
        }
    }
    return HEED_OK;
}

heed_result heed_depth_buffer_test_spheres(const heed_depth_buffer* buffer, const heed_view* view,
                                           const heed_sphere* spheres, uint32_t count, size_t stride,
                                           uint8_t* are_occluded) {
    heed_batch batch = {.shape = HEED_SHAPE_SPHERE, .count = count, .bounds = (const char*)spheres, .stride = stride};
    return depth_buffer_test_batch(buffer, view, &batch, are_occluded);
}

heed_result heed_depth_buffer_test_boxes(const heed_depth_buffer* buffer, const heed_view* view, const heed_box* boxes,
                                         uint32_t count, size_t stride, uint8_t* are_occluded) {
    heed_batch batch = {.shape = HEED_SHAPE_BOX, .count = count, .bounds = (const char*)boxes, .stride = stride};
    return depth_buffer_test_batch(buffer, view, &batch, are_occluded);
}

_Static_assert(sizeof(bool) == 1, "A bool must be one byte");

heed_result heed_depth_buffer_test_sphere(const heed_depth_buffer* buffer, const heed_view* view, heed_sphere sphere,
                                          bool* is_occluded) {
    return heed_depth_buffer_test_spheres(buffer, view, &sphere, 1, 0, (uint8_t*)is_occluded);
}

heed_result heed_depth_buffer_test_box(const heed_depth_buffer* buffer, const heed_view* view, heed_box box,
                                       bool* is_occluded) {
    return heed_depth_buffer_test_boxes(buffer, view, &box, 1, 0, (uint8_t*)is_occluded);
}
