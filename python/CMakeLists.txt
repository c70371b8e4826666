# The compiled part of the Python package. pyproject.toml installs it, with all the rest of tagline,
# into the package's folder.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.12 CONFIG REQUIRED)

# The package's `tagline` command runs in Python's process, so that it can call plugins in Python.
target_sources(tagline_runner PRIVATE command_line.cpp)
target_link_libraries(tagline_runner PRIVATE tagline_commands)

pybind11_add_module(tagline_python NO_EXTRAS native.cpp plugins/provider.cpp plugins/stage.cpp)
target_include_directories(tagline_python PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tagline_python PRIVATE tagline::runner tagline::sdk)
set_target_properties(tagline_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/lib)
# A RUNPATH, unlike an RPATH, would hide the interpreter's own. Conda's leads to a libstdc++ newer
# than the system's, which the packages that are imported later need.
target_link_options(tagline_python PRIVATE LINKER:--disable-new-dtags)
install(TARGETS tagline_python LIBRARY DESTINATION .)

add_subdirectory(crfsuite)
add_dependencies(tagline_python tagline_crfsuite)
