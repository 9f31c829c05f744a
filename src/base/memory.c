#include "base/memory.h"

#include "base/bits.h"
#include "base/try.h"

#include <stdlib.h>
#include <string.h>

enum {
    ARRAY_ALIGNMENT = 64
};

/// Stored immediately before each array.
typedef struct array_header {
    void* allocation;
    size_t size;
} array_header;

#define ARRAY_OVERHEAD (sizeof(array_header) + ARRAY_ALIGNMENT - 1)

static array_header* get_array_header(void* array) {
    return (array_header*)array - 1;
}

static size_t get_array_size(void* array) {
    return array != NULL ? get_array_header(array)->size : 0;
}

static bool array_has_capacity(void* array, size_t count, size_t item_size) {
    return count <= get_array_size(array) / item_size;
}

static void* allocate_with_malloc(size_t size, void* context) {
    (void)context;
    return malloc(size);
}

static void release_with_free(void* memory, size_t size, void* context) {
    (void)size;
    (void)context;
    free(memory);
}

heed_result heed_tracked_allocator_init(heed_tracked_allocator* allocator, const heed_allocator* hooks) {
    HEED_REQUIRE((hooks->allocate == NULL) == (hooks->release == NULL), HEED_ERROR_INCOMPLETE_HOOKS);
    heed_allocator default_hooks = {allocate_with_malloc, release_with_free, NULL};
    *allocator = (heed_tracked_allocator){.hooks = hooks->allocate != NULL ? *hooks : default_hooks};
    return HEED_OK;
}

void* heed_allocate(heed_tracked_allocator* allocator, size_t count, size_t item_size) {
    if (count > (SIZE_MAX - ARRAY_OVERHEAD) / item_size) {
        return NULL;
    }
    size_t size = count * item_size;
    char* allocation = allocator->hooks.allocate(size + ARRAY_OVERHEAD, allocator->hooks.context);
    if (allocation == NULL) {
        return NULL;
    }
    allocator->bytes += size + ARRAY_OVERHEAD;
    char* array = allocation + ARRAY_OVERHEAD - ((uintptr_t)allocation + ARRAY_OVERHEAD) % ARRAY_ALIGNMENT;
    *get_array_header(array) = (array_header){allocation, size};
    return array;
}

void heed_release(heed_tracked_allocator* allocator, void* array) {
    if (array != NULL) {
        array_header header = *get_array_header(array);
        allocator->bytes -= header.size + ARRAY_OVERHEAD;
        allocator->hooks.release(header.allocation, header.size + ARRAY_OVERHEAD, allocator->hooks.context);
    }
}

heed_result heed_grow(heed_tracked_allocator* allocator, void* array_address, size_t count, size_t item_size,
                      uint8_t fill) {
    void* old;
    memcpy(&old, array_address, sizeof old);
    if (array_has_capacity(old, count, item_size)) {
        return HEED_OK;
    }
    char* array = heed_allocate(allocator, count, item_size);
    HEED_REQUIRE(array != NULL, HEED_ERROR_OUT_OF_MEMORY);
    if (old != NULL) {
        memcpy(array, old, get_array_size(old));
    }
    memset(array + get_array_size(old), fill, get_array_size(array) - get_array_size(old));
    heed_release(allocator, old);
    memcpy(array_address, &array, sizeof array);
    return HEED_OK;
}

heed_result heed_result_buffer_reserve(heed_tracked_allocator* allocator, heed_result_buffer* result_buffer,
                                       size_t count, size_t item_size, bool is_being_read) {
    if (array_has_capacity(result_buffer->items, count, item_size) ||
        array_has_capacity(result_buffer->larger, count, item_size)) {
        return HEED_OK;
    }
    void* larger = heed_allocate(allocator, count, item_size);
    HEED_REQUIRE(larger != NULL, HEED_ERROR_OUT_OF_MEMORY);
    heed_release(allocator, result_buffer->larger);
    result_buffer->larger = larger;
    if (!is_being_read) {
        heed_result_buffer_reset(allocator, result_buffer);
    }
    return HEED_OK;
}

void heed_result_buffer_reset(heed_tracked_allocator* allocator, heed_result_buffer* result_buffer) {
    if (result_buffer->larger != NULL) {
        heed_release(allocator, result_buffer->items);
        *result_buffer = (heed_result_buffer){.items = result_buffer->larger};
    }
}

size_t heed_result_buffer_get_size(const heed_result_buffer* result_buffer) {
    return get_array_size(result_buffer->items);
}

void heed_result_buffer_release(heed_tracked_allocator* allocator, heed_result_buffer* result_buffer) {
    heed_release(allocator, result_buffer->items);
    heed_release(allocator, result_buffer->larger);
    *result_buffer = (heed_result_buffer){0};
}

uint32_t heed_next_capacity(uint32_t capacity, uint32_t required) {
    return heed_max(required, heed_min(capacity + capacity / 2, HEED_MAX_OBJECTS));
}
