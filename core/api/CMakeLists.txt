# What the program and the shared library, and so Python, have in common.
set(common convert_file.cpp label_files.cpp session.cpp shown_layers.cpp)
tagline_core_library(api SOURCES ${common} USES review)

# The public library's own objects, which the program has too, for its server.
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${common})
add_library(tagline_library OBJECT ${sources})
target_include_directories(tagline_library PUBLIC include)
target_link_libraries(tagline_library PUBLIC tagline_api tagline_report ICU::uc)

add_library(tagline_runner SHARED)
tagline_public_library(runner)
target_link_libraries(tagline_runner PRIVATE tagline_library)
set_target_properties(tagline_runner PROPERTIES OUTPUT_NAME tagline)
add_dependencies(tagline_runner tagline_plugins)
