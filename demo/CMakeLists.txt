# heed-bench measures the same town.
add_library(heed-town STATIC
  utility/host.c
  game/camera_path.c game/crowd.c game/spawn_director.c game/town.c
  game/animation.c game/dust.c game/foot_ik.c game/steering.c
  measure/audit.c measure/recording.c
  strategies/always.c strategies/preset_check.c strategies/staggered.c strategies/usual.c strategies/with_heed.c
)
if(NOT MSVC)
  target_compile_definitions(heed-town PRIVATE _POSIX_C_SOURCE=200809L)
  target_compile_options(heed-town PRIVATE -fno-math-errno)
endif()
target_include_directories(heed-town PUBLIC . ../tests)
target_link_libraries(heed-town PUBLIC heed)

if(HEED_BUILD_DEMO)
  add_executable(heed-demo main.c report/map.c report/page.c report/plot.c)
  target_link_libraries(heed-demo PRIVATE heed-town)
  if(HEED_BUILD_TESTS)
    add_test(NAME demo COMMAND heed-demo --short --report short.html)
  endif()
endif()
