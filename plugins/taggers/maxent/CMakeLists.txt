# Two plugins that differ only in which neighbouring labels their classifier sees.
add_library(tagline_maxent STATIC gis.cpp local_classifier.cpp local_tagger.cpp tag_dictionary.cpp
                                  window_scores.cpp)
target_link_libraries(tagline_maxent PUBLIC tagline::learn)

tagline_builtin_plugin(memm SOURCES memm.cpp LIBRARIES tagline_maxent)
tagline_builtin_plugin(cyclic SOURCES cyclic.cpp LIBRARIES tagline_maxent)
