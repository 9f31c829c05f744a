// The scheduler wraps a task table, and adds ids, user data and an array of ticks.
#include "schedule/scheduler.h"

#include "base/sized.h"

#include <math.h>

void heed_scheduler_def_init(heed_scheduler_def* def, size_t size) {
    heed_scheduler_def defaults = {0};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

heed_result heed_scheduler_create(const heed_scheduler_def* def, heed_scheduler** scheduler) {
    HEED_READ_SIZED(heed_scheduler_def, def);
    HEED_REQUIRE(scheduler != NULL, HEED_ERROR_NULL_POINTER);
    heed_tracked_allocator allocator;
    HEED_TRY(heed_tracked_allocator_init(&allocator, &def->allocator));
    heed_scheduler* created = heed_allocate(&allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    *created = (heed_scheduler){.allocator = allocator};
    heed_result result = heed_task_table_init(&created->task_table, &created->allocator, 1, true);
    if (result == HEED_OK) {
        result = heed_scheduler_reserve(created, def->capacity);
    }
    if (result != HEED_OK) {
        heed_scheduler_destroy(created);
        return result;
    }
    heed_task_table_configure(&created->task_table, def->tick_cost_ns, def->max_off_ns);
    heed_task_table_set_cap(&created->task_table, def->cap);
    *scheduler = created;
    return HEED_OK;
}

void heed_scheduler_destroy(heed_scheduler* scheduler) {
    if (scheduler != NULL) {
        heed_task_table_release(&scheduler->task_table);
        heed_release(&scheduler->allocator, scheduler->slots.items);
        heed_release(&scheduler->allocator, scheduler->records);
        heed_result_buffer_release(&scheduler->allocator, &scheduler->ticks);
        heed_release(&scheduler->allocator, scheduler);
    }
}

heed_result heed_scheduler_reserve(heed_scheduler* scheduler, uint32_t capacity) {
    HEED_REQUIRE(scheduler != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(capacity <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    heed_tracked_allocator* allocator = &scheduler->allocator;
    HEED_TRY(heed_grow(allocator, &scheduler->slots.items, capacity, sizeof(heed_slot), 0));
    HEED_TRY(heed_grow(allocator, &scheduler->records, capacity, sizeof *scheduler->records, 0));
    HEED_TRY(heed_task_table_reserve(&scheduler->task_table, capacity));
    HEED_TRY(heed_result_buffer_reserve(allocator, &scheduler->ticks, capacity, sizeof(heed_tick),
                                        scheduler->tick_count > 0));
    scheduler->slots.capacity = heed_max(scheduler->slots.capacity, capacity);
    return HEED_OK;
}

heed_result heed_scheduler_set_cap(heed_scheduler* scheduler, heed_cap cap) {
    HEED_REQUIRE(scheduler != NULL, HEED_ERROR_NULL_POINTER);
    heed_task_table_set_cap(&scheduler->task_table, cap);
    return HEED_OK;
}

// ---- Tasks ----

static void scheduler_assign_rate(heed_scheduler* scheduler, uint32_t slot, heed_rate rate) {
    heed_task_table_set_bucket(&scheduler->task_table, slot, heed_task_table_find_bucket(&scheduler->task_table, rate),
                               0);
}

heed_result heed_scheduler_add_tasks(heed_scheduler* scheduler, const heed_rate* rates, uint32_t count, size_t stride,
                                     const uint64_t* user_data, heed_task_id* ids) {
    HEED_REQUIRE(scheduler != NULL && (ids != NULL || count == 0), HEED_ERROR_NULL_POINTER);
    uint32_t capacity;
    HEED_TRY(heed_slots_compute_capacity(&scheduler->slots, count, &capacity));
    HEED_TRY(heed_task_table_register_rates(&scheduler->task_table, rates, count, stride));
    if (capacity > scheduler->slots.capacity) {
        HEED_TRY(heed_scheduler_reserve(scheduler, capacity));
    }
    for (size_t i = 0; i < count; i++) {
        heed_id id = heed_slots_acquire(&scheduler->slots);
        heed_task_record* record = &scheduler->records[id.slot];
        *record = (heed_task_record){.user_data = id.slot, .generation = id.generation, .tick = HEED_NONE};
        if (user_data != NULL) {
            memcpy(&record->user_data, (const char*)user_data + i * sizeof *user_data, sizeof *user_data);
        }
        heed_task_table_add(&scheduler->task_table, id.slot);
        scheduler_assign_rate(scheduler, id.slot, heed_rate_load(rates, i, stride));
        memcpy((char*)ids + i * sizeof id, &id, sizeof id);
    }
    scheduler->task_count += count;
    return HEED_OK;
}

heed_result heed_scheduler_add_task(heed_scheduler* scheduler, heed_rate rate, uint64_t user_data, heed_task_id* id) {
    return heed_scheduler_add_tasks(scheduler, &rate, 1, 0, &user_data, id);
}

heed_result heed_scheduler_remove_tasks(heed_scheduler* scheduler, const heed_task_id* ids, uint32_t count) {
    HEED_REQUIRE(scheduler != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_slots_check(&scheduler->slots, ids, count, HEED_ERROR_NO_SUCH_TASK));
    HEED_TRY(heed_slots_invalidate(&scheduler->slots, ids, count));
    heed_tick* ticks = scheduler->ticks.items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = heed_load_id(ids, i).slot, tick = scheduler->records[slot].tick;
        if (tick < scheduler->tick_count && ticks[tick].id.slot == slot) {
            ticks[tick].removed = 1;
        }
        heed_task_table_remove(&scheduler->task_table, slot);
        heed_slots_recycle(&scheduler->slots, slot);
    }
    scheduler->task_count -= count;
    return HEED_OK;
}

heed_result heed_scheduler_remove_task(heed_scheduler* scheduler, heed_task_id id) {
    return heed_scheduler_remove_tasks(scheduler, &id, 1);
}

heed_result heed_scheduler_set_rates(heed_scheduler* scheduler, const heed_task_id* ids, const heed_rate* rates,
                                     uint32_t count, size_t stride) {
    HEED_REQUIRE(scheduler != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_slots_check(&scheduler->slots, ids, count, HEED_ERROR_NO_SUCH_TASK));
    HEED_TRY(heed_task_table_register_rates(&scheduler->task_table, rates, count, stride));
    for (uint32_t i = 0; i < count; i++) {
        scheduler_assign_rate(scheduler, heed_load_id(ids, i).slot, heed_rate_load(rates, i, stride));
    }
    return HEED_OK;
}

heed_result heed_scheduler_set_rate(heed_scheduler* scheduler, heed_task_id id, heed_rate rate) {
    return heed_scheduler_set_rates(scheduler, &id, &rate, 1, 0);
}

// ---- Each frame ----

heed_result heed_scheduler_update(heed_scheduler* scheduler, uint64_t frame_ns) {
    HEED_REQUIRE(scheduler != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(frame_ns <= HEED_MAX_PERIOD_NS, HEED_ERROR_TIME_TOO_LONG);
    heed_task_table* table = &scheduler->task_table;
    heed_task_table_begin_frame(table, frame_ns, &scheduler->ticks);
    heed_task_table_run_frame(table, INFINITY);
    heed_task_table_end_frame(table);

    heed_tick* ticks = scheduler->ticks.items;
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < heed_task_table_get_rate_count(table); rank++) {
        const heed_due_tasks due = heed_task_table_get_due(table, rank);
        for (uint32_t i = 0; i < due.count; i++, count++) {
            uint32_t upcoming = heed_due_tasks_get(due, heed_min(i + HEED_PREFETCH_TASKS, due.count - 1));
            heed_task_table_prefetch(table, upcoming);
            HEED_PREFETCH(&scheduler->records[upcoming]);
            uint32_t index = heed_due_tasks_get(due, i);
            heed_delivery delivery = heed_task_table_deliver_task(table, index);
            heed_task_record* record = &scheduler->records[index];
            record->tick = count;
            ticks[count] = (heed_tick){.id = {index, record->generation},
                                       .user_data = record->user_data,
                                       .elapsed_ns = delivery.elapsed_ns,
                                       .is_first = delivery.is_first};
        }
    }
    scheduler->tick_count = count;
    return HEED_OK;
}

heed_ticks heed_scheduler_get_ticks(const heed_scheduler* scheduler) {
    return scheduler != NULL ? (heed_ticks){scheduler->ticks.items, scheduler->tick_count, 0} : (heed_ticks){0};
}

heed_result heed_scheduler_report(heed_scheduler* scheduler, uint64_t work_ns) {
    HEED_REQUIRE(scheduler != NULL, HEED_ERROR_NULL_POINTER);
    return heed_task_table_report(&scheduler->task_table, HEED_OTHER_CLASSES, work_ns);
}

heed_result heed_scheduler_get_blends(const heed_scheduler* scheduler, const heed_task_id* ids, uint32_t count,
                                      float* blends) {
    HEED_REQUIRE(scheduler != NULL && (blends != NULL || count == 0), HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_slots_check(&scheduler->slots, ids, count, HEED_ERROR_NO_SUCH_TASK));
    for (size_t i = 0; i < count; i++) {
        float blend = heed_task_table_get_blend(&scheduler->task_table, heed_load_id(ids, i).slot);
        memcpy((char*)blends + i * sizeof blend, &blend, sizeof blend);
    }
    return HEED_OK;
}

heed_result heed_scheduler_get_blend(const heed_scheduler* scheduler, heed_task_id id, float* blend) {
    return heed_scheduler_get_blends(scheduler, &id, 1, blend);
}

heed_result heed_scheduler_read_stats(const heed_scheduler* scheduler, heed_scheduler_stats* stats) {
    HEED_REQUIRE(scheduler != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(HEED_CHECK_SIZED(stats));
    heed_scheduler_stats result = heed_task_table_get_stats(&scheduler->task_table);
    result.task_count = scheduler->task_count;
    result.bytes = scheduler->allocator.bytes;
    return HEED_WRITE_SIZED(stats, result);
}
