# What the program and the shared library, and so Python, have in common.
tagline_core_library(api SOURCES label_files.cpp session.cpp USES eval train)

add_library(tagline_runner SHARED batches.cpp document.cpp model.cpp packed_document.cpp)
tagline_public_library(runner)
target_link_libraries(tagline_runner PRIVATE tagline_api ICU::uc)
set_target_properties(tagline_runner PROPERTIES OUTPUT_NAME tagline)
add_dependencies(tagline_runner tagline_plugins)
