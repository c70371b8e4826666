tagline_builtin_plugin(evaluator SOURCES column.cpp count.cpp evaluator.cpp strings.cpp summary.cpp
                       table.cpp LIBRARIES tagline::labels tagline::text fmt::fmt)
