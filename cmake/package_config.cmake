# What find_package(tagline) reads. It is written into the build tree, which thus serves as a prefix.

include(CMakePackageConfigHelpers)

set(TAGLINE_CMAKE_SUBDIR lib/cmake/tagline)
set(config_dir ${PROJECT_BINARY_DIR}/${TAGLINE_CMAKE_SUBDIR})
set(TAGLINE_CONFIG_FILES ${config_dir}/tagline-config-version.cmake)
write_basic_package_version_file(${TAGLINE_CONFIG_FILES} COMPATIBILITY SameMajorVersion)
foreach(file Findlbfgs.cmake plugin.map tagline-config.cmake tagline_add_plugin.cmake)
  configure_file(sdk/cmake/${file} ${config_dir}/${file} COPYONLY)
  list(APPEND TAGLINE_CONFIG_FILES ${config_dir}/${file})
endforeach()

get_property(TAGLINE_PUBLIC_TARGETS GLOBAL PROPERTY TAGLINE_PUBLIC_TARGETS)
export(TARGETS ${TAGLINE_PUBLIC_TARGETS} NAMESPACE tagline:: FILE ${config_dir}/tagline-targets.cmake)
