set(folder ${CMAKE_CURRENT_BINARY_DIR}/faulty)
set(faults
    sound twin upgraded extended newer_abi bad_default needs_file crashes_on_opening crashes hangs
    exits fails_silently symbol_out_of_range too_few_rows fears_empty fears_huge remembers
    sees_batch shares_state trains_unsteadily keeps_outside_blob trusts_blob missing_symbol no_entry)
foreach(fault ${faults})
  tagline_add_plugin(faulty_${fault} SOURCES faulty.c DIRECTORY ${folder})
  target_compile_definitions(faulty_${fault} PRIVATE FAULT=${fault} FAULT_${fault})
endforeach()
tagline_add_plugin(faulty_throws SOURCES throws.cpp DIRECTORY ${folder})
list(TRANSFORM faults PREPEND faulty_)

tagline_add_tests(
  conformance
  SOURCES check_test.cpp declarations_test.cpp loading_test.cpp new_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json
  PLUGINS tagline_cli tagline_plugins faulty_throws ${faults})
target_compile_definitions(conformance_tests PRIVATE FAULTY_DIR="${folder}")
