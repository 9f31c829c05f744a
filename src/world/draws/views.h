// The first step of heed_world_cull_to_draws: checks the views, and makes their planes.
#pragma once

#include "world/draws/pass.h"

/// Gives element `index` of the caller's array, whose stride is the size of its first element. A view from an older
/// header is copied to `storage`.
heed_result heed_read_draw_view(const heed_view* views, uint32_t index, heed_view* storage, const heed_view** view);

/// `views` has at least one element, and at most HEED_MAX_VIEWS.
heed_result heed_draw_pass_set_views(heed_draw_pass* pass, const heed_view* views, uint32_t view_count);
