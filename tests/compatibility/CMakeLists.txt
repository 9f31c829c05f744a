# Programs as they were written against a release. Their output must not change, and the only edits allowed are
# the upgrade steps in docs/releases.md.
add_library(heed-constants OBJECT constants.c)
target_link_libraries(heed-constants PRIVATE heed)

set(programs_0_1_0 draw_loop ik_throttle pooled_crowd)
set(programs_0_2_0 open_world replication shared_cap)
set(programs_0_3_0 city_renderer instanced_server throttled_crowd)
foreach(name ${programs_0_1_0} ${programs_0_2_0} ${programs_0_3_0})
  add_executable(compatibility_${name} ${name}.c)
  target_link_libraries(compatibility_${name} PRIVATE heed)
  file(READ ${name}.txt expected)
  add_test(NAME compatibility_${name} COMMAND compatibility_${name})
  set_tests_properties(compatibility_${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${expected}$")
endforeach()
