// Reads every format but glTF 2, through assimp.
#pragma once

#include "common/file.h"
#include "import/model_builder.h"

typedef struct up_direction {
    up_axis axis;
    bool is_negative;
} up_direction;

typedef struct model_orientation {
    /// What an FBX file calls up. It is +Y for other formats.
    up_direction declared;
    /// The file's axis that assimp has already turned to +Y, as it does for Collada and 3DS.
    up_axis converted_axis;
} model_orientation;

/// May change the file's bytes.
model_orientation read_with_assimp(input_file* file, model_builder* builder);
