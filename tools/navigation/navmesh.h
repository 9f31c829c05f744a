// Where a player could stand and walk, as a Detour mesh. Lengths are in eye heights. This header is C++.
#pragma once

#include "navigation/heightfields.h"

#include <DetourNavMeshQuery.h>

constexpr float NAVMESH_CELL_SIZE = 0.1f;
constexpr float NAVMESH_CELL_HEIGHT = 1.0f / 32;

/// A point on the mesh, and its polygon.
struct navmesh_point {
    local_point position;
    dtPolyRef polygon;
};

enum class navmesh_status : uint8_t {
    built,
    no_floor,
    /// The heightfields are incomplete, or the floors have too many spans or vertices.
    too_complex,
};

struct level_navmesh {
    /// Marks the spans of `fields.solids` where no player could stand as unwalkable.
    explicit level_navmesh(level_heightfields& fields);

    /// The mesh has one tile.
    const dtMeshTile& get_tile() const;

    /// Moves the point vertically onto its polygon's surface.
    navmesh_point project_to_surface(navmesh_point point) const;

    /// Whether the straight line stays on the mesh, as seen from above.
    bool can_walk_straight(navmesh_point start, local_point end) const;

    /// The other members are usable only if this is `built`.
    navmesh_status status;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    /// It accepts every polygon.
    dtQueryFilter filter;
};
