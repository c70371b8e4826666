# What any page needs, and the page of errors; then the report of an experiment.
set(page errors.cpp frame.cpp table.cpp)
tagline_core_library(page SOURCES ${page} USES review)
tagline_embed(tagline_page report.css report.js)

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${page})
tagline_core_library(report SOURCES ${sources} USES experiment page)
