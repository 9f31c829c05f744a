#include "budget/member_table.h"

heed_result heed_member_table_reserve(heed_member_table* table, heed_tracked_allocator* allocator, uint32_t capacity) {
    HEED_TRY(heed_grow(allocator, &table->items, capacity + 1, sizeof *table->items, 0));
    return heed_sparse_reserve(allocator, &table->awake, capacity + 1);
}

heed_result heed_member_table_reserve_slots(heed_member_table* table, heed_tracked_allocator* allocator,
                                            uint32_t slot_capacity) {
    HEED_TRY(heed_grow(allocator, &table->indices, slot_capacity, sizeof *table->indices, 0xFF));
    HEED_TRY(heed_sparse_reserve(allocator, &table->scratch_set, slot_capacity));
    table->slot_capacity = heed_max(table->slot_capacity, slot_capacity);
    return HEED_OK;
}

void heed_member_table_release(heed_member_table* table, heed_tracked_allocator* allocator) {
    heed_release(allocator, table->items);
    heed_release(allocator, table->indices);
    heed_sparse_release(allocator, &table->awake);
    heed_sparse_release(allocator, &table->scratch_set);
}

heed_result heed_member_table_validate_ids(const heed_member_table* table, const heed_object_id* ids, uint32_t count) {
    HEED_REQUIRE(ids != NULL || count == 0, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    for (uint32_t i = 0; i < count; i++) {
        HEED_REQUIRE(heed_member_table_find(table, heed_object_at(ids, i)) != HEED_NONE, HEED_ERROR_NOT_A_MEMBER);
    }
    return HEED_OK;
}

bool heed_member_table_has_duplicate(heed_member_table* table, const heed_object_id* ids, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        heed_sparse_add(&table->scratch_set, heed_object_at(ids, i).slot);
    }
    bool has_duplicate = table->scratch_set.count < count;
    for (uint32_t i = 0; i < count; i++) {
        heed_sparse_remove(&table->scratch_set, heed_object_at(ids, i).slot);
    }
    return has_duplicate;
}

uint32_t heed_member_table_find_dormant(const heed_member_table* table, uint32_t member) {
    uint32_t word = member / 64;
    uint64_t dormant_bits = ~table->awake.words[word] & ~(heed_bit(member) - 1);
    while (dormant_bits == 0) {
        dormant_bits = ~table->awake.words[++word];
    }
    return word * 64 + heed_lowest_bit(dormant_bits);
}
