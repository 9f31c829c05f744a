include(GNUInstallDirs)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
set(kernel_sources ${sources})
list(FILTER kernel_sources INCLUDE REGEX /kernels/)
list(FILTER sources EXCLUDE REGEX /kernels/)
add_library(heed ${sources} ${kernel_sources})
add_library(heed::heed ALIAS heed)

target_include_directories(heed
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}
)
target_compile_options(heed PRIVATE ${HEED_EXACT_MATH} ${HEED_LIBRARY_FLAGS})
set_target_properties(heed PROPERTIES
  C_VISIBILITY_PRESET hidden
  DEFINE_SYMBOL HEED_BUILDING_SHARED
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
)
# CMAKE_UNITY_BUILD works, since file-scope names are unique across the library. Each kernel defines the same wide
# functions, and exported_helpers.c renames functions before it includes their headers, so those files stay separate.
set_source_files_properties(${kernel_sources} exported_helpers.c PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set(unity_flags "")
if(NOT MSVC)
  # One file's local variables can shadow another file's types.
  set(unity_flags $<$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>:-Wno-shadow>)
endif()
target_compile_options(heed PRIVATE ${unity_flags})
set_target_properties(heed PROPERTIES UNITY_BUILD_BATCH_SIZE 48)
if(UNIX)
  target_link_libraries(heed PUBLIC m)
endif()
if(WIN32 AND BUILD_SHARED_LIBS)
  # heed.dll from every compiler, which is the name that .NET looks for.
  set_target_properties(heed PROPERTIES PREFIX "")
endif()
if(MSVC AND CMAKE_C_COMPILER_ARCHITECTURE_ID MATCHES "^(x64|X86)$")
  # Without these, MSVC may put SSE instructions among the AVX ones, and each switch between the two is slow.
  foreach(instruction_set AVX2 AVX512)
    string(TOLOWER ${instruction_set} name)
    set(matching_sources ${kernel_sources})
    list(FILTER matching_sources INCLUDE REGEX "/${name}\\.c$")
    set_source_files_properties(${matching_sources} PROPERTIES COMPILE_OPTIONS /arch:${instruction_set})
  endforeach()
endif()
if(MINGW)
  # Link-time optimisation would part the AVX kernels from the assembler macros that they need here.
  set_source_files_properties(${kernel_sources} PROPERTIES COMPILE_OPTIONS -fno-lto)
endif()

# What the tests link: the library with its assertions. Where the build is for shipping, that is a second copy.
if(HEED_ASSERTIONS)
  target_compile_definitions(heed PRIVATE HEED_ASSERTIONS)
endif()
if(HEED_ASSERTIONS OR BUILD_SHARED_LIBS OR NOT HEED_BUILD_TESTS)
  add_library(heed-checked ALIAS heed)
else()
  # The kernels assert nothing and are slow to compile, so they come from the first copy.
  add_library(heed-checked STATIC ${sources})
  target_compile_definitions(heed-checked PRIVATE HEED_ASSERTIONS)
  target_compile_options(heed-checked PRIVATE ${HEED_EXACT_MATH} ${HEED_LIBRARY_FLAGS} ${unity_flags})
  target_include_directories(heed-checked PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(heed-checked PUBLIC heed)
  # A unity build parses and compiles the shared inline functions once for each batch.
  set_target_properties(heed-checked PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  # Otherwise clang-tidy would read every source twice.
  set_target_properties(heed-checked PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
