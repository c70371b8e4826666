# The toolchain of scripts/test-newest and scripts/build-wheel: conda-forge's compiler and libraries,
# and none of the system's. Both scripts compile with the same flags, so that ccache serves one from
# the other. TAGLINE_CONDA_PREFIXES lists the environments; the first that has a library provides it,
# and the last has the compiler.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TAGLINE_CONDA_PREFIXES)
list(GET TAGLINE_CONDA_PREFIXES -1 toolchain)
file(GLOB CMAKE_C_COMPILER ${toolchain}/bin/*-conda-linux-gnu-gcc)
file(GLOB CMAKE_CXX_COMPILER ${toolchain}/bin/*-conda-linux-gnu-g++)

set(CMAKE_PREFIX_PATH ${TAGLINE_CONDA_PREFIXES})
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(PKG_CONFIG_EXECUTABLE ${toolchain}/bin/pkg-config.bin)

set(CMAKE_CXX_FLAGS_INIT "-ffunction-sections -fdata-sections")
set(link_flags "-Wl,--gc-sections,--as-needed")
foreach(prefix ${TAGLINE_CONDA_PREFIXES})
  string(APPEND CMAKE_CXX_FLAGS_INIT " -isystem ${prefix}/include")
  string(APPEND link_flags " -L${prefix}/lib -Wl,-rpath,${prefix}/lib,-rpath-link,${prefix}/lib")
endforeach()
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT ${link_flags})
endforeach()
