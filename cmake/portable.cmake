# What differs in the wheels that scripts/build-wheel makes.

# Only the readers that tagline calls. The shared library would bring libxml2, and LZO, which is GPL.
find_library(archive_STATIC_LIBRARY libarchive.a REQUIRED)
set_property(TARGET PkgConfig::archive PROPERTY INTERFACE_LINK_LIBRARIES ${archive_STATIC_LIBRARY}
             PkgConfig::crypto ZLIB::ZLIB bz2 zstd -l:liblzma.so.5)

# The wheel has a C++ runtime of its own, so pybind11 must share no state with other modules.
add_compile_definitions(PYBIND11_COMPILER_TYPE="tagline")
