// heed tells a game what each object deserves this frame. This header includes all the others.
#pragma once

#include "heed/base.h"
#include "heed/budget.h"
#include "heed/cull.h"
#include "heed/detail.h"
#include "heed/geometry.h"
#include "heed/group.h"
#include "heed/interest.h"
#include "heed/occlusion.h"
#include "heed/schedule.h"
#include "heed/throttle.h"
#include "heed/world.h"
