#include "navigation/floors.h"

#include "navigation/regions.h"
#include "navigation/walk.h"

#include <algorithm>
#include <cmath>
#include <memory>

struct level_floors {
    level_heightfields fields;
    level_navmesh navmesh{fields};
    playable_floor playable{};
};

namespace {

// In eye heights.
constexpr float MAX_WIDTH = 1024 * NAVMESH_CELL_SIZE;
constexpr float MAX_HEIGHT = (RC_SPAN_MAX_HEIGHT - 1) * NAVMESH_CELL_HEIGHT;

/// Shortens the interval to `size`, keeping `center` as near to its middle as it can. Returns whether it had to.
bool crop_interval(float& min, float& max, float center, float size) {
    if (max - min <= size) {
        return false;
    }
    min = std::max(min, std::min(center - size / 2, max - size));
    // Far from the origin the sum may round up, which would widen the heightfields.
    max = std::nextafter(min + size, min);
    return true;
}

heed_vec3 get_eye(const level_floors& floors, local_point feet) {
    return floors.fields.to_world({feet[0], feet[1] + 1, feet[2]});
}

bool has_room_for_agent(const level_navmesh& navmesh, navmesh_point point) {
    // The mesh already ends a cell short of each wall.
    constexpr float clearance = AGENT_RADIUS - NAVMESH_CELL_SIZE / 2;
    float distance = 0, wall_point[3] = {}, wall_normal[3];
    navmesh.query.findDistanceToWall(point.polygon, point.position.data(), 2 * clearance, &navmesh.filter, &distance,
                                     wall_point, wall_normal);
    return distance >= clearance;
}

} // namespace

level_floors* floors_create(const occluder_set* occluders, const level_area* area, float eye_height,
                            floors_summary* summary) {
    heed_box box = area->search_box;
    bool is_too_wide = crop_interval(box.min.x, box.max.x, area->main_floor.x, MAX_WIDTH * eye_height);
    bool is_too_deep = crop_interval(box.min.z, box.max.z, area->main_floor.z, MAX_WIDTH * eye_height);
    crop_interval(box.min.y, box.max.y, area->main_floor.y, MAX_HEIGHT * eye_height);
    std::unique_ptr<level_floors> floors(
        new level_floors{{*occluders, {box, eye_height, NAVMESH_CELL_SIZE, NAVMESH_CELL_HEIGHT, true}}});
    *summary = {floors->navmesh.status == navmesh_status::too_complex,
                is_too_wide || is_too_deep ? MAX_WIDTH * eye_height : 0, 0};
    if (floors->navmesh.status == navmesh_status::built) {
        floors->playable = find_playable_floor(floors->navmesh, floors->fields);
    }
    if (floors->playable.points.empty()) {
        return nullptr;
    }
    summary->reachable_fraction =
        static_cast<double>(floors->playable.main_points.size()) / static_cast<double>(floors->playable.points.size());
    return floors.release();
}

void floors_destroy(level_floors* floors) {
    delete floors;
}

uint32_t floors_scatter_agents(const level_floors* floors, heed_vec3* feet, uint32_t capacity) {
    std::vector<navmesh_point> points = floors->playable.points;
    std::erase_if(points, [floors](navmesh_point point) { return !has_room_for_agent(floors->navmesh, point); });
    size_t count = std::min<size_t>(points.size(), capacity);
    for (size_t i = 0; i < count; i++) {
        feet[i] = floors->fields.to_world(points[i * points.size() / count].position);
    }
    return static_cast<uint32_t>(count);
}

void floors_plan_walk(const level_floors* floors, camera_pose* poses, uint32_t count) {
    for (walk_step step : plan_walk(floors->navmesh, floors->playable.main_points, count)) {
        *poses++ = {get_eye(*floors, step.feet),
                    {static_cast<float>(std::cos(step.heading)), 0, static_cast<float>(std::sin(step.heading))}};
    }
}

bool floors_allow_move(const level_floors* floors, heed_vec3 eye, heed_vec3 next_eye) {
    const level_navmesh& navmesh = floors->navmesh;
    navmesh_point feet{floors->fields.to_local(eye), 0};
    feet.position[1] -= 1;
    constexpr float half_extents[3] = {0, 1, 0};
    navmesh.query.findNearestPoly(feet.position.data(), half_extents, &navmesh.filter, &feet.polygon, nullptr);
    return feet.polygon != 0 && floors->playable.is_polygon_playable[navmesh.mesh.decodePolyIdPoly(feet.polygon)] &&
           navmesh.can_walk_straight(feet, floors->fields.to_local(next_eye));
}
