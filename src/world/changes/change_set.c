#include "geometry/dvec3.h"
#include "world/world.h"

void heed_change_set_open(heed_change_set* change_set) {
    change_set->next = change_set->world->changes.first;
    change_set->world->changes.first = change_set;
}

void heed_change_set_close(heed_change_set* change_set) {
    if (change_set->world != NULL) {
        heed_change_set** link = &change_set->world->changes.first;
        while (*link != change_set) {
            link = &(*link)->next;
        }
        *link = change_set->next;
        if (change_set->observers != NULL) {
            heed_change_set_set_counting(change_set, false);
        }
        heed_change_set_mark_links_changed(change_set);
        change_set->world = NULL;
    }
}

void heed_change_set_add_near(heed_change_set* change_set) {
    heed_change_registry_mark_near(&change_set->world->changes, change_set->world->stores, change_set);
}

const heed_profiler* heed_change_set_get_profiler(const heed_change_set* change_set) {
    return &change_set->world->profiler;
}

// ---- Links ----

void heed_change_set_mark_links_changed(heed_change_set* change_set) {
    change_set->world->changes.link_revision++;
}

uint64_t heed_change_set_get_link_revision(const heed_change_set* change_set) {
    return change_set->world->changes.link_revision;
}

void heed_change_set_visit_links(const heed_change_set* change_set, heed_link_visitor* visit, void* context) {
    for (const heed_change_set* other = change_set->world->changes.first; other != NULL; other = other->next) {
        if (other->visit_links != NULL) {
            other->visit_links(other, visit, context);
        }
    }
}

// ---- Observers ----

bool heed_change_set_can_observe(const heed_world* world) {
    uint32_t count = 0;
    for (const heed_change_set* change_set = world->changes.first; change_set != NULL; change_set = change_set->next) {
        count += change_set->observers != NULL;
    }
    return count < HEED_MAX_OBSERVER_SOURCES;
}

bool heed_change_set_has_band_readers(const heed_change_set* change_set) {
    const heed_change_set* other = change_set->world->changes.first;
    while (other != NULL && other->observers != NULL) {
        other = other->next;
    }
    return other != NULL;
}

void heed_change_set_set_counting(heed_change_set* change_set, bool is_counting) {
    uint32_t counts = is_counting ? HEED_COUNTS_DISTANCE : HEED_COUNTS_NONE;
    if (change_set->observers->view.counts != counts) {
        change_set->observers->view.counts = counts;
        change_set->world->changes.counting_views.revision++;
        heed_change_registry_list_observers(&change_set->world->changes);
        heed_change_registry_mark_observers(&change_set->world->changes, change_set, change_set->world->slots.count);
    }
}

void heed_change_set_set_band(heed_change_set* change_set, uint32_t slot, uint8_t band) {
    uint32_t old = heed_change_set_get_observed_band(change_set, slot);
    change_set->observers->bands[slot] = band;
    if (heed_change_set_is_counting(change_set) && old != heed_change_set_get_observed_band(change_set, slot)) {
        heed_change_registry_mark_band_change(&change_set->world->changes, slot, heed_min(old, band));
    }
}

// ---- Reading ----

const heed_counting_views* heed_change_set_get_counting_views(const heed_change_set* change_set) {
    return &change_set->world->changes.counting_views;
}

void heed_change_set_prefetch(const heed_change_set* change_set, uint32_t slot) {
    HEED_PREFETCH(&change_set->world->slots.items[slot]);
}

static heed_object_ref locate_object_by_slot(const heed_world* world, uint32_t slot) {
    HEED_ASSERT(slot < world->slots.count && world->slots.items[slot].generation % 2 == 1);
    return heed_world_locate(world, (heed_object_id){.slot = slot});
}

void heed_change_set_prefetch_states(const heed_change_set* change_set, uint32_t slot) {
    heed_object_ref object = locate_object_by_slot(change_set->world, slot);
    HEED_PREFETCH(&object.store->user_data[object.index]);
    for (uint32_t i = 0; i < object.store->state_tables.count; i++) {
        HEED_PREFETCH(&object.store->state_tables.items[i].states[object.index]);
    }
}

void heed_change_set_prefetch_bounds(const heed_change_set* change_set, uint32_t slot) {
    heed_object_ref object = locate_object_by_slot(change_set->world, slot);
    HEED_PREFETCH(heed_store_get_bounds(object.store, object.index));
    HEED_PREFETCH(&object.store->layers[object.index]);
    HEED_PREFETCH(&object.store->scales[object.index]);
}

void heed_change_set_read(const heed_change_set* change_set, uint32_t slot, uint32_t band_limit,
                          heed_object_snapshot* entry) {
    const heed_counting_views* counting_views = &change_set->world->changes.counting_views;
    heed_object_ref object = locate_object_by_slot(change_set->world, slot);
    const heed_state_table* state_tables = object.store->state_tables.items;
    heed_state combined = state_tables[HEED_COMBINED_STATE_TABLE].states[object.index];
    entry->user_data = object.store->user_data[object.index];
    entry->is_new = combined == HEED_STATE_NEW;
    entry->combined = heed_reported_state(combined);
    uint32_t count = 0, visible_tags = 0;
    bool is_visible = false;
    for (uint32_t i = 0; i < counting_views->count; i++) {
        const heed_view_snapshot* view = counting_views->items[i];
        heed_state state;
        if (view->source != NULL) {
            state = (heed_state)(HEED_STATE_VISIBLE | heed_change_set_get_observed_band(view->source, slot));
        } else {
            state = heed_reported_state(
                state_tables[heed_view_record_from_snapshot(view)->state_table].states[object.index]);
        }
        bool is_visible_in_view = heed_state_is_visible(state) & ((view->counts & HEED_COUNTS_VISIBILITY) != 0);
        is_visible |= is_visible_in_view;
        visible_tags |= is_visible_in_view ? view->tags : 0;
        entry->views[count] = view;
        entry->states[count] = state;
        count += heed_state_band(state) < band_limit || view->counts == HEED_COUNTS_VISIBILITY;
    }
    entry->count = count;
    entry->is_visible = is_visible;
    entry->visible_tags = visible_tags;
}

void heed_change_set_measure(const heed_change_set* change_set, uint32_t slot, const heed_view_snapshot* const* views,
                             uint32_t view_count, heed_distance_key* nearest) {
    heed_object_ref object = locate_object_by_slot(change_set->world, slot);
    uint32_t layers = object.store->layers[object.index];
    double scale = object.store->scales[object.index];
    for (uint32_t i = 0; i < view_count; i++) {
        if (views[i]->source != NULL) {
            views[i]->source->observers->measure(views[i]->source, slot, nearest);
        }
        if ((views[i]->layers & layers) == 0) {
            continue;
        }
        heed_vec3 from = heed_object_ref_get_measuring_point(object, views[i]->reference, views[i]->ignored_axis);
        float distance = (float)(heed_object_ref_compute_distance(object, from) * scale * views[i]->distance_scale);
        nearest->distance = heed_min_float(nearest->distance, distance);
        if (distance == 0) {
            dvec3 offset =
                dvec3_sub(dvec3_from_float(heed_store_get_center(object.store, object.index)), dvec3_from_float(from));
            nearest->center_distance = heed_min_float(nearest->center_distance, (float)dvec3_length(offset));
        }
    }
}
