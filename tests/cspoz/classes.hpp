#pragma once

#include "cspoz/check/class_check.hpp"

namespace microtome::testing {

cspoz::Class class_of(const std::string& text);
cspoz::ClassSlicer slicer_of(const cspoz::Class& spec, double seconds_per_proof = 20);
std::string example_class(const std::string& name);
/// `text` with every `from` replaced. Throws if there is none.
std::string with_replaced(std::string text, const std::string& from, const std::string& to);

/// A small class with four properties, and now and then parallel parts, deadlocks, termination and hiding.
std::string random_class(std::uint64_t seed);

}  // namespace microtome::testing
