// The kernels that make draws: they measure a block of objects, test it against many views, and choose its levels.
// As in cull/kernel.h, a mask has a bit for each lane, and every instruction set gives the same bits.
#pragma once

#include "detail/camera.h"
#include "detail/sort.h"

/// By lane. A NaN means that the bounds could not be measured, and gives level 0 and no limit on distance.
typedef struct heed_block_measurements {
    float sizes[HEED_BLOCK];
    /// From the reference point to the nearest point of the bounds. Written only if a table has a `max_distance`.
    float distances[HEED_BLOCK];
} heed_block_measurements;

enum {
    HEED_LEVEL_PREFETCH_SIZE = 128
};

/// The bytes of `array` from offset `begin` up to `end`. It is empty if `begin` is not less than `end`.
typedef struct heed_prefetch_span {
    const char* array;
    size_t begin, end;
} heed_prefetch_span;

/// The objects whose levels are to be chosen. Each array is indexed by lane.
typedef struct heed_level_block {
    uint64_t lanes;
    const heed_block_measurements* measurements;
    const uint16_t* tables;
    /// Optional. Each object's last level plus 1, or 0 if it has none. It is replaced by the new one.
    uint8_t* histories;
    /// Optional, and ignored if there are histories. Memory that the caller will read next. Choosing levels reads
    /// little, so the kernel prefetches HEED_LEVEL_PREFETCH_SIZE bytes of this for each object.
    heed_prefetch_span upcoming;
} heed_level_block;

/// By lane, a size below which and a distance beyond which the object is not drawn.
typedef struct heed_block_limits {
    float min_sizes[HEED_BLOCK];
    float max_distances[HEED_BLOCK];
} heed_block_limits;

/// What all the tests of one call share.
typedef struct heed_draw_context {
    heed_detail_camera camera;
    bool has_max_distances;
    /// By view. Their planes are relative to `camera.eye`.
    const heed_classifier* classifiers;
} heed_draw_context;

/// A view that may see part of a node or a block, and a bit for each of its planes that may cut that.
typedef struct heed_view_test {
    uint16_t view, planes;
} heed_view_test;

/// The children of a node, each with a bound on how far away any object below it is drawn.
typedef struct heed_node_children {
    const heed_boxes8* boxes;
    const heed_properties8* properties;
    /// Each object has a radius / min_size of at most `size_ranges`, or a max_distance of at most `max_distances`, or
    /// else its layers are in `unlimited_layers`.
    float size_ranges[HEED_FANOUT], max_distances[HEED_FANOUT];
    uint32_t unlimited_layers[HEED_FANOUT];
    uint32_t lanes;
} heed_node_children;

/// The result of one heed_view_test on the children of a node.
typedef struct heed_child_tests {
    /// By child, as in heed_view_test.
    uint32_t planes[HEED_FANOUT];
    /// The children that the view may draw from.
    uint32_t lanes;
} heed_child_tests;

/// Writes a result for each of the `count` tests, unless it returns 0. Returns the union of their `lanes`.
typedef uint32_t heed_node_culler(const heed_draw_context* context, const heed_node_children* children,
                                  const heed_view_test* tests, uint32_t count, heed_child_tests* results);

/// A whole block of packed, valid bounds, of which `lanes` are in use.
typedef struct heed_draw_block {
    heed_shape shape;
    const char* bounds;
    /// Null if all are known to be within their limits.
    const heed_block_limits* limits;
    uint64_t lanes;
} heed_draw_block;

typedef struct heed_detail_kernels {
    /// Measures a whole block of packed bounds, which may be invalid.
    void (*measure)(const heed_draw_context* context, heed_shape shape, const char* bounds,
                    heed_block_measurements* measurements);
    /// Appends the drawn objects to `draws`, each with its entry of `indices`, and returns how many.
    uint32_t (*append_levels)(const heed_table_set* tables, const heed_level_block* block, const uint32_t* indices,
                              heed_unsorted_draws draws);
    /// Writes each object's bucket and fade at its lane in `draws`, and returns the lanes that are drawn.
    uint64_t (*choose_levels)(const heed_table_set* tables, const heed_level_block* block, heed_unsorted_draws draws);

    /// Writes `first` plus the lane of each object that is within its limits, and returns how many. `indices` needs
    /// capacity for a block.
    uint32_t (*list_in_range)(const heed_draw_context* context, const heed_draw_block* block, uint32_t first,
                              uint32_t* indices);
    /// Measures a block, and returns the lanes that are within their limits. Unless there are none, it also writes
    /// which of them each of the `count` tests finds visible.
    uint64_t (*cull_block)(const heed_draw_context* context, const heed_draw_block* block, const heed_view_test* tests,
                           uint32_t count, heed_block_measurements* measurements, uint64_t* visible);
    /// A box around all 64 bounds, which are packed and valid.
    heed_box (*bound_block)(heed_shape shape, const char* bounds);
    /// For each set bit b of `blocks`, writes first + 64 * b + lane for each set bit of `masks[b]`. Returns how many.
    /// `positions` needs capacity for a block more than that.
    uint32_t (*list_lanes)(const uint64_t* masks, uint64_t blocks, uint32_t first, uint32_t* positions);
} heed_detail_kernels;

extern const heed_detail_kernels heed_scalar_detail_kernels, heed_sse2_detail_kernels, heed_avx2_detail_kernels,
    heed_avx512_detail_kernels, heed_neon_detail_kernels, heed_wasm_detail_kernels;
extern heed_node_culler *const heed_scalar_node_culler,
    *const heed_sse2_node_culler, *const heed_avx2_node_culler, *const heed_neon_node_culler,
                                                                    *const heed_wasm_node_culler;

/// `kernel` is the name of a heed_kernels.
const heed_detail_kernels* heed_get_detail_kernels(heed_kernel kernel);
heed_node_culler* heed_get_node_culler(heed_kernel kernel);
