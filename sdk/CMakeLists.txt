add_library(tagline_sdk INTERFACE)
add_library(tagline::sdk ALIAS tagline_sdk)
target_include_directories(tagline_sdk
                           INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(tagline_sdk INTERFACE cxx_std_20)

include(cmake/tagline_add_plugin.cmake)
tagline_export(tagline_sdk sdk ${CMAKE_CURRENT_SOURCE_DIR}/include)

# Each folder with public headers is the library tagline::FOLDER. The examples and the template are
# projects of their own.
file(GLOB header_folders CONFIGURE_DEPENDS */include)
foreach(headers ${header_folders})
  cmake_path(GET headers PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  add_subdirectory(${folder})
  tagline_export(tagline_${name} ${name} ${headers})
endforeach()
