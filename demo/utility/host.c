#include "utility/host.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <time.h>
#endif

void exit_with_message(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void require(heed_result result) {
    if (result != HEED_OK) {
        exit_with_message("%s", heed_result_text(result));
    }
}

void* allocate_zeroed(size_t count, size_t size) {
    void* memory = calloc(count, size);
    if (memory == NULL) {
        exit_with_message("out of memory: cannot allocate %zu items of %zu bytes", count, size);
    }
    return memory;
}

double get_time_us(void) {
#ifdef _WIN32
    LARGE_INTEGER counter, frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    return (double)counter.QuadPart * 1e6 / (double)frequency.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
#endif
}

static int compare_doubles(const void* a, const void* b) {
    return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

double compute_percentile(double* samples, uint32_t count, double fraction) {
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[(uint32_t)ceil(fraction * count) - 1];
}
