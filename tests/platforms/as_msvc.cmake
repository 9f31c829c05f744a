# Forces as_msvc.h into the sources that use intrinsics. Its <intrin.h> takes about a second to parse in each file, and
# clashes with the <windows.h> that the tests include.
file(GLOB as_msvc_sources ${PROJECT_SOURCE_DIR}/src/*/kernels/*.c ${PROJECT_SOURCE_DIR}/src/simd/*.c)
list(FILTER as_msvc_sources EXCLUDE REGEX "/(neon|wasm)\\.c$")
set(as_msvc_option /FI${CMAKE_CURRENT_LIST_DIR}/as_msvc.h)
cmake_language(DEFER CALL set_property SOURCE ${as_msvc_sources} TARGET_DIRECTORY heed
  APPEND PROPERTY COMPILE_OPTIONS ${as_msvc_option}
)
