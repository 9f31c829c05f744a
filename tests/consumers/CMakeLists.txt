# A game's build. It fetches heed from HEED_URL if that is set, and otherwise finds the installed HEED_REQUESTED_VERSION.
cmake_minimum_required(VERSION 4.4)
project(game LANGUAGES C CXX)

# The oldest standards that the headers support. main.c fails if linking heed raises them.
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 11)
add_compile_definitions(EXPECT_OLDEST_STANDARD)

if(HEED_URL)
  include(FetchContent)
  FetchContent_Declare(heed GIT_REPOSITORY ${HEED_URL} GIT_TAG main)
  FetchContent_MakeAvailable(heed)
else()
  find_package(heed ${HEED_REQUESTED_VERSION} REQUIRED)
endif()

configure_file(main.c main.cpp COPYONLY)
add_executable(game-c main.c)
add_executable(game-cpp ${PROJECT_BINARY_DIR}/main.cpp)
target_link_libraries(game-c PRIVATE heed::heed)
target_link_libraries(game-cpp PRIVATE heed::heed)
