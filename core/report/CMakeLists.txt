# The style sheet and the script are compiled in, since every report embeds them.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.css report.js)
file(READ report.css style_sheet)
file(READ report.js script)
file(CONFIGURE OUTPUT assets.inc @ONLY CONTENT [[
constexpr std::string_view style_sheet = R"asset(@style_sheet@)asset";
constexpr std::string_view script = R"asset(@script@)asset";
]])

tagline_core_library(report USES experiment)
target_include_directories(tagline_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(tagline_report PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
