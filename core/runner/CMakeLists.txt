add_library(tagline_runner SHARED batches.cpp document.cpp model.cpp)
tagline_public_library(runner)
target_link_libraries(tagline_runner PRIVATE tagline_model ICU::uc)
set_target_properties(tagline_runner PROPERTIES OUTPUT_NAME tagline)
add_dependencies(tagline_runner tagline_plugins)
# In a unity build GCC takes each source for a header, and so warns of its private types.
target_compile_options(tagline_runner PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
