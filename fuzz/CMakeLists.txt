# The readers are told to report which branches an input takes.
target_compile_options(microtome_cold PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(microtome_library PRIVATE -fsanitize=fuzzer-no-link)

add_executable(microtome_fuzz parsers.cpp)
target_link_libraries(microtome_fuzz PRIVATE microtome_internals)
target_link_options(microtome_fuzz PRIVATE -fsanitize=fuzzer)
