// A receiver is a view in which shadows are seen.
#pragma once

#include "occlusion/tester.h"

typedef struct heed_shadow_receiver {
    const heed_classifier* classifier;
    /// Null unless the view is occluded.
    const heed_depth_buffer* depth_buffer;
    float margin;
    /// A default receiver is one for every light. Any other is one for the lights that name one of its tags.
    bool is_default;
    uint32_t tags;
    /// An entry for each job, to which the shadows that the depth buffer hides are added. They count towards its yield,
    /// so that it does not back off.
    heed_occlusion_counts* job_counts;
    struct heed_shadow_receiver* next;
} heed_shadow_receiver;
