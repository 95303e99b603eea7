microtome_module(api IMPORTS formats report)
target_include_directories(microtome_api PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(microtome_api PUBLIC cxx_std_17)
set_target_properties(microtome_api PROPERTIES EXPORT_NAME microtome)
