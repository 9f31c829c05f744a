# Draco, Recast and Detour have only C++ interfaces.
include(CheckLanguage)
check_language(CXX)
# The libraries' own package files need further packages.
find_path(HEED_ASSIMP_INCLUDE_DIR assimp/cimport.h)
find_library(HEED_ASSIMP_LIBRARY assimp)
find_path(HEED_CJSON_INCLUDE_DIR cjson/cJSON.h)
find_library(HEED_CJSON_LIBRARY cjson)
find_path(HEED_DRACO_INCLUDE_DIR draco/compression/decode.h)
find_library(HEED_DRACO_LIBRARY draco)
find_path(HEED_MESHOPT_INCLUDE_DIR meshoptimizer.h)
find_library(HEED_MESHOPT_LIBRARY meshoptimizer)
find_path(HEED_RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
find_library(HEED_RECAST_LIBRARY Recast)
find_library(HEED_DETOUR_LIBRARY Detour)
find_path(HEED_STB_INCLUDE_DIR stb/stb_image_write.h)
find_library(HEED_STB_LIBRARY stb)
if(NOT (HEED_ASSIMP_INCLUDE_DIR AND HEED_ASSIMP_LIBRARY AND HEED_CJSON_INCLUDE_DIR AND HEED_CJSON_LIBRARY
        AND HEED_DRACO_INCLUDE_DIR AND HEED_DRACO_LIBRARY AND HEED_MESHOPT_INCLUDE_DIR AND HEED_MESHOPT_LIBRARY
        AND HEED_RECAST_INCLUDE_DIR AND HEED_RECAST_LIBRARY AND HEED_DETOUR_LIBRARY
        AND HEED_STB_INCLUDE_DIR AND HEED_STB_LIBRARY AND CMAKE_CXX_COMPILER))
  heed_skip(heed "assimp, cJSON, Draco, meshoptimizer, Recast, stb and a C++ compiler")
  return()
endif()
enable_language(CXX)

# Includes go one way: cli/ > images/ and navigation/ > scenario/ > import/ > common/.

# Reads and runs scenarios and models, for the command and for the benchmark.
add_library(heed-tool-core STATIC
  common/file.c
  common/json.c
  common/objects.c
  common/occluders.c
  common/program.c
  common/text.c
  import/assimp_import.c
  import/assimp_material.c
  import/assimp_scene.c
  import/cpp_memory.cpp
  import/draco_mesh.cpp
  import/fbx.c
  import/gltf.c
  import/gltf_accessor.c
  import/gltf_document.c
  import/gltf_mesh.c
  import/gltf_uri.c
  import/gltf_view.c
  import/model.c
  import/model_builder.c
  import/obj.c
  scenario/details.c
  scenario/explanation.c
  scenario/proxies.c
  scenario/runner.c
  scenario/scenario.c
  scenario/view.c
)
set_target_properties(heed-tool-core PROPERTIES CXX_STANDARD 23 CXX_STANDARD_REQUIRED ON CXX_SCAN_FOR_MODULES OFF)
target_compile_definitions(heed-tool-core PRIVATE _XOPEN_SOURCE=700)
target_include_directories(heed-tool-core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(heed-tool-core SYSTEM PUBLIC ${HEED_ASSIMP_INCLUDE_DIR} ${HEED_CJSON_INCLUDE_DIR})
target_link_libraries(heed-tool-core PUBLIC heed ${HEED_ASSIMP_LIBRARY} ${HEED_CJSON_LIBRARY})
target_include_directories(heed-tool-core SYSTEM PRIVATE ${HEED_DRACO_INCLUDE_DIR} ${HEED_MESHOPT_INCLUDE_DIR})
target_link_libraries(heed-tool-core PRIVATE ${HEED_DRACO_LIBRARY} ${HEED_MESHOPT_LIBRARY})

# The rest of the command except main, which the scenario fuzzer replaces.
add_library(heed-tool-cli STATIC
  cli/advice.c
  cli/history.c
  cli/json_lines.c
  cli/payoff.c
  cli/report.c
  images/canvas.c
  images/depth_image.c
  images/images.c
  images/map_image.c
  navigation/eye_height.c
  navigation/flight.c
  navigation/floors.cpp
  navigation/heightfields.cpp
  navigation/level_area.c
  navigation/navmesh.cpp
  navigation/overview.cpp
  navigation/regions.cpp
  navigation/survey.c
  navigation/walk.cpp
)
set_target_properties(heed-tool-cli PROPERTIES CXX_STANDARD 23 CXX_STANDARD_REQUIRED ON CXX_SCAN_FOR_MODULES OFF)
target_compile_definitions(heed-tool-cli PUBLIC _XOPEN_SOURCE=700)
target_include_directories(heed-tool-cli SYSTEM PRIVATE ${HEED_STB_INCLUDE_DIR})
target_link_libraries(heed-tool-cli PUBLIC heed-tool-core PRIVATE ${HEED_STB_LIBRARY} m)
target_include_directories(heed-tool-cli SYSTEM PRIVATE ${HEED_MESHOPT_INCLUDE_DIR} ${HEED_RECAST_INCLUDE_DIR})
target_link_libraries(heed-tool-cli PRIVATE ${HEED_DETOUR_LIBRARY} ${HEED_MESHOPT_LIBRARY} ${HEED_RECAST_LIBRARY})

add_executable(heed-tool cli/main.c)
set_target_properties(heed-tool PROPERTIES OUTPUT_NAME heed)
target_link_libraries(heed-tool PRIVATE heed-tool-cli)

if(HEED_BUILD_TESTS)
  add_subdirectory(tests)
endif()
