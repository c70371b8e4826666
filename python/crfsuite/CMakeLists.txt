# tagline.crfsuite works on the learning library itself, with no pipeline.
pybind11_add_module(tagline_crfsuite NO_EXTRAS dataset.cpp items.cpp module.cpp tagger.cpp
                    training.cpp)
target_include_directories(tagline_crfsuite PRIVATE ${PROJECT_SOURCE_DIR} ${xxhash_INCLUDE_DIRS})
target_link_libraries(tagline_crfsuite PRIVATE tagline::learn tagline::runner fmt::fmt)
set_target_properties(tagline_crfsuite PROPERTIES OUTPUT_NAME _crfsuite INSTALL_RPATH $ORIGIN/lib)
target_link_options(tagline_crfsuite PRIVATE LINKER:--disable-new-dtags)
install(TARGETS tagline_crfsuite LIBRARY DESTINATION .)
