include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  find_package(Bullet QUIET)
endif()
find_package(OpenMP QUIET COMPONENTS C)
find_path(CGLM_INCLUDE_DIR cglm/cglm.h)
find_path(CJSON_INCLUDE_DIR cjson/cJSON.h)
find_library(CJSON_LIBRARY cjson)
if(NOT (BULLET_FOUND AND OpenMP_C_FOUND AND CGLM_INCLUDE_DIR AND CJSON_INCLUDE_DIR AND CJSON_LIBRARY
        AND TARGET heed-tool-core))
  heed_skip(heed-bench "Bullet, cglm, OpenMP, a C++ compiler and the heed command")
  return()
endif()

# The baselines are built for this very CPU. heed is linked as it ships.
file(GLOB baseline_sources CONFIGURE_DEPENDS baselines/*.c baselines/*.cpp)
add_library(heed-bench-baselines OBJECT ${baseline_sources})
target_compile_options(heed-bench-baselines PRIVATE -O3 -march=native -fno-math-errno -ffp-contract=fast -fopenmp-simd)
set_target_properties(heed-bench-baselines PROPERTIES CXX_STANDARD 23 CXX_EXTENSIONS OFF)
# Compilers keep to 256 bits on a CPU with AVX-512 unless they are told otherwise. On any other, their own choice is the
# faster: the first Zen runs the vector loop twice as fast in 128 bits as in 256.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_FLAGS -march=native)
check_symbol_exists(__AVX512BW__ "" HEED_HOST_HAS_AVX512)
unset(CMAKE_REQUIRED_FLAGS)
if(HEED_HOST_HAS_AVX512)
  set_source_files_properties(${baseline_sources} PROPERTIES COMPILE_OPTIONS -mprefer-vector-width=512)
endif()
# Bullet's inlined headers trip this, system headers though they are.
target_compile_options(heed-bench-baselines PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>)
target_include_directories(heed-bench-baselines SYSTEM PRIVATE ${CGLM_INCLUDE_DIR} ${BULLET_INCLUDE_DIRS})
target_include_directories(heed-bench-baselines PUBLIC . ../tests)
target_link_libraries(heed-bench-baselines PUBLIC
  heed heed-town heed-tool-core ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY}
)

# In the order in which they run. The suite NAME is the function run_NAME_suite in suites/NAME.c.
set(suites
  renderer
  proxies
  flat
  static_world
  view_options
  workloads
  queries
  detail
  bullet
  threads
  many_views
  empty_views
  transforms
  interest
  occlusion
  occlusion_threads
  occlusion_limit
  occlusion_back_off
  shadows
  shadow_rays
  schedule
  town
  throttle
  overrun
)
list(TRANSFORM suites REPLACE ".+" "suites/\\0.c" OUTPUT_VARIABLE suite_sources)
list(JOIN suites ")\nSUITE(" suite_list)
file(CONFIGURE OUTPUT suite_list.h CONTENT "SUITE(${suite_list})\n")

file(GLOB support_sources CONFIGURE_DEPENDS harness/*.c harness/*.cpp scenes/*.c)
add_executable(heed-bench main.c ${suite_sources} ${support_sources})
target_include_directories(heed-bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(heed-bench PROPERTIES CXX_STANDARD 23 CXX_EXTENSIONS OFF)
target_compile_definitions(heed-bench PRIVATE _GNU_SOURCE DEFAULT_LEVEL_DIRECTORY="${PROJECT_SOURCE_DIR}/../shared/cases")
target_include_directories(heed-bench SYSTEM PRIVATE ${CJSON_INCLUDE_DIR})
target_link_libraries(heed-bench PRIVATE heed-bench-baselines heed-town ${CJSON_LIBRARY} OpenMP::OpenMP_C)
