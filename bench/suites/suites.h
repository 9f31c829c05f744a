// Each suite runs those of its benchmarks that the command line selects. To add one, write suites/NAME.c with a
// function run_NAME_suite, and add NAME to the list in CMakeLists.txt, which generates suite_list.h.
#pragma once

#define SUITE(name) void run_##name##_suite(void);
#include "suite_list.h"
#undef SUITE
