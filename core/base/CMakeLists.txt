tagline_core_library(
  base
  SOURCES context.cpp files.cpp hash.cpp suggest.cpp workers.cpp
  LIBRARIES PkgConfig::xxhash TBB::tbb Threads::Threads)

# The thread sanitizer cannot see into oneTBB's library, so workers.cpp states the ordering itself.
if(TAGLINE_SANITIZERS MATCHES thread)
  set_source_files_properties(
    workers.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-DTAGLINE_THREAD_SANITIZER"
                           SKIP_UNITY_BUILD_INCLUSION ON)
endif()
