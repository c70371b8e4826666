tagline_add_tests(word_clusters SOURCES clustering_test.cpp word_clusters_test.cpp
                  LIBRARIES tagline::testing tagline_clustering PLUGINS word-clusters icu-tokenizer)
