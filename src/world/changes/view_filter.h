// Selects the changes of state in one view that can matter to a reader. The others are left out of the change sets, so
// a view costs a reader only the objects that it brings within range of something that uses that view.
#pragma once

#include "world/changes/change_set.h"
#include "world/storage/store.h"

/// The union of the readers' state filters that apply to one view. Each limit is an exclusive maximum band.
typedef struct heed_view_filter {
    /// A state matters below `hidden_limit`, or if it is visible, below `visible_limit`.
    uint8_t hidden_limit, visible_limit;
    /// A change of visibility alone matters below `visibility_limit`, or if the object's combined band is below
    /// `combined_limit`. A view that counts for visibility alone has no limit but the latter.
    uint8_t visibility_limit, combined_limit;
    /// A view that counts for visibility alone uses the bands of other views. So the band of an object that is visible
    /// in such a view also matters below this.
    uint8_t fallback_limit;
} heed_view_filter;

/// `view` must be one of `counting_views`, or count for nothing. `first` is the head of the world's list of change
/// sets.
heed_view_filter heed_view_filter_make(const heed_change_set* first, const heed_counting_views* counting_views,
                                       const heed_view_snapshot* view);

static inline bool heed_view_filter_is_empty(heed_view_filter filter) {
    return filter.visible_limit == 0 && filter.combined_limit == 0;
}

/// Returns the lanes of `block` whose stored state in `view` matters, which a reader must read again if the view starts
/// or stops counting. It may include lanes that hold no object.
uint64_t heed_view_filter_match_states(heed_view_filter filter, const heed_counting_views* counting_views,
                                       const heed_view_snapshot* view, const heed_store* store, uint32_t block);

/// Returns the lanes of `block` in which the change from the stored states in `view` to the HEED_BLOCK states in
/// `current` matters. It may include lanes that are unchanged or hold no object. The block must already have its new
/// states in the views that count for visibility alone, unless `view` is one, and still have its old combined states.
uint64_t heed_view_filter_match_changes(heed_view_filter filter, const heed_counting_views* counting_views,
                                        const heed_view_snapshot* view, const heed_store* store, uint32_t block,
                                        const heed_state* current);
