#pragma once

#include <algorithm>
#include <vector>

namespace microtome {

/// Makes a vector a set.
template <class Item>
void sort_unique(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace microtome
