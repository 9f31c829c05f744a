// The indexed heap, the key heap and the top-k selection, against sorting and linear search.
#include "base/top_k.h"
#include "support/check.h"

enum {
    MAX_KEYS = 500,
    ID_COUNT = 64,
};

static uint32_t generate_below(uint64_t* state, uint32_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 33) % limit;
}

static int compare_keys(const void* a, const void* b) {
    uint64_t left = *(const uint64_t*)a, right = *(const uint64_t*)b;
    return (left > right) - (left < right);
}

/// Fills `keys` with `count` random keys of `rank_count` distinct ranks, and `expected` with the same keys sorted.
static void generate_keys(uint64_t* state, uint32_t count, uint32_t rank_count, uint64_t* keys, uint64_t* expected) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = generate_below(state, rank_count);
        keys[i] = expected[i] = heed_make_sort_key(rank, generate_below(state, 2));
    }
    qsort(expected, count, sizeof *expected, compare_keys);
}

static void key_heap_pops_in_ascending_order(void) {
    uint64_t state = 1, keys[MAX_KEYS], pushed_keys[MAX_KEYS], expected[MAX_KEYS];
    for (uint32_t count = 0; count <= MAX_KEYS; count += 1 + count / 8) {
        generate_keys(&state, count, 100, keys, expected);
        heed_key_heap built = {keys, count}, pushed = {pushed_keys, 0};
        for (uint32_t i = 0; i < count; i++) {
            heed_key_heap_push(&pushed, keys[i]);
        }
        heed_key_heap_build(&built);
        for (uint32_t i = 0; i < count; i++) {
            CHECK(heed_key_heap_pop(&built) == expected[i]);
            CHECK(heed_key_heap_pop(&pushed) == expected[i]);
        }
        CHECK(built.count == 0 && pushed.count == 0);
    }
}

static void top_k_yields_every_key_in_order_for_any_k(void) {
    uint64_t state = 2, keys[MAX_KEYS], expected[MAX_KEYS];
    const uint32_t k_values[] = {0, 1, 10, MAX_KEYS, UINT32_MAX}, rank_counts[] = {1, 5, 100000};
    uint32_t partitioned_count = 0;
    for (uint32_t count = 0; count <= MAX_KEYS; count += 1 + count / 8) {
        for (size_t variant = 0; variant < COUNT_OF(k_values) * COUNT_OF(rank_counts); variant++) {
            generate_keys(&state, count, rank_counts[variant / COUNT_OF(k_values)], keys, expected);
            heed_top_k selection = heed_top_k_select(keys, count, k_values[variant % COUNT_OF(k_values)]);
            partitioned_count += selection.remainder.count > 0;
            for (uint32_t i = 0; i < count; i++) {
                CHECK(!heed_top_k_is_empty(&selection));
                CHECK(heed_top_k_pop(&selection) == expected[i]);
            }
            CHECK(heed_top_k_is_empty(&selection));
        }
    }
    CHECK(partitioned_count > 0);
}

static void float_ranks_sort_as_their_floats(void) {
    const float values[] = {0, 1e-40f, 0.5f, 1, 1e30f, INFINITY};
    for (size_t i = 1; i < COUNT_OF(values); i++) {
        CHECK(heed_float_to_rank(values[i - 1]) < heed_float_to_rank(values[i]));
    }
    CHECK_EQUAL(heed_float_to_rank(-0.0f), 0);
}

typedef struct test_item {
    uint32_t id, priority;
} test_item;

static bool has_lower_priority(const void* context, const void* a, const void* b) {
    (void)context;
    return ((const test_item*)a)->priority < ((const test_item*)b)->priority;
}

static void record_index(void* indices, const void* item, uint32_t index) {
    ((uint32_t*)indices)[((const test_item*)item)->id] = index;
}

static void indexed_heap_tracks_items_through_random_edits(void) {
    test_item items[ID_COUNT] = {{0}};
    uint32_t indices[ID_COUNT] = {0}, priorities[ID_COUNT] = {0}, count = 0;
    bool is_present[ID_COUNT] = {false};
    heed_indexed_heap heap = {items, sizeof *items, indices, has_lower_priority, record_index};
    uint64_t state = 3;
    for (uint32_t step = 0; step < 5000; step++) {
        uint32_t id = generate_below(&state, ID_COUNT);
        test_item item = {id, generate_below(&state, 40)};
        priorities[id] = item.priority;
        if (!is_present[id]) {
            heed_indexed_heap_push(heap, &count, &item);
            is_present[id] = true;
        } else if (generate_below(&state, 2) == 0) {
            heed_indexed_heap_replace(heap, count, indices[id], &item);
        } else {
            heed_indexed_heap_remove(heap, &count, indices[id]);
            is_present[id] = false;
        }
        uint32_t expected_count = 0;
        for (uint32_t i = 0; i < ID_COUNT; i++) {
            if (is_present[i]) {
                CHECK(indices[i] < count && items[indices[i]].id == i && items[indices[i]].priority == priorities[i]);
                CHECK(indices[i] == 0 || items[(indices[i] - 1) / 2].priority <= priorities[i]);
                expected_count++;
            }
        }
        CHECK_EQUAL(count, expected_count);
    }
}

int main(void) {
    RUN(key_heap_pops_in_ascending_order);
    RUN(top_k_yields_every_key_in_order_for_any_k);
    RUN(float_ranks_sort_as_their_floats);
    RUN(indexed_heap_tracks_items_through_random_edits);
}
