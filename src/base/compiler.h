// All that heed uses of its compilers beyond C17 and intrinsics. An unknown compiler, or HEED_PLAIN_C, gets none of it,
// and the scalar kernel alone.
#pragma once

#include <stdint.h>

#if (defined(__GNUC__) || defined(__clang__)) && !defined(HEED_PLAIN_C)
#define HEED_GNU_DIALECT 1
#elif defined(_MSC_VER) && !defined(HEED_PLAIN_C)
#define HEED_MSVC_DIALECT 1
#include <intrin.h>
#endif

// ---- Instruction sets ----
// HEED_SIMDE says that <immintrin.h> is a portable emulation, so that any CPU can test the x86 kernels.

#if defined(HEED_GNU_DIALECT) || defined(HEED_MSVC_DIALECT)
#if defined(HEED_SIMDE) || defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC)) ||                           \
    (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define HEED_FOR_X86 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define HEED_FOR_ARM 1
#elif defined(__wasm_simd128__)
#define HEED_FOR_WASM 1
#endif
#endif

/// The functions between these two may use more than the build's own instructions. MSVC needs no pragma.
#define HEED_PRAGMA(text) _Pragma(#text)
#if defined(HEED_SIMDE) || !defined(HEED_GNU_DIALECT)
#define HEED_BEGIN_TARGET(features)
#define HEED_END_TARGET
#elif defined(__clang__)
#define HEED_BEGIN_TARGET(features)                                                                                    \
    HEED_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define HEED_END_TARGET HEED_PRAGMA(clang attribute pop)
#else
#define HEED_BEGIN_TARGET(features) HEED_PRAGMA(GCC push_options) HEED_PRAGMA(GCC target(features))
#define HEED_END_TARGET HEED_PRAGMA(GCC pop_options)
#endif

/// Clang 18 to 21 count 512-bit registers as a feature of their own, and Zig 0.15 (Clang 20), which builds the
/// packaged libraries, turns it off. Apple numbers its versions differently, and leaves it on.
#if defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 21 && !defined(__apple_build_version__)
#define HEED_WITH_512_BITS(features) features ",evex512"
#else
#define HEED_WITH_512_BITS(features) features
#endif

// On Windows, GCC spills wide registers with moves that need more alignment than its stack has (GCC bug 54412).
// These macros have the assembler use the unaligned moves, which are as fast.
#if defined(HEED_GNU_DIALECT) && defined(HEED_FOR_X86) && defined(_WIN64) && !defined(__clang__)
__asm__(".ifndef .Lheed_unaligned_moves\n.set .Lheed_unaligned_moves, 1\n"
        ".macro vmovaps operands:vararg\n vmovups \\operands\n.endm\n"
        ".macro vmovapd operands:vararg\n vmovupd \\operands\n.endm\n"
        ".macro vmovdqa operands:vararg\n vmovdqu \\operands\n.endm\n"
        ".macro vmovdqa32 operands:vararg\n vmovdqu32 \\operands\n.endm\n"
        ".macro vmovdqa64 operands:vararg\n vmovdqu64 \\operands\n.endm\n.endif");
#endif

// ---- Hints ----
// Forced inlining and unrolling take most of the time to compile. Builds whose speed does not matter, such as those
// with a sanitizer or emulated intrinsics, leave them out.

#if defined(HEED_GNU_DIALECT) && !defined(HEED_SIMDE) && !defined(HEED_WITHOUT_HINTS)
#define HEED_INLINE static inline __attribute__((always_inline))
#define HEED_NOINLINE __attribute__((noinline))
#define HEED_UNROLL _Pragma("GCC unroll 8")
#define HEED_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define HEED_PREFETCH(address) __builtin_prefetch(address)
#else
#define HEED_NOINLINE
#define HEED_UNROLL
#define HEED_UNLIKELY(condition) (condition)
#if defined(HEED_MSVC_DIALECT) && !defined(HEED_WITHOUT_HINTS)
#define HEED_INLINE static __forceinline
#else
#define HEED_INLINE static inline
#endif
#if defined(HEED_MSVC_DIALECT) && defined(HEED_FOR_X86)
#define HEED_PREFETCH(address) _mm_prefetch((const char*)(address), _MM_HINT_T0)
#elif defined(HEED_MSVC_DIALECT) && defined(HEED_FOR_ARM)
#define HEED_PREFETCH(address) __prefetch(address)
#else
#define HEED_PREFETCH(address) ((void)(address))
#endif
#endif

/// Keeps a wide value that has just been loaded in its register. GCC would load it again for each use, which is slow
/// when it straddles two cache lines.
#if defined(HEED_GNU_DIALECT) && !defined(__clang__) && !defined(HEED_SIMDE)
#define HEED_LOAD_ONCE(value) __asm__("" : "+v"(value))
#else
#define HEED_LOAD_ONCE(value) (void)(value)
#endif

/// MSVC assumes nothing from the types of pointers.
#if defined(__GNUC__) || defined(__clang__)
#define HEED_MAY_ALIAS __attribute__((may_alias))
#else
#define HEED_MAY_ALIAS
#endif

// ---- Bits ----

HEED_INLINE uint32_t heed_count_bits(uint64_t bits) {
#if defined(HEED_GNU_DIALECT) && (!defined(HEED_FOR_X86) || defined(__POPCNT__))
    return (uint32_t)__builtin_popcountll(bits);
#else
    // Baseline x86-64 has no such instruction, and the builtin would be a library call.
    bits -= (bits >> 1) & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + ((bits >> 2) & 0x3333333333333333u);
    return (uint32_t)((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u) >> 56);
#endif
}

/// `bits` must not be zero.
HEED_INLINE uint32_t heed_lowest_bit(uint64_t bits) {
#if defined(HEED_GNU_DIALECT)
    return (uint32_t)__builtin_ctzll(bits);
#elif defined(HEED_MSVC_DIALECT) && defined(_WIN64)
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
#else
    return heed_count_bits(~bits & (bits - 1));
#endif
}

// ---- x86 feature detection ----

#if defined(HEED_FOR_X86) && !defined(HEED_SIMDE)
typedef struct heed_cpuid_result {
    uint32_t eax, ebx, ecx, edx;
} heed_cpuid_result;

static inline heed_cpuid_result heed_cpuid(uint32_t leaf) {
#if defined(HEED_GNU_DIALECT)
    heed_cpuid_result result;
    __asm__("cpuid" : "=a"(result.eax), "=b"(result.ebx), "=c"(result.ecx), "=d"(result.edx) : "a"(leaf), "c"(0));
    return result;
#else
    int registers[4];
    __cpuidex(registers, (int)leaf, 0);
    return (heed_cpuid_result){(uint32_t)registers[0], (uint32_t)registers[1], (uint32_t)registers[2],
                               (uint32_t)registers[3]};
#endif
}

/// The registers that the operating system saves. It traps unless CPUID has reported OSXSAVE.
static inline uint32_t heed_xgetbv(void) {
#if defined(HEED_GNU_DIALECT)
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#else
    return (uint32_t)_xgetbv(0);
#endif
}

// Atomic, with no ordering. MSVC has <stdatomic.h> only behind a flag.
#if defined(HEED_GNU_DIALECT)
#define HEED_LOAD_RELAXED(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define HEED_STORE_RELAXED(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#else
#define HEED_LOAD_RELAXED(address) __iso_volatile_load32(address)
#define HEED_STORE_RELAXED(address, value) __iso_volatile_store32(address, value)
#endif
#endif
