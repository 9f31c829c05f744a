#include "interest/interest.h"

#include "base/top_k.h"
#include "geometry/boxes.h"

void heed_sort_pair_keys(const heed_pair_kernels* kernels, uint64_t* keys, uint32_t count, uint64_t* sorted_keys) {
    enum {
        DIGIT_BITS = 9,
        DIGIT_MASK = (1 << DIGIT_BITS) - 1
    };
    if (count <= 1) {
        sorted_keys[0] = count > 0 ? keys[0] : 0;
        return;
    }
    if (count <= HEED_MAX_RANK_SORT) {
        kernels->sort_keys(keys, count, sorted_keys);
        return;
    }
    uint64_t differences = 0, *source = keys, *destination = sorted_keys;
    for (uint32_t i = 0; i < count; i++) {
        differences |= keys[i] ^ keys[0];
    }
    for (uint32_t shift = 32; shift < 64 && differences >> shift != 0; shift += DIGIT_BITS) {
        uint32_t starts[DIGIT_MASK + 1] = {0};
        for (uint32_t i = 0; i < count; i++) {
            starts[source[i] >> shift & DIGIT_MASK]++;
        }
        for (uint32_t digit = 0, total = 0; digit <= DIGIT_MASK; digit++) {
            total += starts[digit];
            starts[digit] = total - starts[digit];
        }
        for (uint32_t i = 0; i < count; i++) {
            destination[starts[source[i] >> shift & DIGIT_MASK]++] = source[i];
        }
        uint64_t* sorted = destination;
        destination = source;
        source = sorted;
    }
    if (source != sorted_keys) {
        memcpy(sorted_keys, source, count * sizeof *keys);
    }
}

void heed_ranking_begin(heed_ranking* ranking, const heed_interest* interest, const heed_observer_state* observer,
                        const float cutoffs[2], uint32_t limit) {
    // This is the documented priority, but for a constant factor.
    float far = interest->ranges.far > 1 / HEED_HUGE ? heed_min_float(interest->ranges.far, HEED_HUGE) : 0;
    ranking->interest = interest;
    ranking->observer = observer;
    ranking->urgency = (heed_urgency){.now = heed_interest_get_time(interest),
                                      .far = far,
                                      .offset = far > 0 ? far / 8 : 1,
                                      .cutoffs = {cutoffs[0], cutoffs[1]},
                                      .has_options = interest->objects.has_intervals || observer->has_weights};
    ranking->limit = limit;
    ranking->max_arrival_bytes = UINT32_MAX;
    ranking->due_count = ranking->counts[0] = ranking->counts[1] = 0;
}

static float get_send_key_priority(uint64_t key) {
    uint32_t bits = INT32_MAX - (uint32_t)(key >> 32);
    float priority;
    memcpy(&priority, &bits, sizeof priority);
    return priority;
}

/// Sorts the keys of one kind into `sorted_keys`, and keeps at most `limit`.
static void sort_ranked_keys(heed_ranking* ranking, heed_send_kind kind, uint64_t* sorted_keys) {
    uint64_t* keys = ranking->keys[kind];
    uint32_t count = ranking->counts[kind];
    if (count > ranking->limit) {
        count = heed_top_k_split(keys, count, ranking->limit);
    }
    // This makes equal priorities distinct, at the cost of their last seven bits.
    for (uint64_t i = 0; i < count && count <= HEED_MAX_RANK_SORT; i++) {
        keys[i] = (keys[i] & ~((uint64_t)(HEED_MAX_RANK_SORT - 1) << 32)) | i << 32;
    }
    heed_sort_pair_keys(ranking->interest->kernels, keys, count, sorted_keys);
    if (ranking->counts[kind] > ranking->limit) {
        ranking->counts[kind] = ranking->limit;
        ranking->urgency.cutoffs[kind] = get_send_key_priority(sorted_keys[ranking->limit - 1]);
    }
}

uint32_t heed_ranking_finish(heed_ranking* ranking, heed_send_kind kind, heed_ranked_pair* restrict pairs) {
    uint64_t keys[HEED_MAX_RANKED + HEED_CHUNK_PAIRS];
    sort_ranked_keys(ranking, kind, keys);
    heed_pair_columns columns = heed_interest_get_columns(ranking->interest, ranking->observer);
    for (uint32_t i = 0; i < ranking->counts[kind]; i++) {
        uint32_t pair = (uint32_t)keys[i];
        pairs[i].priority = get_send_key_priority(keys[i]);
        pairs[i].pair = pair;
        pairs[i].location = heed_pair_columns_get_location(&columns, pair);
        pairs[i].reported_band = heed_interest_report_band(ranking->interest, columns.bands[pair]);
    }
    return ranking->counts[kind];
}

void heed_ranking_add(heed_ranking* ranking, const heed_scan* scan, heed_index_list list, uint32_t first_subscription) {
    for (heed_send_kind kind = 0; kind < 2; kind++) {
        if (ranking->counts[kind] > HEED_MAX_RANKED) {
            uint64_t keys[HEED_MAX_RANKED + HEED_CHUNK_PAIRS];
            sort_ranked_keys(ranking, kind, keys);
            memcpy(ranking->keys[kind], keys, ranking->limit * sizeof keys[0]);
        }
    }
    heed_urgent_pairs urgent;
    ranking->interest->kernels->find_urgent(scan, list, &ranking->urgency, &urgent);
    ranking->due_count += urgent.due_count;
    const uint32_t* states = scan->columns.states;
    uint32_t update_count = ranking->counts[HEED_SEND_UPDATE], arrival_count = ranking->counts[HEED_SEND_ARRIVAL];
    for (uint32_t i = 0; i < urgent.count; i++) {
        uint32_t pair = heed_index_list_get_pair(list, urgent.indices[i]), state = states[pair];
        uint32_t is_arrival = (state & HEED_PAIR_ARRIVAL) != 0;
        float priority = urgent.priorities[urgent.indices[i]];
        if (HEED_UNLIKELY(state & HEED_PAIR_WEIGHTED)) {
            heed_object_id id = scan->blocks->records[heed_pair_columns_get_location(&scan->columns, pair)].id;
            priority *= heed_overrides_get(&ranking->observer->overrides, id.slot, &id).weight;
            if (priority <= ranking->urgency.cutoffs[is_arrival]) {
                continue;
            }
        }
        if (HEED_UNLIKELY(ranking->max_arrival_bytes < UINT32_MAX) && is_arrival &&
            scan->blocks->records[heed_pair_columns_get_location(&scan->columns, pair)].bytes[HEED_SEND_ARRIVAL] >
                ranking->max_arrival_bytes) {
            continue;
        }
        uint64_t key =
            heed_make_sort_key(INT32_MAX - heed_float_to_rank(priority), first_subscription * HEED_LANE_COUNT + pair);
        ranking->keys[HEED_SEND_UPDATE][update_count] = ranking->keys[HEED_SEND_ARRIVAL][arrival_count] = key;
        update_count += 1 - is_arrival;
        arrival_count += is_arrival;
    }
    ranking->counts[HEED_SEND_UPDATE] = update_count;
    ranking->counts[HEED_SEND_ARRIVAL] = arrival_count;
}
