// Moving objects by id. A batch is taken as runs of objects that lie one after another in storage, so that it needs one
// look-up and one copy for each run.
#include "base/sized.h"
#include "world/bounds.h"
#include "world/capacity.h"
#include "world/tree/reorder.h"
#include "world/tree/tree.h"

enum {
    MOVE_STACK_RUNS = 256,
    /// How many scattered objects ahead to prefetch.
    MOVE_PREFETCH_DISTANCE = 24,
};

typedef struct object_run {
    uint32_t location, length;
} object_run;

/// The next part of a batch.
typedef struct move_run_list {
    uint32_t count, object_count;
    /// How many of the objects are boxes now.
    uint32_t box_count;
    uint32_t capacity;
    object_run* items;
} move_run_list;

/// Borrows the largest scratch memory at hand. If the list holds the whole batch, each id is looked up only once, and
/// not once to check it and again to move it.
static move_run_list make_run_list(const heed_world* world, object_run on_stack[MOVE_STACK_RUNS]) {
    void* scratch;
    size_t capacity = heed_event_list_get_scratch(&world->events, &scratch) / sizeof(object_run);
    return capacity > MOVE_STACK_RUNS ? (move_run_list){.capacity = (uint32_t)capacity, .items = scratch}
                                      : (move_run_list){.capacity = MOVE_STACK_RUNS, .items = on_stack};
}

/// How many of the ids, from the first, match the objects stored from `index` on.
static uint32_t count_matching_ids(const heed_store* store, uint32_t index, const heed_object_id* ids, uint32_t count) {
    uint32_t matched = 0;
    for (uint32_t position = index; matched < count && position / HEED_BLOCK < store->block_capacity;
         position = index + matched) {
        uint64_t holes = ~store->blocks[position / HEED_BLOCK].live >> position % HEED_BLOCK;
        uint32_t length =
            heed_min(count - matched, holes != 0 ? heed_lowest_bit(holes) : HEED_BLOCK - position % HEED_BLOCK);
        if (memcmp(store->ids + position, (const char*)ids + matched * sizeof *ids, length * sizeof *ids) != 0) {
            for (; heed_same_object(store->ids[position], heed_object_at(ids, matched)); position++) {
                matched++;
            }
            break;
        }
        matched += length;
        if (holes != 0) {
            break;
        }
    }
    return matched;
}

/// Checks ids and turns them into runs, until they end or the list is full.
static heed_result find_move_runs(const heed_world* world, const heed_object_id* ids, uint32_t count,
                                  move_run_list* list) {
    const heed_slots slots = world->slots;
    object_run* runs = list->items;
    uint32_t capacity = list->capacity, run_count = 0, box_count = 0, i = 0, next_location = HEED_NONE;
    while (i < count && run_count < capacity) {
        HEED_PREFETCH(&slots.items[heed_min(
            heed_object_at(ids, heed_min(i + 2 * MOVE_PREFETCH_DISTANCE, count - 1)).slot, slots.count)]);
        heed_id id = heed_load_id(ids, i);
        HEED_REQUIRE(!HEED_UNLIKELY(!heed_slots_has(&slots, id)), HEED_ERROR_NO_SUCH_OBJECT);
        uint32_t location = slots.items[id.slot].location, length = 1;
        if (location != next_location || run_count == 0) {
            runs[run_count++] = (object_run){location, 1};
        } else {
            // Two neighbours suggest a longer run, so it is worth reading the store's ids. For scattered objects that
            // would be a wasted cache miss.
            length += count_matching_ids(
                &world->stores[heed_location_get_shape(location)], heed_location_get_index(location) + 1,
                (const heed_object_id*)((const char*)ids + (i + 1) * sizeof *ids), count - i - 1);
            runs[run_count - 1].length += length;
        }
        next_location = location + 2 * length;
        box_count += heed_location_get_shape(location) * length;
        i += length;
    }
    list->count = run_count;
    list->object_count = i;
    list->box_count = box_count;
    return HEED_OK;
}

static const heed_object_id* offset_object_ids(const heed_object_id* ids, uint32_t first) {
    return (const heed_object_id*)((const char*)ids + first * sizeof *ids);
}

// ---- Writing ----

/// An object with any of these flags is resting or on its way to rest, so a move must check whether its bounds really
/// change.
#define RESTING_FLAGS (HEED_FLAG_IDLE | HEED_FLAG_IN_TREE)

HEED_INLINE void write_object_bounds(heed_store* store, uint32_t index, const char* bounds, size_t size) {
    char* stored = store->bounds + index * size;
    uint8_t flags = store->flags[index];
    if (!(flags & RESTING_FLAGS)) {
        memcpy(stored, bounds, size);
    } else if (memcmp(stored, bounds, size) != 0) {
        memcpy(stored, bounds, size);
        if (flags & HEED_FLAG_IN_TREE) {
            heed_tree_mark_moved(store, index);
        } else {
            store->flags[index] = flags & (uint8_t)~HEED_FLAG_IDLE;
        }
    }
}

static bool has_resting_flags(const uint8_t flags[HEED_BLOCK]) {
    uint64_t words[HEED_BLOCK / 8], all = 0;
    memcpy(words, flags, sizeof words);
    HEED_UNROLL
    for (size_t i = 0; i < HEED_BLOCK / 8; i++) {
        all |= words[i];
    }
    return (all & RESTING_FLAGS * 0x0101010101010101u) != 0;
}

HEED_INLINE void write_run_bounds(heed_store* store, uint32_t index, uint32_t length, const char* bounds, size_t stride,
                                  size_t size) {
    for (uint32_t end = index + length; index < end;) {
        uint32_t bulk_end = index;
        while (stride == size && bulk_end < end &&
               !has_resting_flags(store->flags + bulk_end / HEED_BLOCK * HEED_BLOCK)) {
            bulk_end = heed_min(end, (bulk_end / HEED_BLOCK + 1) * HEED_BLOCK);
        }
        memcpy(store->bounds + index * size, bounds, (bulk_end - index) * size);
        bounds += (bulk_end - index) * stride;
        index = bulk_end;
        for (uint32_t stop = heed_min(end, (index / HEED_BLOCK + 1) * HEED_BLOCK); index < stop; bounds += stride) {
            write_object_bounds(store, index++, bounds, size);
        }
    }
}

HEED_INLINE void write_run_list_bounds(heed_store* store, const move_run_list* list, const char* bounds, size_t stride,
                                       size_t size) {
    bool has_leaves = store->resting_count > 0;
    const object_run* runs = list->items;
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        uint32_t ahead = heed_location_get_index(runs[heed_min(i + MOVE_PREFETCH_DISTANCE, count - 1)].location);
        HEED_PREFETCH(store->bounds + ahead * size);
        HEED_PREFETCH(store->flags + ahead);
        if (has_leaves) {
            HEED_PREFETCH(&store->blocks[ahead / HEED_BLOCK]);
            // Only an object that will be queued to leave a tree needs its id. By now its flags are in cache.
            uint32_t nearer =
                heed_location_get_index(runs[heed_min(i + MOVE_PREFETCH_DISTANCE / 2, count - 1)].location);
            if (store->flags[nearer] & HEED_FLAG_IN_TREE && store->forest.moved_count < store->forest.moved_capacity) {
                HEED_PREFETCH(&store->ids[nearer]);
            }
        }
        object_run next = runs[i];
        if (next.length == 1) {
            write_object_bounds(store, heed_location_get_index(next.location), bounds, size);
        } else {
            write_run_bounds(store, heed_location_get_index(next.location), next.length, bounds, stride, size);
        }
        bounds += next.length * stride;
    }
}

static void record_run_list_moves(heed_store* store, const move_run_list* list) {
    for (uint32_t i = 0; i < list->count && store->move_log.is_recording; i++) {
        heed_reorder_record_moves(store, heed_location_get_index(list->items[i].location), list->items[i].length);
    }
}

// ---- The calls ----

/// Takes the objects that have the other shape to the store of `shape`. Their bounds are still to be set.
static heed_result change_shapes(heed_world* world, const heed_object_id* ids, uint32_t count, heed_shape shape,
                                 uint32_t changing_count) {
    heed_store* store = &world->stores[shape];
    for (uint32_t i = 0; i < count; i++) {
        heed_object_ref old = heed_world_locate(world, heed_object_at(ids, i));
        HEED_REQUIRE(old.store == store || old.store->blocks[old.index / HEED_BLOCK].kind != HEED_BLOCK_ROWS,
                     HEED_ERROR_ROW_SHAPE);
    }
    HEED_TRY(heed_world_reserve_objects(world, shape, changing_count, 0));
    for (uint32_t i = 0; i < count; i++) {
        heed_object_ref old = heed_world_locate(world, heed_object_at(ids, i));
        if (old.store != store) {
            uint32_t index = heed_store_find_dynamic_index(store);
            heed_store_copy(store, index, old.store, old.index);
            heed_store_release_index(old.store, old.index);
            store->flags[index] &= (uint8_t)~HEED_FLAG_IDLE;
        }
    }
    world->revision++;
    return HEED_OK;
}

HEED_INLINE heed_result move_world_objects(heed_world* world, const heed_object_id* ids, heed_shape shape,
                                           const char* bounds, uint32_t count, size_t stride) {
    HEED_REQUIRE(world != NULL && (count == 0 || (ids != NULL && bounds != NULL)), HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    HEED_TRY(heed_check_stride(stride, heed_shape_size(shape)));
    object_run on_stack[MOVE_STACK_RUNS];
    move_run_list list = make_run_list(world, on_stack);
    uint32_t box_count = 0;
    for (uint32_t done = 0; done < count; done += list.object_count) {
        HEED_TRY(find_move_runs(world, offset_object_ids(ids, done), count - done, &list));
        box_count += list.box_count;
    }
    HEED_TRY(heed_check_all_bounds(world->kernels, shape, bounds, count, stride));
    uint32_t changing_count = shape == HEED_SHAPE_SPHERE ? box_count : count - box_count;
    if (changing_count > 0) {
        HEED_TRY(change_shapes(world, ids, count, shape, changing_count));
        list = make_run_list(world, on_stack);
    }

    for (uint32_t done = 0; done < count; done += list.object_count) {
        if (list.object_count < count) {
            HEED_ASSERT_OK(find_move_runs(world, offset_object_ids(ids, done), count - done, &list));
        }
        write_run_list_bounds(&world->stores[shape], &list, bounds + done * stride, stride, heed_shape_size(shape));
        record_run_list_moves(&world->stores[shape], &list);
    }
    return HEED_OK;
}

heed_result heed_world_move_spheres(heed_world* world, const heed_object_id* ids, const heed_sphere* spheres,
                                    uint32_t count, size_t stride) {
    return move_world_objects(world, ids, HEED_SHAPE_SPHERE, (const char*)spheres, count, stride);
}

heed_result heed_world_move_boxes(heed_world* world, const heed_object_id* ids, const heed_box* boxes, uint32_t count,
                                  size_t stride) {
    return move_world_objects(world, ids, HEED_SHAPE_BOX, (const char*)boxes, count, stride);
}

/// Many games move their objects one at a time, so the usual case skips what batches need.
HEED_INLINE heed_result move_single_object(heed_world* world, heed_object_id id, heed_shape shape, const char* bounds) {
    if (!heed_world_has_object(world, id) || heed_world_locate(world, id).store->shape != shape) {
        return shape == HEED_SHAPE_SPHERE ? heed_world_move_spheres(world, &id, (const heed_sphere*)bounds, 1, 0)
                                          : heed_world_move_boxes(world, &id, (const heed_box*)bounds, 1, 0);
    }
    HEED_TRY(heed_check_bounds(shape, bounds));
    heed_store* store = &world->stores[shape];
    uint32_t index = heed_world_locate(world, id).index;
    write_object_bounds(store, index, bounds, heed_shape_size(shape));
    if (HEED_UNLIKELY(store->move_log.is_recording)) {
        heed_reorder_record_moves(store, index, 1);
    }
    return HEED_OK;
}

heed_result heed_world_move_sphere(heed_world* world, heed_object_id id, heed_sphere sphere) {
    return move_single_object(world, id, HEED_SHAPE_SPHERE, (const char*)&sphere);
}

heed_result heed_world_move_box(heed_world* world, heed_object_id id, heed_box box) {
    return move_single_object(world, id, HEED_SHAPE_BOX, (const char*)&box);
}
