#include "interest/kernel.h"

const heed_pair_kernels* heed_get_pair_kernels(heed_kernel kernel) {
    switch (kernel) {
#if defined(HEED_FOR_X86)
    case HEED_KERNEL_SSE2:
        return &heed_sse2_pair_kernels;
    // A block has eight lanes, so wider registers would gain nothing.
    case HEED_KERNEL_AVX2:
    case HEED_KERNEL_AVX512:
        return &heed_avx2_pair_kernels;
#elif defined(HEED_FOR_ARM)
    case HEED_KERNEL_NEON:
        return &heed_neon_pair_kernels;
#elif defined(HEED_FOR_WASM)
    case HEED_KERNEL_WASM:
        return &heed_wasm_pair_kernels;
#endif
    default:
        return &heed_scalar_pair_kernels;
    }
}
