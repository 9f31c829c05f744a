#pragma once

#include <time.h>

/// On a busy machine, a wall clock would charge long frames for more interruptions than short ones.
static inline double get_cpu_time_us(void) {
    return (double)clock() * (1e6 / CLOCKS_PER_SEC);
}
