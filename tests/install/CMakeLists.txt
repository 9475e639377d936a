# A CMake project that finds the installed library by its config file.
cmake_minimum_required(VERSION 3.19)
project(uses_motioninterp C CXX)

foreach(unmet 0.9 1.999 2 1.0...<1.1)
  find_package(motioninterp ${unmet} CONFIG QUIET)
  if(motioninterp_FOUND)
    message(FATAL_ERROR "${motioninterp_VERSION} was taken for ${unmet}")
  endif()
endforeach()
find_package(motioninterp 1.0...<3 CONFIG REQUIRED)
find_package(motioninterp 1.0 CONFIG REQUIRED)

add_executable(basic ../../tools/examples/basic.c)
target_link_libraries(basic PRIVATE motioninterp::motioninterp)
add_executable(raii ../../tools/examples/raii.cpp)
target_link_libraries(raii PRIVATE motioninterp::motioninterp)
