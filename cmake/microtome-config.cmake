# find_package(microtome) gives the target microtome::microtome.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
