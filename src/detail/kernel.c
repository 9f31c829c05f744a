#include "detail/kernel.h"

#include "simd/cpu.h"

typedef struct detail_instruction_set {
    const heed_detail_kernels* kernels;
    heed_node_culler* const* cull_node;
} detail_instruction_set;

static const detail_instruction_set DETAIL_INSTRUCTION_SETS[HEED_KERNEL_COUNT] = {
    [HEED_KERNEL_SCALAR] = {&heed_scalar_detail_kernels, &heed_scalar_node_culler},
#if defined(HEED_FOR_X86)
    [HEED_KERNEL_SSE2] = {&heed_sse2_detail_kernels, &heed_sse2_node_culler},
    [HEED_KERNEL_AVX2] = {&heed_avx2_detail_kernels, &heed_avx2_node_culler},
    // Nodes are eight wide.
    [HEED_KERNEL_AVX512] = {&heed_avx512_detail_kernels, &heed_avx2_node_culler},
#elif defined(HEED_FOR_ARM)
    [HEED_KERNEL_NEON] = {&heed_neon_detail_kernels, &heed_neon_node_culler},
#elif defined(HEED_FOR_WASM)
    [HEED_KERNEL_WASM] = {&heed_wasm_detail_kernels, &heed_wasm_node_culler},
#endif
};

const heed_detail_kernels* heed_get_detail_kernels(heed_kernel kernel) {
    return DETAIL_INSTRUCTION_SETS[kernel].kernels;
}

heed_node_culler* heed_get_node_culler(heed_kernel kernel) {
    return *DETAIL_INSTRUCTION_SETS[kernel].cull_node;
}
