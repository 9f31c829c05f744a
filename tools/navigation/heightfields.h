// A level's occluders as Recast heightfields, with +Y up. This header is C++.
#pragma once

#include "common/occluders.h"

#include <Recast.h>
#include <array>

/// Relative to the minimum of the heightfields' box, and in their unit.
using local_point = std::array<float, 3>;

/// What is above a floor. Where spans merge, Recast keeps the greater value.
enum cover_kind : uint8_t {
    COVER_NONE,
    /// The back of a one-sided surface, so the floor is inside a solid.
    COVER_SOLID,
    /// The back of a two-sided surface, which may be a ceiling or the top of a solid.
    COVER_AMBIGUOUS,
    COVER_CEILING,
};

struct floor_cover {
    cover_kind kind;
    /// In local units. It is infinite for COVER_NONE.
    float headroom;
};

struct heightfields_def {
    heed_box box;
    /// One local unit, in the level's units.
    double unit;
    /// In local units.
    float cell_size, cell_height;
    /// Otherwise `solids` holds only floors.
    bool includes_obstacles;
};

struct level_heightfields {
    level_heightfields(const occluder_set& occluders, const heightfields_def& grid_def);

    local_point to_local(heed_vec3 point) const;
    heed_vec3 to_world(local_point point) const;

    /// The lowest span of the column that holds `point`. Null if the column is empty or outside the field.
    static const rcSpan* find_column(const rcHeightfield& field, local_point point);

    /// The first surface above `point`, walls excluded.
    floor_cover find_cover(local_point point) const;

    /// The centre of the top of a span in `solids`.
    local_point get_span_top(int column_index, const rcSpan& span) const;

    heightfields_def def;
    /// A floor's span has RC_WALKABLE_AREA.
    rcHeightfield solids;
    /// Every surface that is not a wall. A span's area is its cover_kind.
    rcHeightfield covers;
    /// With obstacles: every wall, moved one cell towards its front, which tells a room from the inside of a solid.
    rcHeightfield wall_fronts;
    /// False if rasterisation stopped at its work limit.
    bool is_complete = true;
};
