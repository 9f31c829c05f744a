#include "world/kernel.h"

#include "simd/cpu.h"

static const heed_world_kernels* const WORLD_KERNELS[HEED_KERNEL_COUNT] = {
    [HEED_KERNEL_SCALAR] = &heed_scalar_world_kernels,
#if defined(HEED_FOR_X86)
    [HEED_KERNEL_SSE2] = &heed_sse2_world_kernels,
    [HEED_KERNEL_AVX2] = &heed_avx2_world_kernels,
    // These kernels are at most eight wide.
    [HEED_KERNEL_AVX512] = &heed_avx2_world_kernels,
#elif defined(HEED_FOR_ARM)
    [HEED_KERNEL_NEON] = &heed_neon_world_kernels,
#elif defined(HEED_FOR_WASM)
    [HEED_KERNEL_WASM] = &heed_wasm_world_kernels,
#endif
};

const heed_world_kernels* heed_get_world_kernels(heed_kernel kernel) {
    return WORLD_KERNELS[kernel];
}
