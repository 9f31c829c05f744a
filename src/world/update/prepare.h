// The first step of an update: brings everything that depends only on the views up to date.
#pragma once

#include "world/world.h"

/// Draws the depth buffers that are out of date, brings each view's classifier and displacement up to date, and lists
/// the views that count.
void heed_world_prepare_views(heed_world* world);
