#include "navigation/walk.h"

#include "navigation/regions.h"

#include <DetourCommon.h>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace {

// Lengths are in eye heights.
/// A stride is this fraction of the region's width, within limits, so that the walk sees most of a large level too.
constexpr float STRIDE_FRACTION = 0.04f;
constexpr float MIN_STRIDE = 0.4f, MAX_STRIDE = 2.4f;
/// A shortest path touches every corner that it goes round, which a player does not.
constexpr float CORNER_CLEARANCE = 0.4f;
/// Multiplies differences in height, so that another storey counts as far away.
constexpr float HEIGHT_WEIGHT = 4;
/// In steps. The camera looks at the farthest of them that it could walk straight to.
constexpr size_t LOOK_AHEAD = 10;
/// The fraction of a turn that the camera makes in one step.
constexpr double TURN_RATE = 0.5;
constexpr int MAX_POLYGONS_PER_MOVE = 64;

/// Stops at the boundary of the mesh.
navmesh_point move_along_surface(const level_navmesh& navmesh, navmesh_point start, local_point target) {
    dtPolyRef visited[MAX_POLYGONS_PER_MOVE];
    int count = 0;
    local_point end;
    navmesh.query.moveAlongSurface(start.polygon, start.position.data(), target.data(), &navmesh.filter, end.data(),
                                   visited, &count, MAX_POLYGONS_PER_MOVE);
    return navmesh.project_to_surface({end, visited[count - 1]});
}

/// The corners of the shortest path, with its two ends.
std::vector<local_point> find_path(const level_navmesh& navmesh, navmesh_point start, navmesh_point goal) {
    int capacity = navmesh.get_tile().header->polyCount + 2, polygon_count = 0, corner_count = 0;
    std::vector<dtPolyRef> polygons(capacity);
    navmesh.query.findPath(start.polygon, goal.polygon, start.position.data(), goal.position.data(), &navmesh.filter,
                           polygons.data(), &polygon_count, capacity);
    std::vector<local_point> corners(capacity);
    navmesh.query.findStraightPath(start.position.data(), goal.position.data(), polygons.data(), polygon_count,
                                   corners[0].data(), nullptr, nullptr, &corner_count, capacity);
    corners.resize(corner_count);
    return corners;
}

/// A point on the outside of the turn at `corner`, or `corner` itself if the mesh does not allow that detour.
local_point widen_turn(const level_navmesh& navmesh, navmesh_point start, local_point corner, local_point next) {
    float incoming[3], outgoing[3], outward[3];
    dtVsub(incoming, corner.data(), start.position.data());
    dtVsub(outgoing, next.data(), corner.data());
    incoming[1] = outgoing[1] = 0;
    dtVnormalize(incoming);
    dtVnormalize(outgoing);
    dtVsub(outward, incoming, outgoing);
    dtVnormalize(outward);
    for (float clearance : {CORNER_CLEARANCE, CORNER_CLEARANCE / 4}) {
        local_point detour;
        dtVmad(detour.data(), corner.data(), outward, clearance);
        if (dtVisfinite(detour.data()) && navmesh.can_walk_straight(start, detour) &&
            navmesh.can_walk_straight(move_along_surface(navmesh, start, detour), next)) {
            return detour;
        }
    }
    return corner;
}

/// Appends at least one point, and one at each corner.
void append_path(const level_navmesh& navmesh, navmesh_point goal, float stride, std::vector<navmesh_point>& route) {
    std::vector<local_point> corners = find_path(navmesh, route.back(), goal);
    for (size_t i = std::min<size_t>(1, corners.size() - 1); i < corners.size(); i++) {
        navmesh_point start = route.back();
        local_point end = i + 1 < corners.size() ? widen_turn(navmesh, start, corners[i], corners[i + 1]) : corners[i];
        int step_count = static_cast<int>(dtVdist2D(start.position.data(), end.data()) / stride) + 1;
        for (int step = 1; step <= step_count; step++) {
            local_point target;
            dtVlerp(target.data(), start.position.data(), end.data(),
                    static_cast<float>(step) / static_cast<float>(step_count));
            route.push_back(move_along_surface(navmesh, route.back(), target));
        }
    }
}

/// Goes again and again to the goal that is farthest from all of the route so far.
std::vector<navmesh_point> plan_route(const level_navmesh& navmesh, std::span<const navmesh_point> goals,
                                      size_t point_count) {
    float width = std::sqrt(static_cast<float>(goals.size()) * AREA_PER_SAMPLE);
    float stride = std::clamp(STRIDE_FRACTION * width, MIN_STRIDE, MAX_STRIDE);
    std::vector<navmesh_point> route{goals.front()};
    std::vector<float> distances(goals.size(), INFINITY);
    for (size_t measured_count = 0; route.size() < point_count;) {
        for (; measured_count < route.size(); measured_count++) {
            auto [x, y, z] = route[measured_count].position;
            for (size_t i = 0; i < goals.size(); i++) {
                local_point goal = goals[i].position;
                distances[i] =
                    std::min(distances[i], std::hypot(goal[0] - x, HEIGHT_WEIGHT * (goal[1] - y), goal[2] - z));
            }
        }
        auto farthest = std::ranges::max_element(distances);
        append_path(navmesh, goals[farthest - distances.begin()], stride, route);
        // Once a small region's goals are all reached, this makes the route visit them again, oldest first.
        *farthest = -static_cast<float>(route.size());
    }
    return route;
}

/// The heading from the first point to the farthest of the others that is in sight, or `heading` if none is elsewhere.
double look_ahead(const level_navmesh& navmesh, std::span<const navmesh_point> points, double heading) {
    double max_distance = 0;
    for (size_t i = 1; i <= LOOK_AHEAD && (i == 1 || navmesh.can_walk_straight(points[0], points[i].position)); i++) {
        double x = points[i].position[0] - points[0].position[0], z = points[i].position[2] - points[0].position[2];
        if (std::hypot(x, z) > max_distance) {
            max_distance = std::hypot(x, z);
            heading = std::atan2(z, x);
        }
    }
    return heading;
}

} // namespace

std::vector<walk_step> plan_walk(const level_navmesh& navmesh, std::span<const navmesh_point> goals,
                                 size_t step_count) {
    std::vector<navmesh_point> route = plan_route(navmesh, goals, step_count + LOOK_AHEAD);
    std::vector<walk_step> steps;
    double heading = look_ahead(navmesh, route, 0);
    for (size_t i = 0; i < step_count; i++) {
        double target = look_ahead(navmesh, std::span(route).subspan(i), heading);
        heading += TURN_RATE * std::remainder(target - heading, 2 * std::numbers::pi);
        steps.push_back({route[i].position, heading});
    }
    return steps;
}
