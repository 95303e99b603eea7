// Prints the causes of an entity's absence at a step: why_not MODEL ENTITY STEP

#include <iostream>
#include <microtome/microtome.hpp>

int main(int argc, char** argv) try {
  if (argc != 4) throw microtome::Error("usage: why_not MODEL ENTITY STEP\n");
  const auto model = microtome::ReactionModel::load(argv[1]);
  for (const auto& cause : model.why({std::string("!") + argv[2]}, std::stoull(argv[3])).causes) {
    std::cout << (cause.present ? "" : "no ") << cause.entity << " at step " << cause.step << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 1;
}
