#include "detail/list.h"

#include "base/sized.h"
#include "cull/kernel.h"

enum {
    /// Each view's arrays are followed by this many unused draws, so that no two threads write one cache line.
    VIEW_PADDING = 16
};

void heed_draw_list_def_init(heed_draw_list_def* def, size_t size) {
    heed_draw_list_def defaults = {0};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

/// Grows a result array geometrically. The caller may still be reading the old one.
static heed_result draw_list_reserve_array(heed_draw_list* list, heed_result_buffer* array, uint64_t count,
                                           size_t item_size) {
    HEED_REQUIRE(count <= HEED_MAX_OBJECTS + (uint64_t)VIEW_PADDING, HEED_ERROR_OUT_OF_MEMORY);
    uint32_t capacity = (uint32_t)(heed_result_buffer_get_size(array) / item_size);
    if (count <= capacity) {
        return HEED_OK;
    }
    return heed_result_buffer_reserve(&list->allocator, array, heed_next_capacity(capacity, (uint32_t)count), item_size,
                                      list->view_count > 0);
}

static heed_result draw_list_reserve_results(heed_draw_list* list, uint64_t draw_count, uint64_t batch_count,
                                             uint32_t view_count) {
    draw_count += (uint64_t)view_count * VIEW_PADDING;
    HEED_TRY(heed_grow(&list->allocator, &list->views, view_count, sizeof *list->views, 0));
    HEED_TRY(draw_list_reserve_array(list, &list->batches, batch_count + 1, sizeof(heed_draw_batch)));
    HEED_TRY(draw_list_reserve_array(list, &list->indices, draw_count, sizeof(uint32_t)));
    HEED_TRY(draw_list_reserve_array(list, &list->fades, draw_count, sizeof(float)));
    return draw_list_reserve_array(list, &list->user_data, list->has_user_data ? draw_count : 0, sizeof(uint64_t));
}

static heed_result draw_list_reserve_unsorted(heed_draw_list* list, uint32_t capacity) {
    HEED_TRY(heed_unsorted_draws_reserve(&list->allocator, &list->unsorted, (size_t)capacity + HEED_BLOCK));
    list->capacity = capacity;
    return HEED_OK;
}

static heed_result draw_list_reserve_buckets(heed_draw_list* list, uint32_t table_count, uint32_t bucket_count) {
    HEED_TRY(heed_table_set_reserve(&list->allocator, &list->tables, table_count, bucket_count));
    HEED_TRY(heed_draw_sorter_reserve(&list->allocator, &list->sorter, bucket_count));
    return draw_list_reserve_results(list, list->capacity, heed_min(bucket_count, list->capacity), 1);
}

heed_result heed_draw_list_set_tables(heed_draw_list* list, const heed_detail_table* tables, uint32_t count) {
    HEED_REQUIRE(list != NULL, HEED_ERROR_NULL_POINTER);
    uint32_t bucket_count;
    HEED_TRY(heed_check_tables(tables, count, &bucket_count));
    HEED_TRY(draw_list_reserve_buckets(list, count, bucket_count));
    heed_table_set_assign(&list->tables, tables, count);
    return HEED_OK;
}

heed_result heed_draw_list_enable_fade_buckets(heed_draw_list* list) {
    heed_table_set* tables = &list->tables;
    if (tables->bucket_count > tables->level_bucket_count) {
        return HEED_OK;
    }
    HEED_TRY(draw_list_reserve_buckets(list, tables->count, HEED_BUCKET_COPY_COUNT * tables->level_bucket_count));
    heed_table_set_add_fade_buckets(tables);
    return HEED_OK;
}

heed_result heed_draw_list_set_fade_durations(heed_draw_list* list, const uint64_t* durations_ns, uint32_t count) {
    HEED_REQUIRE(list != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_table_set_check_fade_durations(&list->tables, durations_ns, count));
    HEED_TRY(heed_draw_list_enable_fade_buckets(list));
    heed_table_set_assign_fade_durations(&list->tables, durations_ns);
    return HEED_OK;
}

heed_result heed_draw_list_set_frame_time(heed_draw_list* list, uint64_t frame_ns) {
    HEED_REQUIRE(list != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(frame_ns <= HEED_MAX_PERIOD_NS, HEED_ERROR_TIME_TOO_LONG);
    list->fade_clock.frame_ns = (int64_t)frame_ns;
    list->fade_clock.has_frame_time = true;
    return HEED_OK;
}

heed_result heed_draw_list_snap(heed_draw_list* list) {
    HEED_REQUIRE(list != NULL, HEED_ERROR_NULL_POINTER);
    list->fade_clock.must_snap = true;
    return HEED_OK;
}

heed_result heed_draw_list_create(const heed_draw_list_def* def, heed_draw_list** list) {
    HEED_READ_SIZED(heed_draw_list_def, def);
    HEED_REQUIRE(list != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(def->capacity <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    heed_tracked_allocator allocator;
    HEED_TRY(heed_tracked_allocator_init(&allocator, &def->allocator));
    heed_draw_list* created = heed_allocate(&allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    *created = (heed_draw_list){.allocator = allocator, .has_user_data = def->has_user_data != 0};
    heed_result result = draw_list_reserve_unsorted(created, def->capacity);
    if (result == HEED_OK) {
        result = heed_draw_list_set_tables(created, NULL, 0);
    }
    if (result != HEED_OK) {
        heed_draw_list_destroy(created);
        return result;
    }
    *list = created;
    return HEED_OK;
}

void heed_draw_list_destroy(heed_draw_list* list) {
    if (list == NULL) {
        return;
    }
    heed_tracked_allocator* allocator = &list->allocator;
    heed_table_set_release(allocator, &list->tables);
    heed_unsorted_draws_release(allocator, &list->unsorted);
    heed_draw_sorter_release(allocator, &list->sorter);
    heed_result_buffer_release(allocator, &list->batches);
    heed_result_buffer_release(allocator, &list->indices);
    heed_result_buffer_release(allocator, &list->fades);
    heed_result_buffer_release(allocator, &list->user_data);
    heed_release(allocator, list->views);
    heed_release(allocator, list->level_records);
    heed_release(allocator, list->fade_offsets_ns);
    heed_release(allocator, list->switch_records);
    heed_release(allocator, list);
}

heed_draws heed_draw_list_get_view(const heed_draw_list* list, uint32_t view_index) {
    if (list == NULL || view_index >= list->view_count) {
        return (heed_draws){0};
    }
    const heed_view_draws* view = &list->views[view_index];
    return (heed_draws){view->arrays.batches, view->arrays.indices, view->arrays.fades, view->batch_count, view->count};
}

heed_draws heed_draw_list_get(const heed_draw_list* list) {
    return heed_draw_list_get_view(list, 0);
}

const uint64_t* heed_draw_list_get_user_data(const heed_draw_list* list, uint32_t view_index) {
    return list != NULL && view_index < list->view_count ? list->views[view_index].user_data : NULL;
}

// ---- Filling ----

heed_result heed_draw_list_reserve_block(heed_draw_list* list) {
    if (list->unsorted_count <= list->capacity) {
        return HEED_OK;
    }
    return draw_list_reserve_unsorted(list, heed_next_capacity(list->capacity, list->unsorted_count));
}

heed_result heed_draw_list_allocate_results(heed_draw_list* list, const uint32_t* counts, uint32_t view_count,
                                            bool with_user_data) {
    uint64_t draw_count = 0, batch_count = 0;
    for (uint32_t i = 0; i < view_count; i++) {
        draw_count += counts[i];
        batch_count += heed_min(counts[i], list->tables.bucket_count);
    }
    HEED_TRY(draw_list_reserve_results(list, draw_count, batch_count, view_count));
    heed_result_buffer_reset(&list->allocator, &list->batches);
    heed_result_buffer_reset(&list->allocator, &list->indices);
    heed_result_buffer_reset(&list->allocator, &list->fades);
    heed_result_buffer_reset(&list->allocator, &list->user_data);
    size_t first = 0, first_batch = 0;
    for (uint32_t i = 0; i < view_count; i++) {
        heed_sorted_draws arrays = {(heed_draw_batch*)list->batches.items + first_batch,
                                    (uint32_t*)list->indices.items + first, (float*)list->fades.items + first};
        uint64_t* user_data = with_user_data ? (uint64_t*)list->user_data.items + first : NULL;
        list->views[i] = (heed_view_draws){arrays, 0, counts[i], user_data};
        first += counts[i] + VIEW_PADDING;
        first_batch += heed_min(counts[i], list->tables.bucket_count);
    }
    list->view_count = view_count;
    return HEED_OK;
}

heed_result heed_draw_list_sort_unsorted(heed_draw_list* list, bool with_user_data) {
    HEED_TRY(heed_draw_list_allocate_results(list, &list->unsorted_count, 1, with_user_data));
    heed_view_draws* view = &list->views[0];
    view->batch_count = heed_sort_draws(&list->sorter, &list->tables, list->unsorted, NULL, view->count, view->arrays);
    return HEED_OK;
}
