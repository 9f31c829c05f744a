// The floating-point flags as pragmas, for the amalgamation and for MSVC. It must come before any other header.
#pragma once

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||  \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "heed needs exact arithmetic, NaNs and infinities: compile this file with -fno-fast-math or /fp:precise"
#endif

#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#if __GNUC__ < 16
// GCC 12's vectoriser drops the rounding from (double)(float)x, which outward rounding relies on. GCC 16's keeps it.
#pragma GCC optimize("no-tree-vectorize")
#endif
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#else
#pragma STDC FP_CONTRACT OFF
#endif
