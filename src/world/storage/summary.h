// A summary describes a set of objects, so that an update can classify them without reading each one. It may be wider
// than its members need, but never narrower.
#pragma once

#include "cull/kernel.h"
#include "geometry/boxes.h"

/// The part of a summary that is not about position.
typedef struct heed_properties {
    float min_scale, max_scale;
    /// The layers that any member is on, and those that all are on.
    uint32_t any_layers, all_layers;
    uint32_t overrides; ///< heed_overrides.
} heed_properties;

typedef struct heed_summary {
    heed_box bounds;
    heed_properties properties;
} heed_summary;

#define HEED_NO_PROPERTIES ((heed_properties){INFINITY, 0, 0, HEED_ALL_LAYERS, 0})
#define HEED_NO_SUMMARY ((heed_summary){HEED_NO_BOX, HEED_NO_PROPERTIES})

static inline heed_properties heed_properties_union(heed_properties a, heed_properties b) {
    return (heed_properties){heed_min_float(a.min_scale, b.min_scale), heed_max_float(a.max_scale, b.max_scale),
                             a.any_layers | b.any_layers, a.all_layers & b.all_layers, a.overrides | b.overrides};
}

static inline heed_summary heed_summary_union(const heed_summary* a, const heed_summary* b) {
    return (heed_summary){heed_box_union(a->bounds, b->bounds), heed_properties_union(a->properties, b->properties)};
}

/// Whether `a` covers `b`.
static inline bool heed_properties_cover(const heed_properties* a, const heed_properties* b) {
    uint32_t new_bits =
        (b->any_layers & ~a->any_layers) | (a->all_layers & ~b->all_layers) | (b->overrides & ~a->overrides);
    return a->min_scale <= b->min_scale && a->max_scale >= b->max_scale && new_bits == 0;
}

static inline bool heed_summary_covers(const heed_summary* outer, const heed_summary* inner) {
    return heed_box_covers(outer->bounds, inner->bounds) &&
           heed_properties_cover(&outer->properties, &inner->properties);
}

/// Whether a view of `layers` is sure to see at least one layer of every member.
static inline bool heed_properties_all_match_layers(const heed_properties* properties, uint32_t layers) {
    return (properties->all_layers & layers) != 0 ||
           ((properties->any_layers & ~layers) == 0 && !(properties->overrides & HEED_OVERRIDE_NO_LAYERS));
}
