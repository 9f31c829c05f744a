# Builds WebAssembly with SIMD, using clang and wasi-libc, and runs the tests under Node's WASI.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# Clang deprecates this target's name in favour of wasm32-wasip1, but Debian's wasi-libc is installed under it.
set(CMAKE_C_FLAGS_INIT "-msimd128 -Wno-deprecated")
# The stack comes first so that an overflow traps, and is as large as on Windows.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wno-deprecated -Wl,--stack-first,-z,stack-size=1048576")
# Without the compile flags: given -O, clang runs whichever wasm-opt it finds on the result.
set(CMAKE_C_LINK_EXECUTABLE "<CMAKE_C_COMPILER> <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings ${CMAKE_CURRENT_LIST_DIR}/run-wasi.mjs)
