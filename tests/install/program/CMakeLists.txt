cmake_minimum_required(VERSION 3.13)
project(user C)

find_package(goldrast 99 QUIET)
if(goldrast_FOUND)
  message(FATAL_ERROR "goldrast claims a version that it is not")
endif()
find_package(goldrast 0.1 REQUIRED COMPONENTS d3d9)

add_executable(shared main.c)
target_link_libraries(shared goldrast::goldrast)

add_executable(static main.c)
target_link_libraries(static goldrast::static)

add_executable(triangle triangle.c)
target_link_libraries(triangle goldrast::goldrast goldrast::d3d9)
