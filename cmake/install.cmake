# The installed tree and its packages. The folders are fixed, rather than those of GNUInstallDirs,
# because the program finds its parts relative to itself.

if(TAGLINE_PORTABLE)
  get_property(sdk_folders DIRECTORY sdk PROPERTY SUBDIRECTORIES)
  foreach(folder ${sdk_folders})
    cmake_path(GET folder FILENAME name)
    list(REMOVE_ITEM TAGLINE_PUBLIC_TARGETS tagline_${name})
    install(DIRECTORY ${folder} DESTINATION ${TAGLINE_DATA_SUBDIR}/sdk PATTERN include EXCLUDE)
  endforeach()
  install(FILES sdk/cmake/tagline_sdk_from_source.cmake DESTINATION ${TAGLINE_CMAKE_SUBDIR})
endif()

install(
  TARGETS ${TAGLINE_PUBLIC_TARGETS}
  EXPORT tagline-targets
  RUNTIME DESTINATION bin
  LIBRARY DESTINATION lib
  ARCHIVE DESTINATION lib
  INCLUDES DESTINATION include)
install(EXPORT tagline-targets NAMESPACE tagline:: DESTINATION ${TAGLINE_CMAKE_SUBDIR})
install(FILES ${TAGLINE_CONFIG_FILES} DESTINATION ${TAGLINE_CMAKE_SUBDIR})

get_property(header_folders GLOBAL PROPERTY TAGLINE_PUBLIC_HEADERS)
list(TRANSFORM header_folders APPEND /)
install(DIRECTORY ${header_folders} DESTINATION include)

get_property(plugins GLOBAL PROPERTY TAGLINE_BUILTIN_PLUGINS)
install(TARGETS ${plugins} LIBRARY DESTINATION ${TAGLINE_PLUGIN_SUBDIR})

install(DIRECTORY ${TAGLINE_DATA_FOLDERS} DESTINATION ${TAGLINE_DATA_SUBDIR})
install(DIRECTORY docs/ DESTINATION share/doc/tagline)
install(FILES LICENSE DESTINATION share/doc/tagline RENAME copyright)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The tagline authors")
set(CPACK_PACKAGE_VENDOR "The tagline authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Trains and runs part-of-speech taggers, chunkers and entity recognisers, wired in YAML.
Includes the program, its plugins, the C++ library and the SDK for writing more plugins.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What it takes to build a plugin; tagline-config.cmake looks for the libraries.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "cmake, g++, make, pkg-config, libfmt-dev, libhwy-dev, libicu-dev, liblbfgs-dev, libxxhash-dev")
include(CPack)
