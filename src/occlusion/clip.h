// Projects the quads that floats cannot, by clipping them in doubles to the near plane and the window.
#pragma once

#include "occlusion/mesh.h"
#include "occlusion/projection.h"

enum {
    /// Each quad is two triangles, each of which may become nine corners, and so four quads.
    HEED_MAX_CLIPPED_PACKETS = 8
};

typedef struct heed_clipped_quads {
    /// Quad i is in lane i % 8 of packet i / 8. The last packet's other lanes are zero.
    heed_quads8 packets[HEED_MAX_CLIPPED_PACKETS];
    uint32_t count;
} heed_clipped_quads;

/// Projects the packet's quads in `lanes` to within `max_error` pixels. `facing` is the sign of the area on screen of
/// those that hide things, or 0 for either.
void heed_clip_quads(const heed_projection* local, float max_error, float facing, const heed_packet* packet,
                     uint64_t lanes, heed_clipped_quads* clipped);
