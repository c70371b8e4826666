tagline_builtin_plugin(evaluator SOURCES column.cpp count.cpp evaluator.cpp summary.cpp table.cpp
                       LIBRARIES tagline::labels fmt::fmt)
