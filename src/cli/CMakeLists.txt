find_package(CLI11 REQUIRED)
microtome_find_library(edit editline/readline.h)

# Commands register themselves, so their files are part of the program and not of a library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(microtome ${sources})
target_compile_definitions(microtome PRIVATE MICROTOME_VERSION="${PROJECT_VERSION}")
target_link_libraries(microtome PRIVATE microtome_formats microtome_report CLI11::CLI11 TBB::tbb system::edit)
microtome_group_sources(${sources})
