tagline_core_library(base LIBRARIES ICU::uc PkgConfig::xxhash TBB::tbb Threads::Threads)
target_compile_definitions(
  tagline_base PRIVATE TAGLINE_PLUGIN_SUBDIR="${TAGLINE_PLUGIN_SUBDIR}"
                       TAGLINE_DATA_SUBDIR="${TAGLINE_DATA_SUBDIR}"
                       TAGLINE_PROGRAM_SUBDIR="${TAGLINE_PROGRAM_SUBDIR}")

# The thread sanitizer cannot see into oneTBB's library, so workers.cpp states the ordering itself.
if(TAGLINE_SANITIZERS MATCHES thread)
  set_source_files_properties(
    workers.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-DTAGLINE_THREAD_SANITIZER"
                           SKIP_UNITY_BUILD_INCLUSION ON)
endif()
