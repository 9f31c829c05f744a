#include "navigation/overview.h"

#include "navigation/heightfields.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

struct level_overview {
    level_heightfields fields;
};

namespace {

constexpr int CELLS_ACROSS = 256;
/// In cells. A bare plane has no height to divide.
constexpr double MIN_CELL_HEIGHT = 1e-3;
/// With ceilings over less of the floor than this, the level is outdoors.
constexpr double MIN_COVERED_FRACTION = 0.25;

/// The tallest space between a floor and a ceiling in the column, in local units. 0 if there is none.
float measure_tallest_room(const level_heightfields& fields, int column_index) {
    float height = 0;
    for (const rcSpan* span = fields.solids.spans[column_index]; span != nullptr; span = span->next) {
        floor_cover cover = fields.find_cover(fields.get_span_top(column_index, *span));
        if (cover.kind == COVER_CEILING) {
            height = std::max(height, cover.headroom);
        }
    }
    return height;
}

} // namespace

level_overview* overview_create(const occluder_set* occluders, const level_area* area) {
    heed_box box = area->search_box;
    double height = double{box.max.y} - box.min.y;
    double size =
        std::max({double{box.max.x} - box.min.x, double{box.max.z} - box.min.z, height / 1000, 1.0 * FLT_MIN});
    double unit = size / CELLS_ACROSS;
    auto cell_height = static_cast<float>(std::max(height / unit / (RC_SPAN_MAX_HEIGHT - 1), MIN_CELL_HEIGHT));
    return new level_overview{{*occluders, {box, unit, 1, cell_height, false}}};
}

void overview_destroy(level_overview* overview) {
    delete overview;
}

double overview_measure_room_height(const level_overview* overview, double min_height) {
    const level_heightfields& fields = overview->fields;
    std::vector<double> heights;
    int floor_count = 0;
    for (int column_index = 0; column_index < fields.solids.width * fields.solids.height; column_index++) {
        floor_count += fields.solids.spans[column_index] != nullptr;
        double height = measure_tallest_room(fields, column_index) * fields.def.unit;
        if (height > min_height) {
            heights.push_back(height);
        }
    }
    std::ranges::sort(heights);
    return static_cast<double>(heights.size()) > MIN_COVERED_FRACTION * floor_count ? heights[heights.size() / 4] : NAN;
}

float overview_find_floor(const level_overview* overview, heed_vec3 point, double headroom) {
    const level_heightfields& fields = overview->fields;
    local_point probe = fields.to_local(point);
    float nearest = NAN;
    for (const rcSpan* span = fields.find_column(fields.solids, probe); span != nullptr; span = span->next) {
        probe[1] = static_cast<float>(span->smax) * fields.solids.ch;
        floor_cover cover = fields.find_cover(probe);
        float height = fields.to_world(probe).y;
        bool is_nearer = std::isnan(nearest) || std::abs(height - point.y) < std::abs(nearest - point.y);
        if (cover.kind != COVER_SOLID && cover.headroom * fields.def.unit >= headroom && is_nearer) {
            nearest = height;
        }
    }
    return nearest;
}
