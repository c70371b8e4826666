cmake_minimum_required(VERSION 3.22)
project(my-plugin LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(tagline REQUIRED)

# Builds plugins/my-plugin.so.
tagline_add_plugin(my-plugin SOURCES plugin.cpp LIBRARIES @library@)

enable_testing()
add_executable(my-plugin-test test.cpp)
target_link_libraries(my-plugin-test PRIVATE tagline::testing)
add_test(NAME behaviour COMMAND my-plugin-test $<TARGET_FILE:my-plugin>)
add_test(NAME conformance COMMAND tagline::cli plugin check $<TARGET_FILE:my-plugin>)
