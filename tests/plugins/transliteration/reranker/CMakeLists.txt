tagline_add_tests(reranker SOURCES reranker_test.cpp LIBRARIES tagline::testing tagline_reranking
                  PLUGINS reranker)
