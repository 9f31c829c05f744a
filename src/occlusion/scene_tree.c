// An R-tree over the occluders (Guttman, "R-Trees: A Dynamic Index Structure for Spatial Searching", 1984). It changes
// a node at a time, so streaming and doors never call for a rebuild. A poor tree costs time, and hides nothing wrongly.
#include "bvh/edit.h"
#include "occlusion/scene.h"

#include <float.h>

static float clamp_to_finite(float value) {
    return value > -FLT_MAX ? heed_min_float(value, FLT_MAX) : -FLT_MAX;
}

heed_box heed_occluder_compute_bounds(const heed_occluder* occluder) {
    const float* m = occluder->transform.m;
    heed_box local = occluder->mesh->bounds;
    float low[3], high[3];
    for (int i = 0; i < 3; i++) {
        float x[2] = {m[i] * local.min.x, m[i] * local.max.x};
        float y[2] = {m[4 + i] * local.min.y, m[4 + i] * local.max.y};
        float z[2] = {m[8 + i] * local.min.z, m[8 + i] * local.max.z};
        low[i] = m[12 + i] + heed_min_float(x[0], x[1]) + heed_min_float(y[0], y[1]) + heed_min_float(z[0], z[1]);
        high[i] = m[12 + i] + heed_max_float(x[0], x[1]) + heed_max_float(y[0], y[1]) + heed_max_float(z[0], z[1]);
    }
    return (heed_box){{clamp_to_finite(low[0]), clamp_to_finite(low[1]), clamp_to_finite(low[2])},
                      {-clamp_to_finite(-high[0]), -clamp_to_finite(-high[1]), -clamp_to_finite(-high[2])}};
}

/// Half of the surface area, which is proportional to the chance of being seen.
static float compute_half_area(heed_box box) {
    heed_vec3 size = {box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z};
    return size.x * size.y + size.z * (size.x + size.y);
}

// ---- Nodes ----

static void free_scene_node(void* owner, uint32_t index) {
    heed_scene* scene = owner;
    scene->nodes[index].parent = scene->first_free_node;
    scene->first_free_node = index;
    scene->free_node_count++;
}

static uint32_t allocate_scene_node(void* owner, bool has_leaves) {
    heed_scene* scene = owner;
    uint32_t index = scene->first_free_node;
    scene->first_free_node = scene->nodes[index].parent;
    scene->free_node_count--;
    scene->nodes[index] = (heed_box_node){.parent = HEED_NONE, .has_leaves = has_leaves};
    return index;
}

heed_result heed_scene_reserve_nodes(heed_scene* scene, uint32_t count) {
    uint32_t height = scene->root != HEED_NONE ? heed_node_count_levels(scene->nodes, scene->root) : 1;
    // An insertion can split every level. Over many, each old node splits once, and then needs four more children.
    uint32_t used = scene->node_capacity - scene->free_node_count;
    uint32_t needed = 2 * used + count / 2 + height + 2;
    if (count < needed / (height + 16)) {
        needed = count * (height + 16);
    }
    if (needed > scene->free_node_count) {
        uint32_t capacity = heed_next_capacity(scene->node_capacity, used + needed);
        HEED_TRY(heed_grow(scene->allocator, &scene->nodes, capacity, sizeof *scene->nodes, 0));
        for (uint32_t index = capacity; index-- > scene->node_capacity;) {
            free_scene_node(scene, index);
        }
        scene->node_capacity = capacity;
    }
    return HEED_OK;
}

static void attach_scene_child(void* owner, uint32_t index, heed_bvh_entry entry) {
    heed_scene* scene = owner;
    heed_box_node* node = &scene->nodes[index];
    heed_node_append(node, entry.child, entry.box);
    if (node->has_leaves) {
        scene->occluders[entry.child].node = index;
    } else {
        scene->nodes[entry.child].parent = index;
    }
}

static bool refit_scene_lane(void* owner, uint32_t index, uint32_t lane) {
    const heed_scene* scene = owner;
    heed_box_node* node = &scene->nodes[index];
    uint32_t child = node->children[lane];
    heed_box box = node->has_leaves ? heed_occluder_compute_bounds(&scene->occluders[child])
                                    : heed_node_compute_bounds(&scene->nodes[child]);
    heed_box old = heed_boxes8_get(&node->boxes, lane);
    heed_boxes8_set(&node->boxes, lane, box);
    return !heed_box_covers(box, old) || !heed_box_covers(old, box);
}

static float get_entry_center(const heed_bvh_entry* entry, int axis) {
    heed_vec3 center = heed_box_center(entry->box);
    return (float[]){center.x, center.y, center.z}[axis];
}

/// Sorts `entries` by their centres along `axis`. Returns the total area of the two nodes that this order would give.
static float sort_split_entries(heed_bvh_entry entries[HEED_BVH_SPLIT_COUNT], int axis) {
    for (int i = 1; i < HEED_BVH_SPLIT_COUNT; i++) {
        heed_bvh_entry entry = entries[i];
        int j = i;
        for (; j > 0 && get_entry_center(&entry, axis) < get_entry_center(&entries[j - 1], axis); j--) {
            entries[j] = entries[j - 1];
        }
        entries[j] = entry;
    }
    heed_box halves[2] = {HEED_NO_BOX, HEED_NO_BOX};
    for (int i = 0; i < HEED_BVH_SPLIT_COUNT; i++) {
        heed_box* half = &halves[i >= HEED_BVH_RETAINED_COUNT];
        *half = heed_box_union(*half, entries[i].box);
    }
    return compute_half_area(halves[0]) + compute_half_area(halves[1]);
}

/// Splits along the axis that gives the minimum surface area.
static void partition_scene_entries(void* owner, heed_bvh_entry entries[HEED_BVH_SPLIT_COUNT]) {
    (void)owner;
    float areas[3];
    for (int axis = 0; axis < 3; axis++) {
        areas[axis] = sort_split_entries(entries, axis);
    }
    int best_axis = areas[1] < areas[0] ? 1 : 0;
    if (areas[2] < heed_min_float(areas[0], areas[1])) {
        best_axis = 2;
    }
    sort_split_entries(entries, best_axis);
}

/// Valid until more nodes are reserved.
static heed_bvh make_scene_bvh(heed_scene* scene) {
    static const heed_bvh_callbacks callbacks = {.allocate_node = allocate_scene_node,
                                                 .free_node = free_scene_node,
                                                 .attach_child = attach_scene_child,
                                                 .refit_lane = refit_scene_lane,
                                                 .partition_entries = partition_scene_entries};
    return (heed_bvh){scene->nodes, &scene->root, &callbacks, scene};
}

// ---- Inserting ----

/// Finds the node to put a new occluder in. It always goes down to the child that has to grow least, and widens that
/// child's box.
static uint32_t choose_occluder_parent(heed_scene* scene, heed_box box) {
    uint32_t index = scene->root;
    for (heed_box_node* node; !(node = &scene->nodes[index])->has_leaves;) {
        uint32_t best = 0;
        float min_cost = INFINITY;
        for (uint32_t lane = 0; lane < node->count; lane++) {
            heed_box child = heed_boxes8_get(&node->boxes, lane);
            float cost = compute_half_area(heed_box_union(child, box)) - compute_half_area(child) * 0.99f;
            best = cost < min_cost ? lane : best;
            min_cost = cost < min_cost ? cost : min_cost;
        }
        heed_boxes8_set(&node->boxes, best, heed_box_union(heed_boxes8_get(&node->boxes, best), box));
        index = node->children[best];
    }
    return index;
}

void heed_scene_insert(heed_scene* scene, uint32_t slot) {
    if (scene->root == HEED_NONE) {
        scene->root = allocate_scene_node(scene, true);
    }
    heed_bvh bvh = make_scene_bvh(scene);
    heed_bvh_entry entry = {heed_occluder_compute_bounds(&scene->occluders[slot]), slot};
    heed_bvh_add_child(&bvh, choose_occluder_parent(scene, entry.box), entry);
}

// ---- Removing and moving ----

void heed_scene_remove_from_tree(heed_scene* scene, uint32_t slot) {
    heed_bvh bvh = make_scene_bvh(scene);
    heed_bvh_remove_leaf(&bvh, scene->occluders[slot].node, slot);
}

void heed_scene_update_bounds(heed_scene* scene, uint32_t slot) {
    uint32_t parent = scene->occluders[slot].node;
    heed_box box = heed_occluder_compute_bounds(&scene->occluders[slot]),
             old = heed_node_compute_bounds(&scene->nodes[parent]);
    if (compute_half_area(heed_box_union(old, box)) > compute_half_area(old) &&
        heed_scene_reserve_nodes(scene, 1) == HEED_OK) {
        heed_scene_remove_from_tree(scene, slot);
        heed_scene_insert(scene, slot);
    } else {
        heed_boxes8_set(&scene->nodes[parent].boxes, heed_node_find_lane(&scene->nodes[parent], slot), box);
        heed_bvh bvh = make_scene_bvh(scene);
        heed_bvh_refit_ancestors(&bvh, parent);
    }
}

void heed_scene_refit_all(heed_scene* scene) {
    if (scene->root != HEED_NONE) {
        heed_bvh bvh = make_scene_bvh(scene);
        heed_bvh_refit_subtree(&bvh, scene->root);
    }
}
