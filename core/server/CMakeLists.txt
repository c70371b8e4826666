# Whatever links this also links the objects of tagline_library.
tagline_core_library(server USES base LIBRARIES nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(tagline_server PUBLIC ${PROJECT_SOURCE_DIR}/core/api/include)
target_compile_definitions(tagline_server PRIVATE BOOST_BEAST_USE_STD_STRING_VIEW)
tagline_embed(tagline_server page.html openapi.json)
