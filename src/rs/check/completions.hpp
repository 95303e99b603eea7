// Three-valued checking of partly known models, after Timm, Gruner and Harvey (2016). Their third value loses
// correlation, so that it can be "unknown" although all completions agree. Here each uncertain part is one
// variable for the whole run, which makes the answer exact.
#pragma once

#include "rs/check/checker.hpp"

namespace microtome::rs {

struct ThreeValuedAnswer {
  /// Holds or Fails if it is so in every completion. A witness belongs to one of them.
  Answer answer;
  /// Where completions disagree: parts that, changed alone, change the verdict of some completion.
  std::vector<std::size_t> depends_on;
  /// False when the search for such parts was cut short.
  bool has_all_parts = true;
};

/// With `one_failure_decides`, the answer is Fails as soon as it is so in some completion.
ThreeValuedAnswer decide_in_all_completions(Checker& checker, const logic::Formula& property,
                                            bool one_failure_decides, const Budget& budget);

}  // namespace microtome::rs
