#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crn/suite/suite.hpp"

namespace microtome::crn {

/// The counts that a choice stands for.
struct CountSet {
  enum class Parity { Any, Even, Odd };
  /// All but Listed are relative to the cap. Small, Medium and Large are the thirds of Inside, which lies
  /// strictly between 0 and the cap.
  enum class Size { Listed, Inside, Small, Medium, Large, Cap };
  Size size = Size::Inside;
  Parity parity = Parity::Any;
  std::uint64_t least = 0;
  std::uint64_t most = 0;
};

/// A category partition (Ostrand and Balcer 1988) whose choices are bound to counts.
struct Partition {
  struct Choice {
    std::string name;
    Place place;
    CountSet counts;
    /// An assertion on the properties of earlier choices.
    logic::Formula condition;
    /// What it gives the frame if the condition holds, and what otherwise. With no `otherwise`, it is then left
    /// out.
    std::vector<logic::AtomId> properties;
    std::optional<std::vector<logic::AtomId>> otherwise;
    /// Whether one frame with this choice is enough, if the condition holds and otherwise.
    bool single = false;
    bool single_otherwise = false;
  };
  struct Category {
    /// A place in Suite::inputs. Nothing for the category that gives the cap.
    std::optional<std::size_t> input;
    std::vector<Choice> choices;
  };
  std::vector<Category> categories;
};

inline constexpr std::uint64_t default_cap = 200;
inline constexpr std::size_t most_frames = 100'000;

/// A case without follow-up for each frame, with counts drawn from the suite's seed. The last category changes
/// fastest. Frames that come to the same counts give one case. An input with no category keeps the model's count.
std::vector<Case> draw_frames(const Suite& suite, const Partition& partition, const Budget& budget);

/// As draw_frames, with each input zero, one, even, odd or at the cap, under the caps 10, 50 and 200. With more
/// than three inputs, it is a sample of those frames.
std::vector<Case> draw_default_frames(const Suite& suite, const Budget& budget);

}  // namespace microtome::crn
