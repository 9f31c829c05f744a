#include "heed/heed.h"

extern "C" {
#include "baselines/culling.h"
}

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <cstdlib>
#include <memory>
#include <vector>

struct bullet_world {
    const field* scene;
    bullet_setup setup;
    btDbvt resting, moving;
    std::vector<btDbvtNode*> leaves;
};

namespace {

/// Bullet's allocator hooks are global, and so is this. Its own allocator pads each node and fills old holes.
struct node_arena {
    std::vector<char> memory = std::vector<char>(size_t{160} << 20);
    size_t used = 0;
    size_t live_count = 0;
    bool is_open = false;
};

node_arena& get_arena() {
    static node_arena instance;
    return instance;
}

void* allocate_for_bullet(size_t size, int alignment) {
    node_arena& nodes = get_arena();
    void* next = nodes.memory.data() + nodes.used;
    size_t free_bytes = nodes.memory.size() - nodes.used;
    if (!nodes.is_open || size != sizeof(btDbvtNode) || std::align(alignment, size, next, free_bytes) == nullptr) {
        return std::malloc(size);
    }
    nodes.used = nodes.memory.size() - free_bytes + size;
    nodes.live_count++;
    return next;
}

void free_for_bullet(void* block) {
    node_arena& nodes = get_arena();
    if (block < nodes.memory.data() || block > &nodes.memory.back()) {
        std::free(block);
    } else if (--nodes.live_count == 0) {
        nodes.used = 0;
    }
}

btVector3 to_bullet(heed_vec3 v) {
    return {v.x, v.y, v.z};
}

btDbvtVolume make_volume(heed_sphere sphere) {
    return btDbvtVolume::FromCR(to_bullet(sphere.center), sphere.radius);
}

struct leaf_recorder : btDbvt::IClone {
    std::vector<btDbvtNode*>* leaves = nullptr;

    void CloneLeaf(btDbvtNode* leaf) override {
        (*leaves)[leaf->dataAsInt] = leaf;
    }
};

void build_tree(bullet_world* world, uint32_t begin, uint32_t end, btDbvt* tree) {
    const field* scene = world->scene;
    // Inserting in random order makes a better tree than optimizeTopDown does.
    btDbvt original;
    btDbvt* target = world->setup.is_cloned ? &original : tree;
    for (uint32_t i = begin; i < end; i++) {
        btDbvtVolume volume = make_volume(scene->spheres[i]);
        if (i < scene->mover_count) {
            // Each starts partway through its box, so that reinsertions come at their steady rate from the first
            // frame.
            btVector3 travel = to_bullet(scene->velocities[i]) * world->setup.lookahead_frames;
            float used = static_cast<float>(i % 1009) / 1009;
            volume.SignedExpand(travel * -used);
            volume.SignedExpand(travel * (1 - used));
        }
        world->leaves[i] = target->insert(volume, nullptr);
        world->leaves[i]->dataAsInt = static_cast<int>(i);
    }
    if (world->setup.is_cloned) {
        leaf_recorder recorder;
        recorder.leaves = &world->leaves;
        get_arena().is_open = true;
        original.clone(*tree, &recorder);
        get_arena().is_open = false;
    }
}

struct visible_collector final : btDbvt::ICollide {
    const field* scene = nullptr;
    const heed_frustum* frustum = nullptr;
    uint32_t* next = nullptr;

    /// A node comes here when it is wholly inside, but a leaf also when its box only touches. Only that needs a test.
    bool AllLeaves(const btDbvtNode* node) override {
        return node->isinternal() || is_in_frustum(frustum, scene->spheres[node->dataAsInt]);
    }

    void Process(const btDbvtNode* leaf) override {
        *next++ = leaf->dataAsInt;
    }
    using ICollide::Process;
};

} // namespace

bullet_world* make_bullet(const field* scene, bullet_setup setup) {
    btAlignedAllocSetCustomAligned(allocate_for_bullet, free_for_bullet);
    auto* world = new bullet_world{scene, setup, {}, {}, std::vector<btDbvtNode*>(scene->count)};
    build_tree(world, 0, scene->mover_count, &world->moving);
    build_tree(world, scene->mover_count, scene->count, &world->resting);
    return world;
}

void free_bullet(bullet_world* world) {
    delete world;
}

uint32_t run_bullet(bullet_world* world, const camera_pose* camera, uint32_t* indices) {
    const field* scene = world->scene;
    for (uint32_t i = 0; i < scene->mover_count; i++) {
        // Leaves lie all over memory, so this asks for each well before it is needed.
        __builtin_prefetch(world->leaves[btMin(i + 32, scene->mover_count - 1)]);
        btDbvtVolume volume = make_volume(scene->spheres[i]);
        if (!world->leaves[i]->volume.Contain(volume)) {
            world->moving.update(world->leaves[i], volume,
                                 to_bullet(scene->velocities[i]) * world->setup.lookahead_frames);
        }
    }

    btVector3 normals[6];
    btScalar offsets[6];
    for (int i = 0; i < 6; i++) {
        normals[i] = -to_bullet(camera->frustum.planes[i].normal);
        offsets[i] = -camera->frustum.planes[i].offset;
    }
    visible_collector list;
    list.scene = scene;
    list.frustum = &camera->frustum;
    list.next = indices;
    btDbvt::collideKDOP(world->resting.m_root, normals, offsets, 6, list);
    btDbvt::collideKDOP(world->moving.m_root, normals, offsets, 6, list);
    return static_cast<uint32_t>(list.next - indices);
}
