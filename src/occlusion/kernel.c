#include "occlusion/kernel.h"

#include "base/compiler.h"

const heed_occlusion_kernels* heed_get_occlusion_kernels(heed_kernel kernel) {
    switch (kernel) {
#if defined(HEED_FOR_X86)
    case HEED_KERNEL_SSE2:
        return &heed_sse2_occlusion_kernels;
    // These kernels are eight wide.
    case HEED_KERNEL_AVX2:
    case HEED_KERNEL_AVX512:
        return &heed_avx2_occlusion_kernels;
#elif defined(HEED_FOR_ARM)
    case HEED_KERNEL_NEON:
        return &heed_neon_occlusion_kernels;
#elif defined(HEED_FOR_WASM)
    case HEED_KERNEL_WASM:
        return &heed_wasm_occlusion_kernels;
#endif
    default:
        return &heed_scalar_occlusion_kernels;
    }
}
