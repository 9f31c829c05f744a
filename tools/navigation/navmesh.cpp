#include "navigation/navmesh.h"

#include <DetourNavMeshBuilder.h>
#include <algorithm>
#include <memory>

namespace {

// Recast's parameters, in cells.
constexpr int HEADROOM = static_cast<int>(1.1f / NAVMESH_CELL_HEIGHT);
constexpr int MAX_CLIMB = static_cast<int>(0.4f / NAVMESH_CELL_HEIGHT);
constexpr int WALL_CLEARANCE = 1;
/// Below WALL_CLEARANCE, so that no polygon reaches a wall.
constexpr float MAX_CONTOUR_ERROR = 0.8f;
constexpr int MAX_EDGE_LENGTH = 60;
/// A smaller island is a ledge or the top of a crate.
constexpr int MIN_ISLAND_AREA = 150;
constexpr int MERGED_REGION_AREA = 400;

// In eye heights.
constexpr float HEIGHT_SAMPLE_SPACING = 1;
constexpr float MAX_HEIGHT_ERROR = 0.05f;
/// Recast rounds a floor up to the top of its cell, and raises the detail mesh by another.
constexpr float SURFACE_OFFSET = 1.5f * NAVMESH_CELL_HEIGHT;

/// It bounds the time, and is within the 24 bits that Recast has for a span's index.
constexpr int MAX_FLOOR_SPANS = 1 << 22;
/// Detour's limit, which lets a search visit every polygon.
constexpr int MAX_SEARCH_NODES = UINT16_MAX;

void remove_buried_floors(level_heightfields& fields) {
    for (int column_index = 0; column_index < fields.solids.width * fields.solids.height; column_index++) {
        for (rcSpan* span = fields.solids.spans[column_index]; span != nullptr; span = span->next) {
            if (fields.find_cover(fields.get_span_top(column_index, *span)).kind == COVER_SOLID) {
                span->area = RC_NULL_AREA;
            }
        }
    }
}

bool build_polygons(level_heightfields& fields, rcPolyMesh& polygons, rcPolyMeshDetail& detail) {
    rcContext context(false);
    rcFilterLowHangingWalkableObstacles(&context, MAX_CLIMB, fields.solids);
    rcFilterWalkableLowHeightSpans(&context, HEADROOM, fields.solids);
    remove_buried_floors(fields);
    rcCompactHeightfield floors;
    rcContourSet contours;
    return rcGetHeightFieldSpanCount(&context, fields.solids) <= MAX_FLOOR_SPANS &&
           rcBuildCompactHeightfield(&context, HEADROOM, MAX_CLIMB, fields.solids, floors) &&
           rcErodeWalkableArea(&context, WALL_CLEARANCE, floors) && rcBuildDistanceField(&context, floors) &&
           rcBuildRegions(&context, floors, 0, MIN_ISLAND_AREA, MERGED_REGION_AREA) &&
           rcBuildContours(&context, floors, MAX_CONTOUR_ERROR, MAX_EDGE_LENGTH, contours) &&
           rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons) &&
           rcBuildPolyMeshDetail(&context, polygons, floors, HEIGHT_SAMPLE_SPACING, MAX_HEIGHT_ERROR, detail);
}

dtNavMeshCreateParams make_tile_params(const rcPolyMesh& polygons, const rcPolyMeshDetail& detail) {
    dtNavMeshCreateParams params{};
    params.verts = polygons.verts;
    params.vertCount = polygons.nverts;
    params.polys = polygons.polys;
    params.polyFlags = polygons.flags;
    params.polyAreas = polygons.areas;
    params.polyCount = polygons.npolys;
    params.nvp = polygons.nvp;
    params.detailMeshes = detail.meshes;
    params.detailVerts = detail.verts;
    params.detailVertsCount = detail.nverts;
    params.detailTris = detail.tris;
    params.detailTriCount = detail.ntris;
    rcVcopy(params.bmin, polygons.bmin);
    rcVcopy(params.bmax, polygons.bmax);
    params.walkableClimb = MAX_CLIMB * NAVMESH_CELL_HEIGHT;
    params.cs = polygons.cs;
    params.ch = polygons.ch;
    params.buildBvTree = true;
    return params;
}

navmesh_status build_navmesh(level_heightfields& fields, dtNavMesh& mesh) {
    rcPolyMesh polygons;
    std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail(rcAllocPolyMeshDetail(),
                                                                              rcFreePolyMeshDetail);
    if (!fields.is_complete || !build_polygons(fields, polygons, *detail)) {
        return navmesh_status::too_complex;
    }
    if (polygons.npolys == 0) {
        return navmesh_status::no_floor;
    }
    // Detour's filters reject a polygon without flags.
    std::fill_n(polygons.flags, polygons.npolys, 1);
    dtNavMeshCreateParams params = make_tile_params(polygons, *detail);
    unsigned char* data = nullptr;
    int size = 0;
    bool is_built =
        dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
    return is_built ? navmesh_status::built : navmesh_status::too_complex;
}

} // namespace

level_navmesh::level_navmesh(level_heightfields& fields) {
    status = build_navmesh(fields, mesh);
    query.init(&mesh, MAX_SEARCH_NODES);
}

const dtMeshTile& level_navmesh::get_tile() const {
    return *mesh.getTile(0);
}

navmesh_point level_navmesh::project_to_surface(navmesh_point point) const {
    local_point closest;
    query.closestPointOnPoly(point.polygon, point.position.data(), closest.data(), nullptr);
    point.position[1] = closest[1] - SURFACE_OFFSET;
    return point;
}

bool level_navmesh::can_walk_straight(navmesh_point start, local_point end) const {
    dtRaycastHit hit{};
    query.raycast(start.polygon, start.position.data(), end.data(), &filter, 0, &hit);
    return hit.t >= 1;
}
