// The examples' handling of a failed call. A game would log the cause and carry on.
#pragma once

#include <heed/heed.h>

#include <stdio.h>
#include <stdlib.h>

static inline void check(heed_result result) {
    if (result != HEED_OK) {
        fprintf(stderr, "heed: %s\n", heed_result_text(result));
        exit(EXIT_FAILURE);
    }
}
