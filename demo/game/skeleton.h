// A small humanoid skeleton, which faces +Z.
#pragma once

#include "utility/vector.h"

/// Parents come before their children.
typedef enum bone {
    PELVIS,
    SPINE,
    CHEST,
    NECK,
    HEAD,
    LEFT_UPPER_ARM,
    LEFT_FOREARM,
    LEFT_HAND,
    RIGHT_UPPER_ARM,
    RIGHT_FOREARM,
    RIGHT_HAND,
    LEFT_THIGH,
    LEFT_SHIN,
    LEFT_FOOT,
    RIGHT_THIGH,
    RIGHT_SHIN,
    RIGHT_FOOT,
    BONE_COUNT,
} bone;

enum {
    KEY_COUNT = 16
};

/// One cycle of each bone's rotation from its parent.
typedef struct clip {
    quat keys[KEY_COUNT][BONE_COUNT];
} clip;

/// A gait, from 0 for standing still to 1 for a full stride.
clip make_clip(float amplitude);

typedef struct joint {
    quat rotation;
    vec3 position;
} joint;

typedef struct rig {
    /// From each bone's parent, at this agent's size.
    vec3 offsets[BONE_COUNT];
    /// In the world.
    joint pose[BONE_COUNT];
    /// Through the cycle, from 0 to 1.
    float phase;
} rig;
