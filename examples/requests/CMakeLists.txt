cmake_minimum_required(VERSION 3.25)
project(lethal LANGUAGES C CXX)

find_package(microtome REQUIRED)
add_executable(lethal lethal.cpp)
target_link_libraries(lethal PRIVATE microtome::microtome)
