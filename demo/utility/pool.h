// A pool of fixed-size items. The last one released is the next one acquired, while it is still in cache.
#pragma once

#include "utility/host.h"

#include <stdlib.h>
#include <string.h>

typedef struct pool {
    char* memory;
    void** free_items;
    uint32_t free_count;
} pool;

static inline pool make_pool(uint32_t capacity, size_t item_size) {
    pool self = {allocate_zeroed(capacity, item_size), allocate_zeroed(capacity, sizeof(void*)), capacity};
    // Touching every page now keeps page faults out of the frames.
    memset(self.memory, 0xFF, capacity * item_size);
    for (uint32_t i = 0; i < capacity; i++) {
        self.free_items[i] = self.memory + (capacity - 1 - i) * item_size;
    }
    return self;
}

static inline void free_pool(pool* self) {
    free(self->memory);
    free(self->free_items);
}

static inline void* acquire_item(pool* self) {
    return self->free_items[--self->free_count];
}

static inline void release_item(pool* self, void* item) {
    self->free_items[self->free_count++] = item;
}
