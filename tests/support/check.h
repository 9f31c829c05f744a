// The test harness. A test file's main calls RUN for each test.
#pragma once

#include "heed/heed.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// A failed check ends the program, so that later checks need not cope with a broken state.
#define CHECK(condition) ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, #condition, NAN, NAN))
#define CHECK_NEAR(actual, expected, tolerance)                                                                        \
    check_near(__FILE__, __LINE__, #actual, (double)(actual), (double)(expected), (double)(tolerance))
#define CHECK_EQUAL(actual, expected) CHECK_NEAR(actual, expected, 0)
#define CHECK_OK(call) CHECK_EQUAL(call, HEED_OK)
#define RUN(test) check_run(#test, test)
/// For a test that would take long under an emulator.
#define RUN_SLOW(test) (is_quick_run() ? (void)0 : RUN(test))

_Noreturn static inline void check_fail(const char* file, int line, const char* what, double actual, double expected) {
    printf("%s:%d: failed: %s", file, line, what);
    if (!isnan(expected)) {
        printf(" is %.10g, not %.10g", actual, expected);
    }
    printf("\n");
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

static inline void check_near(const char* file, int line, const char* what, double actual, double expected,
                              double tolerance) {
    if (!(actual == expected || fabs(actual - expected) <= tolerance)) {
        check_fail(file, line, what, actual, expected);
    }
}

/// Whether the slowest random tests should run fewer rounds, as under an emulator.
static inline bool is_quick_run(void) {
    return getenv("HEED_TEST_QUICK") != NULL;
}

static inline void check_run(const char* name, void (*test)(void)) {
    printf("%s\n", name);
    fflush(stdout);
    test();
}
