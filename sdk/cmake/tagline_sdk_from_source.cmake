# A portable wheel has the SDK's static libraries as source, since objects from its compiler and its
# Highway would not link with another system's. Each is compiled in the project that links it.

cmake_path(SET tagline_sources NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../../share/tagline/sdk")
file(GLOB tagline_libraries RELATIVE "${tagline_sources}" "${tagline_sources}/*")
if(TARGET fmt::fmt AND fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
tagline_library_needs(learn "pkg-config libxxhash-dev" PkgConfig::xxhash)

foreach(name ${tagline_libraries})
  get_property(tagline_missing GLOBAL PROPERTY TAGLINE_MISSING_tagline::${name})
  if(NOT tagline_missing AND NOT TARGET tagline::${name})
    add_subdirectory("${tagline_sources}/${name}" tagline_${name} EXCLUDE_FROM_ALL)
    target_compile_options(tagline_${name} PRIVATE -O3 -DNDEBUG -w)
    set_target_properties(
      tagline_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF
                                 CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endforeach()
