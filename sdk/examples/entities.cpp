// Uses tagline as a library: entities MODEL TEXT
#include <iostream>
#include <tagline/runner.hpp>

int main(int count, char** arguments) try {
  if (count != 3) return 2;
  const auto model = tagline::runner::Model::open(arguments[1]);
  const auto document = model.label(arguments[2]);
  for (const auto& span : document.spans("ner")) {
    std::cout << span.type << '\t' << span.text << '\t' << span.score << '\n';
  }
} catch (const tagline::runner::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
