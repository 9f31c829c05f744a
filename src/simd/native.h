// The wide functions of the instruction set that the whole build may use, for work that is too small for a kernel.
#pragma once

#include "base/compiler.h"

#if defined(HEED_FOR_X86)
#include "simd/sse2.h"
#elif defined(HEED_FOR_ARM)
#include "simd/neon.h"
#elif defined(HEED_FOR_WASM)
#include "simd/wasm.h"
#else
#include "simd/scalar.h"
#endif

#include "simd/wide.h"
