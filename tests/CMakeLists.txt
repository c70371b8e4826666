find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# tagline_add_tests(NAME SOURCES file... [LIBRARIES target...] [PLUGINS target...])
#
# One program of tests, as the target NAME_tests. Its files are compiled as one, because parsing
# GoogleTest's headers is most of the cost; so names in anonymous namespaces must differ.
function(tagline_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "" "SOURCES;LIBRARIES;PLUGINS")
  add_executable(${name}_tests ${tests_SOURCES})
  target_link_libraries(${name}_tests PRIVATE tagline_test_support GTest::gmock_main
                                              ${tests_LIBRARIES})
  target_compile_options(${name}_tests PRIVATE -O0)
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(tests_PLUGINS)
    add_dependencies(${name}_tests ${tests_PLUGINS})
  endif()
  set(seconds 600)
  if(TAGLINE_SANITIZERS) # the thread sanitizer slows training some tens of times
    set(seconds 3600)
  endif()
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT ${seconds})
endfunction()

tagline_add_subdirectories()
