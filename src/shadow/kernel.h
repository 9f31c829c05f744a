// The kernel that turns casters into shadow volumes. It is compiled once per instruction set.
#pragma once

#include "occlusion/kernel.h"
#include "shadow/light.h"

/// A fraction of a caster's coordinates. It covers the rounding of its centre, of the light's position, of the ground
/// plane and of the shapes that are written.
#define HEED_CASTER_WORLD_SLACK (HEED_SLACK / 2)

/// A bit for each caster. Those in neither mask could not be measured.
typedef struct heed_swept_lanes {
    /// The volume misses the receiver's planes.
    uint64_t outside;
    /// The part of the volume that is within them lies in the convex hull of the two shapes that were written.
    uint64_t inside;
} heed_swept_lanes;

/// Sweeps each of `bounds` away from the light, and clips that volume to the receiver's planes. It replaces the bounds
/// by the shapes at the start and the end of what is left.
typedef heed_swept_lanes heed_caster_sweeper(const heed_light_source* light, const heed_classifier* receiver,
                                             heed_bounds_block* bounds);

extern heed_caster_sweeper *const heed_scalar_caster_sweeper,
    *const heed_sse2_caster_sweeper, *const heed_avx2_caster_sweeper, *const heed_neon_caster_sweeper,
                                                                          *const heed_wasm_caster_sweeper;

/// The kernel must be one that this CPU runs.
heed_caster_sweeper* heed_get_caster_sweeper(heed_kernel kernel);
