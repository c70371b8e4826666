# A project of its own: cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX -DCMAKE_BUILD_TYPE=Release
cmake_minimum_required(VERSION 3.22)
project(tagline_examples LANGUAGES C CXX)

find_package(tagline REQUIRED)

tagline_add_plugin(honorific SOURCES honorific.cpp)
tagline_add_plugin(seen-before SOURCES seen_before.cpp)
tagline_add_plugin(recall-crf SOURCES recall_crf.cpp LIBRARIES tagline::learn)
tagline_add_plugin(has-digit SOURCES has_digit.c)

add_executable(entities entities.cpp)
target_link_libraries(entities PRIVATE tagline::runner)
