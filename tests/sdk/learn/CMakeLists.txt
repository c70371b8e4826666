tagline_add_tests(learn SOURCES features/templates_test.cpp lattice/lattice_test.cpp
                                optimise/training_test.cpp LIBRARIES tagline::learn hwy::hwy)
tagline_add_tests(second_order SOURCES lattice/second_order_test.cpp LIBRARIES tagline::learn)
tagline_add_tests(candidate_lattice SOURCES lattice/candidate_lattice_test.cpp lattice/pruned_lattice_test.cpp
                  LIBRARIES tagline::learn)
add_test(NAME LearnFolders.IncludeOnlyThoseBeforeThem
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/sdk/learn -P
                 ${CMAKE_CURRENT_SOURCE_DIR}/layering.cmake)
tagline_add_tests(crfsuite_model SOURCES weights/crfsuite_model_test.cpp LIBRARIES tagline::learn)
target_compile_definitions(
  crfsuite_model_tests PRIVATE CRFSUITE_MODEL="${PROJECT_SOURCE_DIR}/tests/data/names.crfsuite")
tagline_add_tests(weight_table SOURCES weights/weight_table_test.cpp LIBRARIES tagline::learn)
