tagline_builtin_plugin(evaluator SOURCES calibration.cpp column.cpp count.cpp evaluator.cpp strings.cpp summary.cpp
                       table.cpp LIBRARIES tagline::labels tagline::text fmt::fmt)
