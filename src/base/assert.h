// Checks of heed's own invariants, which HEED_ASSERTIONS turns on. Bad input gets a heed_result, never an assertion.
#pragma once

#include "heed/base.h"

#if defined(HEED_ASSERTIONS)
#include <stdio.h>
#include <stdlib.h>

/// Not the C library's assert, which a release build's NDEBUG would turn off again.
_Noreturn static inline void heed_fail_assertion(const char* condition, const char* file, int line) {
    fprintf(stderr, "%s:%d: heed's assertion failed: %s\n", file, line, condition);
    abort();
}

#define HEED_ASSERT(condition) ((condition) ? (void)0 : heed_fail_assertion(#condition, __FILE__, __LINE__))
#define HEED_ASSERT_OK(call) HEED_ASSERT((call) == HEED_OK)
#else
// The condition is compiled but never evaluated.
#define HEED_ASSERT(condition) (0 ? (void)(condition) : (void)0)
/// For a call that cannot fail. It is made in every build.
#define HEED_ASSERT_OK(call) ((void)(call))
#endif
