#include "interest/pass.h"

#include "base/key_heap.h"

static void update_pair_bands(heed_pass* pass) {
    const heed_scan* scan = &pass->scan;
    uint32_t* indices = pass->workspace->indices;
    uint32_t count = pass->interest->kernels->measure(scan, pass->selection.active, indices);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t pair = heed_index_list_get_pair(pass->selection.active, indices[i]);
        uint32_t layers = heed_blocks_get_layers(scan->blocks, heed_pair_columns_get_location(&scan->columns, pair));
        float distance =
            (layers & scan->columns.layers[pair / HEED_LANE_COUNT]) != 0 ? scan->distances[pair] : HEED_UNREACHABLE;
        heed_state previous = scan->columns.bands[pair];
        uint32_t previous_band = heed_state_band(previous);
        uint32_t band = heed_ranges_choose_band(scan->ranges, previous_band, distance);
        bool has_crossed_range = (band == HEED_BEYOND) | (previous_band == HEED_BEYOND);
        heed_pass_log_pair(pass, pair, has_crossed_range ? HEED_PAIR_UNRESOLVED : 0);
        scan->columns.bands[pair] = (heed_state)(band | (previous & HEED_STATE_VISIBLE));
    }
}

static heed_result update_observer_pairs(heed_pass* pass) {
    const heed_pair_kernels* kernels = pass->interest->kernels;
    const heed_index_list* active = &pass->selection.active;
    HEED_TRY(heed_pass_update_subscriptions(pass));
    kernels->select_subscriptions(&pass->scan, pass->observer->subscriptions.count, pass->observer->displacement,
                                  &pass->selection);
    HEED_TRY(heed_pass_follow_objects(pass));
    if (pass->interest->objects.has_marks) {
        kernels->apply_marks(&pass->scan, *active);
    }
    update_pair_bands(pass);
    uint32_t measured_count = active->count;
    HEED_TRY(heed_pass_resolve_membership(pass));
    if (active->count > measured_count) {
        kernels->measure(&pass->scan, (heed_index_list){active->items + measured_count, active->count - measured_count},
                         pass->workspace->indices);
    }
    return HEED_OK;
}

/// Appends the logged changes that affect a band or the set to the workspace's, by slot. A removed object goes first.
static void commit_undo_log(heed_pass* pass) {
    heed_workspace* workspace = pass->workspace;
    const heed_pair_columns columns = pass->scan.columns;
    uint32_t count = 0;
    for (uint32_t i = 0; i < pass->logged_count; i++) {
        heed_pair_change* change = &workspace->undo_log[i];
        uint32_t slot = heed_blocks_get_slot(pass->scan.blocks, change->location);
        columns.states[change->pair] &= ~HEED_PAIR_LOGGED;
        workspace->keys[count] = heed_make_sort_key(2 * slot + !change->is_removed, i);
        change->band = columns.bands[change->pair];
        count += change->band != change->previous_band;
    }
    heed_sort_pair_keys(pass->interest->kernels, workspace->keys, count, workspace->sorted_keys);
    heed_pair_change* changes = (heed_pair_change*)workspace->changes.items + workspace->changes.count;
    for (uint32_t i = 0; i < count; i++) {
        heed_pair_change* change = &changes[i];
        *change = workspace->undo_log[(uint32_t)workspace->sorted_keys[i]];
        pass->observer->event_count += heed_interest_is_event(pass->interest, change);
    }
    pass->observer->first_change = workspace->changes.count;
    pass->observer->change_count = count;
    workspace->changes.count += count;
}

static void build_observer_ranked_list(const heed_pass* pass, heed_ranked_list* ranked_list) {
    heed_send_queue* queue = &pass->observer->queue;
    heed_index_list active = pass->selection.active;
    // The last packet says nothing about a set that has largely been replaced.
    if (pass->observer->change_count > queue->due_count) {
        queue->next_cutoffs[HEED_SEND_UPDATE] = queue->next_cutoffs[HEED_SEND_ARRIVAL] = 0;
    }
    heed_ranking ranking;
    heed_ranking_begin(&ranking, pass->interest, pass->observer, queue->next_cutoffs, HEED_RANKED_LIST_CAPACITY);
    for (uint32_t first = 0; first < active.count; first += HEED_CHUNK_BLOCKS) {
        heed_index_list chunk = {active.items + first, heed_min(active.count - first, HEED_CHUNK_BLOCKS)};
        heed_ranking_add(&ranking, &pass->scan, chunk, 0);
    }
    for (heed_send_kind kind = 0; kind < 2; kind++) {
        queue->counts[kind] = heed_ranking_finish(&ranking, kind, ranked_list->pairs[kind]);
        queue->cutoffs[kind] = ranking.urgency.cutoffs[kind];
    }
    queue->picked_count = queue->flushed_count = 0;
    queue->time = ranking.urgency.now;
    queue->due_count = ranking.due_count;
    queue->revision = pass->interest->objects.payload_revision;
}

/// Starts loading what the next observer's pass reads first, and has the kernels load the rest.
HEED_INLINE void prefetch_next_pass(heed_pass* pass, uint32_t slot) {
    const heed_observers* observers = &pass->interest->observers;
    const heed_observer_state* next = &observers->items[slot];
    heed_pair_columns columns = heed_interest_get_columns(pass->interest, next);
    uint32_t count = next->subscriptions.count;
    if (next->active_count > count / 2 && next->subscriptions.capacity >= pass->observer->subscriptions.capacity) {
        pass->scan.next_columns = columns;
    } else {
        // Its active subscriptions are not known yet, and loading all is quicker than missing on some.
        heed_prefetch_range(columns.blocks,
                            (size_t)((char*)(columns.states + count * HEED_LANE_COUNT) - (char*)columns.blocks));
    }
    HEED_PREFETCH(next->overrides.items);
    if (observers->ranked_lists != NULL) {
        heed_prefetch_range(&observers->ranked_lists[slot],
                            next->queue.counts[HEED_SEND_UPDATE] * sizeof(heed_ranked_pair));
    }
}

heed_result heed_pass_run(const heed_interest* interest, uint32_t slot, uint32_t next_slot, heed_workspace* workspace) {
    heed_observer_state* observer = &interest->observers.items[slot];
    heed_pass pass = {.interest = interest,
                      .observer = observer,
                      .workspace = workspace,
                      .scan = {.blocks = &interest->blocks,
                               .ranges = &interest->ranges,
                               .viewpoint = &observer->viewpoint,
                               .columns = heed_interest_get_columns(interest, observer),
                               .distances = workspace->distances},
                      .selection = workspace->selection};
    pass.scan.next_columns = pass.scan.columns;
    if (next_slot != HEED_NONE) {
        prefetch_next_pass(&pass, next_slot);
    }
    if (interest->observers.ranked_lists != NULL) {
        heed_send_queue_flush(&observer->queue, &interest->observers.ranked_lists[slot], pass.scan.columns.states);
    }
    heed_result result = update_observer_pairs(&pass);
    if (result != HEED_OK) {
        heed_undo_pair_changes(&pass.scan.columns, workspace->undo_log, pass.logged_count);
        return result;
    }
    commit_undo_log(&pass);
    if (observer->has_pending_overrides) {
        heed_overrides_commit(&observer->overrides, interest->change_set.world);
    }
    if (interest->observers.ranked_lists != NULL) {
        build_observer_ranked_list(&pass, &interest->observers.ranked_lists[slot]);
    }
    if (observer->max_objects == 0) {
        interest->kernels->renew_tolerances(&pass.scan, pass.selection.idle);
    }
    observer->active_count = pass.selection.active.count;
    observer->must_resolve_all = observer->has_pending_overrides = false;
    return HEED_OK;
}
