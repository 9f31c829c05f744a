#include "shadow/kernel.h"

#include "base/compiler.h"

heed_caster_sweeper* heed_get_caster_sweeper(heed_kernel kernel) {
    switch (kernel) {
#if defined(HEED_FOR_X86)
    case HEED_KERNEL_SSE2:
        return heed_sse2_caster_sweeper;
    // Bounds are gathered in groups of eight.
    case HEED_KERNEL_AVX2:
    case HEED_KERNEL_AVX512:
        return heed_avx2_caster_sweeper;
#elif defined(HEED_FOR_ARM)
    case HEED_KERNEL_NEON:
        return heed_neon_caster_sweeper;
#elif defined(HEED_FOR_WASM)
    case HEED_KERNEL_WASM:
        return heed_wasm_caster_sweeper;
#endif
    default:
        return heed_scalar_caster_sweeper;
    }
}
