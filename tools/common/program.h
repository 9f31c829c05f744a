// Messages, exits and memory. Every error terminates the process.
#pragma once

#include "common/text.h"
#include "heed/base.h"

#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/// For bad usage and bad input. Other failures are EXIT_FAILURE.
constexpr int EXIT_BAD_INPUT = 2;

/// Each prints one line on stderr, with control characters escaped.
PRINTF_LIKE(1) void print_warning(const char* format, ...);
PRINTF_LIKE(1) [[noreturn]] void reject_input(const char* format, ...);
PRINTF_LIKE(1) [[noreturn]] void fail(const char* format, ...);

/// Fails unless a call to the library succeeded.
void check_result(heed_result result);

/// Fails if anything printed on stdout so far could not be written.
void flush_output(void);

/// Neither returns null, even for a `count` of 0. `allocate` zeroes the memory.
void* allocate(size_t count, size_t size);
void* reallocate(void* memory, size_t count, size_t size);

#ifdef __cplusplus
}
#endif
