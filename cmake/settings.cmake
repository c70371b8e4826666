# Compiler settings and the layout of the build tree.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

find_program(TAGLINE_CCACHE ccache)
if(TAGLINE_CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${TAGLINE_CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# GCC 12 reports overlapping copies inside std::string that cannot happen (its bug 105329).
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
# In a unity build GCC takes each source for a header, and so warns of its private types.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
# Up to half a gigabyte, GCC then collects no garbage, which takes a seventh of its time.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=524288>)
if(TAGLINE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(TAGLINE_SANITIZERS)
  add_compile_options(-fsanitize=${TAGLINE_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TAGLINE_SANITIZERS})
endif()

# The build tree is laid out like an installed one, so the program finds its parts in the same way.
set(TAGLINE_PLUGIN_SUBDIR lib/tagline)
set(TAGLINE_DATA_SUBDIR share/tagline)
set(TAGLINE_PROGRAM_SUBDIR libexec)
set(TAGLINE_PLUGIN_DIR ${PROJECT_BINARY_DIR}/${TAGLINE_PLUGIN_SUBDIR})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${TAGLINE_DATA_SUBDIR} ${TAGLINE_PLUGIN_DIR})
set(TAGLINE_DATA_FOLDERS corpora pipelines sdk/examples sdk/template)
foreach(folder ${TAGLINE_DATA_FOLDERS})
  get_filename_component(name ${folder} NAME)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder}
       ${PROJECT_BINARY_DIR}/${TAGLINE_DATA_SUBDIR}/${name} SYMBOLIC)
endforeach()

# Adds every folder here that has a CMakeLists.txt. A folder that has none only groups others.
function(tagline_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    cmake_path(GET folder PARENT_PATH parent)
    if(parent STREQUAL CMAKE_CURRENT_SOURCE_DIR OR NOT EXISTS ${parent}/CMakeLists.txt)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()
