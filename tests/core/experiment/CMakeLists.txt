tagline_add_tests(
  experiment
  SOURCES command_test.cpp division_test.cpp statistics_test.cpp
  LIBRARIES tagline_report
  PLUGINS tagline_cli tagline_plugins tagline_fixtures)
