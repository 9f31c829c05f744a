// A node of a bounding volume hierarchy. The world's trees, the scene's tree and each mesh's tree all use it. A lane is
// a child's index in its node.
#pragma once

#include "base/assert.h"
#include "geometry/boxes.h"

enum {
    HEED_FANOUT = 8
};

/// The min and then the max of eight boxes, by axis.
typedef struct heed_boxes8 {
    float sides[2][3][HEED_FANOUT];
} heed_boxes8;

typedef struct heed_box_node {
    _Alignas(64) heed_boxes8 boxes;
    uint32_t children[HEED_FANOUT];
    uint32_t count;
    uint32_t parent;
    /// Whether its children are leaves, and not other nodes.
    bool has_leaves;
} heed_box_node;

static inline heed_box heed_boxes8_get(const heed_boxes8* boxes, uint32_t lane) {
    const float (*s)[3][HEED_FANOUT] = boxes->sides;
    return (heed_box){{s[0][0][lane], s[0][1][lane], s[0][2][lane]}, {s[1][0][lane], s[1][1][lane], s[1][2][lane]}};
}

static inline void heed_boxes8_set(heed_boxes8* boxes, uint32_t lane, heed_box box) {
    for (int side = 0; side < 2; side++) {
        heed_vec3 corner = side == 0 ? box.min : box.max;
        boxes->sides[side][0][lane] = corner.x;
        boxes->sides[side][1][lane] = corner.y;
        boxes->sides[side][2][lane] = corner.z;
    }
}

static inline heed_box heed_node_compute_bounds(const heed_box_node* node) {
    heed_box box = HEED_NO_BOX;
    for (uint32_t lane = 0; lane < node->count; lane++) {
        box = heed_box_union(box, heed_boxes8_get(&node->boxes, lane));
    }
    return box;
}

static inline uint32_t heed_node_find_lane(const heed_box_node* node, uint32_t child) {
    uint32_t lane = 0;
    while (node->children[lane] != child) {
        lane++;
        HEED_ASSERT(lane < node->count);
    }
    return lane;
}

static inline void heed_node_append(heed_box_node* node, uint32_t child, heed_box box) {
    HEED_ASSERT(node->count < HEED_FANOUT);
    heed_boxes8_set(&node->boxes, node->count, box);
    node->children[node->count++] = child;
}

/// The last child takes over the lane.
static inline void heed_node_remove(heed_box_node* node, uint32_t lane) {
    node->children[lane] = node->children[--node->count];
    heed_boxes8_set(&node->boxes, lane, heed_boxes8_get(&node->boxes, node->count));
}

/// The levels of nodes in a tree whose leaves are all at one depth.
static inline uint32_t heed_node_count_levels(const heed_box_node* nodes, uint32_t root) {
    uint32_t levels = 1;
    for (uint32_t node = root; !nodes[node].has_leaves; node = nodes[node].children[0]) {
        levels++;
    }
    return levels;
}
