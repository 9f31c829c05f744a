#include "world/changes/registry.h"

void heed_change_registry_mark_object(const heed_change_registry* registry, uint32_t slot) {
    for (heed_change_set* change_set = registry->first; change_set != NULL; change_set = change_set->next) {
        heed_change_set_mark(change_set, slot);
    }
}

void heed_change_registry_mark_properties(const heed_change_registry* registry, uint32_t slot) {
    for (heed_change_set* change_set = registry->first; change_set != NULL; change_set = change_set->next) {
        if (change_set->observers != NULL) {
            heed_change_set_mark(change_set, slot);
        }
    }
}

void heed_change_registry_mark_band_change(const heed_change_registry* registry, uint32_t slot, uint32_t band) {
    for (heed_change_set* change_set = registry->first; change_set != NULL; change_set = change_set->next) {
        if (band < change_set->band_limit) {
            heed_change_set_mark(change_set, slot);
        }
    }
}

static void mark_observed_objects(heed_change_set* change_set, const heed_change_set* source, uint32_t slot_count) {
    for (uint32_t slot = 0; slot < slot_count && change_set->band_limit > 0; slot++) {
        if (heed_change_set_get_observed_band(source, slot) < change_set->band_limit) {
            heed_change_set_mark(change_set, slot);
        }
    }
}

static void mark_all_observed_objects(const heed_change_registry* registry, heed_change_set* change_set,
                                      uint32_t slot_count) {
    for (const heed_change_set* source = registry->first; source != NULL; source = source->next) {
        if (heed_change_set_is_counting(source)) {
            mark_observed_objects(change_set, source, slot_count);
        }
    }
}

static void mark_near_objects(heed_change_set* change_set, const heed_store* stores) {
    const uint32_t state_table = HEED_COMBINED_STATE_TABLE;
    if (change_set->band_limit == 0) {
        return;
    }
    heed_filter near = heed_band_filter(HEED_VISIBLE_OR_HIDDEN, 0, change_set->band_limit - 1);
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        const heed_store* store = &stores[shape];
        for (uint32_t first = 0; first < store->block_capacity; first += 64) {
            for (uint64_t blocks = heed_store_find_blocks(store, state_table, first, near); blocks != 0;) {
                uint32_t block = first + heed_pop_lowest_bit(&blocks);
                for (uint64_t lanes = heed_store_match_block(store, state_table, block, near); lanes != 0;) {
                    heed_change_set_mark(change_set, store->ids[block * HEED_BLOCK + heed_pop_lowest_bit(&lanes)].slot);
                }
            }
        }
    }
}

void heed_change_registry_mark_near(const heed_change_registry* registry, const heed_store stores[HEED_SHAPE_COUNT],
                                    heed_change_set* change_set) {
    if (registry->counting_views.view_count > 0) {
        mark_near_objects(change_set, stores);
    }
    mark_all_observed_objects(registry, change_set, stores->def.slots->count);
}

void heed_change_registry_mark_lanes(const heed_change_registry* registry, const heed_object_id* ids, uint64_t lanes) {
    for (heed_change_set* change_set = registry->first; change_set != NULL; change_set = change_set->next) {
        for (uint64_t remaining = change_set->band_limit > 0 ? lanes : 0; remaining != 0;) {
            heed_change_set_mark(change_set, ids[heed_pop_lowest_bit(&remaining)].slot);
        }
    }
}

void heed_change_registry_mark_view(const heed_change_registry* registry, const heed_store stores[HEED_SHAPE_COUNT],
                                    const heed_view_snapshot* view) {
    heed_view_filter filter = heed_view_filter_make(registry->first, &registry->counting_views, view);
    if (heed_view_filter_is_empty(filter)) {
        return;
    }
    heed_filter near = heed_band_filter(HEED_VISIBLE_OR_HIDDEN, 0, heed_max(filter.visible_limit, 1) - 1);
    uint32_t state_table = heed_view_record_from_snapshot(view)->state_table;
    for (heed_shape shape = 0; shape < HEED_SHAPE_COUNT; shape++) {
        const heed_store* store = &stores[shape];
        for (uint32_t first = 0; first < store->block_capacity; first += 64) {
            uint64_t blocks = heed_store_find_blocks(store, state_table, first, near) |
                              heed_store_find_blocks(store, state_table, first, heed_visibility_filter(HEED_VISIBLE));
            while (blocks != 0) {
                uint32_t block = first + heed_pop_lowest_bit(&blocks);
                uint64_t lanes = heed_view_filter_match_states(filter, &registry->counting_views, view, store, block);
                if (lanes != 0) {
                    heed_change_registry_mark_lanes(registry, store->ids + block * HEED_BLOCK,
                                                    lanes & store->blocks[block].live);
                }
            }
        }
    }
}

void heed_change_registry_list_observers(heed_change_registry* registry) {
    heed_counting_views* counting_views = &registry->counting_views;
    counting_views->count = counting_views->view_count;
    for (const heed_change_set* change_set = registry->first; change_set != NULL; change_set = change_set->next) {
        if (heed_change_set_is_counting(change_set)) {
            counting_views->items[counting_views->count++] = &change_set->observers->view;
        }
    }
    counting_views->distance_tags = counting_views->visibility_only_tags = (heed_tag_union){0};
    for (uint32_t i = 0; i < counting_views->count; i++) {
        const heed_view_snapshot* view = counting_views->items[i];
        heed_tag_union* tag_union = view->counts & HEED_COUNTS_DISTANCE ? &counting_views->distance_tags
                                                                        : &counting_views->visibility_only_tags;
        *tag_union = (heed_tag_union){true, tag_union->tags | view->tags};
    }
}

void heed_change_registry_mark_observers(const heed_change_registry* registry, const heed_change_set* source,
                                         uint32_t slot_count) {
    for (heed_change_set* change_set = registry->first; change_set != NULL; change_set = change_set->next) {
        mark_observed_objects(change_set, source, slot_count);
    }
}
