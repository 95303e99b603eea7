# The readers are told to report which branches an input takes.
foreach(module support logic formats)
  target_compile_options(microtome_${module} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

add_executable(microtome_fuzz parsers.cpp)
target_link_libraries(microtome_fuzz PRIVATE microtome_formats)
target_link_options(microtome_fuzz PRIVATE -fsanitize=fuzzer)
