// Decides, for one camera, which of each proxy and its children is drawn.
//
// A group is resolved when its proxy or one of its children is first found visible, so the cost follows what is in
// view. The result depends only on the camera and on the records of the call before. Each thread can therefore have a
// resolver of its own, and the new records are committed once all have finished.
#pragma once

#include "detail/fade_clock.h"
#include "detail/history.h"
#include "detail/sort.h"
#include "world/storage/proxy_set.h"

/// What the resolvers of one call share.
typedef struct heed_proxy_context {
    const heed_proxy_set* proxies;
    const heed_table_set* tables;
    const heed_detail_camera* camera;
    /// By group. Null if no table has hysteresis or a fade duration.
    heed_switch_record* records;
    uint32_t call_index;
    /// As from heed_fade_clock_get_elapsed_ns.
    int64_t elapsed_ns;
} heed_proxy_context;

/// One thread's working memory. Zeros are an empty resolver.
typedef struct heed_proxy_resolver {
    _Alignas(64) const heed_proxy_context* context;
    /// By group.
    struct heed_group_state* states;
    heed_switch_record* new_records;
    /// The groups that have a state.
    uint32_t* resolved_groups;
    uint32_t resolved_count;
    /// From the eye to the nearest resolved proxy that has a fade duration.
    float nearest_distance;
} heed_proxy_resolver;

/// Discards all states, and reserves memory for the context's groups.
heed_result heed_proxy_resolver_begin(heed_tracked_allocator* allocator, heed_proxy_resolver* resolver,
                                      const heed_proxy_context* context);

/// Which lanes of a block its proxies let be drawn, and which of those they fade.
typedef struct heed_resolved_lanes {
    uint64_t drawn, fading;
} heed_resolved_lanes;

/// `links` is by lane.
heed_resolved_lanes heed_proxy_resolver_filter(heed_proxy_resolver* resolver, const uint32_t* links, uint64_t lanes);

/// Changes the buckets and fades of `lanes` in `draws`, which the filter has found fading.
void heed_proxy_resolver_apply_fades(const heed_proxy_resolver* resolver, const uint32_t* links, uint64_t lanes,
                                     heed_unsorted_draws draws);

/// Writes the new records to the context's. No resolver of that context may be in use.
void heed_proxy_resolver_commit(const heed_proxy_resolver* resolver);

void heed_proxy_resolver_release(heed_tracked_allocator* allocator, heed_proxy_resolver* resolver);
