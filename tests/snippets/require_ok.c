// run.py routes the result of every call that a snippet makes through here.
#include "../../include/heed/base.h"

#include <stdio.h>
#include <stdlib.h>

heed_result require_ok(heed_result result, const char* call, const char* file, int line) {
    if (result != HEED_OK) {
        fprintf(stderr, "%s:%d: %s was rejected: %s\n", file, line, call, heed_result_text(result));
        exit(EXIT_FAILURE);
    }
    return result;
}
