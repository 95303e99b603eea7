#pragma once

#include "cspoz/slice/selection.hpp"

namespace microtome::slice {

/// Reads a .cspoz text. A slice is read back from the file that is written for it, so what is checked is that
/// file.
using ClassReader = std::function<oz::Class(const std::string& text, std::size_t most_points)>;

struct ClassSlice {
  Selection kept;
  /// By channel. One that is neither needed nor removed shapes the CSP part, and stays there without its schema.
  std::vector<bool> removed;
  std::string text;
  oz::Class sliced;
};

/// Slices a class for properties (Brückner, Metzler and Wehrheim). The proofs are made once, and serve them all.
class ClassSlicer {
 public:
  ClassSlicer(const oz::Class& spec, const oz::ProofOptions& options, ClassReader read, const Budget& budget,
              Warnings& warnings);

  const oz::Class& spec() const { return spec_; }
  const oz::Blocking& blocking() const { return blocking_; }
  const DependenceGraph& graph() const { return graph_; }

  ClassSlice slice(std::span<const oz::Property> properties) const;

 private:
  /// Makes `slice` the one without `removed`, if its CSP part behaves as the class's does with those hidden.
  bool try_removing(const std::vector<bool>& removed, std::span<const oz::Property> properties,
                    ClassSlice& slice) const;

  const oz::Class& spec_;
  ClassReader read_;
  const Budget& budget_;
  oz::Blocking blocking_;
  DependenceGraph graph_;
};

std::vector<std::string> removed_events(const oz::Class& spec, const ClassSlice& slice);
std::vector<std::string> removed_variables(const oz::Class& spec, const ClassSlice& slice);

}  // namespace microtome::slice
