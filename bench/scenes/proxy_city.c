#include "scenes/proxy_city.h"

#include "utility/host.h"

/// As in the renderer's scene, there is one object to 36 square metres.
constexpr float BLOCK_SIDE = 48;
constexpr float DISTRICT_SIDE = 8 * BLOCK_SIDE;

/// The centre of cell `index` in a square of `side` by `side` cells about `center`.
static heed_vec3 get_cell_center(heed_vec3 center, uint32_t index, uint32_t side, float cell_side) {
    uint32_t row = index / side, column = index % side;
    float middle = (float)(side - 1) / 2;
    return (heed_vec3){center.x + ((float)column - middle) * cell_side, 0,
                       center.z + ((float)row - middle) * cell_side};
}

static void enclose_children(const proxy_city* city, uint32_t proxy) {
    heed_sphere *spheres = city->scene->objects.spheres, *sphere = &spheres[proxy];
    sphere->radius = 0;
    for (uint32_t i = 0; i < PROXY_CHILD_COUNT; i++) {
        heed_sphere child = spheres[get_first_child(city, proxy) + i];
        float distance =
            hypotf(hypotf(child.center.x - sphere->center.x, child.center.z - sphere->center.z), child.center.y);
        sphere->radius = fmaxf(sphere->radius, distance + child.radius);
    }
}

proxy_city make_proxy_city(uint32_t side) {
    proxy_city city = {.district_count = side * side, .proxy_count = side * side * (1 + PROXY_CHILD_COUNT)};
    uint32_t count = get_first_child(&city, city.proxy_count);
    city.scene = create_renderer_scene(count, false);
    field* objects = &city.scene->objects;
    objects->mover_count = 0;
    // The camera takes the same path in a city of any size.
    objects->far_distance = 1000;
    rng r = {side};
    for (uint32_t i = 0; i < count; i++) {
        heed_vec3* center = &objects->spheres[i].center;
        if (i < city.district_count) {
            *center = get_cell_center((heed_vec3){}, i, side, DISTRICT_SIDE);
            continue;
        }
        uint32_t child = i - city.district_count;
        heed_vec3 parent = objects->spheres[child / PROXY_CHILD_COUNT].center,
                  offset = random_point(&r, BLOCK_SIDE / 2);
        *center = i < city.proxy_count ? get_cell_center(parent, child % PROXY_CHILD_COUNT, 8, BLOCK_SIDE)
                                       : (heed_vec3){parent.x + offset.x, center->y, parent.z + offset.z};
        // The renderer's scene has its small movers first, which would leave the first districts without buildings.
        objects->spheres[i].radius = objects->spheres[count / 20 + random_below(&r, count - count / 20)].radius;
    }
    for (uint32_t proxy = city.proxy_count; proxy-- > 0;) {
        enclose_children(&city, proxy);
    }
    return city;
}

void prepare_city_frame(const proxy_city* city, const camera_pose* camera) {
    renderer_scene* scene = city->scene;
    prepare_renderer_frame(scene, camera);
    scene->views[0].camera.lens.far_distance = 20000;
    require(heed_frustum_from_lens(&scene->views[0].camera.lens, &scene->frustums[0]));
}
