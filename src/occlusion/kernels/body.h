// Occlusion's kernels. The file that includes this has chosen an instruction set.
#pragma once

#include "occlusion/kernels/objects.h"
#include "occlusion/kernels/polygons.h"
#include "occlusion/kernels/raster.h"
#include "occlusion/kernels/raster_boxes.h"

#define OCCLUSION_KERNELS {project_node, is_hidden, fill_quads, project_quads, add_polygons, find_occluded}
