find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(microtome_tests ${sources})
add_dependencies(microtome_tests microtome manual)
target_include_directories(microtome_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(microtome_tests PRIVATE MICROTOME_PROGRAM="$<TARGET_FILE:microtome>"
                                                   MICROTOME_ROOT="${PROJECT_SOURCE_DIR}")
# Tests are slow to compile and spend their time in the library, so they are not optimised.
target_compile_options(microtome_tests PRIVATE -O0)
target_precompile_headers(microtome_tests PRIVATE <gmock/gmock.h> <nlohmann/json.hpp> <fmt/core.h> <filesystem>)
target_link_libraries(microtome_tests PRIVATE microtome_internals GTest::gmock_main)
microtome_group_sources(microtome_tests)
gtest_discover_tests(microtome_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     TEST_FILTER "-Scripts.*" PROPERTIES TIMEOUT 900)
# These run the build, which must not change the program under another test.
add_test(NAME Scripts COMMAND microtome_tests --gtest_filter=Scripts.*)
set_tests_properties(Scripts PROPERTIES RUN_SERIAL ON TIMEOUT 900)

file(GLOB browser_tests CONFIGURE_DEPENDS web/*.test.mjs)
foreach(script IN LISTS browser_tests)
  cmake_path(GET script STEM name)
  add_test(NAME Browser.${name} COMMAND node --test ${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Browser.${name} PROPERTIES ENVIRONMENT MICROTOME=$<TARGET_FILE:microtome> TIMEOUT 900)
endforeach()
