#include "cull/kernel.h"

#include "base/bits.h"
#include "base/try.h"
#include "simd/cpu.h"

#include <string.h>

typedef struct instruction_set {
    const heed_kernels* kernels;
    heed_prover* const* prover;
} instruction_set;

static const instruction_set INSTRUCTION_SETS[HEED_KERNEL_COUNT] = {
    [HEED_KERNEL_SCALAR] = {&heed_scalar_kernels, &heed_scalar_prover},
#if defined(HEED_FOR_X86)
    [HEED_KERNEL_SSE2] = {&heed_sse2_kernels, &heed_sse2_prover},
    [HEED_KERNEL_AVX2] = {&heed_avx2_kernels, &heed_avx2_prover},
    // Proofs are eight wide.
    [HEED_KERNEL_AVX512] = {&heed_avx512_kernels, &heed_avx2_prover},
#elif defined(HEED_FOR_ARM)
    [HEED_KERNEL_NEON] = {&heed_neon_kernels, &heed_neon_prover},
#elif defined(HEED_FOR_WASM)
    [HEED_KERNEL_WASM] = {&heed_wasm_kernels, &heed_wasm_prover},
#endif
};

heed_result heed_find_kernels(uint32_t choice, const heed_kernels** kernels) {
    heed_kernel kernel;
    HEED_TRY(heed_choose_kernel(choice, &kernel));
    *kernels = INSTRUCTION_SETS[kernel].kernels;
    return HEED_OK;
}

heed_prover* heed_get_prover(heed_kernel kernel) {
    return *INSTRUCTION_SETS[kernel].prover;
}

/// Packs `count` items into a block, and zeroes the rest of it.
static void pad_block(char* block, const char* items, size_t stride, uint32_t count, size_t size) {
    if (stride == size) {
        memcpy(block, items, count * size);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            memcpy(block + i * size, items + i * stride, size);
        }
    }
    memset(block + count * size, 0, (HEED_BLOCK - count) * size);
}

/// Classifies fewer objects than a block, from copies, since the kernels must not read past the caller's arrays.
static void classify_partial_block(const heed_kernels* kernels, const heed_classifier* classifier, heed_batch batch) {
    char bounds[HEED_BLOCK * sizeof(heed_box)];
    char transforms[HEED_BLOCK * sizeof(heed_mat4)];
    pad_block(bounds, batch.bounds, batch.stride, batch.count, heed_shape_size(batch.shape));
    batch.bounds = bounds;
    batch.stride = heed_shape_size(batch.shape);
    if (batch.transforms != NULL) {
        pad_block(transforms, batch.transforms, batch.transform_stride, batch.count, sizeof(heed_mat4));
        batch.transforms = transforms;
        batch.transform_stride = sizeof(heed_mat4);
    }
    batch.count = HEED_BLOCK;
    batch.estimator = NULL;
    kernels->classify_blocks(classifier, &batch);
}

void heed_classify(const heed_kernels* kernels, const heed_classifier* classifier, const heed_batch* batch) {
    uint32_t tail_count = batch->count % HEED_BLOCK, body_count = batch->count - tail_count;
    if (tail_count == 0) {
        kernels->classify_blocks(classifier, batch);
        return;
    }
    heed_batch part = *batch;
    uint32_t overlap = body_count > 0 ? HEED_BLOCK - tail_count : 0;
    if (body_count == 0) {
        classify_partial_block(kernels, classifier, part);
    } else {
        part.count = body_count;
        kernels->classify_blocks(classifier, &part);
        // The last block ends with the batch, and gives the objects that it shares with the one before the same states.
        size_t first = body_count - overlap;
        part.count = HEED_BLOCK;
        part.bounds += first * batch->stride;
        part.transforms = batch->transforms != NULL ? batch->transforms + first * batch->transform_stride : NULL;
        part.previous += first;
        part.current += first;
        part.masks += body_count / HEED_BLOCK;
        kernels->classify_blocks(classifier, &part);
    }
    memset(batch->current + batch->count, HEED_STATE_NEW, HEED_BLOCK - tail_count);
    uint64_t used = heed_low_bits(tail_count);
    *part.masks = (heed_block_masks){part.masks->visible >> overlap & used, part.masks->changed >> overlap & used,
                                     part.masks->invalid >> overlap & used};
}

uint32_t heed_count_in_view(const heed_kernels* kernels, const heed_classifier* classifier, heed_shape shape,
                            const char* bounds, size_t stride, uint32_t count) {
    static const heed_state no_history[HEED_BLOCK] = {0};
    heed_state states[HEED_BLOCK];
    heed_block_masks masks;
    heed_batch batch = {.shape = shape,
                        .stride = stride,
                        .lookahead = HEED_LOOKAHEAD * stride,
                        .previous = no_history,
                        .current = states,
                        .masks = &masks};
    uint32_t visible_count = 0;
    for (uint32_t first = 0; first < count; first += HEED_BLOCK) {
        batch.bounds = bounds + first * stride;
        batch.count = heed_min(count - first, HEED_BLOCK);
        heed_classify(kernels, classifier, &batch);
        visible_count += heed_count_bits(masks.visible);
    }
    return visible_count;
}

heed_result heed_check_filter(heed_filter* filter) {
    HEED_REQUIRE(filter->visibility <= HEED_HIDDEN, HEED_ERROR_UNKNOWN_OPTION);
    HEED_REQUIRE(filter->min_band <= filter->max_band, HEED_ERROR_BAND_RANGE);
    filter->min_band = heed_min(filter->min_band, HEED_MAX_THRESHOLDS + 1);
    filter->max_band = heed_min(filter->max_band, HEED_MAX_THRESHOLDS);
    return HEED_OK;
}
