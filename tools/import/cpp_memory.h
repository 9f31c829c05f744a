// assimp and Draco allocate with C++'s `new`.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/// From this call on, a failed `new` ends the program as `allocate` would. assimp would report it as a bad file.
void install_new_handler(void);

#ifdef __cplusplus
}
#endif
