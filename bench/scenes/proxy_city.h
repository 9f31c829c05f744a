// A renderer's scene that stands still, in which each block of objects and each district of blocks has a proxy.
#pragma once

#include "scenes/renderer_scene.h"

enum {
    /// The children of each proxy.
    PROXY_CHILD_COUNT = 64
};

/// A block is replaced from about 200 m, and a district from about 700 m.
constexpr float BLOCK_SWITCH_SIZE = 0.4f;
constexpr float DISTRICT_SWITCH_SIZE = 0.7f;

/// The objects are the districts, then the blocks and then the rest, each in the order of their proxies.
typedef struct proxy_city {
    renderer_scene* scene;
    uint32_t district_count, proxy_count;
} proxy_city;

/// A square of `side` by `side` districts, each of 4,096 objects. Release its scene with free_renderer_scene.
proxy_city make_proxy_city(uint32_t side);

static inline uint32_t get_first_child(const proxy_city* city, uint32_t proxy) {
    return city->district_count + proxy * PROXY_CHILD_COUNT;
}

static inline float get_switch_size(const proxy_city* city, uint32_t proxy) {
    return proxy < city->district_count ? DISTRICT_SWITCH_SIZE : BLOCK_SWITCH_SIZE;
}

/// As prepare_renderer_frame, but the camera's far plane lies beyond the city.
void prepare_city_frame(const proxy_city* city, const camera_pose* camera);
