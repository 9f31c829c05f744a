// The depth buffer, and what the other layers need to draw it.
#pragma once

#include "occlusion/history.h"

struct heed_depth_buffer {
    /// Points at `own_allocator`, or at the allocator of the world that holds the buffer.
    heed_tracked_allocator* allocator;
    heed_tracked_allocator own_allocator;
    heed_kernel kernel;
    const heed_occlusion_kernels* kernels;

    /// The view that it was last drawn for. Before the first draw, the camera's kind is HEED_CAMERA_NONE.
    heed_camera camera;
    heed_resolution resolution;
    uint32_t layers, limit;
    /// The scene's heed_scene_get_shift_slack, which tests add to the view's margin.
    float shift_slack;

    /// Whether the draw that has begun makes a new selection. If not, it first prunes the old one to `kept_cells`.
    bool must_select;
    uint64_t kept_cells;
    heed_selection selection;
    heed_occlusion_view view;
    /// Only a world uses this.
    heed_occlusion_history history;
};

void heed_depth_buffer_init(heed_depth_buffer* buffer, heed_tracked_allocator* allocator, const heed_kernels* kernels);
void heed_depth_buffer_release(heed_depth_buffer* buffer);

/// Reserves the memory for drawing, which is the same for every resolution but zero. It keeps what has been drawn.
heed_result heed_depth_buffer_reserve(heed_depth_buffer* buffer, heed_resolution resolution);

/// Makes the buffer match no view, so that a world's next update of it is a cut.
static inline void heed_depth_buffer_invalidate(heed_depth_buffer* buffer) {
    buffer->camera.kind = HEED_CAMERA_NONE;
}

/// Whether the buffer was drawn with this view's resolution, layers and limit. The view must have been checked.
bool heed_depth_buffer_has_settings(const heed_depth_buffer* buffer, const heed_view* view);

/// Whether it was drawn with this view's camera too.
bool heed_depth_buffer_is_for(const heed_depth_buffer* buffer, const heed_view* view);

/// Prepares a buffer that has been reserved. `projection` is the view's.
void heed_depth_buffer_begin_draw(heed_depth_buffer* buffer, const heed_scene* scene, const heed_view* view,
                                  const heed_projection* projection, bool must_select);

/// Draws buffers that have been prepared. The workers share each of them.
void heed_draw_depth_buffers(const heed_workers* workers, const heed_scene* scene, heed_depth_buffer* const* buffers,
                             uint32_t count);
