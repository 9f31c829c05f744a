#include "harness/ray_tracer.h"

#include "utility/host.h"

#include <math.h>
#include <stdlib.h>

/// A binary tree of boxes, in depth-first order. A leaf is a triangle or a placement.
typedef struct tree_node {
    double min[3], max[3];
    uint32_t item;
    /// The nodes in its subtree, which is 1 for a leaf.
    uint32_t size;
} tree_node;

struct ray_tracer {
    const occluder_set* occluders;
    tree_node* placement_tree;
    /// By mesh.
    tree_node** triangle_trees;
};

typedef struct segment {
    double start[3], step[3];
} segment;

static void cross(const double a[3], const double b[3], double result[3]) {
    for (int i = 0; i < 3; i++) {
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    }
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// ---- Building ----

static int compare_centers(const void* a, const void* b, void* axis_pointer) {
    const tree_node *first = a, *second = b;
    int axis = *(int*)axis_pointer;
    double difference = first->min[axis] + first->max[axis] - second->min[axis] - second->max[axis];
    return (difference > 0) - (difference < 0);
}

/// Writes 2 * `count` - 1 nodes, and reorders the leaves.
static void build_subtree(tree_node* leaves, uint32_t count, tree_node* node) {
    *node = leaves[0];
    node->size = 2 * count - 1;
    if (count == 1) {
        return;
    }
    int longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t i = 1; i < count; i++) {
            node->min[axis] = fmin(node->min[axis], leaves[i].min[axis]);
            node->max[axis] = fmax(node->max[axis], leaves[i].max[axis]);
        }
        longest = node->max[axis] - node->min[axis] > node->max[longest] - node->min[longest] ? axis : longest;
    }
    qsort_r(leaves, count, sizeof *leaves, compare_centers, &longest);
    build_subtree(leaves, count / 2, node + 1);
    build_subtree(leaves + count / 2, count - count / 2, node + 1 + node[1].size);
}

/// Frees `leaves`.
static tree_node* build_tree(tree_node* leaves, uint32_t count) {
    tree_node* nodes = allocate_zeroed(2 * (size_t)count, sizeof *nodes);
    build_subtree(leaves, count, nodes);
    free(leaves);
    return nodes;
}

static tree_node make_leaf(heed_box box, uint32_t item) {
    return (tree_node){{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}, item, 1};
}

static tree_node* build_triangle_tree(const occluder_mesh* mesh) {
    tree_node* leaves = allocate_zeroed(mesh->triangle_count, sizeof *leaves);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        heed_vec3 corners[3];
        heed_box box;
        transform_triangle(mesh, i, &IDENTITY_MATRIX, corners);
        require(heed_box_from_points(corners, 3, sizeof *corners, &box));
        leaves[i] = make_leaf(box, i);
    }
    return build_tree(leaves, mesh->triangle_count);
}

ray_tracer* create_ray_tracer(const occluder_set* occluders) {
    ray_tracer* tracer = allocate_zeroed(1, sizeof *tracer);
    tracer->occluders = occluders;
    tracer->triangle_trees = allocate_zeroed(occluders->mesh_count, sizeof *tracer->triangle_trees);
    for (uint32_t i = 0; i < occluders->mesh_count; i++) {
        tracer->triangle_trees[i] = build_triangle_tree(&occluders->meshes[i]);
    }
    tree_node* leaves = allocate_zeroed(occluders->placement_count, sizeof *leaves);
    for (uint32_t i = 0; i < occluders->placement_count; i++) {
        const occluder_placement* placement = &occluders->placements[i];
        leaves[i] = make_leaf(heed_box_transform(occluders->meshes[placement->mesh].box, &placement->transform), i);
    }
    tracer->placement_tree = build_tree(leaves, occluders->placement_count);
    return tracer;
}

void destroy_ray_tracer(ray_tracer* tracer) {
    for (uint32_t i = 0; i < tracer->occluders->mesh_count; i++) {
        free(tracer->triangle_trees[i]);
    }
    free(tracer->triangle_trees);
    free(tracer->placement_tree);
    free(tracer);
}

// ---- Casting ----

static bool touches_node(const segment* ray, const tree_node* node) {
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        double to_min = (node->min[axis] - ray->start[axis]) / ray->step[axis];
        double to_max = (node->max[axis] - ray->start[axis]) / ray->step[axis];
        double first = to_min < to_max ? to_min : to_max, last = to_min < to_max ? to_max : to_min;
        enter = first > enter ? first : enter;
        leave = last < leave ? last : leave;
    }
    return enter <= leave + 1e-12;
}

/// Whether `is_hit` holds for any leaf that the segment touches.
static bool has_hit(const tree_node* root, const segment* ray,
                    bool (*is_hit)(const void* context, uint32_t item, const segment* ray), const void* context) {
    for (const tree_node* node = root; node < root + root->size;) {
        bool is_touched = touches_node(ray, node);
        if (is_touched && node->size == 1 && is_hit(context, node->item, ray)) {
            return true;
        }
        node += is_touched ? 1 : node->size;
    }
    return false;
}

static bool hits_triangle(const void* context, uint32_t triangle, const segment* ray) {
    const occluder_mesh* mesh = context;
    double corners[3][3], weights[3], sum = 0, volume = 0;
    for (uint32_t i = 0; i < 3; i++) {
        heed_vec3 vertex = mesh->vertices[mesh->indices[3 * triangle + i]];
        corners[i][0] = vertex.x - ray->start[0];
        corners[i][1] = vertex.y - ray->start[1];
        corners[i][2] = vertex.z - ray->start[2];
    }
    for (int i = 0; i < 3; i++) {
        double normal[3];
        cross(corners[(i + 1) % 3], corners[(i + 2) % 3], normal);
        sum += weights[i] = dot(normal, ray->step);
        volume = dot(normal, corners[i]);
    }
    bool is_inside = weights[0] * sum >= 0 && weights[1] * sum >= 0 && weights[2] * sum >= 0;
    return (sum < 0 || mesh->is_two_sided) && is_inside && volume / sum >= 0 && volume / sum <= 1;
}

/// A mirror keeps the front in front, so the segment meets the same side in the mesh's own space.
static bool hits_placement(const void* context, uint32_t index, const segment* ray) {
    const ray_tracer* tracer = context;
    const occluder_placement* placement = &tracer->occluders->placements[index];
    const float* m = placement->transform.m;
    const double axes[3][3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    const double start[3] = {ray->start[0] - m[12], ray->start[1] - m[13], ray->start[2] - m[14]};
    segment local;
    for (int i = 0; i < 3; i++) {
        double normal[3];
        cross(axes[(i + 1) % 3], axes[(i + 2) % 3], normal);
        local.start[i] = dot(normal, start) / dot(normal, axes[i]);
        local.step[i] = dot(normal, ray->step) / dot(normal, axes[i]);
    }
    return has_hit(tracer->triangle_trees[placement->mesh], &local, hits_triangle,
                   &tracer->occluders->meshes[placement->mesh]);
}

bool is_segment_blocked(const ray_tracer* tracer, const double from[3], const double to[3]) {
    segment ray = {{from[0], from[1], from[2]}, {to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
    return has_hit(tracer->placement_tree, &ray, hits_placement, tracer);
}
