// The stateless calls of heed/cull.h. They take a depth buffer, so they sit above both cull and occlusion.
#include "base/bits.h"
#include "base/sized.h"
#include "base/try.h"
#include "cull/estimator.h"
#include "detail/array.h"
#include "geometry/camera.h"
#include "occlusion/tester.h"
#include "simd/native.h"

/// Objects are classified a chunk at a time, so that the results fit on the stack and stay in cache.
enum {
    CULL_CHUNK_BLOCKS = 32,
    CULL_CHUNK = CULL_CHUNK_BLOCKS * HEED_BLOCK,
    /// In bytes. A smaller array is assumed to be in cache.
    MIN_PREFETCHED_ARRAY_SIZE = 1 << 20,
};

typedef struct cull_chunk {
    uint32_t first, count;
    heed_state states[CULL_CHUNK];
    heed_block_masks masks[CULL_CHUNK_BLOCKS];
} cull_chunk;

typedef struct cull_pass {
    heed_cull_def def;
    const heed_kernels* kernels;
    heed_classifier classifier;
    /// Null, or points at `estimator_storage`.
    heed_estimator* estimator;
    heed_estimator estimator_storage;
    /// Only if the def has a depth buffer.
    heed_occlusion_tester tester;
    heed_cull_stats stats;
    cull_chunk chunk;
} cull_pass;

void heed_cull_def_init(heed_cull_def* def, size_t size) {
    heed_cull_def defaults = {
        .sphere_stride = sizeof(heed_sphere), .box_stride = sizeof(heed_box), .transform_stride = sizeof(heed_mat4)};
    heed_write_sized(def, size, &defaults, sizeof defaults);
}

static heed_result cull_pass_begin(cull_pass* pass, const heed_view* view, const heed_cull_def* def, bool has_outputs,
                                   const heed_cull_stats* stats, bool with_bands) {
    HEED_READ_SIZED(heed_cull_def, def);
    HEED_READ_SIZED(heed_view, view);
    HEED_TRY(HEED_CHECK_SIZED(stats));
    HEED_REQUIRE(def->count <= HEED_MAX_OBJECTS, HEED_ERROR_TOO_MANY_OBJECTS);
    HEED_REQUIRE(def->count == 0 || def->spheres != NULL || def->boxes != NULL, HEED_ERROR_NO_BOUNDS);
    HEED_REQUIRE(def->count == 0 || has_outputs, HEED_ERROR_NULL_POINTER);
    HEED_TRY(heed_check_stride(def->sphere_stride, sizeof(heed_sphere)));
    HEED_TRY(heed_check_stride(def->box_stride, sizeof(heed_box)));
    HEED_TRY(heed_check_stride(def->transform_stride, sizeof(heed_mat4)));
    HEED_TRY(heed_find_kernels(def->kernel, &pass->kernels));
    heed_band_table bands;
    HEED_TRY(heed_set_band_table(&bands, &def->bands));
    bands.has_hysteresis = false;
    if (!with_bands && !bands.hide_beyond_last) {
        bands.count = 0;
    }
    pass->def = *def;
    pass->stats = (heed_cull_stats){.size = sizeof pass->stats, .kernel = pass->kernels->name};
    pass->chunk.first = 0;
    pass->chunk.count = 0;
    HEED_TRY(heed_make_classifier(view, &bands, &pass->classifier));
    HEED_REQUIRE(def->depth_buffer == NULL || heed_depth_buffer_is_for(def->depth_buffer, view), HEED_ERROR_OTHER_VIEW);
    if (def->depth_buffer != NULL) {
        pass->tester = heed_make_occlusion_tester(def->depth_buffer, view->margin);
    }
    // Combining two shapes and hiding by occlusion both go through the states.
    bool needs_states = with_bands || def->depth_buffer != NULL || (def->spheres != NULL && def->boxes != NULL);
    heed_shape shape = def->spheres != NULL ? HEED_SHAPE_SPHERE : HEED_SHAPE_BOX;
    pass->estimator = needs_states || def->transforms != NULL
                          ? NULL
                          : heed_make_estimator(&pass->classifier, shape, &pass->estimator_storage);
    return HEED_OK;
}

static heed_batch cull_pass_make_batch(const cull_pass* pass, heed_shape shape, cull_chunk* result) {
    static const heed_state no_history[CULL_CHUNK] = {0};
    const heed_cull_def* def = &pass->def;
    const char* bounds = shape == HEED_SHAPE_SPHERE ? (const char*)def->spheres : (const char*)def->boxes;
    size_t stride = shape == HEED_SHAPE_SPHERE ? def->sphere_stride : def->box_stride;
    size_t first = pass->chunk.first;
    heed_batch batch = {.shape = shape,
                        .count = pass->chunk.count,
                        .bounds = bounds + first * stride,
                        .stride = stride,
                        .lookahead = HEED_LOOKAHEAD * stride,
                        .previous = no_history,
                        .current = result->states,
                        .masks = result->masks,
                        .estimator = pass->estimator};
    if (def->transforms != NULL) {
        batch.transforms = (const char*)def->transforms + first * def->transform_stride;
        batch.transform_stride = def->transform_stride;
    }
    return batch;
}

static void cull_pass_classify(const cull_pass* pass, heed_shape shape, cull_chunk* result) {
    heed_batch batch = cull_pass_make_batch(pass, shape, result);
    heed_classify(pass->kernels, &pass->classifier, &batch);
}

static void cull_pass_occlude(cull_pass* pass, heed_shape shape) {
    heed_batch batch = cull_pass_make_batch(pass, shape, &pass->chunk);
    heed_hide_occluded(&pass->tester, &batch);
    pass->stats.occluded_count = (uint32_t)pass->tester.counts.hidden_count;
}

/// The object lies within both its sphere and its box, so either may hide it or put it farther away.
static void cull_chunk_intersect(cull_chunk* spheres, const cull_chunk* boxes) {
    wide_byte bands = wide_byte_splat(HEED_STATE_BAND_MASK);
    for (uint32_t i = 0; i < spheres->count; i += BYTE_LANES) {
        wide_byte a = wide_byte_read(spheres->states + i), b = wide_byte_read(boxes->states + i);
        wide_byte band = wide_byte_max(wide_byte_and(a, bands), wide_byte_and(b, bands));
        wide_byte_write(spheres->states + i, wide_byte_or(band, wide_byte_and_not(wide_byte_and(a, b), bands)));
    }
    for (uint32_t block = 0; block * HEED_BLOCK < spheres->count; block++) {
        heed_block_masks* masks = &spheres->masks[block];
        masks->invalid |= boxes->masks[block].invalid;
        masks->visible = (masks->visible & boxes->masks[block].visible) | masks->invalid;
        for (uint64_t invalid = masks->invalid; invalid != 0;) {
            spheres->states[block * HEED_BLOCK + heed_pop_lowest_bit(&invalid)] = HEED_STATE_VISIBLE;
        }
    }
}

/// Classifies the next chunk, or returns false at the end.
static bool cull_pass_advance(cull_pass* pass) {
    const heed_cull_def* def = &pass->def;
    pass->chunk.first += pass->chunk.count;
    pass->chunk.count = heed_min(def->count - pass->chunk.first, CULL_CHUNK);
    if (pass->chunk.count == 0) {
        return false;
    }
    cull_pass_classify(pass, def->spheres != NULL ? HEED_SHAPE_SPHERE : HEED_SHAPE_BOX, &pass->chunk);
    if (def->spheres != NULL && def->boxes != NULL) {
        cull_chunk boxes;
        cull_pass_classify(pass, HEED_SHAPE_BOX, &boxes);
        cull_chunk_intersect(&pass->chunk, &boxes);
    }
    if (def->depth_buffer != NULL && def->spheres != NULL) {
        cull_pass_occlude(pass, HEED_SHAPE_SPHERE);
    }
    if (def->depth_buffer != NULL && def->boxes != NULL) {
        cull_pass_occlude(pass, HEED_SHAPE_BOX);
    }
    for (uint32_t block = 0; block * HEED_BLOCK < pass->chunk.count; block++) {
        if (HEED_UNLIKELY(pass->chunk.masks[block].invalid != 0)) {
            pass->stats.invalid_count += heed_count_bits(pass->chunk.masks[block].invalid);
        }
    }
    return true;
}

heed_result heed_cull_to_indices(const heed_view* view, const heed_cull_def* def, uint32_t* indices,
                                 heed_cull_stats* stats) {
    cull_pass pass;
    HEED_TRY(cull_pass_begin(&pass, view, def, indices != NULL, stats, false));
    uint32_t count = 0;
    while (cull_pass_advance(&pass)) {
        uint32_t full_block_count = pass.chunk.count / HEED_BLOCK;
        count += pass.kernels->list_visible(pass.chunk.masks, full_block_count, pass.chunk.first,
                                            (char*)indices + count * sizeof *indices);
        // list_visible may write past its results, and a partial block leaves no capacity for that.
        for (uint64_t bits = pass.chunk.count % HEED_BLOCK != 0 ? pass.chunk.masks[full_block_count].visible : 0;
             bits != 0;) {
            indices[count++] = pass.chunk.first + full_block_count * HEED_BLOCK + heed_pop_lowest_bit(&bits);
        }
    }
    pass.stats.visible_count = count;
    return HEED_WRITE_SIZED(stats, pass.stats);
}

heed_result heed_cull_to_mask(const heed_view* view, const heed_cull_def* def, uint8_t* mask, heed_cull_stats* stats) {
    cull_pass pass;
    HEED_TRY(cull_pass_begin(&pass, view, def, mask != NULL, stats, false));
    while (cull_pass_advance(&pass)) {
        for (uint32_t first = 0; first < pass.chunk.count; first += HEED_BLOCK) {
            uint64_t bits = pass.chunk.masks[first / HEED_BLOCK].visible;
            pass.stats.visible_count += heed_count_bits(bits);
            for (uint32_t i = 0; i < heed_min(pass.chunk.count - first, HEED_BLOCK); i += 8) {
                *mask++ = (uint8_t)(bits >> i);
            }
        }
    }
    return HEED_WRITE_SIZED(stats, pass.stats);
}

/// Lists each visible index at `next[band]`, which then advances.
static void list_visible_by_band(const heed_kernels* kernels, const heed_state* states, uint32_t count, uint32_t* next,
                                 uint32_t* indices) {
    for (uint32_t first = 0; first < count; first += HEED_BLOCK) {
        heed_state block[HEED_BLOCK] = {0};
        memcpy(block, states + first, heed_min(count - first, HEED_BLOCK));
        for (uint64_t bits = kernels->match(block, heed_visibility_filter(HEED_VISIBLE)); bits != 0;) {
            uint32_t lane = heed_pop_lowest_bit(&bits);
            indices[next[heed_state_band(block[lane])]++] = first + lane;
        }
    }
}

heed_result heed_cull_to_bands(const heed_view* view, const heed_cull_def* def, heed_state* states, uint32_t* indices,
                               heed_buckets* buckets, heed_cull_stats* stats) {
    HEED_REQUIRE(buckets != NULL, HEED_ERROR_NULL_POINTER);
    cull_pass pass;
    HEED_TRY(cull_pass_begin(&pass, view, def, states != NULL && indices != NULL, stats, true));
    *buckets = (heed_buckets){{0}};
    while (cull_pass_advance(&pass)) {
        memcpy(states + pass.chunk.first, pass.chunk.states, pass.chunk.count);
        for (uint32_t first = 0; first < pass.chunk.count; first += HEED_BLOCK) {
            for (uint64_t bits = pass.chunk.masks[first / HEED_BLOCK].visible; bits != 0;) {
                buckets->starts[heed_state_band(pass.chunk.states[first + heed_pop_lowest_bit(&bits)]) + 1]++;
            }
        }
    }
    for (uint32_t band = 0; band <= HEED_MAX_THRESHOLDS; band++) {
        buckets->starts[band + 1] += buckets->starts[band];
    }
    heed_buckets next = *buckets;
    list_visible_by_band(pass.kernels, states, pass.def.count, next.starts, indices);
    pass.stats.visible_count = buckets->starts[HEED_MAX_THRESHOLDS + 1];
    return HEED_WRITE_SIZED(stats, pass.stats);
}

static heed_result cull_one_shape(const heed_view* view, heed_cull_def def, uint32_t* indices,
                                  uint32_t* visible_count) {
    HEED_REQUIRE(visible_count != NULL, HEED_ERROR_NULL_POINTER);
    def.size = sizeof def;
    heed_cull_stats stats = {.size = sizeof stats};
    HEED_TRY(heed_cull_to_indices(view, &def, indices, &stats));
    *visible_count = stats.visible_count;
    return HEED_OK;
}

heed_result heed_cull_spheres(const heed_view* view, const heed_sphere* spheres, uint32_t count, size_t stride,
                              uint32_t* indices, uint32_t* visible_count) {
    heed_cull_def def = {.count = count, .spheres = spheres, .sphere_stride = stride};
    return cull_one_shape(view, def, indices, visible_count);
}

heed_result heed_cull_boxes(const heed_view* view, const heed_box* boxes, uint32_t count, size_t stride,
                            uint32_t* indices, uint32_t* visible_count) {
    heed_cull_def def = {.count = count, .boxes = boxes, .box_stride = stride};
    return cull_one_shape(view, def, indices, visible_count);
}

/// The next chunk's worth of bounds that classification has not prefetched. It is empty if the array is small enough to
/// stay in cache, or if its bounds are so far apart that some cache lines hold none.
static heed_prefetch_span cull_pass_get_upcoming_bounds(const cull_pass* pass) {
    const heed_cull_def* def = &pass->def;
    const void* bounds = def->spheres != NULL ? (const void*)def->spheres : def->boxes;
    size_t stride = def->spheres != NULL ? def->sphere_stride : def->box_stride;
    uint32_t begin = pass->chunk.first + pass->chunk.count + HEED_LOOKAHEAD;
    bool is_worthwhile = stride <= 64 && def->count * stride >= MIN_PREFETCHED_ARRAY_SIZE;
    // The last element may be shorter than the stride.
    uint32_t end = is_worthwhile ? heed_min(begin + CULL_CHUNK, def->count - 1) : 0;
    return (heed_prefetch_span){bounds, begin * stride, end * stride};
}

heed_result heed_cull_to_draws(const heed_view* view, const heed_view* detail_view, const heed_cull_def* def,
                               const uint16_t* table_indices, size_t table_stride, heed_draw_list* list,
                               heed_cull_stats* stats) {
    HEED_REQUIRE(list != NULL, HEED_ERROR_NULL_POINTER);
    heed_cull_stats discarded_stats = {.size = sizeof discarded_stats};
    stats = stats != NULL ? stats : &discarded_stats;
    cull_pass pass;
    HEED_TRY(cull_pass_begin(&pass, view, def, table_indices != NULL, stats, false));
    HEED_TRY(heed_check_stride(table_stride, sizeof *table_indices));
    detail_view = detail_view != NULL ? detail_view : view;
    bool is_camera_checked = detail_view == view;
    HEED_READ_SIZED(heed_view, detail_view);
    if (!is_camera_checked) {
        dplane planes[6];
        HEED_TRY(heed_get_camera_planes(&detail_view->camera, planes));
    }
    heed_array_lister lister;
    lister.def = &pass.def;
    lister.table_indices = (const char*)table_indices;
    lister.table_stride = table_stride;
    lister.list = list;
    lister.kernels = pass.kernels;
    HEED_TRY(heed_array_lister_begin(&lister, detail_view));
    while (cull_pass_advance(&pass)) {
        // Prefetches the next chunk's table indices, which are read too sparsely for the processor to predict.
        size_t next = pass.chunk.first + pass.chunk.count;
        for (size_t i = next;
             i < heed_min((uint32_t)next + CULL_CHUNK, pass.def.count) && table_stride == sizeof *table_indices;
             i += 32) {
            HEED_PREFETCH((const char*)table_indices + i * sizeof *table_indices);
        }
        uint32_t visible[CULL_CHUNK];
        uint32_t count = pass.kernels->list_visible(pass.chunk.masks, heed_divide_up(pass.chunk.count, HEED_BLOCK),
                                                    pass.chunk.first, (char*)visible);
        pass.stats.visible_count += count;
        HEED_TRY(heed_array_lister_append(&lister, visible, count, cull_pass_get_upcoming_bounds(&pass)));
    }
    HEED_TRY(heed_draw_list_sort_unsorted(list, false));
    return HEED_WRITE_SIZED(stats, pass.stats);
}
