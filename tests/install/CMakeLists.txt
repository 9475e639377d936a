# A CMake project that finds the installed library through pkg-config.
cmake_minimum_required(VERSION 3.16)
project(uses_motioninterp C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(MOTIONINTERP REQUIRED IMPORTED_TARGET motioninterp>=1.0)

add_executable(basic ../../tools/examples/basic.c)
target_link_libraries(basic PRIVATE PkgConfig::MOTIONINTERP)
