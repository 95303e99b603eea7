cmake_minimum_required(VERSION 3.25)
project(why_not LANGUAGES C CXX)

find_package(microtome REQUIRED)
add_executable(why_not why_not.cpp)
target_link_libraries(why_not PRIVATE microtome::microtome)
