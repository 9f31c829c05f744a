// A mesh as it is drawn: flat pairs of triangles merged into quads, eight quads to a packet, under a tree of boxes.
#pragma once

#include "base/memory.h"
#include "bvh/node.h"
#include "heed/occlusion.h"

enum {
    /// The number of quads in a packet, and of children in a node.
    HEED_PACKET_LANES = HEED_FANOUT
};

/// Eight quads, indexed by corner and axis. Each is the triangles 012 and 023, and a single triangle repeats its first
/// corner. After projection, the axes are x and y in pixels from the middle of the window, and inverse depth.
typedef struct heed_quads8 {
    float corners[4][3][HEED_PACKET_LANES];
} heed_quads8;

typedef struct heed_packet {
    heed_quads8 quads;
    /// The centre and half-size of its bounds. Working relative to the centre keeps floats precise however far the
    /// packet is from the mesh's origin.
    heed_vec3 center, half_size;
    uint32_t count, padding;
} heed_packet;

typedef struct heed_mesh {
    /// The first is the root, and the leaves are packets. A mesh of one packet or none has no nodes.
    heed_box_node* nodes;
    heed_packet* packets;
    uint32_t packet_count;
    heed_box bounds;
    /// 1 if (b - a) x (c - a) points to the front, -1 if to the back, and 0 if both sides hide.
    float facing;
    /// One for its id, and one for each of its occluders.
    uint32_t reference_count;
} heed_mesh;

/// The new mesh has a reference count of 1.
heed_result heed_mesh_create(heed_tracked_allocator* allocator, const heed_mesh_def* def, heed_mesh** mesh);
heed_result heed_mesh_create_box(heed_tracked_allocator* allocator, heed_box box, heed_mesh** mesh);
void heed_mesh_destroy(heed_tracked_allocator* allocator, heed_mesh* mesh);
