// Public structs that carry their size in a leading uint32_t, so that later versions can append fields.
#pragma once

#include "base/try.h"

#include <string.h>

/// Writes as much of `value` as the caller's struct of `size` bytes holds, zeroes any rest, and keeps `size` in front.
static inline void heed_write_sized(void* destination, size_t size, const void* value, size_t value_size) {
    uint32_t size_field = (uint32_t)size;
    if (destination == NULL || size < sizeof size_field) {
        return;
    }
    memset(destination, 0, size);
    memcpy(destination, value, size < value_size ? size : value_size);
    memcpy(destination, &size_field, sizeof size_field);
}

/// Checks a struct's `size` field. A struct from an older header is shorter, and ends where one of the later fields
/// begins.
static inline heed_result heed_check_size(const void* pointer, size_t full_size, size_t alignment) {
    uint32_t size;
    HEED_REQUIRE(pointer != NULL, HEED_ERROR_NULL_POINTER);
    memcpy(&size, pointer, sizeof size);
    return size > sizeof size && size <= full_size && size % alignment == 0 ? HEED_OK : HEED_ERROR_STRUCT_SIZE;
}

/// Checks a struct that the caller passes. If it comes from an older header, this points `pointer` at a full-sized copy
/// that has defaults in the missing fields.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them
#define HEED_READ_SIZED(type, pointer)                                                                                 \
    type pointer##_in_full;                                                                                            \
    HEED_TRY(heed_check_size(pointer, sizeof(type), _Alignof(type)));                                                  \
    if (pointer->size != sizeof(type)) {                                                                               \
        type##_init(&pointer##_in_full, sizeof(type));                                                                 \
        memcpy(&pointer##_in_full, pointer, pointer->size);                                                            \
        pointer##_in_full.size = sizeof(type);                                                                         \
        pointer = &pointer##_in_full;                                                                                  \
    }                                                                                                                  \
    (void)0
// NOLINTEND(bugprone-macro-parentheses)

/// Checks a struct that is to be filled.
#define HEED_CHECK_SIZED(pointer) heed_check_size(pointer, sizeof *(pointer), sizeof(uint32_t))

/// Fills as much of a checked struct as the caller has, and gives HEED_OK.
#define HEED_WRITE_SIZED(pointer, value) (heed_write_sized(pointer, (pointer)->size, &(value), sizeof(value)), HEED_OK)
