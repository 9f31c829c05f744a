// Chooses levels for the visible objects of a caller's array, for heed_cull_to_draws.
#pragma once

#include "detail/kernel.h"
#include "detail/list.h"

typedef struct heed_array_lister {
    const heed_cull_def* def;
    const char* table_indices;
    size_t table_stride;
    heed_draw_list* list;
    const heed_kernels* kernels;
    heed_draw_context context;
    /// Whether `classifier` measures the draw distances, as it must for transformed bounds and for two shapes.
    bool uses_classifier;
    heed_classifier classifier;
} heed_array_lister;

/// Checks `detail_view`, which must be a full struct, and empties the list's unsorted draws. The caller has checked
/// that view's camera, and has set and checked the fields up to `kernels`.
heed_result heed_array_lister_begin(heed_array_lister* lister, const heed_view* detail_view);

/// Appends those of the `count` objects at `indices` that are large and near enough to the list's unsorted draws.
/// Meanwhile it prefetches from `upcoming`.
heed_result heed_array_lister_append(const heed_array_lister* lister, const uint32_t* indices, uint32_t count,
                                     heed_prefetch_span upcoming);
