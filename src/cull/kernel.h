// The kernels: the functions that are compiled once per instruction set. They work on blocks of 64 objects. A lane is
// an object's index in its block, and a mask has a bit for each lane.
#pragma once

#include "base/compiler.h"
#include "bvh/node.h"
#include "cull/classifier.h"

enum {
    HEED_BLOCK = 64,
    /// How many objects ahead a pass over an array prefetches.
    HEED_LOOKAHEAD = 512,
};

typedef enum heed_shape {
    HEED_SHAPE_SPHERE,
    HEED_SHAPE_BOX,
    HEED_SHAPE_COUNT,
} heed_shape;

static inline size_t heed_shape_size(heed_shape shape) {
    return shape == HEED_SHAPE_SPHERE ? sizeof(heed_sphere) : sizeof(heed_box);
}

typedef struct heed_block_masks {
    uint64_t visible;
    uint64_t changed;
    /// Bounds that could not be tested.
    uint64_t invalid;
} heed_block_masks;

/// What is known before testing: that all of a batch's objects are inside the view's planes, that all are outside, or
/// neither.
typedef enum heed_frustum_class {
    HEED_UNDECIDED,
    HEED_INSIDE,
    HEED_OUTSIDE,
} heed_frustum_class;

/// Why an object is visible or hidden. The reasons for being visible have HEED_STATE_VISIBLE set.
typedef enum heed_reason {
    HEED_REASON_OUTSIDE,
    HEED_REASON_BEYOND,
    HEED_REASON_LAYERS,
    HEED_REASON_INSIDE = HEED_STATE_VISIBLE,
    HEED_REASON_ALWAYS_VISIBLE,
} heed_reason;

typedef struct heed_estimator heed_estimator;

/// Objects to classify. Every array but `bounds` and `transforms` covers whole blocks.
typedef struct heed_batch {
    heed_shape shape;
    uint32_t count;
    const char* bounds;
    size_t stride;
    /// The offset in bytes from an object's bounds to those that should be prefetched while it is tested. It may wrap
    /// round.
    uintptr_t lookahead;
    /// Optional.
    const char* transforms;
    size_t transform_stride;
    /// Optional distance scales, one per object.
    const float* scales;
    /// Optional layer masks, one per object. `flags` must be given with them. A top bit that is set there makes the
    /// object always visible.
    const uint32_t* layers;
    const uint8_t* flags;
    heed_frustum_class frustum_class;
    /// For hysteresis and the `changed` masks.
    const heed_state* previous;
    heed_state* current;
    heed_block_masks* masks;
    /// Optional. For each block, the smallest gap between any object's scaled distance and a threshold.
    float* clearances;
    /// Optional. For each object, the distance that decides its band, or NaN if its bounds cannot be tested.
    float* distances;
    /// Optional. For each object, a heed_reason.
    uint8_t* reasons;
    /// Optional, and not to be combined with a known `frustum_class` or any other option. With it, only the `visible`
    /// and `invalid` masks are sure to be written.
    heed_estimator* estimator;
} heed_batch;

/// Flags for a set of objects. Each says that some member has a property that overrides the usual test.
enum heed_overrides {
    HEED_OVERRIDE_ALWAYS_VISIBLE = 1,
    HEED_OVERRIDE_NO_LAYERS = 2,
};

/// The distance scales, layers and heed_overrides of a node's eight children, with an array for each field.
typedef struct heed_properties8 {
    float min_scale[HEED_FANOUT], max_scale[HEED_FANOUT];
    uint32_t any_layers[HEED_FANOUT], all_layers[HEED_FANOUT];
    uint8_t overrides[HEED_FANOUT];
} heed_properties8;

/// What a prover has shown about a node's eight children. Each mask has a bit for each child.
typedef struct heed_proof {
    /// Every member would keep the state that they share.
    uint32_t holds;
    /// Every member is inside all planes, or outside one.
    uint32_t inside, outside;
    /// A bound on the rounding of two measurements of any member's distance, added together.
    float slack[HEED_FANOUT];
} heed_proof;

/// See kernels/proof.h. `states` has the state that each child's members share.
typedef heed_proof heed_prover(const heed_classifier* classifier, const heed_boxes8* boxes,
                               const heed_properties8* properties, const heed_state states[HEED_FANOUT],
                               heed_frustum_class frustum_class);

typedef struct heed_kernels {
    heed_kernel name;
    /// `batch->count` is a multiple of HEED_BLOCK.
    void (*classify_blocks)(const heed_classifier* classifier, const heed_batch* batch);
    /// Which of a block's states pass the filter. HEED_STATE_NEW never passes a checked one.
    uint64_t (*match)(const heed_state* states, heed_filter filter);
    /// Writes first + i for each set bit i of the masks' `visible`, and returns how many. It may overwrite the entries
    /// of `indices` after those, so that needs capacity for every object in the blocks.
    uint32_t (*list_visible)(const heed_block_masks* masks, uint32_t block_count, uint32_t first, char* indices);
    /// Whether all the bounds in whole blocks are finite, with no negative radius or inverted box.
    bool (*are_valid)(heed_shape shape, const char* bounds, size_t stride, uint32_t block_count);
    /// Which of a block's packed bounds have a bounding box that touches `box`. Rounding may add a near miss, but never
    /// drops a hit.
    uint64_t (*overlap)(heed_shape shape, const char* bounds, const heed_box* box);
} heed_kernels;

extern const heed_kernels heed_scalar_kernels, heed_sse2_kernels, heed_avx2_kernels, heed_avx512_kernels,
    heed_neon_kernels, heed_wasm_kernels;
extern heed_prover *const heed_scalar_prover,
    *const heed_sse2_prover, *const heed_avx2_prover, *const heed_neon_prover, *const heed_wasm_prover;

/// Checks the caller's choice of a heed_kernel.
heed_result heed_find_kernels(uint32_t choice, const heed_kernels** kernels);

heed_prover* heed_get_prover(heed_kernel kernel);

/// Classifies any number of objects that have no scales or layers. If the last block is partial, its unused states
/// become HEED_STATE_NEW and its unused mask bits 0.
void heed_classify(const heed_kernels* kernels, const heed_classifier* classifier, const heed_batch* batch);

/// How many of the bounds the view's planes leave visible.
uint32_t heed_count_in_view(const heed_kernels* kernels, const heed_classifier* classifier, heed_shape shape,
                            const char* bounds, size_t stride, uint32_t count);

/// Checks the caller's filter, and brings `max_band` into range.
heed_result heed_check_filter(heed_filter* filter);

/// Matches one byte value, even one that is no real state.
static inline heed_filter heed_exact_filter(heed_state state) {
    uint32_t band = heed_state_band(state);
    return heed_band_filter(heed_state_is_visible(state) ? HEED_VISIBLE : HEED_HIDDEN, band, band);
}

/// The state to give the caller. An object that no update has seen reads as visible in band 0.
static inline heed_state heed_reported_state(heed_state state) {
    return state == HEED_STATE_NEW ? HEED_STATE_VISIBLE : state;
}
