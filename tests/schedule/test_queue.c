#include "schedule/fixture.h"

static heed_queue* create_queue(void) {
    heed_queue_def def = heed_default_queue_def();
    heed_queue* queue = NULL;
    CHECK_OK(heed_queue_create(&def, &queue));
    return queue;
}

static heed_item_id push_item(heed_queue* queue, int32_t priority, uint64_t user_data) {
    heed_item_id id = {0};
    CHECK_OK(heed_queue_push(queue, priority, user_data, &id));
    return id;
}

/// Empties the queue, whose items hold letters.
static void check_order(heed_queue* queue, const char* letters) {
    heed_queue_item item;
    CHECK_EQUAL(heed_queue_get_count(queue), strlen(letters));
    for (; *letters != 0; letters++) {
        CHECK_EQUAL(heed_queue_pull(queue, &item, 1), 1);
        CHECK_EQUAL(item.user_data, *letters);
    }
    CHECK_EQUAL(heed_queue_pull(queue, &item, 1), 0);
}

static void items_come_by_priority_and_then_in_turn(void) {
    heed_queue* queue = create_queue();
    CHECK_OK(heed_queue_push(queue, INT32_MIN, 'f', NULL));
    CHECK_OK(heed_queue_push_items(queue, (int32_t[]){0, 5, 0, INT32_MAX, 5}, (uint64_t[]){'d', 'b', 'e', 'a', 'c'}, 5,
                                   NULL));
    check_order(queue, "abcdef");
    heed_queue_destroy(queue);
}

static void a_pull_stops_at_the_hosts_count(void) {
    heed_queue* queue = create_queue();
    heed_item_id first = push_item(queue, 9, 'a');
    push_item(queue, 1, 'b');
    push_item(queue, 1, 'c');
    heed_queue_item items[2];
    CHECK(heed_queue_pull(queue, items, 0) == 0 && heed_queue_pull(queue, items, 2) == 2);
    CHECK(memcmp(&items[0].id, &first, sizeof first) == 0 && items[0].priority == 9 && items[1].user_data == 'b');
    CHECK(heed_queue_pull(queue, items, 2) == 1 && items[0].user_data == 'c');
    heed_queue_destroy(queue);
}

static void an_id_goes_stale_once_pulled_cancelled_or_flushed(void) {
    heed_queue* queue = create_queue();
    heed_item_id ids[] = {
        push_item(queue, 3, 'x'), push_item(queue, 2, 'y'), push_item(queue, 1, 'z'), {0, 0}, {UINT32_MAX, 1}};
    heed_queue_item item;
    CHECK_OK(heed_queue_cancel(queue, ids[1]));
    CHECK(heed_queue_pull(queue, &item, 1) == 1 && heed_queue_flush(queue, 0).count == 1);
    heed_item_id reused_ids[] = {push_item(queue, 0, 'a'), push_item(queue, 0, 'b'), push_item(queue, 0, 'c')};
    CHECK_EQUAL(reused_ids[0].slot + reused_ids[1].slot + reused_ids[2].slot, 3);
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        CHECK_EQUAL(heed_queue_cancel(queue, ids[i]), HEED_ERROR_NO_SUCH_ITEM);
        CHECK_EQUAL(heed_queue_cancel_items(queue, (heed_item_id[]){reused_ids[0], ids[i]}, 2),
                    HEED_ERROR_NO_SUCH_ITEM);
        CHECK_EQUAL(heed_queue_set_priority(queue, ids[i], -1), HEED_ERROR_NO_SUCH_ITEM);
    }
    CHECK_EQUAL(heed_queue_cancel_items(queue, (heed_item_id[]){reused_ids[0], reused_ids[0]}, 2),
                HEED_ERROR_DUPLICATE_ID);
    CHECK_OK(heed_queue_cancel_items(queue, reused_ids + 1, 2));
    check_order(queue, "a");
    heed_queue_destroy(queue);
}

static void a_new_priority_keeps_the_turn_of_the_push(void) {
    heed_queue* queue = create_queue();
    push_item(queue, 1, 'a');
    heed_item_id raised = push_item(queue, 0, 'b'), lowered = push_item(queue, 2, 'c');
    push_item(queue, 1, 'd');
    CHECK_OK(heed_queue_set_priority(queue, lowered, 1));
    CHECK_OK(heed_queue_set_priority(queue, raised, 1));
    check_order(queue, "abcd");
    heed_queue_destroy(queue);
}

static void has_above_is_strict(void) {
    heed_queue* queue = create_queue();
    CHECK(!heed_queue_has_above(queue, INT32_MIN));
    push_item(queue, 1, 0);
    heed_item_id urgent = push_item(queue, 5, 0);
    CHECK(heed_queue_has_above(queue, 4) && !heed_queue_has_above(queue, 5));
    CHECK_OK(heed_queue_cancel(queue, urgent));
    CHECK(heed_queue_has_above(queue, 0) && !heed_queue_has_above(queue, 1));
    heed_queue_destroy(queue);
}

static void a_flush_takes_a_priority_and_above_and_does_not_move(void) {
    heed_queue* queue = create_queue();
    push_item(queue, INT32_MIN, 'c');
    push_item(queue, 2, 'b');
    push_item(queue, 3, 'a');
    heed_queue_items flushed = heed_queue_flush(queue, 2);
    // Loading one thing often asks for others.
    for (uint32_t i = 0; i < 1000; i++) {
        push_item(queue, 7, 'x');
    }
    CHECK(flushed.count == 2 && flushed.items[0].user_data == 'a' && flushed.items[1].user_data == 'b');
    flushed = heed_queue_flush(queue, INT32_MIN);
    CHECK(flushed.count == 1001 && flushed.items[1000].user_data == 'c' && heed_queue_get_count(queue) == 0);
    heed_queue_destroy(queue);
}

static void random_calls_match_a_reference_list(void) {
    enum {
        COUNT = 2000
    };
    static heed_queue_item pending[COUNT];
    heed_queue* queue = create_queue();
    rng r = {1};
    uint32_t count = 0;
    for (uint32_t step = 0; step < 2 * COUNT; step++) {
        uint32_t kind = random_below(&r, 8);
        int32_t priority = (int32_t)random_below(&r, 9) - 4;
        uint32_t index = random_below(&r, count);
        if (count == 0 || (kind < 4 && count < COUNT)) {
            pending[count++] = (heed_queue_item){push_item(queue, priority, step), step, priority, 0};
            continue;
        }
        if (kind < 6) {
            CHECK_OK(heed_queue_set_priority(queue, pending[index].id, priority));
            pending[index].priority = priority;
            continue;
        }
        if (kind == 6) {
            CHECK_OK(heed_queue_cancel(queue, pending[index].id));
        } else {
            index = 0;
            for (uint32_t i = 1; i < count; i++) {
                index = pending[i].priority > pending[index].priority ? i : index;
            }
            heed_queue_item item;
            CHECK(heed_queue_pull(queue, &item, 1) == 1 && item.user_data == pending[index].user_data);
        }
        memmove(&pending[index], &pending[index + 1], (--count - index) * sizeof pending[0]);
        CHECK_EQUAL(heed_queue_get_count(queue), count);
    }
    heed_queue_destroy(queue);
}

static void bad_input_is_rejected(void) {
    heed_queue* queue = NULL;
    heed_queue_def good = heed_default_queue_def(), def = good;
    CHECK_EQUAL(heed_queue_create(NULL, &queue), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_queue_create(&def, NULL), HEED_ERROR_NULL_POINTER);
    def.size = 0;
    CHECK_EQUAL(heed_queue_create(&def, &queue), HEED_ERROR_STRUCT_SIZE);
    def = good;
    def.capacity = HEED_MAX_OBJECTS + 1;
    CHECK_EQUAL(heed_queue_create(&def, &queue), HEED_ERROR_TOO_MANY_OBJECTS);
    def = good;
    def.allocator.release = make_test_allocator(NULL).release;
    CHECK_EQUAL(heed_queue_create(&def, &queue), HEED_ERROR_INCOMPLETE_HOOKS);
    heed_queue_destroy(queue);
    queue = create_queue();
    heed_item_id id = push_item(queue, 0, 'a');
    heed_queue_item item;
    CHECK_EQUAL(heed_queue_push(NULL, 0, 0, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_queue_push_items(queue, NULL, (uint64_t[]){0}, 1, NULL), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_queue_cancel(NULL, id), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_queue_cancel_items(queue, NULL, 1), HEED_ERROR_NULL_POINTER);
    CHECK_EQUAL(heed_queue_set_priority(NULL, id, 0), HEED_ERROR_NULL_POINTER);
    CHECK(heed_queue_pull(NULL, &item, 1) == 0 && heed_queue_pull(queue, NULL, 1) == 0);
    CHECK(heed_queue_flush(NULL, 0).count == 0 && !heed_queue_has_above(NULL, 0) && heed_queue_get_count(NULL) == 0);
    check_order(queue, "a");
    heed_queue_destroy(queue);
}

static void only_growth_allocates_and_it_may_fail(void) {
    static const int32_t priorities[500];
    static const uint64_t user_data[500];
    allocation_tracker tracker = {0};
    heed_queue_def def = heed_default_queue_def();
    def.allocator = make_test_allocator(&tracker);
    def.capacity = 100;
    heed_queue* queue = NULL;
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_queue_create(&def, &queue), queue == NULL && tracker.bytes == 0);
    uint32_t allocations = tracker.allocation_count;
    CHECK_OK(heed_queue_push_items(queue, priorities, user_data, 100, NULL));
    CHECK_EQUAL(tracker.allocation_count, allocations);
    CHECK_EACH_ALLOCATION_FAILURE(tracker, heed_queue_push_items(queue, priorities, user_data, 500, NULL),
                                  heed_queue_get_count(queue) == 100);
    allocations = tracker.allocation_count;
    CHECK(heed_queue_flush(queue, 0).count == 600 && tracker.allocation_count == allocations);
    heed_queue_destroy(queue);
    CHECK_EQUAL(tracker.bytes, 0);
}

int main(void) {
    RUN(items_come_by_priority_and_then_in_turn);
    RUN(a_pull_stops_at_the_hosts_count);
    RUN(an_id_goes_stale_once_pulled_cancelled_or_flushed);
    RUN(a_new_priority_keeps_the_turn_of_the_push);
    RUN(has_above_is_strict);
    RUN(a_flush_takes_a_priority_and_above_and_does_not_move);
    RUN(random_calls_match_a_reference_list);
    RUN(bad_input_is_rejected);
    RUN(only_growth_allocates_and_it_may_fail);
}
