# The libFuzzer targets, which need clang-22. ./run builds and runs them.
cmake_minimum_required(VERSION 4.4)
project(heed-fuzz LANGUAGES C CXX)

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(FUZZ_OPTIMIZATION -O1 CACHE STRING "The optimisation flag of the fuzzers and the libraries that they link")
set(sanitizers address,undefined,float-cast-overflow)
# Tracing comparisons would make each run several times slower, and the targets choose edge values themselves.
add_compile_options(${FUZZ_OPTIMIZATION} -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers}
  -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp -DHEED_WITHOUT_HINTS
)
add_link_options(-fsanitize=fuzzer,${sanitizers})

get_filename_component(root .. ABSOLUTE)
set(HEED_ASSERTIONS ON)
set(HEED_BUILD_TOOLS ON)
add_subdirectory(${root} heed EXCLUDE_FROM_ALL)
set_target_properties(heed PROPERTIES UNITY_BUILD ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
link_libraries(heed)
include_directories(${root}/tests)

# libFuzzer saves the input after an abort, but not after _Exit.
add_library(fuzz-support STATIC input.c ${root}/tests/support/hosts.c
  ${root}/tests/budget/invariants.c ${root}/tests/schedule/invariants.c ${root}/tests/world/invariants.c
)
target_compile_definitions(fuzz-support PUBLIC _Exit=abort_for_fuzzer)
target_include_directories(fuzz-support PRIVATE ${root}/src)

add_executable(fuzz-calls
  calls.c calls_budget.c calls_group.c calls_rows.c calls_scene.c calls_schedule.c calls_throttle.c calls_world.c
)
file(GLOB interest_model_sources ${root}/tests/interest/model*.c)
add_executable(fuzz-interest interest.c ${interest_model_sources})
add_executable(fuzz-detail detail.c ${root}/tests/support/cameras.c ${root}/tests/detail/model.c ${root}/tests/detail/reference.c
  ${root}/tests/detail/many_views.c ${root}/tests/support/polytopes.c ${root}/tests/world/reference.c
)
add_executable(fuzz-meshes meshes.c ${root}/tests/occlusion/ray_caster.c ${root}/tests/support/cameras.c)
target_link_libraries(fuzz-calls fuzz-support)
target_link_libraries(fuzz-detail fuzz-support)
target_link_libraries(fuzz-interest fuzz-support)
target_link_libraries(fuzz-meshes fuzz-support)

# The command's libraries, with their exits, allocations and file paths redirected to command.c.
foreach(library heed-tool-core heed-tool-cli)
  target_compile_definitions(${library} PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:_Exit=command_exit;calloc=command_calloc;realloc=command_realloc;free=command_free>"
  )
endforeach()
set_source_files_properties(${root}/tools/scenario/scenario.c ${root}/tools/import/gltf_uri.c
  TARGET_DIRECTORY heed-tool-core PROPERTIES COMPILE_DEFINITIONS resolve_relative_path=resolve_scratch_path
)
# Coverage instrumentation in the pixel loops is slow, and does not help to find new paths.
set_source_files_properties(${root}/tools/images/canvas.c TARGET_DIRECTORY heed-tool-cli
  PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link
)
set_target_properties(heed-tool-cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_executable(fuzz-gltf gltf.c command.c)
add_executable(fuzz-scenario scenario.c command.c)
target_link_libraries(fuzz-gltf heed-tool-core)
target_link_libraries(fuzz-scenario heed-tool-cli)
