// Early returns for errors.
#pragma once

#include "heed/base.h"

/// Returns from the calling function if `call` fails.
#define HEED_TRY(call)                                                                                                 \
    do {                                                                                                               \
        heed_result try_result = (call);                                                                               \
        if (try_result != HEED_OK) {                                                                                   \
            return try_result;                                                                                         \
        }                                                                                                              \
    } while (0)

/// Returns `error` from the calling function unless `condition` holds.
#define HEED_REQUIRE(condition, error)                                                                                 \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            return (error);                                                                                            \
        }                                                                                                              \
    } while (0)

/// Elements that overlap are a mistake, such as a stride in floats or one swapped with the count.
static inline heed_result heed_check_stride(size_t stride, size_t element_size) {
    return stride == 0 || stride >= element_size ? HEED_OK : HEED_ERROR_STRIDE;
}
