// assimp drops an FBX node's Visibility property, because it does not know the property's type.
#pragma once

#include "common/file.h"

bool is_fbx(const input_file* file);

/// Changes that type to Number, in place, so that assimp puts the value in the node's metadata.
void expose_fbx_visibility(input_file* file);
