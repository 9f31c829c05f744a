// Forced into a clang-cl build, this has base/compiler.h take the branches that are for MSVC.
#pragma once

#include <intrin.h>

#pragma push_macro("__clang__")
#undef __clang__
#include "base/compiler.h"
#pragma pop_macro("__clang__")

#if !defined(HEED_MSVC_DIALECT)
#error "The branches for MSVC were not taken"
#endif

// MSVC compiles any intrinsic anywhere, but Clang still needs the target attribute.
#undef HEED_BEGIN_TARGET
#undef HEED_END_TARGET
#define HEED_BEGIN_TARGET(features)                                                                                    \
    HEED_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define HEED_END_TARGET HEED_PRAGMA(clang attribute pop)
