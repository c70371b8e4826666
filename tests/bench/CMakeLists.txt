find_package(benchmark REQUIRED)

add_executable(tagline-benchmarks EXCLUDE_FROM_ALL kernels.cpp library.cpp)
target_link_libraries(tagline-benchmarks PRIVATE tagline::learn tagline::runner benchmark::benchmark)
set_target_properties(tagline-benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
