# A directory for each layer, with robustness/ for all layers together and support/ for the shared harness.

# Windows looks for a DLL beside the program.
if(NOT WIN32)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

add_library(heed-test-support STATIC
  support/cameras.c support/hosts.c support/polytopes.c budget/invariants.c schedule/invariants.c world/invariants.c
  world/reference.c
)
target_link_libraries(heed-test-support PUBLIC heed-checked)
if(UNIX)
  find_package(Threads REQUIRED)
  target_link_libraries(heed-test-support PUBLIC Threads::Threads)
endif()
# The pinned hashes need the tests' own inputs to be the same on every CPU.
target_compile_options(heed-test-support PUBLIC ${HEED_EXACT_MATH})
# src is for the tests that check internal invariants.
target_include_directories(heed-test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)

# Most test programs take longer to optimise than to run. The library and the shared sources keep the build's flags.
set(default_test_flags "")
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CROSSCOMPILING AND CMAKE_BUILD_TYPE STREQUAL Release)
  set(default_test_flags -Og)
endif()
set(HEED_TEST_FLAGS "${default_test_flags}" CACHE STRING "More compiler flags for each test_*.c, as a CMake list")
# These spend their time in their own source file, so they do not get HEED_TEST_FLAGS.
set(optimized_tests cull_never_hide)

# Builds each DIRECTORY/test_NAME.c as the program test_DIRECTORY_NAME and the test DIRECTORY_NAME.
# The tests of a directory share its other source files.
function(heed_add_tests directory)
  file(GLOB shared_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${directory}/*.c)
  get_target_property(support_sources heed-test-support SOURCES)
  list(REMOVE_ITEM shared_sources ${support_sources})
  list(FILTER shared_sources EXCLUDE REGEX /test_)
  set(library heed-test-support)
  if(shared_sources)
    set(library heed-test-${directory})
    add_library(${library} STATIC ${shared_sources})
    target_link_libraries(${library} PUBLIC heed-test-support)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/test_*.c)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    string(REGEX REPLACE "^test" ${directory} name ${stem})
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} PRIVATE ${library})
    if(NOT name IN_LIST optimized_tests)
      target_compile_options(test_${name} PRIVATE ${HEED_TEST_FLAGS})
    endif()
    add_test(NAME ${name} COMMAND test_${name})
  endforeach()
endfunction()

heed_add_tests(base)
heed_add_tests(geometry)
heed_add_tests(cull)
heed_add_tests(occlusion)
heed_add_tests(detail)
heed_add_tests(shadow)
target_link_libraries(heed-test-shadow PUBLIC heed-test-occlusion)
heed_add_tests(group)
heed_add_tests(world)
heed_add_tests(interest)
heed_add_tests(schedule)
heed_add_tests(budget)
heed_add_tests(throttle)
heed_add_tests(robustness)
add_subdirectory(compatibility)

# The full size would take minutes under a sanitizer or an emulator, or without optimisation.
# Anything quadratic takes hours at this size, so the timeout can be generous.
if(NOT HEED_SANITIZE AND NOT CMAKE_CROSSCOMPILING AND CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME robustness_million_objects COMMAND test_robustness_crowds 1000000)
  set_tests_properties(robustness_million_objects PROPERTIES LABELS million TIMEOUT 900)
endif()
