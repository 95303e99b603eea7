#pragma once

#include "cspoz/slice/selection.hpp"

namespace microtome::cspoz {

/// Reads a .cspoz text. A slice is read back from the file that is written for it, so what is checked is that
/// file.
using ClassReader = std::function<Class(const std::string& text, std::size_t most_points)>;

struct ClassSlice {
  Selection kept;
  /// By channel. One that is neither needed nor removed shapes the CSP part, and stays there without its schema.
  std::vector<bool> removed;
  std::string text;
  Class sliced;
};

/// Slices a class for properties (Brückner, Metzler and Wehrheim). The proofs are made once, and serve them all.
class ClassSlicer {
 public:
  ClassSlicer(const Class& spec, const ProofOptions& options, ClassReader read, const Budget& budget,
              Warnings& warnings);

  const Class& spec() const { return spec_; }
  const Blocking& blocking() const { return blocking_; }
  const DependenceGraph& graph() const { return graph_; }

  ClassSlice slice(std::span<const Property> properties) const;

 private:
  /// Makes `slice` the one without `removed`, if its CSP part behaves as the class's does with those hidden.
  bool try_removing(const std::vector<bool>& removed, std::span<const Property> properties,
                    ClassSlice& slice) const;

  const Class& spec_;
  ClassReader read_;
  const Budget& budget_;
  Blocking blocking_;
  DependenceGraph graph_;
};

std::vector<std::string> removed_events(const Class& spec, const ClassSlice& slice);
std::vector<std::string> removed_variables(const Class& spec, const ClassSlice& slice);

}  // namespace microtome::cspoz
