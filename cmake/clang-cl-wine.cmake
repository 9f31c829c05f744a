# Builds for 64-bit Windows with clang-cl, on Wine's headers and import libraries, and runs the tests under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-cl-22)
set(CMAKE_C_COMPILER_TARGET x86_64-pc-windows-msvc)
set(CMAKE_LINKER lld-link-22)
set(CMAKE_AR llvm-lib-22)
set(CMAKE_RC_COMPILER llvm-rc-22)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(wine_headers /usr/include/wine/wine)
set(wine_libraries /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
# /Zl and /GS- leave out what only Microsoft's own start-up library has.
set(CMAKE_C_FLAGS_INIT "/Zl /GS- -D_UCRT -imsvc${wine_headers}/msvcrt -imsvc${wine_headers}/windows")
set(CMAKE_EXE_LINKER_FLAGS_INIT "/manifest:no /libpath:${wine_libraries}")
set(CMAKE_C_STANDARD_LIBRARIES "libucrtbase.a libwinecrt0.a libkernel32.a libntdll.a" CACHE STRING "")

# Wine's <math.h> lacks the long double functions that the tests use. With MSVC, long double is double.
foreach(function fabs fmax fmin hypot sqrt)
  string(APPEND CMAKE_C_FLAGS_INIT " -D${function}l=${function}")
endforeach()
