// The members of a budget, in a dense array. A member is identified by its index in that array.
#pragma once

#include "base/sparse_set.h"
#include "heed/budget.h"
#include "world/ids.h"

typedef struct heed_member {
    heed_object_id id;
    /// A copy, which the change reader keeps up to date.
    uint64_t user_data;
} heed_member;

typedef struct heed_member_table {
    heed_member* items;
    /// By object slot, below `slot_capacity`: its member, or HEED_NONE.
    uint32_t* indices;
    /// Every array that is indexed by member has a spare element at `capacity`, which is used to swap two members.
    uint32_t count, capacity;
    uint32_t slot_capacity;
    /// The members whose earned or current tier is not the last in some channel.
    heed_sparse_set awake;
    /// Scratch memory for a set of slots or of members. It is empty between uses.
    heed_sparse_set scratch_set;
} heed_member_table;

/// Grows the arrays, but leaves `table->capacity` for the caller to set once all per-member arrays have grown.
heed_result heed_member_table_reserve(heed_member_table* table, heed_tracked_allocator* allocator, uint32_t capacity);
heed_result heed_member_table_reserve_slots(heed_member_table* table, heed_tracked_allocator* allocator,
                                            uint32_t slot_capacity);
void heed_member_table_release(heed_member_table* table, heed_tracked_allocator* allocator);

/// Returns HEED_NONE if the object is not a member.
static inline uint32_t heed_member_table_find(const heed_member_table* table, heed_object_id id) {
    if (id.slot >= table->slot_capacity) {
        return HEED_NONE;
    }
    uint32_t member = table->indices[id.slot];
    return member != HEED_NONE && table->items[member].id.generation == id.generation ? member : HEED_NONE;
}

/// Returns the member for `ids[index]`, which must have been validated.
static inline uint32_t heed_member_table_resolve(const heed_member_table* table, const heed_object_id* ids,
                                                 size_t index) {
    return table->indices[heed_object_at(ids, index).slot];
}

/// Fails unless all `count` ids are members.
heed_result heed_member_table_validate_ids(const heed_member_table* table, const heed_object_id* ids, uint32_t count);

/// The ids must be live, and their slots below `slot_capacity`.
bool heed_member_table_has_duplicate(heed_member_table* table, const heed_object_id* ids, uint32_t count);

/// Returns the first member from `member` on that is not awake. One must exist.
uint32_t heed_member_table_find_dormant(const heed_member_table* table, uint32_t member);

/// Renumbers a member in a set of members. `to` must not be in `set`.
static inline void heed_member_set_move(heed_sparse_set* set, uint32_t from, uint32_t to) {
    if (heed_sparse_remove(set, from)) {
        heed_sparse_add(set, to);
    }
}

/// Empties `set` into `keys`, in ascending order, and returns their count. For a set of slots, `members_by_slot` is the
/// table's `indices`, and the slots that have no member are omitted. Otherwise it is null.
HEED_INLINE uint32_t heed_member_set_drain(heed_sparse_set* set, const uint32_t* members_by_slot, uint64_t* keys) {
    uint32_t count = 0;
    // Each word is cleared as it is read, so that the set is scanned only once.
    for (uint32_t first = heed_sparse_next(set, 0); first != HEED_NONE; first = heed_sparse_next(set, first)) {
        for (uint64_t bits = set->words[first / 64]; bits != 0;) {
            uint32_t index = first / 64 * 64 + heed_pop_lowest_bit(&bits);
            if (members_by_slot == NULL || members_by_slot[index] != HEED_NONE) {
                keys[count++] = index;
            }
        }
        set->words[first / 64] = 0;
        set->summary[first / (64 * 64)] &= ~heed_bit(first / 64);
    }
    set->count = set->limit = 0;
    return count;
}

/// `to` must be free.
static inline void heed_member_table_move(heed_member_table* table, uint32_t from, uint32_t to) {
    table->items[to] = table->items[from];
    table->indices[table->items[to].id.slot] = to;
    heed_member_set_move(&table->awake, from, to);
}
