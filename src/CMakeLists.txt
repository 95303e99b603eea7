# The library. tests/project/layers_test.cpp says which folder may include which.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(microtome_library STATIC ${sources})
set_target_properties(microtome_library PROPERTIES EXPORT_NAME microtome OUTPUT_NAME microtome)
microtome_group_sources(microtome_library)
target_include_directories(microtome_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/apps>
                           PRIVATE ${PROJECT_BINARY_DIR}/web)
target_compile_features(microtome_library PUBLIC cxx_std_17)
target_compile_definitions(microtome_library PRIVATE MICROTOME_VERSION="${PROJECT_VERSION}")
# A fused multiply-add rounds differently, and a seed must give the same run on every processor.
target_compile_options(microtome_library PRIVATE -ffp-contract=off)
target_link_libraries(microtome_library PUBLIC fmt::fmt nlohmann_json::nlohmann_json hwy::hwy TBB::tbb system::cadical
                      system::bdd system::gmpxx system::gmp system::z3 system::sbml)
add_dependencies(microtome_library page)
