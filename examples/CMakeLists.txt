# The test passes if the output matches the pieces that follow the name, joined into one regular expression.
function(heed_add_example name)
  string(REPLACE "_" "-" target heed-example-${name})
  add_executable(${target} ${name}.c)
  target_link_libraries(${target} PRIVATE heed)
  if(HEED_BUILD_TESTS)
    string(CONCAT expected ${ARGN})
    add_test(NAME example.${name} COMMAND ${target})
    # With a pattern to match, CTest ignores the exit code, so errors and sanitizers are caught by their text.
    set_tests_properties(example.${name} PROPERTIES
      PASS_REGULAR_EXPRESSION "${expected}"
      FAIL_REGULAR_EXPRESSION "heed: ;Sanitizer;runtime error"
    )
  endif()
endfunction()

heed_add_example(crowd_policy
  "quiet:  8 full, 52 simple, 40 asleep, 21 ticks a frame, the dog sleeps.*"
  "noise: 10 full, 52 simple, 38 asleep, 23 ticks a frame, the dog is awake.*"
  "later:  8 full, 52 simple, 40 asleep, 21 ticks a frame, the dog sleeps"
)
heed_add_example(draw_loop
  "z  350: +433 billboards +9567 not drawn.*"
  "z   50: +8 full oaks +75 simple oaks +503 billboards +12 full bushes +156 simple bushes +9246 not drawn"
)
heed_add_example(ik_throttle "ahead: 80 of 400 solved.*behind: 0 of 400 solved")
heed_add_example(proxies "400 m: 1 proxy.*200 m: 1 proxy.*100 m: 16 houses")
heed_add_example(timed_fade
  "37 m: level 0\n40 m: level 0, with 25% of the next.*75% of the next\n40 m: level 1\n30 m: level 0\n"
)
heed_add_example(server
  "Ann joins: +121 spawns, +297 snapshots, 0 despawns, +660 AI ticks.*"
  "Bob joins: +123 spawns, +891 snapshots, 0 despawns, +[1-9][0-9]+ AI ticks.*"
  "a creature dies: +0 spawns, +1200 snapshots, 2 despawns.*"
  "Bob leaves: +0 spawns, +600 snapshots, 1 despawns.*"
  "Ann leaves: +0 spawns, +0 snapshots, 0 despawns, +0 AI ticks"
)
heed_add_example(shadows
  "noon: 0 on screen, 0 in the shadow map, 0 animated.*"
  "sunset: 0 on screen, [1-9][0-9] in the shadow map, [1-9][0-9] animated.*"
  "cached map: 0 on screen, 100 in the shadow map, 100 animated"
)
# These two allow any order of a query's results, which is unspecified.
heed_add_example(spawn_director
  "^frame 1 loads an ambush at x -[23]0\n"
  "frame 1 loads an ambush at x -[23]0\n"
  "frame 2 loads reinforcements at x -[456]0\n"
  "frame 2 loads reinforcements at x -[456]0\n"
  "frame 3 loads reinforcements at x -[456]0\n$"
)
heed_add_example(split_screen "[1-9][0-9]+ enemies spawned, 0 in sight of a player, and [1-9][0-9]+ were slain")

# WASI has no threads.
if(UNIX OR WIN32)
  heed_add_example(threads "threaded +worker_count 4.*the events are the same")
endif()
if(UNIX)
  find_package(Threads REQUIRED)
  target_link_libraries(heed-example-threads PRIVATE Threads::Threads)
endif()
