#include "heed/group.h"

#include "base/bits.h"
#include "base/memory.h"
#include "base/sized.h"
#include "base/try.h"
#include "base/workers.h"
#include "occlusion/tester.h"

#include <stdlib.h>

struct heed_group {
    heed_tracked_allocator allocator;
    heed_workers workers;
    const heed_kernels* kernels;
    heed_band_table bands;

    uint32_t capacity;
    uint32_t count;
    /// Allocated in whole blocks. The entries from `count` on are HEED_STATE_NEW.
    heed_state* states;

    heed_result_buffer events;
    /// Events keep the indices of their update. Where an erase has since put another object at an index, its bit in
    /// `swapped` is set and `origins` holds that object's index in the update.
    uint64_t* swapped;
    uint32_t* origins;
    bool has_swaps;

    heed_group_stats last_update;
};

void heed_group_def_init(heed_group_def* def, size_t size) {
    heed_group_def defaults = {0};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

heed_result heed_group_create(const heed_group_def* def, heed_group** group) {
    HEED_READ_SIZED(heed_group_def, def);
    HEED_REQUIRE(group != NULL, HEED_ERROR_NULL_POINTER);
    heed_group initial = {.workers = def->workers};
    HEED_TRY(heed_tracked_allocator_init(&initial.allocator, &def->allocator));
    HEED_TRY(heed_check_workers(&def->workers));
    HEED_TRY(heed_find_kernels(def->kernel, &initial.kernels));
    HEED_TRY(heed_set_band_table(&initial.bands, &def->bands));

    heed_group* created = heed_allocate(&initial.allocator, 1, sizeof *created);
    HEED_REQUIRE(created != NULL, HEED_ERROR_OUT_OF_MEMORY);
    *created = initial;
    heed_result result = heed_group_reserve(created, def->capacity);
    if (result != HEED_OK) {
        heed_group_destroy(created);
        return result;
    }
    *group = created;
    return HEED_OK;
}

void heed_group_destroy(heed_group* group) {
    if (group != NULL) {
        heed_release(&group->allocator, group->states);
        heed_release(&group->allocator, group->swapped);
        heed_release(&group->allocator, group->origins);
        heed_result_buffer_release(&group->allocator, &group->events);
        heed_release(&group->allocator, group);
    }
}

heed_result heed_group_reserve(heed_group* group, uint32_t capacity) {
    HEED_REQUIRE(group != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(capacity <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    if (capacity > group->capacity) {
        uint32_t blocks = heed_divide_up(capacity, HEED_BLOCK);
        HEED_TRY(heed_grow(&group->allocator, &group->states, blocks, HEED_BLOCK, HEED_STATE_NEW));
        HEED_TRY(heed_grow(&group->allocator, &group->swapped, blocks, sizeof *group->swapped, 0));
        HEED_TRY(heed_grow(&group->allocator, &group->origins, capacity, sizeof *group->origins, 0));
        HEED_TRY(heed_result_buffer_reserve(&group->allocator, &group->events, capacity, sizeof(heed_group_event),
                                            group->last_update.event_count > 0));
        group->capacity = capacity;
    }
    return HEED_OK;
}

heed_result heed_group_set_bands(heed_group* group, const heed_bands* bands) {
    HEED_REQUIRE(group != NULL, HEED_ERROR_NULL_POINTER);
    return heed_set_band_table(&group->bands, bands);
}

// ---- The update ----

enum {
    GROUP_CHUNK_BLOCKS = 32,
    GROUP_CHUNK = GROUP_CHUNK_BLOCKS * HEED_BLOCK
};

/// One thread's range of indices. Its events start at its first index, where no other job's can reach.
typedef struct group_job {
    const heed_group* group;
    const heed_classifier* classifier;
    /// Its buffer is null without occlusion.
    heed_occlusion_tester tester;
    const char* spheres;
    size_t stride;
    uint32_t begin, end;
    uint32_t event_count, invalid_count;
} group_job;

/// Stores a block's new states, and returns how many events that made.
HEED_INLINE uint32_t group_write_events(heed_group_event* restrict events, uint32_t first, uint64_t changed,
                                        heed_state* restrict states, const heed_state* restrict current) {
    uint32_t count = 0;
    while (changed != 0) {
        uint32_t lane = heed_pop_lowest_bit(&changed);
        events[count++] = (heed_group_event){first + lane, {states[lane], current[lane], 0, 0}};
    }
    memcpy(states, current, HEED_BLOCK);
    return count;
}

static void group_job_run(void* argument) {
    group_job job = *(group_job*)argument;
    heed_group_event* events = (heed_group_event*)job.group->events.items + job.begin;
    for (uint32_t first = job.begin; first < job.end; first += GROUP_CHUNK) {
        heed_state* states = job.group->states + first;
        heed_state current[GROUP_CHUNK];
        heed_block_masks masks[GROUP_CHUNK_BLOCKS];
        heed_batch batch = {.shape = HEED_SHAPE_SPHERE,
                            .count = heed_min(job.end - first, GROUP_CHUNK),
                            .bounds = job.spheres + first * job.stride,
                            .stride = job.stride,
                            .lookahead = HEED_LOOKAHEAD * job.stride,
                            .previous = states,
                            .current = current,
                            .masks = masks};
        heed_classify(job.group->kernels, job.classifier, &batch);
        if (job.tester.buffer != NULL) {
            heed_hide_occluded(&job.tester, &batch);
        }

        // A second step keeps the unpredictable branches out of the arithmetic.
        for (uint32_t block = 0; block * HEED_BLOCK < batch.count; block++) {
            if (HEED_UNLIKELY(masks[block].invalid != 0)) {
                job.invalid_count += heed_count_bits(masks[block].invalid);
            }
            if (masks[block].changed != 0) {
                uint32_t start = block * HEED_BLOCK;
                job.event_count += group_write_events(events + job.event_count, first + start, masks[block].changed,
                                                      states + start, current + start);
            }
        }
    }
    *(group_job*)argument = job;
}

static void group_begin_update(heed_group* group, uint32_t count) {
    heed_result_buffer_reset(&group->allocator, &group->events);
    if (group->has_swaps) {
        memset(group->swapped, 0, heed_divide_up(group->last_update.object_count, 64) * sizeof *group->swapped);
        group->has_swaps = false;
    }
    if (count < group->count) {
        memset(group->states + count, HEED_STATE_NEW, group->count - count);
    }
    group->count = count;
}

heed_result heed_group_update(heed_group* group, const heed_view* view, const heed_sphere* spheres, uint32_t count,
                              size_t stride) {
    return heed_group_update_occluded(group, view, NULL, spheres, count, stride);
}

heed_result heed_group_update_occluded(heed_group* group, const heed_view* view, const heed_depth_buffer* depth_buffer,
                                       const heed_sphere* spheres, uint32_t count, size_t stride) {
    HEED_REQUIRE(group != NULL && (spheres != NULL || count == 0), HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_check_stride(stride, sizeof *spheres));
    HEED_READ_SIZED(heed_view, view);
    heed_classifier classifier;
    HEED_TRY(heed_make_classifier(view, &group->bands, &classifier));
    HEED_REQUIRE(depth_buffer == NULL || heed_depth_buffer_is_for(depth_buffer, view), HEED_ERROR_OTHER_VIEW);
    if (count > group->capacity) {
        HEED_TRY(heed_group_reserve(group, heed_next_capacity(group->capacity, count)));
    }
    group_begin_update(group, count);

    heed_occlusion_tester tester = {0};
    uint64_t test_count = count;
    if (depth_buffer != NULL) {
        tester = heed_make_occlusion_tester(depth_buffer, view->margin);
        uint32_t in_view_count = heed_occlusion_tester_has_ample_credit(&tester, count)
                                     ? count
                                     : heed_count_in_view(group->kernels, &classifier, HEED_SHAPE_SPHERE,
                                                          (const char*)spheres, stride, count);
        test_count += heed_occlusion_tester_share_credit(&tester, in_view_count);
    }
    group_job jobs[HEED_MAX_JOBS];
    uint32_t job_count = heed_count_jobs(&group->workers, test_count);
    uint32_t objects_per_job = heed_divide_up(count, job_count * HEED_BLOCK) * HEED_BLOCK;
    for (uint32_t i = 0; i < job_count; i++) {
        jobs[i] = (group_job){.group = group,
                              .classifier = &classifier,
                              .tester = tester,
                              .spheres = (const char*)spheres,
                              .stride = stride,
                              .begin = i * objects_per_job,
                              .end = heed_min((i + 1) * objects_per_job, count)};
    }
    if (count > 0) {
        heed_run_jobs(&group->workers, group_job_run, jobs, sizeof jobs[0], job_count);
    }

    heed_group_stats total = {.object_count = count, .worker_count = job_count};
    heed_group_event* events = group->events.items;
    for (uint32_t i = 0; i < job_count; i++) {
        if (jobs[i].begin != total.event_count) {
            memmove(events + total.event_count, events + jobs[i].begin, jobs[i].event_count * sizeof *events);
        }
        total.event_count += jobs[i].event_count;
        total.invalid_count += jobs[i].invalid_count;
        total.occluded_count += (uint32_t)jobs[i].tester.counts.hidden_count;
    }
    group->last_update = total;
    return HEED_OK;
}

// ---- Reading ----

heed_group_events heed_group_get_events(const heed_group* group) {
    return group != NULL ? (heed_group_events){group->events.items, group->last_update.event_count, 0}
                         : (heed_group_events){0};
}

static heed_state group_get_state(const heed_group* group, uint64_t index) {
    return heed_reported_state(group != NULL && index < group->count ? group->states[index] : HEED_STATE_NEW);
}

bool heed_group_is_visible(const heed_group* group, uint32_t index) {
    return heed_state_is_visible(group_get_state(group, index));
}

uint32_t heed_group_get_band(const heed_group* group, uint32_t index) {
    return heed_state_band(group_get_state(group, index));
}

heed_result heed_group_get_states(const heed_group* group, uint32_t first, uint32_t count, heed_state* states) {
    HEED_REQUIRE(group != NULL && (states != NULL || count == 0), HEED_ERROR_NULL_POINTER);
    for (uint32_t i = 0; i < count; i++) {
        states[i] = group_get_state(group, (uint64_t)first + i);
    }
    return HEED_OK;
}

heed_result heed_group_query(const heed_group* group, heed_filter filter, uint32_t* cursor, uint32_t* indices,
                             uint32_t capacity, uint32_t* count) {
    HEED_REQUIRE(group != NULL && cursor != NULL && count != NULL && (indices != NULL || capacity == 0),
                 HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_check_filter(&filter));
    uint32_t next = *cursor;
    uint32_t found = 0;
    while (next < group->count && found < capacity) {
        uint32_t first = next - next % HEED_BLOCK;
        uint64_t matches = group->kernels->match(group->states + first, filter) & ~heed_low_bits(next - first);
        while (matches != 0 && found < capacity) {
            indices[found++] = first + heed_pop_lowest_bit(&matches);
        }
        next = first + (matches != 0 ? heed_lowest_bit(matches) : HEED_BLOCK);
    }
    *cursor = next;
    *count = found;
    return HEED_OK;
}

heed_result heed_group_read_stats(const heed_group* group, heed_group_stats* stats) {
    HEED_REQUIRE(group != NULL, HEED_ERROR_NULL_POINTER);
    HEED_TRY(HEED_CHECK_SIZED(stats));
    heed_group_stats result = group->last_update;
    result.kernel = group->kernels->name;
    result.bytes = group->allocator.bytes;
    result.capacity = group->capacity;
    for (uint32_t first = 0; first < group->count; first += HEED_BLOCK) {
        uint64_t visible = group->kernels->match(group->states + first, heed_visibility_filter(HEED_VISIBLE));
        result.visible_count += heed_count_bits(visible);
    }
    return HEED_WRITE_SIZED(stats, result);
}

// ---- Erasing and resetting ----

static uint32_t group_get_origin(const heed_group* group, uint32_t index) {
    return group->swapped[index / 64] & heed_bit(index) ? group->origins[index] : index;
}

static int compare_index_with_event(const void* index, const void* event) {
    uint32_t a = *(const uint32_t*)index;
    uint32_t b = ((const heed_group_event*)event)->index;
    return (a > b) - (a < b);
}

/// Drops the state at `index`, and marks the event of the object that was there.
static void group_invalidate_state(heed_group* group, uint32_t index) {
    if (index >= group->count || group->states[index] == HEED_STATE_NEW) {
        return;
    }
    group->states[index] = HEED_STATE_NEW;
    uint32_t origin = group_get_origin(group, index);
    heed_group_event* event =
        bsearch(&origin, group->events.items, group->last_update.event_count, sizeof *event, compare_index_with_event);
    if (event != NULL) {
        event->change.removed = 1;
    }
}

heed_result heed_group_erase_swap_back(heed_group* group, uint32_t index, uint32_t count) {
    HEED_REQUIRE(group != NULL, HEED_ERROR_NULL_POINTER);
    HEED_REQUIRE(index < count, HEED_ERROR_INDEX_OUT_OF_RANGE);
    uint32_t last = count - 1;
    group_invalidate_state(group, index);
    if (last != index && last < group->count) {
        group->origins[index] = group_get_origin(group, last);
        group->swapped[index / 64] |= heed_bit(index);
        group->has_swaps = true;
        group->states[index] = group->states[last];
        group->states[last] = HEED_STATE_NEW;
    }
    for (; group->count > last; group->count--) {
        group_invalidate_state(group, group->count - 1);
    }
    return HEED_OK;
}

heed_result heed_group_reset(heed_group* group, uint32_t first, uint32_t count) {
    HEED_REQUIRE(group != NULL, HEED_ERROR_NULL_POINTER);
    for (uint32_t index = first; index < group->count && index - first < count; index++) {
        group_invalidate_state(group, index);
    }
    return HEED_OK;
}
