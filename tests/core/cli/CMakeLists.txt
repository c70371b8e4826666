file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
tagline_add_tests(cli SOURCES ${sources} LIBRARIES fmt::fmt nlohmann_json::nlohmann_json
                  PLUGINS tagline_cli tagline_plugins tagline_fixtures)
