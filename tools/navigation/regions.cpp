#include "navigation/regions.h"

#include <DetourCommon.h>
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <span>

namespace {

// Lengths are in eye heights.
/// A higher ceiling may be a sky.
constexpr float MAX_ROOM_HEIGHT = 4;
constexpr float EDGE_SAMPLE_SPACING = 0.4f;
/// In cells beyond a polygon's edge. It covers the navmesh's clearance and its contour error.
constexpr int MAX_WALL_DISTANCE = 3;
/// Of the main region's enclosure. A room with less is a cupboard or a cavity.
constexpr double MIN_ROOM_FRACTION = 0.02;

struct connected_region {
    std::vector<dtPolyRef> polygons;
    std::vector<navmesh_point> points;
    /// Of the points.
    double roofed_count = 0;
    /// Each part of the boundary is the front of a wall, the back of one, or a drop.
    double front_length = 0, back_length = 0, drop_length = 0;
};

/// Spreads points over successive polygons, carrying the remainder of each one's area to the next.
struct point_sampler {
    float area = AREA_PER_SAMPLE / 2;
    unsigned short random_state[3] = {1, 2, 3};
};

std::vector<local_point> get_corners(const dtMeshTile& tile, const dtPoly& polygon) {
    std::vector<local_point> corners(polygon.vertCount);
    for (size_t i = 0; i < corners.size(); i++) {
        dtVcopy(corners[i].data(), &tile.verts[3 * polygon.verts[i]]);
    }
    return corners;
}

std::vector<local_point> sample_polygon(point_sampler& sampler, std::span<const local_point> corners) {
    for (size_t i = 2; i < corners.size(); i++) {
        sampler.area += dtTriArea2D(corners[0].data(), corners[i - 1].data(), corners[i].data()) / 2;
    }
    std::vector<local_point> points(static_cast<size_t>(std::max(sampler.area, 0.0f) / AREA_PER_SAMPLE));
    sampler.area -= static_cast<float>(points.size()) * AREA_PER_SAMPLE;
    for (local_point& point : points) {
        auto s = static_cast<float>(erand48(sampler.random_state)),
             t = static_cast<float>(erand48(sampler.random_state));
        float triangle_areas[DT_VERTS_PER_POLYGON];
        dtRandomPointInConvexPoly(corners[0].data(), static_cast<int>(corners.size()), triangle_areas, s, t,
                                  point.data());
    }
    return points;
}

bool is_in_span(const rcHeightfield& field, local_point point) {
    const rcSpan* span = level_heightfields::find_column(field, point);
    while (span != nullptr && static_cast<float>(span->smax) * field.ch < point[1]) {
        span = span->next;
    }
    return span != nullptr && static_cast<float>(span->smin) * field.ch <= point[1];
}

/// Looks outward from a boundary edge, at eye height.
void measure_edge(connected_region& region, const level_heightfields& fields, local_point start, local_point end) {
    float length = dtVdist2D(start.data(), end.data());
    float outward[3] = {(start[2] - end[2]) / length, 0, (end[0] - start[0]) / length};
    int sample_count = static_cast<int>(std::ceil(length / EDGE_SAMPLE_SPACING));
    for (int i = 0; i < sample_count; i++) {
        local_point eye;
        dtVlerp(eye.data(), start.data(), end.data(),
                (static_cast<float>(i) + 0.5f) / static_cast<float>(sample_count));
        eye[1] += 1;
        bool is_wall = false, is_front = false;
        for (int step = 0; step < 2 * MAX_WALL_DISTANCE && !is_wall; step++) {
            is_front |= is_in_span(fields.wall_fronts, eye);
            dtVmad(eye.data(), eye.data(), outward, NAVMESH_CELL_SIZE / 2);
            is_wall = is_in_span(fields.solids, eye);
        }
        double& wall_length = is_front ? region.front_length : region.back_length;
        (is_wall ? wall_length : region.drop_length) += double{length} / sample_count;
    }
}

void measure_polygon(connected_region& region, const level_navmesh& navmesh, const level_heightfields& fields,
                     point_sampler& sampler, dtPolyRef reference) {
    const dtPoly& polygon = navmesh.get_tile().polys[navmesh.mesh.decodePolyIdPoly(reference)];
    std::vector<local_point> corners = get_corners(navmesh.get_tile(), polygon);
    for (local_point position : sample_polygon(sampler, corners)) {
        local_point eye = region.points.emplace_back(navmesh.project_to_surface({position, reference})).position;
        eye[1] += 1;
        region.roofed_count += 1 + fields.find_cover(eye).headroom <= MAX_ROOM_HEIGHT;
    }
    for (size_t i = 0; i < corners.size(); i++) {
        if (polygon.neis[i] == 0) {
            measure_edge(region, fields, corners[i], corners[(i + 1) % corners.size()]);
        }
    }
}

std::vector<connected_region> find_regions(const level_navmesh& navmesh, const level_heightfields& fields) {
    const dtMeshTile& tile = navmesh.get_tile();
    std::vector<connected_region> regions;
    std::vector<bool> is_visited(tile.header->polyCount);
    std::vector<dtPolyRef> reached(tile.header->polyCount);
    point_sampler sampler;
    for (int index = 0; index < tile.header->polyCount; index++) {
        if (is_visited[index]) {
            continue;
        }
        int count = 0;
        navmesh.query.findPolysAroundCircle(navmesh.mesh.getPolyRefBase(&tile) | index, tile.verts, std::sqrt(FLT_MAX),
                                            &navmesh.filter, reached.data(), nullptr, nullptr, &count,
                                            tile.header->polyCount);
        connected_region& region = regions.emplace_back();
        region.polygons.assign(reached.begin(), reached.begin() + count);
        // Index order keeps neighbouring points together.
        std::ranges::sort(region.polygons);
        for (dtPolyRef polygon : region.polygons) {
            is_visited[navmesh.mesh.decodePolyIdPoly(polygon)] = true;
            measure_polygon(region, navmesh, fields, sampler, polygon);
        }
    }
    return regions;
}

bool is_inside_solid(const connected_region& region) {
    return region.back_length > region.front_length;
}

/// A roof may be larger than the rooms under it, so walls and ceilings count for far more than area does.
double measure_enclosure(const connected_region& region) {
    if (region.points.size() < 2) {
        return 0;
    }
    double roofed_count = is_inside_solid(region) ? 0 : region.roofed_count;
    return region.front_length + region.back_length / 4 + roofed_count / 2 +
           static_cast<double>(region.points.size()) / 300;
}

bool is_room(const connected_region& region) {
    bool is_roofed = 2 * region.roofed_count > static_cast<double>(region.points.size());
    return !is_inside_solid(region) && (is_roofed || region.front_length > 2 * region.drop_length);
}

} // namespace

playable_floor find_playable_floor(const level_navmesh& navmesh, const level_heightfields& fields) {
    std::vector<connected_region> regions = find_regions(navmesh, fields);
    const connected_region& main_region = *std::ranges::max_element(regions, {}, measure_enclosure);
    double main_enclosure = measure_enclosure(main_region);
    if (main_enclosure == 0) {
        return {};
    }
    playable_floor floor{main_region.points, {}, std::vector<bool>(navmesh.get_tile().header->polyCount)};
    for (const connected_region& region : regions) {
        if (&region == &main_region ||
            (is_room(region) && measure_enclosure(region) >= MIN_ROOM_FRACTION * main_enclosure)) {
            floor.points.insert(floor.points.end(), region.points.begin(), region.points.end());
            for (dtPolyRef polygon : region.polygons) {
                floor.is_polygon_playable[navmesh.mesh.decodePolyIdPoly(polygon)] = true;
            }
        }
    }
    return floor;
}
