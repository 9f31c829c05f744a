// What a material from assimp means for occlusion.
#pragma once

#include <assimp/material.h>

/// False if any property suggests transparency: a missed occluder costs time, but a false one hides visible objects.
bool is_opaque(const struct aiMaterial* material);

bool is_two_sided(const struct aiMaterial* material);
