// The working memory of heed_world_cull_to_draws, which a world keeps between calls.
//
// The call splits the world into work items: each node of leaves that some view may draw from, and each batch of
// blocks outside the trees. An item has a range of output blocks, which hold its objects' buckets and indices by lane,
// and a visit for each view, which says which of those lanes the view draws. Since every item has its own ranges, the
// results do not depend on which job handles it.
#pragma once

#include "base/list.h"
#include "base/workers.h"
#include "detail/list.h"
#include "shadow/casters.h"
#include "world/draws/ranges.h"

enum {
    /// The most blocks of movers in one item. A visit has a bit for each.
    HEED_MOVER_BATCH_BLOCKS = 64,
    HEED_MOVER_BATCH = HEED_MOVER_BATCH_BLOCKS * HEED_BLOCK,
};

/// A range of heed_draw_pass.tests.
typedef struct heed_test_range {
    uint32_t first, count;
} heed_test_range;

typedef struct heed_draw_item {
    const heed_store* store;
    /// A node of leaves, or HEED_NONE for the `block_count` tested blocks from `first_block` on.
    uint32_t node, first_block, block_count;
    /// The item has a visit for each test.
    heed_test_range tests;
    uint32_t first_visit, first_output_block;
    uint32_t job;
} heed_draw_item;

/// What one view draws from one item.
typedef struct heed_draw_visit {
    /// A bit for each of the item's output blocks that the view draws from. Only those have a mask.
    uint64_t blocks;
    uint32_t first_mask, first_output_block;
    uint32_t draw_count;
    /// The view's next visit, or HEED_NONE.
    uint32_t next;
} heed_draw_visit;

typedef struct heed_draw_view {
    /// Null unless the view is occluded.
    const heed_depth_buffer* depth_buffer;
    /// The same, if the buffer is the pass's own.
    heed_depth_buffer* pooled_buffer;
    /// Null unless the view is a receiver.
    heed_shadow_receiver* receiver;
    float margin;
    uint32_t tags;
    /// The index of its light in the pass's, or HEED_NONE.
    uint32_t light;
    /// Set if no receiver sees anything that it lights, so that it draws only what is always visible.
    bool is_unseen;
    /// The occlusion credit that the plan may not spend.
    int64_t withheld_credit;
    /// The occlusion credit for each of an item's blocks.
    int64_t block_credit;
    /// The blocks of the items that it visits.
    uint32_t block_count;
    uint32_t first_visit;
    uint32_t job;
} heed_draw_view;

/// What the views of one light share.
typedef struct heed_draw_light {
    heed_light_source source;
    /// As in heed_draw_view, with `block_count` summed over the light's views.
    int64_t withheld_credit, block_credit;
    uint32_t block_count;
} heed_draw_light;

/// A receiver, and the counts that it points at.
typedef struct heed_draw_receiver {
    heed_shadow_receiver receiver;
    heed_occlusion_counts job_counts[HEED_MAX_JOBS];
} heed_draw_receiver;

/// One thread's testers.
typedef struct heed_draw_testers {
    heed_occlusion_tester by_view[HEED_MAX_VIEWS];
    heed_caster_tester by_light[HEED_MAX_VIEWS];
} heed_draw_testers;

/// A depth buffer for a view that has no equal among the world's own.
typedef struct heed_pooled_depth_buffer {
    heed_depth_buffer buffer;
    struct heed_pooled_depth_buffer* next;
} heed_pooled_depth_buffer;

/// One thread's working memory.
typedef struct heed_draw_scratch {
    /// For culling. Null until the thread first has movers.
    struct heed_mover_scratch* movers;
    heed_child_tests* child_tests;
    /// Null until the thread first has occlusion or a light.
    heed_draw_testers* testers;
    /// For sorting.
    heed_draw_sorter sorter;
    heed_list positions;
} heed_draw_scratch;

typedef struct heed_draw_pass {
    // These describe the current call.
    heed_draw_list* list;
    const heed_store* stores;
    const heed_detail_kernels* kernels;
    heed_node_culler* cull_node;
    heed_draw_context context;
    uint32_t view_count, light_count;
    bool has_occlusion;

    /// By view.
    heed_draw_view* views;
    heed_classifier* classifiers;
    /// Null until a call first has a light. `receivers` is by view, and only those in the list are valid.
    heed_draw_light* lights;
    heed_draw_receiver* receivers;
    heed_shadow_receiver* first_receiver;
    heed_pooled_depth_buffer* depth_buffers;
    heed_range_selector ranges;

    /// Of heed_view_test, heed_pending_node, heed_draw_item, heed_draw_visit and uint64_t.
    heed_list tests, pending_nodes, items, visits, masks;
    heed_unsorted_draws output;
    uint32_t output_block_count, output_block_capacity;
    heed_draw_scratch scratch[HEED_MAX_JOBS];
} heed_draw_pass;

/// Whether any view hides objects that are within its planes.
static inline bool heed_draw_pass_has_testers(const heed_draw_pass* pass) {
    return pass->has_occlusion || pass->light_count > 0;
}

/// Accepts null.
void heed_draw_pass_destroy(heed_tracked_allocator* allocator, heed_draw_pass* pass);

/// Tests the children of a tree's node. Returns the children that any view may draw from, and unless there are none
/// writes a result for each test to the scratch.
uint32_t heed_draw_pass_test_node(const heed_draw_pass* pass, const heed_store* store, uint32_t node,
                                  heed_test_range tests, const heed_draw_scratch* scratch);

/// The same for any eight boxes.
uint32_t heed_draw_pass_test_children(const heed_draw_pass* pass, const heed_node_children* children, bool are_leaves,
                                      heed_test_range tests, const heed_draw_scratch* scratch);

/// Writes the tests that child `lane` inherits from its node's `tests` and their `results`, and returns how many.
/// Unless `positions` is null, it gets each one's position in `tests`. Both outputs need capacity for `tests.count`
/// elements.
HEED_INLINE uint32_t heed_draw_pass_select_tests(const heed_draw_pass* pass, heed_test_range tests,
                                                 const heed_child_tests* results, uint32_t lane,
                                                 heed_view_test* selected, uint16_t* positions) {
    const heed_view_test* node_tests = (const heed_view_test*)pass->tests.items + tests.first;
    uint32_t count = 0;
    for (uint32_t i = 0; i < tests.count; i++) {
        selected[count] = (heed_view_test){node_tests[i].view, (uint16_t)results[i].planes[lane]};
        if (positions != NULL) {
            positions[count] = (uint16_t)i;
        }
        count += results[i].lanes >> lane & 1;
    }
    return count;
}
