// The queue is a binary heap, and each id's slot holds its item's position in it.
#include "schedule/queue.h"

#include "base/indexed_heap.h"
#include "base/sized.h"

typedef struct heed_queue_entry {
    heed_queue_item item;
    /// Counts the pushes, to keep equal priorities in order.
    uint64_t sequence;
} heed_queue_entry;

void heed_queue_def_init(heed_queue_def* def, size_t size) {
    heed_queue_def defaults = {0};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

static heed_result queue_reserve_additional(heed_queue* queue, uint32_t count) {
    uint32_t capacity;
    HEED_TRY(heed_slots_compute_capacity(&queue->slots, count, &capacity));
    if (capacity > queue->slots.capacity) {
        HEED_TRY(heed_grow(&queue->allocator, &queue->slots.items, capacity, sizeof(heed_slot), 0));
        HEED_TRY(heed_grow(&queue->allocator, &queue->entries, capacity, sizeof *queue->entries, 0));
        HEED_TRY(heed_result_buffer_reserve(&queue->allocator, &queue->flushed, capacity, sizeof(heed_queue_item),
                                            queue->flushed_count > 0));
        queue->slots.capacity = capacity;
    }
    return HEED_OK;
}

heed_result heed_queue_create(const heed_queue_def* def, heed_queue** queue) {
    HEED_READ_SIZED(heed_queue_def, def);
    HEED_REQUIRE(queue != NULL, HEED_ERROR_NULL_POINTER);
    heed_tracked_allocator allocator;
    HEED_TRY(heed_tracked_allocator_init(&allocator, &def->allocator));
    heed_queue* created = heed_allocate(&allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    *created = (heed_queue){.allocator = allocator};
    heed_result result = queue_reserve_additional(created, def->capacity);
    if (result != HEED_OK) {
        heed_queue_destroy(created);
        return result;
    }
    *queue = created;
    return HEED_OK;
}

void heed_queue_destroy(heed_queue* queue) {
    if (queue != NULL) {
        heed_release(&queue->allocator, queue->slots.items);
        heed_release(&queue->allocator, queue->entries);
        heed_result_buffer_release(&queue->allocator, &queue->flushed);
        heed_release(&queue->allocator, queue);
    }
}

// ---- The heap ----

static inline bool queue_entry_precedes(const void* context, const void* a, const void* b) {
    (void)context;
    const heed_queue_entry *left = a, *right = b;
    if (left->item.priority != right->item.priority) {
        return left->item.priority > right->item.priority;
    }
    return left->sequence < right->sequence;
}

static inline void queue_entry_set_index(void* slots, const void* entry, uint32_t index) {
    ((heed_slot*)slots)[((const heed_queue_entry*)entry)->item.id.slot].location = index;
}

HEED_INLINE heed_indexed_heap queue_describe_heap(heed_queue* queue) {
    return (heed_indexed_heap){queue->entries, sizeof *queue->entries, queue->slots.items, queue_entry_precedes,
                               queue_entry_set_index};
}

/// The caller must already have ended the slot's generation.
static void queue_remove_item(heed_queue* queue, uint32_t slot) {
    heed_indexed_heap_remove(queue_describe_heap(queue), &queue->count, queue->slots.items[slot].location);
    heed_slots_recycle(&queue->slots, slot);
}

// ---- Items ----

heed_result heed_queue_push_items(heed_queue* queue, const int32_t* priorities, const uint64_t* user_data,
                                  uint32_t count, heed_item_id* ids) {
    HEED_REQUIRE(queue != NULL && (count == 0 || (priorities != NULL && user_data != NULL)), HEED_ERROR_NULL_POINTER);
    HEED_TRY(queue_reserve_additional(queue, count));
    for (size_t i = 0; i < count; i++) {
        heed_id id = heed_slots_acquire(&queue->slots);
        heed_queue_entry entry = {.item.id = {id.slot, id.generation}, .sequence = queue->next_sequence++};
        memcpy(&entry.item.priority, (const char*)priorities + i * sizeof *priorities, sizeof *priorities);
        memcpy(&entry.item.user_data, (const char*)user_data + i * sizeof *user_data, sizeof *user_data);
        heed_indexed_heap_push(queue_describe_heap(queue), &queue->count, &entry);
        if (ids != NULL) {
            memcpy((char*)ids + i * sizeof id, &id, sizeof id);
        }
    }
    return HEED_OK;
}

heed_result heed_queue_push(heed_queue* queue, int32_t priority, uint64_t user_data, heed_item_id* id) {
    return heed_queue_push_items(queue, &priority, &user_data, 1, id);
}

heed_result heed_queue_cancel_items(heed_queue* queue, const heed_item_id* ids, uint32_t count) {
    HEED_REQUIRE(queue != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_slots_check(&queue->slots, ids, count, HEED_ERROR_NO_SUCH_ITEM));
    HEED_TRY(heed_slots_invalidate(&queue->slots, ids, count));
    for (uint32_t i = 0; i < count; i++) {
        queue_remove_item(queue, heed_load_id(ids, i).slot);
    }
    return HEED_OK;
}

heed_result heed_queue_cancel(heed_queue* queue, heed_item_id id) {
    return heed_queue_cancel_items(queue, &id, 1);
}

heed_result heed_queue_set_priority(heed_queue* queue, heed_item_id id, int32_t priority) {
    HEED_REQUIRE(queue != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_slots_check(&queue->slots, &id, 1, HEED_ERROR_NO_SUCH_ITEM));
    uint32_t position = queue->slots.items[id.slot].location;
    heed_queue_entry entry = queue->entries[position];
    entry.item.priority = priority;
    heed_indexed_heap_replace(queue_describe_heap(queue), queue->count, position, &entry);
    return HEED_OK;
}

static uint32_t queue_pop_items(heed_queue* queue, int32_t min_priority, heed_queue_item* items, uint32_t capacity) {
    uint32_t count = 0;
    for (; count < capacity && queue->count > 0 && queue->entries[0].item.priority >= min_priority; count++) {
        heed_queue_item item = queue->entries[0].item;
        memcpy((char*)items + count * sizeof item, &item, sizeof item);
        queue->slots.items[item.id.slot].generation++;
        queue_remove_item(queue, item.id.slot);
    }
    return count;
}

uint32_t heed_queue_pull(heed_queue* queue, heed_queue_item* items, uint32_t capacity) {
    return queue != NULL && items != NULL ? queue_pop_items(queue, INT32_MIN, items, capacity) : 0;
}

heed_queue_items heed_queue_flush(heed_queue* queue, int32_t min_priority) {
    if (queue == NULL) {
        return (heed_queue_items){0};
    }
    heed_result_buffer_reset(&queue->allocator, &queue->flushed);
    queue->flushed_count = queue_pop_items(queue, min_priority, queue->flushed.items, queue->count);
    return (heed_queue_items){queue->flushed.items, queue->flushed_count, 0};
}

bool heed_queue_has_above(const heed_queue* queue, int32_t priority) {
    return heed_queue_get_count(queue) > 0 && queue->entries[0].item.priority > priority;
}

uint32_t heed_queue_get_count(const heed_queue* queue) {
    return queue != NULL ? queue->count : 0;
}
