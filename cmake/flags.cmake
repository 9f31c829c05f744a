# Compiler flags, for GCC and Clang and for the compilers that take MSVC's options (cl and clang-cl).
#
# HEED_EXACT_MATH keeps results from depending on the instruction set, or on fast-math flags inherited from a game's
# build. HEED_LIBRARY_FLAGS are for the library alone.
if(NOT MSVC)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla $<$<BOOL:${HEED_WERROR}>:-Werror>)
  set(HEED_EXACT_MATH -fno-fast-math -ffp-contract=off)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
    # See src/base/exact_math.h. Debian's cross compilers are GCC 12.
    list(APPEND HEED_EXACT_MATH -fno-tree-vectorize)
  endif()
  set(HEED_LIBRARY_FLAGS -fno-math-errno -Wconversion)
  if(MINGW)
    # Its isnan and the like narrow their argument in a branch that is never taken.
    list(APPEND HEED_LIBRARY_FLAGS -Wno-float-conversion)
  endif()
  if(HEED_SANITIZE)
    add_compile_options(-fsanitize=${HEED_SANITIZE} -fno-sanitize-recover=all -g1 -DHEED_WITHOUT_HINTS)
    add_link_options(-fsanitize=${HEED_SANITIZE})
  endif()
else()
  add_compile_options(/W3 /utf-8 $<$<BOOL:${HEED_WERROR}>:/WX>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
  # Before Visual Studio 2022, /fp:precise still fuses, and only a pragma stops it.
  set(HEED_EXACT_MATH /fp:precise /FI${PROJECT_SOURCE_DIR}/src/base/exact_math.h)
  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    list(APPEND HEED_EXACT_MATH /clang:-ffp-contract=off -Wno-overriding-option)
  endif()
  set(HEED_LIBRARY_FLAGS "")
  if(HEED_SANITIZE)
    add_compile_options(/fsanitize=${HEED_SANITIZE})
  endif()
endif()
