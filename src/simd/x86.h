// The x86 intrinsics beyond SSE2.
#pragma once

#include "base/compiler.h"

#if defined(HEED_FOR_X86)
#include <immintrin.h>

// For Windows and PlayStation, Clang's <immintrin.h> leaves out what the whole build may not use.
#if defined(__clang__) && (defined(_MSC_VER) || defined(__SCE__))
// Each needs those before it.
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#include <avx512fintrin.h>
#include <avx512vlintrin.h>
#include <avx512bwintrin.h>
#include <avx512dqintrin.h>
#include <avx512vlbwintrin.h>
#include <avx512vldqintrin.h>
#include <avx512vbmiintrin.h>
#include <avx512vbmi2intrin.h>
// clang-format on
#endif
#endif
