// What the demo and the benchmarks need from the platform: allocation, a clock and fatal errors.
#pragma once

#include "heed/base.h"

#ifdef _MSC_VER
#define FATAL_ERROR_ATTRIBUTES __declspec(noreturn)
#else
#define FATAL_ERROR_ATTRIBUTES __attribute__((format(printf, 1, 2), noreturn))
#endif

/// Prints the message to stderr, and exits with EXIT_FAILURE.
FATAL_ERROR_ATTRIBUTES void exit_with_message(const char* format, ...);

/// Exits with heed's error text unless `result` is HEED_OK.
void require(heed_result result);

/// Exits if the allocation fails, so it never returns null. Release the memory with free().
void* allocate_zeroed(size_t count, size_t size);

/// A monotonic clock, in microseconds.
double get_time_us(void);

/// Sorts `samples`, and returns the one that `fraction` of them do not exceed.
double compute_percentile(double* samples, uint32_t count, double fraction);
