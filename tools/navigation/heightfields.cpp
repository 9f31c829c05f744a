#include "navigation/heightfields.h"

#include "common/program.h"

#include <DetourAlloc.h>
#include <RecastAlloc.h>
#include <algorithm>
#include <cmath>
#include <meshoptimizer.h>
#include <vector>

namespace {

/// Limits on the Y of a triangle's unit normal. The first is the cosine of 50 degrees.
constexpr float MIN_FLOOR_NORMAL_Y = 0.64f;
constexpr float MAX_WALL_NORMAL_Y = 0.1f;
/// In local units. Recast converts coordinates to cell indices of type int.
constexpr float MAX_COORDINATE = 1e7f;
/// In cells that triangles cover. It is several seconds of work.
constexpr double MAX_WORK = 6e7;
constexpr double SPANS_PER_WORK_UNIT = 4;
/// A mesh is simplified if it has this many triangles, and its copies beyond the first have that many together.
constexpr uint64_t MIN_TRIANGLES_TO_SIMPLIFY = 256;
constexpr uint64_t MIN_COPIED_TRIANGLES_TO_SIMPLIFY = 250'000;
/// A fraction of the mesh's size.
constexpr float SIMPLIFICATION_ERROR = 0.02f;

using local_triangle = std::array<local_point, 3>;

/// For each mesh, the indices to rasterise. Instanced props can have far more triangles than a heightfield has cells.
std::vector<std::vector<uint32_t>> simplify_meshes(const occluder_set& occluders) {
    std::vector<uint64_t> placement_counts(occluders.mesh_count);
    for (uint32_t i = 0; i < occluders.placement_count; i++) {
        placement_counts[occluders.placements[i].mesh]++;
    }
    std::vector<std::vector<uint32_t>> index_lists;
    for (uint32_t i = 0; i < occluders.mesh_count; i++) {
        const occluder_mesh& mesh = occluders.meshes[i];
        auto& indices = index_lists.emplace_back(mesh.indices, mesh.indices + size_t{3} * mesh.triangle_count);
        if (mesh.triangle_count >= MIN_TRIANGLES_TO_SIMPLIFY &&
            (placement_counts[i] - 1) * mesh.triangle_count >= MIN_COPIED_TRIANGLES_TO_SIMPLIFY) {
            meshopt_generateShadowIndexBuffer(indices.data(), mesh.indices, indices.size(), mesh.vertices,
                                              mesh.vertex_count, sizeof(heed_vec3), sizeof(heed_vec3));
            indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &mesh.vertices->x,
                                            mesh.vertex_count, sizeof(heed_vec3), 0, SIMPLIFICATION_ERROR, 0, nullptr));
        }
    }
    return index_lists;
}

bool is_in_range(local_point point) {
    return std::abs(point[0]) + std::abs(point[1]) + std::abs(point[2]) < MAX_COORDINATE;
}

/// In cells, each weighted by the spans that Recast passes to insert one. `area` is twice the area as seen from above.
double estimate_work(const rcHeightfield& field, const local_triangle& corners, float area) {
    double rectangle_cell_count = 1;
    local_point center{};
    for (int axis : {0, 2}) {
        auto [min, max] = std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
        min = std::clamp(min, 0.0f, field.bmax[axis]);
        max = std::clamp(max, 0.0f, field.bmax[axis]);
        rectangle_cell_count *= 1 + (max - min) / field.cs;
        center[axis] = (min + max) / 2;
    }
    double span_count = 0;
    for (const rcSpan* span = level_heightfields::find_column(field, center); span != nullptr; span = span->next) {
        span_count++;
    }
    // A diagonal wall touches few of its rectangle's cells.
    double cell_count =
        std::min(rectangle_cell_count, area / (field.cs * field.cs) + 2 * std::sqrt(rectangle_cell_count));
    return cell_count * (1 + span_count / SPANS_PER_WORK_UNIT);
}

/// Returns the work done.
double rasterize_triangle(level_heightfields& fields, const local_triangle& corners, bool is_two_sided) {
    auto& [a, b, c] = corners;
    float first_edge[3], second_edge[3], normal[3];
    rcVsub(first_edge, b.data(), a.data());
    rcVsub(second_edge, c.data(), a.data());
    rcVcross(normal, first_edge, second_edge);
    float length = std::sqrt(rcVdot(normal, normal));
    if (length == 0 || !is_in_range(a) || !is_in_range(b) || !is_in_range(c)) {
        return 1;
    }
    float normal_y = normal[1] / length;
    bool is_floor = (is_two_sided ? std::abs(normal_y) : normal_y) >= MIN_FLOOR_NORMAL_Y;
    rcContext context(false);
    if (is_floor || fields.def.includes_obstacles) {
        rcRasterizeTriangle(&context, a.data(), b.data(), c.data(), is_floor ? RC_WALKABLE_AREA : RC_NULL_AREA,
                            fields.solids);
    }
    if (std::abs(normal_y) > MAX_WALL_NORMAL_Y) {
        cover_kind back = is_two_sided ? COVER_AMBIGUOUS : COVER_SOLID;
        rcRasterizeTriangle(&context, a.data(), b.data(), c.data(), normal_y < 0 ? COVER_CEILING : back, fields.covers,
                            RC_SPAN_MAX_HEIGHT);
    } else if (fields.def.includes_obstacles) {
        local_triangle moved = corners;
        for (local_point& corner : moved) {
            rcVmad(corner.data(), corner.data(), normal, fields.def.cell_size / length);
        }
        rcRasterizeTriangle(&context, moved[0].data(), moved[1].data(), moved[2].data(), RC_NULL_AREA,
                            fields.wall_fronts);
    }
    return estimate_work(fields.solids, corners, std::abs(normal[1]));
}

} // namespace

level_heightfields::level_heightfields(const occluder_set& occluders, const heightfields_def& grid_def)
    : def(grid_def) {
    // With these, no call to Recast or Detour fails for lack of memory.
    rcAllocSetCustom([](size_t size, rcAllocHint) { return reallocate(nullptr, size, 1); }, nullptr);
    dtAllocSetCustom([](size_t size, dtAllocHint) { return reallocate(nullptr, size, 1); }, nullptr);

    local_point min{}, max = to_local(def.box.max);
    int width = static_cast<int>(max[0] / def.cell_size) + 1, depth = static_cast<int>(max[2] / def.cell_size) + 1;
    rcContext context(false);
    for (rcHeightfield* field : {&solids, &covers, &wall_fronts}) {
        rcCreateHeightfield(&context, *field, width, depth, min.data(), max.data(), def.cell_size, def.cell_height);
    }

    auto index_lists = simplify_meshes(occluders);
    double work = 0;
    for (uint32_t i = 0; i < occluders.placement_count && is_complete; i++) {
        const occluder_placement& placement = occluders.placements[i];
        occluder_mesh mesh = occluders.meshes[placement.mesh];
        if (!heed_box_intersects_box(def.box, heed_box_transform(mesh.box, &placement.transform))) {
            continue;
        }
        mesh.indices = index_lists[placement.mesh].data();
        for (uint32_t triangle = 0; triangle < index_lists[placement.mesh].size() / 3 && is_complete; triangle++) {
            heed_vec3 corners[3];
            transform_triangle(&mesh, triangle, &placement.transform, corners);
            work += rasterize_triangle(*this, {to_local(corners[0]), to_local(corners[1]), to_local(corners[2])},
                                       mesh.is_two_sided);
            is_complete = work <= MAX_WORK;
        }
    }
}

local_point level_heightfields::to_local(heed_vec3 point) const {
    auto convert = [this](double value, double origin) { return static_cast<float>((value - origin) / def.unit); };
    return {convert(point.x, def.box.min.x), convert(point.y, def.box.min.y), convert(point.z, def.box.min.z)};
}

heed_vec3 level_heightfields::to_world(local_point point) const {
    auto convert = [this](double value, double origin) { return static_cast<float>(origin + value * def.unit); };
    return {convert(point[0], def.box.min.x), convert(point[1], def.box.min.y), convert(point[2], def.box.min.z)};
}

const rcSpan* level_heightfields::find_column(const rcHeightfield& field, local_point point) {
    double x = point[0] / field.cs, z = point[2] / field.cs;
    if (!(x >= 0 && x < field.width && z >= 0 && z < field.height)) {
        return nullptr;
    }
    return field.spans[static_cast<int>(x) + static_cast<int>(z) * field.width];
}

floor_cover level_heightfields::find_cover(local_point point) const {
    for (const rcSpan* span = find_column(covers, point); span != nullptr; span = span->next) {
        if (static_cast<float>(span->smax) * covers.ch > point[1]) {
            return {static_cast<cover_kind>(span->area), static_cast<float>(span->smin) * covers.ch - point[1]};
        }
    }
    return {COVER_NONE, INFINITY};
}

local_point level_heightfields::get_span_top(int column_index, const rcSpan& span) const {
    int x = column_index % solids.width, z = column_index / solids.width;
    return {(static_cast<float>(x) + 0.5f) * solids.cs, static_cast<float>(span.smax) * solids.ch,
            (static_cast<float>(z) + 0.5f) * solids.cs};
}
