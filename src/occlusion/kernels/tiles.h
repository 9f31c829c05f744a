// Spans of pixels, and the masks that they make in a tile.
#pragma once

#include "occlusion/kernels/parts.h"

/// For each of a tile's eight rows of pixels, the columns from `begin` up to `end`.
typedef struct spans {
    wide_int begin[PARTS], end[PARTS];
} spans;

/// The masks of the cells of the tile whose first column is `column`.
HEED_INLINE void mask_cells(const spans* rows, int32_t column, wide_int masks[PARTS]) {
    FOR_PART(part) {
        masks[part] = wide_int_and_not(wide_ones_from(wide_int_sub(rows->begin[part], wide_int_splat(column))),
                                       wide_ones_from(wide_int_sub(rows->end[part], wide_int_splat(column))));
    }
    wide_transpose_bytes(masks);
}
