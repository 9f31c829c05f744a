#include "simd/cpu.h"

#include "base/compiler.h"
#include "base/try.h"

#include <float.h>

// 16 and 32 only say how types narrower than a float are evaluated.
_Static_assert(FLT_EVAL_METHOD == 0 || FLT_EVAL_METHOD == 16 || FLT_EVAL_METHOD == 32,
               "Kernels agree only if floats are evaluated as floats: on x86, use SSE2 math");

#if defined(HEED_FOR_X86) && !defined(HEED_SIMDE)
static bool has_all_bits(uint32_t bits, uint32_t required) {
    return (bits & required) == required;
}

/// The bits are those of Intel's Software Developer's Manual, volume 2, under CPUID.
static heed_kernel detect_best_kernel(void) {
    const uint32_t fma = 1u << 12, popcnt = 1u << 23, osxsave = 1u << 27, avx = 1u << 28;
    // The kernels name no BMI2 or AVX-512 CD instruction, but MSVC's /arch options let it use them.
    const uint32_t bmi_bmi2 = 1u << 3 | 1u << 8, avx2 = 1u << 5;
    const uint32_t avx512_f_dq_cd_bw_vl = 1u << 16 | 1u << 17 | 1u << 28 | 1u << 30 | 1u << 31;
    const uint32_t avx512_vbmi_vbmi2 = 1u << 1 | 1u << 6;
    const uint32_t saves_ymm = 0x06, saves_zmm = 0xE6;
    if (heed_cpuid(0).eax < 7 || !has_all_bits(heed_cpuid(1).ecx, fma | popcnt | osxsave | avx)) {
        return HEED_KERNEL_SSE2;
    }
    heed_cpuid_result features = heed_cpuid(7);
    uint32_t saved = heed_xgetbv();
    if (!has_all_bits(saved, saves_ymm) || !has_all_bits(features.ebx, bmi_bmi2 | avx2)) {
        return HEED_KERNEL_SSE2;
    }
    // The CPUs that have AVX-512 without VBMI2 are those that slow their clocks for it, which a game would feel.
    bool has_avx512 = has_all_bits(saved, saves_zmm) && has_all_bits(features.ebx, avx512_f_dq_cd_bw_vl) &&
                      has_all_bits(features.ecx, avx512_vbmi_vbmi2);
    return has_avx512 ? HEED_KERNEL_AVX512 : HEED_KERNEL_AVX2;
}

heed_kernel heed_best_kernel(void) {
    // heed's only global. In a virtual machine, CPUID takes longer than most updates.
    static int32_t cached_best;
    int32_t best = HEED_LOAD_RELAXED(&cached_best);
    if (best == HEED_KERNEL_BEST) {
        best = (int32_t)detect_best_kernel();
        HEED_STORE_RELAXED(&cached_best, best);
    }
    return (heed_kernel)best;
}
#else
heed_kernel heed_best_kernel(void) {
#if defined(HEED_FOR_X86)
    return HEED_KERNEL_AVX512;
#elif defined(HEED_FOR_ARM)
    return HEED_KERNEL_NEON;
#elif defined(HEED_FOR_WASM)
    return HEED_KERNEL_WASM;
#else
    return HEED_KERNEL_SCALAR;
#endif
}
#endif

bool heed_kernel_is_supported(heed_kernel kernel) {
    // A CPU that runs one kernel runs those that it builds on.
    static const heed_kernel bases[HEED_KERNEL_COUNT] = {[HEED_KERNEL_AVX512] = HEED_KERNEL_AVX2,
                                                         [HEED_KERNEL_AVX2] = HEED_KERNEL_SSE2,
                                                         [HEED_KERNEL_SSE2] = HEED_KERNEL_SCALAR,
                                                         [HEED_KERNEL_NEON] = HEED_KERNEL_SCALAR,
                                                         [HEED_KERNEL_WASM] = HEED_KERNEL_SCALAR};
    heed_kernel supported = heed_best_kernel();
    while (supported != kernel && supported != HEED_KERNEL_BEST) {
        supported = bases[supported];
    }
    return supported == kernel;
}

const char* heed_kernel_name(heed_kernel kernel) {
    static const char* const names[HEED_KERNEL_COUNT] = {"best", "scalar",    "SSE2",   "AVX2",
                                                         "NEON", "wasm SIMD", "AVX-512"};
    return (size_t)kernel < HEED_KERNEL_COUNT ? names[kernel] : "unknown";
}

heed_result heed_choose_kernel(uint32_t choice, heed_kernel* kernel) {
    HEED_REQUIRE(choice < HEED_KERNEL_COUNT, HEED_ERROR_UNKNOWN_OPTION);
    *kernel = choice == HEED_KERNEL_BEST ? heed_best_kernel() : (heed_kernel)choice;
    return heed_kernel_is_supported(*kernel) ? HEED_OK : HEED_ERROR_UNSUPPORTED_KERNEL;
}
