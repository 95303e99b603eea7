// Prints the knock-outs, among those named, under which a property fails: lethal MODEL PROPERTY ENTITY...

#include <iostream>
#include <microtome/requests.hpp>

int main(int argc, char** argv) try {
  if (argc < 4) throw microtome::Error("usage: lethal MODEL PROPERTY ENTITY...\n");
  const auto model = microtome::Model::load(argv[1]);
  for (int i = 3; i < argc; ++i) {
    const microtome::Request request{"check",
                                     {{"property", {argv[2]}}, {"knockout", {argv[i]}}, {"time-limit", {"60"}}}};
    const microtome::Status status = microtome::send(model, request).status();
    if (status == microtome::Status::Violated) std::cout << argv[i] << '\n';
    if (status == microtome::Status::Undecided) std::cout << argv[i] << " (undecided)\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 1;
}
