#include "common/program.h"

#include <errno.h>
#include <stdarg.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

static void print_message(const char* format, va_list arguments) {
    char message[8192];
    vsnprintf(message, sizeof message, format, arguments);
    fputs("heed: ", stderr);
    print_escaped(stderr, message);
    fputc('\n', stderr);
}

void print_warning(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

// These two call _Exit, so that a leak checker does not report the allocations that are still live.

void reject_input(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    _Exit(EXIT_BAD_INPUT);
}

void fail(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

void check_result(heed_result result) {
    if (result != HEED_OK) {
        fail("a library call failed: %s", heed_result_text(result));
    }
}

void flush_output(void) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fail("cannot write the output: %s", strerror(errno));
    }
}

static void* require_memory(void* memory) {
    if (memory == nullptr) {
        fail("out of memory");
    }
    return memory;
}

void* allocate(size_t count, size_t size) {
    return require_memory(calloc(count > 0 ? count : 1, size));
}

void* reallocate(void* memory, size_t count, size_t size) {
    size_t byte_count;
    bool has_overflowed = ckd_mul(&byte_count, count > 0 ? count : 1, size);
    return require_memory(has_overflowed ? nullptr : realloc(memory, byte_count));
}
