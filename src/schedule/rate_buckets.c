#include "schedule/rate_buckets.h"

#include "base/assert.h"
#include "base/bitset.h"

heed_result heed_rate_validate(heed_rate rate) {
    bool is_off = rate.period_ns == 0 && rate.period_frames == 0;
    HEED_REQUIRE(rate.period_ns == 0 || rate.period_frames == 0, HEED_ERROR_TWO_PERIODS);
    HEED_REQUIRE(rate.period_ns <= HEED_MAX_PERIOD_NS, HEED_ERROR_TIME_TOO_LONG);
    HEED_REQUIRE(is_off || (rate.max_stretch >= 1 && rate.max_stretch <= HEED_MAX_STRETCH), HEED_ERROR_STRETCH);
    return HEED_OK;
}

heed_rate heed_rate_load(const heed_rate* rates, size_t index, size_t stride) {
    heed_rate rate;
    memcpy(&rate, (const char*)rates + index * stride, sizeof rate);
    return rate;
}

/// In frames or microseconds, and below 2^32. 0 is off.
static int64_t rate_get_period(heed_rate rate) {
    return rate.period_frames + (int64_t)((rate.period_ns + 999) / 1000);
}

/// Orders the rates of one priority.
static int64_t rate_make_sort_key(heed_rate rate) {
    return (rate_get_period(rate) * 2 + (rate.period_ns > 0)) * (HEED_MAX_STRETCH + 1) + rate.max_stretch;
}

static bool rate_precedes(heed_rate a, heed_rate b) {
    return a.priority != b.priority ? a.priority > b.priority : rate_make_sort_key(a) < rate_make_sort_key(b);
}

/// Where in `order` the rate's bucket is, or belongs.
static uint32_t rate_buckets_find_rank(const heed_rate_buckets* buckets, heed_rate rate) {
    uint32_t low = 0;
    for (uint32_t high = buckets->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (rate_precedes(buckets->items[buckets->order[middle]].rate, rate)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t heed_rate_buckets_find(const heed_rate_buckets* buckets, heed_rate rate) {
    if (rate_get_period(rate) == 0) {
        return HEED_NO_BUCKET;
    }
    uint32_t rank = rate_buckets_find_rank(buckets, rate);
    HEED_ASSERT(rank < buckets->count && !rate_precedes(rate, buckets->items[buckets->order[rank]].rate));
    return buckets->order[rank];
}

heed_result heed_rate_buckets_reserve(heed_tracked_allocator* allocator, heed_rate_buckets* buckets,
                                      uint32_t capacity) {
    HEED_TRY(heed_grow(allocator, &buckets->items, capacity, sizeof *buckets->items, 0));
    HEED_TRY(heed_grow(allocator, &buckets->order, capacity, sizeof *buckets->order, 0));
    for (; buckets->capacity < capacity; buckets->capacity++) {
        buckets->order[buckets->capacity] = (uint16_t)buckets->capacity;
    }
    return HEED_OK;
}

void heed_rate_bucket_reset(heed_rate_bucket* bucket) {
    heed_rate rate = bucket->rate;
    uint32_t shift = 0;
    while (rate_get_period(rate) * rate.max_stretch >> shift > INT32_MAX) {
        shift++;
    }
    int64_t period = rate_get_period(rate) >> shift, max_wait = period * rate.max_stretch;
    // Steps of the golden ratio keep small buckets from all earning their ticks in the same frames.
    uint32_t phase = ((uint32_t)rate_make_sort_key(rate) + (uint32_t)rate.priority) * 0x9E3779B9u >> 16;
    *bucket = (heed_rate_bucket){.rate = rate,
                                 .cost_class = bucket->cost_class,
                                 .shift = shift,
                                 .period = (uint32_t)period,
                                 .max_wait = (uint32_t)max_wait,
                                 .heads = {HEED_NONE, HEED_NONE, HEED_NONE},
                                 .credit = period * phase >> 16,
                                 .min_rate_credit = max_wait * phase >> 16,
                                 .throttled_at = INT64_MIN / 2,
                                 .interval = (uint32_t)period};
}

static heed_result rate_buckets_register_rate(heed_tracked_allocator* allocator, heed_rate_buckets* buckets,
                                              heed_rate rate) {
    HEED_TRY(heed_rate_validate(rate));
    uint32_t rank = rate_buckets_find_rank(buckets, rate);
    if (rate_get_period(rate) == 0 ||
        (rank < buckets->count && !rate_precedes(rate, buckets->items[buckets->order[rank]].rate))) {
        return HEED_OK;
    }
    HEED_REQUIRE(buckets->count < HEED_MAX_RATES, HEED_ERROR_TOO_MANY_RATES);
    if (buckets->count == buckets->capacity) {
        HEED_TRY(heed_rate_buckets_reserve(allocator, buckets, 2 * buckets->capacity));
    }
    uint16_t bucket = buckets->order[buckets->count];
    memmove(buckets->order + rank + 1, buckets->order + rank, (buckets->count++ - rank) * sizeof *buckets->order);
    buckets->order[rank] = bucket;
    buckets->items[bucket] = (heed_rate_bucket){.rate = rate};
    return HEED_OK;
}

heed_result heed_rate_buckets_register(heed_tracked_allocator* allocator, heed_rate_buckets* buckets,
                                       const heed_rate* rates, uint32_t count, size_t stride) {
    HEED_REQUIRE(rates != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_check_stride(stride, sizeof *rates));
    if (stride == 0) {
        count = heed_min(count, 1);
    }
    if (count > buckets->capacity - buckets->count) {
        heed_rate_buckets_drop_empty(buckets);
    }
    for (uint32_t i = 0; i < count; i++) {
        HEED_TRY(rate_buckets_register_rate(allocator, buckets, heed_rate_load(rates, i, stride)));
    }
    return HEED_OK;
}

void heed_rate_buckets_drop_empty(heed_rate_buckets* buckets) {
    uint32_t retained_count = 0;
    for (uint32_t rank = 0; rank < buckets->count; rank++) {
        uint16_t bucket = buckets->order[rank];
        if (buckets->items[bucket].task_count > 0) {
            buckets->order[rank] = buckets->order[retained_count];
            buckets->order[retained_count++] = bucket;
        }
    }
    buckets->count = retained_count;
}
