// Listing an observer's objects, and an object's observers.
#include "interest/interest.h"

#include "base/sized.h"

static void write_query_result(void* array, uint32_t index, const void* value, size_t size) {
    if (array != NULL) {
        memcpy((char*)array + index * size, value, size);
    }
}

static bool is_member_in_bands(const heed_interest* interest, heed_state band, uint32_t min_band, uint32_t max_band) {
    uint32_t reported_band = heed_interest_report_band(interest, band);
    return heed_state_is_visible(band) && min_band <= reported_band && reported_band <= max_band;
}

heed_result heed_interest_query(const heed_interest* interest, heed_observer_id observer, heed_filter filter,
                                heed_page* page) {
    HEED_TRY(heed_interest_check_observer(interest, observer));
    HEED_TRY(heed_interest_check_finished(interest));
    HEED_TRY(heed_check_filter(&filter));
    HEED_TRY(HEED_CHECK_SIZED(page));
    HEED_REQUIRE(page->size >= offsetof(heed_page, cursor) + sizeof page->cursor, HEED_ERROR_STRUCT_SIZE);
    // A cursor has the update's number, and then the observer's slot and the next pair.
    uint32_t pair = 0;
    if (page->cursor[0] != 0) {
        HEED_REQUIRE(page->cursor[0] == interest->update_count && page->cursor[1] >> 32 == observer.slot,
                     HEED_ERROR_STALE_CURSOR);
        pair = (uint32_t)page->cursor[1];
    }
    page->count = page->has_more = 0;
    page->cursor[0] = page->cursor[1] = 0;
    const heed_observer_state* state = &interest->observers.items[observer.slot];
    heed_pair_columns columns = heed_interest_get_columns(interest, state);
    for (uint32_t end = filter.visibility != HEED_HIDDEN ? state->subscriptions.count * HEED_LANE_COUNT : 0; pair < end;
         pair++) {
        uint32_t location = heed_pair_columns_get_location(&columns, pair);
        if (!is_member_in_bands(interest, columns.bands[pair], filter.min_band, filter.max_band) ||
            !heed_blocks_is_live(&interest->blocks, location) ||
            (page->layers != HEED_ALL_LAYERS &&
             (heed_blocks_get_layers(&interest->blocks, location) & page->layers) == 0)) {
            continue;
        }
        if (page->count == page->capacity) {
            page->has_more = true;
            page->cursor[0] = interest->update_count;
            page->cursor[1] = (uint64_t)observer.slot << 32 | pair;
            break;
        }
        const heed_object_record* record = &interest->blocks.records[location];
        write_query_result(page->slots, page->count, &record->id.slot, sizeof *page->slots);
        write_query_result(page->ids, page->count, &record->id, sizeof *page->ids);
        write_query_result(page->user_data, page->count++, &record->user_data, sizeof *page->user_data);
    }
    return HEED_OK;
}

heed_result heed_interest_list_observers(const heed_interest* interest, heed_object_id id, uint32_t max_band,
                                         heed_observer_id* observers, uint32_t capacity, uint32_t* count) {
    enum {
        WINDOW_WORDS = 128,
        WINDOW_SLOTS = 64 * WINDOW_WORDS
    };
    HEED_TRY(heed_interest_check(interest));
    HEED_TRY(heed_interest_check_finished(interest));
    HEED_REQUIRE(count != NULL && (observers != NULL || capacity == 0), HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(heed_world_has_object(interest->change_set.world, id), HEED_ERROR_NO_SUCH_OBJECT);
    const heed_slots* slots = &interest->observers.slots;
    uint32_t location = heed_interest_get_location(interest, id.slot), found_count = 0;
    // A block's subscriptions are in no order, so they are sorted in a bitmap, one window of slots at a time.
    for (uint32_t first = 0, next_first = HEED_NONE; first < slots->count; first = next_first, next_first = HEED_NONE) {
        uint64_t words[WINDOW_WORDS];
        uint32_t word_count = heed_min(heed_divide_up(slots->count - first, 64), WINDOW_WORDS);
        memset(words, 0, word_count * sizeof words[0]);
        HEED_FOR_EACH_SUBSCRIPTION(subscription, &interest->subscriptions, &interest->blocks, location) {
            uint32_t slot = interest->subscriptions.nodes[subscription].observer;
            heed_state band = heed_interest_get_band(interest, subscription, location);
            if (slot >= first + WINDOW_SLOTS) {
                next_first = heed_min(next_first, slot);
            } else if (slot >= first && is_member_in_bands(interest, band, 0, max_band)) {
                words[(slot - first) / 64] |= heed_bit(slot - first);
            }
        }
        for (uint32_t word = 0; word < word_count; word++) {
            while (words[word] != 0) {
                uint32_t slot = first + word * 64 + heed_pop_lowest_bit(&words[word]);
                heed_observer_id observer = {slot, slots->items[slot].generation};
                if (heed_interest_check_observer(interest, observer) == HEED_OK) {
                    write_query_result(found_count < capacity ? observers : NULL, found_count, &observer,
                                       sizeof observer);
                    found_count++;
                }
            }
        }
    }
    *count = found_count;
    return HEED_OK;
}
