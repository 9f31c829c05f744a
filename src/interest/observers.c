#include "interest/interest.h"

#include "base/sized.h"
#include "geometry/dvec3.h"
#include "world/ids.h"

void heed_observer_init(heed_observer* observer, size_t size) {
    heed_observer defaults = {.layers = HEED_ALL_LAYERS, .distance_scale = 1, .counts_for_budgets = 1};
    heed_write_sized(observer, size, &defaults, sizeof defaults);
}

heed_result heed_observers_reserve(heed_observers* observers, heed_tracked_allocator* allocator, uint32_t capacity) {
    HEED_TRY(heed_grow(allocator, &observers->slots.items, capacity, sizeof(heed_slot), 0));
    HEED_TRY(heed_grow(allocator, &observers->items, capacity, sizeof *observers->items, 0));
    if (observers->ranked_lists != NULL) {
        HEED_TRY(heed_grow(allocator, &observers->ranked_lists, capacity, sizeof *observers->ranked_lists, 0));
    }
    HEED_TRY(heed_list_reserve(allocator, &observers->order, 2 * capacity - observers->order.count,
                               sizeof(heed_cell_entry)));
    observers->slots.capacity = capacity;
    return HEED_OK;
}

void heed_observers_release(heed_observers* observers, heed_tracked_allocator* allocator) {
    for (uint32_t slot = 0; slot < observers->slots.count; slot++) {
        heed_release(allocator, observers->items[slot].overrides.items);
    }
    heed_release(allocator, observers->slots.items);
    heed_release(allocator, observers->items);
    heed_release(allocator, observers->ranked_lists);
    heed_release(allocator, observers->order.items);
}

static heed_result check_observer_settings(const heed_interest* interest, const heed_observer* observer) {
    HEED_REQUIRE(heed_vec3_is_finite(observer->position), HEED_ERROR_NOT_FINITE);
    HEED_TRY(heed_check_distance_scale(observer->distance_scale));
    HEED_REQUIRE(observer->ignore_axis <= HEED_AXIS_Z, HEED_ERROR_UNKNOWN_OPTION);
    HEED_REQUIRE(heed_same_object(observer->target, (heed_object_id){0}) ||
                     heed_world_has_object(interest->change_set.world, observer->target),
                 HEED_ERROR_NO_SUCH_OBJECT);
    return HEED_OK;
}

static void follow_observer_target(const heed_interest* interest, heed_observer* observer) {
    if (!heed_world_has_object(interest->change_set.world, observer->target)) {
        observer->target = (heed_object_id){0};
        return;
    }
    uint32_t slot = observer->target.slot;
    observer->position = heed_change_set_get_center(&interest->change_set, slot);
    observer->instance = slot < interest->change_set.slot_capacity ? interest->objects.infos[slot].instance : 0;
}

heed_result heed_interest_add_observer(heed_interest* interest, const heed_observer* observer, heed_observer_id* id) {
    HEED_READ_SIZED(heed_observer, observer);
    HEED_TRY(heed_interest_check(interest));
    HEED_REQUIRE(id != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(check_observer_settings(interest, observer));
    heed_observers* observers = &interest->observers;
    HEED_REQUIRE(observers->count < HEED_MAX_OBSERVERS, HEED_ERROR_TOO_MANY_OBSERVERS);
    uint32_t capacity;
    HEED_TRY(heed_slots_compute_capacity(&observers->slots, 1, &capacity));
    HEED_TRY(heed_observers_reserve(observers, &interest->allocator, capacity));

    heed_id acquired = heed_slots_acquire(&observers->slots);
    if (acquired.slot == observers->order.count) {
        ((heed_cell_entry*)observers->order.items)[observers->order.count++].index = acquired.slot;
    }
    heed_observer_state* added = &observers->items[acquired.slot];
    *added = (heed_observer_state){.settings = *observer, .phase = HEED_OBSERVER_PRESENT, .must_resolve_all = true};
    // This gives it a position even if its target is removed before the next update.
    follow_observer_target(interest, &added->settings);
    observers->count++;
    *id = (heed_observer_id){acquired.slot, acquired.generation};
    return HEED_OK;
}

heed_result heed_interest_set_observer(heed_interest* interest, heed_observer_id id, const heed_observer* observer) {
    HEED_READ_SIZED(heed_observer, observer);
    HEED_TRY(heed_interest_check_observer(interest, id));
    HEED_TRY(check_observer_settings(interest, observer));
    interest->observers.items[id.slot].settings = *observer;
    follow_observer_target(interest, &interest->observers.items[id.slot].settings);
    return HEED_OK;
}

heed_result heed_interest_get_observer(const heed_interest* interest, heed_observer_id id, heed_observer* observer) {
    HEED_TRY(heed_interest_check_observer(interest, id));
    HEED_TRY(HEED_CHECK_SIZED(observer));
    heed_observer result = interest->observers.items[id.slot].settings;
    // A target that has been removed reads as null, so that the result can be set again without an error.
    if (!heed_world_has_object(interest->change_set.world, result.target)) {
        result.target = (heed_object_id){0};
    }
    return HEED_WRITE_SIZED(observer, result);
}

static heed_vec3 load_observer_position(const heed_vec3* positions, size_t index, size_t stride) {
    heed_vec3 position;
    memcpy(&position, (const char*)positions + index * stride, sizeof position);
    return position;
}

heed_result heed_interest_move_observers(heed_interest* interest, const heed_observer_id* ids,
                                         const heed_vec3* positions, uint32_t count, size_t stride) {
    HEED_TRY(heed_interest_check(interest));
    HEED_TRY(heed_check_strided(positions, count, stride, sizeof *positions));
    HEED_TRY(heed_slots_check(&interest->observers.slots, ids, count, HEED_ERROR_NO_SUCH_OBSERVER));
    for (uint32_t i = 0; i < count; i++) {
        HEED_REQUIRE(heed_vec3_is_finite(load_observer_position(positions, i, stride)), HEED_ERROR_NOT_FINITE);
    }
    for (uint32_t i = 0; i < count; i++) {
        heed_observer* observer = &interest->observers.items[heed_load_id(ids, i).slot].settings;
        observer->position = load_observer_position(positions, i, stride);
        observer->target = (heed_object_id){0};
    }
    return HEED_OK;
}

heed_result heed_interest_remove_observer(heed_interest* interest, heed_observer_id id) {
    HEED_TRY(heed_interest_check_observer(interest, id));
    HEED_ASSERT_OK(heed_slots_invalidate(&interest->observers.slots, &id, 1));
    heed_observer_state* observer = &interest->observers.items[id.slot];
    // With no layers and no pins, its set empties as any other's would.
    heed_release(&interest->allocator, observer->overrides.items);
    observer->overrides = (heed_list){0};
    observer->settings.layers = 0;
    observer->must_resolve_all = true;
    observer->phase = HEED_OBSERVER_LEAVING;
    interest->observers.count--;
    return HEED_OK;
}

void heed_observers_shift(heed_observers* observers, heed_vec3 offset) {
    for (uint32_t slot = 0; slot < observers->slots.count; slot++) {
        heed_vec3* position = &observers->items[slot].settings.position;
        heed_vec3 shifted = {position->x + offset.x, position->y + offset.y, position->z + offset.z};
        if (heed_vec3_is_finite(shifted)) {
            *position = shifted;
        }
    }
}

// ---- Before an update's scan ----

static void update_observer_viewpoint(const heed_interest* interest, heed_observer_state* observer) {
    const heed_observer* settings = &observer->settings;
    heed_viewpoint* viewpoint = &observer->viewpoint;
    observer->must_resolve_all |= interest->is_unfinished || observer->layers != settings->layers ||
                                  observer->max_objects != settings->max_objects ||
                                  viewpoint->instance != settings->instance;
    bool is_invalid = observer->must_resolve_all || interest->grid.are_searches_stale ||
                      viewpoint->scale != settings->distance_scale || viewpoint->ignored_axis != settings->ignore_axis;
    double displacement = 1.001 * heed_vec3_measure_distance(settings->position, viewpoint->position);
    // A limit needs every distance in every update.
    bool is_bounded = !is_invalid && settings->max_objects == 0 && displacement < HEED_HUGE;
    observer->displacement = is_bounded ? (float)displacement : INFINITY;
    observer->must_search = is_invalid || heed_vec3_measure_distance(settings->position, observer->anchor) >
                                              heed_grid_get_search_margin(&interest->grid);
    if (observer->must_search) {
        observer->anchor = settings->position;
    }
    *viewpoint =
        (heed_viewpoint){settings->position, settings->distance_scale, settings->ignore_axis, settings->instance};
    observer->layers = settings->layers;
    observer->max_objects = settings->max_objects;
}

static void sort_observers_by_cell(heed_interest* interest) {
    enum {
        /// Its cells are a few times an ordinary object's range.
        ORDER_CLASS = 5
    };
    heed_observers* observers = &interest->observers;
    heed_cell_entry* entries = observers->order.items;
    for (uint32_t i = 0; i < observers->order.count; i++) {
        const heed_viewpoint* viewpoint = &observers->items[entries[i].index].viewpoint;
        entries[i].key =
            heed_grid_make_key(&interest->grid, viewpoint->instance, ORDER_CLASS, false, viewpoint->position);
    }
    heed_sort_cell_entries(&observers->order);
    observers->search_count = 0;
}

void heed_observers_prepare(heed_interest* interest) {
    heed_observers* observers = &interest->observers;
    for (uint32_t slot = 0; slot < observers->slots.count; slot++) {
        heed_observer_state* observer = &observers->items[slot];
        if (observer->phase == HEED_OBSERVER_GONE) {
            observer->phase = HEED_OBSERVER_FREE;
            heed_slots_recycle(&observers->slots, slot);
        }
        observer->change_count = observer->event_count = 0;
        observer->progress = observer->phase == HEED_OBSERVER_FREE ? HEED_OBSERVER_UPDATED : HEED_OBSERVER_WAITING;
        if (observer->phase != HEED_OBSERVER_FREE) {
            follow_observer_target(interest, &observer->settings);
            update_observer_viewpoint(interest, observer);
            observers->search_count += observer->must_search;
        }
    }
    if (observers->search_count >= heed_max(observers->count, 1)) {
        sort_observers_by_cell(interest);
    }
}
