// Projects a packet: in floats where those are precise enough, and otherwise by clipping in doubles.
#pragma once

#include "occlusion/clip.h"
#include "occlusion/kernel.h"

/// Takes `lanes` of eight quads on screen. `facing` is as for heed_clip_quads.
typedef void heed_quad_consumer(void* context, float facing, const heed_quads8* quads, uint32_t lanes);

/// Passes the packet's quads that are in view to `consume`, and returns how many had to be clipped. `setup` was made
/// from `local`, which must be drawable.
HEED_INLINE uint32_t heed_project_packet(const heed_occlusion_kernels* kernels, const heed_projection* local,
                                         const heed_quad_setup* setup, float facing, const heed_packet* packet,
                                         heed_quad_consumer* consume, void* context) {
    uint32_t used_lanes = (uint32_t)heed_low_bits(packet->count);
    heed_quads8 on_screen;
    heed_projected_lanes lanes = kernels->project_quads(setup, &packet->quads, &on_screen);
    if ((lanes.projected & used_lanes) != 0) {
        consume(context, facing, &on_screen, lanes.projected & used_lanes);
    }
    if ((lanes.to_clip & used_lanes) == 0) {
        return 0;
    }
    heed_clipped_quads clipped;
    heed_clip_quads(local, setup->precision.max_error, facing, packet, lanes.to_clip & used_lanes, &clipped);
    for (uint32_t first = 0; first < clipped.count; first += HEED_PACKET_LANES) {
        consume(context, facing, &clipped.packets[first / HEED_PACKET_LANES], 0xFF);
    }
    return heed_count_bits(lanes.to_clip & used_lanes);
}
