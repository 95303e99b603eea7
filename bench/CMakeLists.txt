# Each <name>_bench.cpp is the program build/<name>_bench.
add_custom_target(benchmarks DEPENDS microtome)
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_compile_definitions(${name} PRIVATE MICROTOME_PROGRAM="$<TARGET_FILE:microtome>"
                                             MICROTOME_ROOT="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE microtome_internals)
  add_dependencies(benchmarks ${name})
endforeach()
