#include "crn/suite/partition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace microtome::crn {
namespace {

using Choice = Partition::Choice;

double draw_count(const Choice& choice, std::uint64_t cap, Random& random) {
  const CountSet& set = choice.counts;
  std::uint64_t least = 1;
  std::uint64_t most = cap > 0 ? cap - 1 : 0;
  switch (set.size) {
    case CountSet::Size::Listed: least = set.least, most = set.most; break;
    case CountSet::Size::Inside: break;
    case CountSet::Size::Small: most = cap / 3; break;
    case CountSet::Size::Medium: least = cap / 3 + 1, most = 2 * cap / 3; break;
    case CountSet::Size::Large: least = 2 * cap / 3 + 1; break;
    case CountSet::Size::Cap: least = most = cap; break;
  }
  const std::uint64_t stride = set.parity == CountSet::Parity::Any ? 1 : 2;
  if (stride == 2 && (least % 2 == 1) != (set.parity == CountSet::Parity::Odd)) ++least;
  if (least > most) {
    choice.place.fail(
        fmt::format("no count fits the choice '{}'{}", choice.name,
                    set.size == CountSet::Size::Listed ? "" : fmt::format(" under the cap {}", cap)));
  }
  return static_cast<double>(least + stride * random.below((most - least) / stride + 1));
}

class FrameDrawer {
 public:
  FrameDrawer(const Suite& suite, const Partition& partition, const Budget& budget)
      : suite_(suite), categories_(partition.categories), budget_(budget), random_(suite.seed) {}

  std::vector<Case> all() {
    extend_frame();
    for (std::size_t category = 0; category < categories_.size(); ++category) {
      for (const Choice& choice : categories_[category].choices) {
        if (!choice.single && !choice.single_otherwise) continue;
        single_ = {category, &choice};
        extend_frame();
      }
    }
    return std::move(cases_);
  }

  /// For a partition with no conditions.
  std::vector<Case> sample(std::size_t frames) {
    for (std::size_t i = 0; i < frames; ++i) {
      budget_.check();
      frame_.clear();
      for (const Partition::Category& category : categories_) {
        // The first frames give every input the same choice.
        const std::size_t choices = category.choices.size();
        frame_.push_back(&category.choices[i < choices ? i : random_.below(choices)]);
      }
      draw_case();
    }
    return std::move(cases_);
  }

 private:
  /// Returns whether it made a frame.
  bool extend_frame() {
    if (++visits_ > 100 * most_frames) refuse_size();
    budget_.poll({"frames", visits_});
    if (frame_.size() == categories_.size()) {
      draw_case();
      return true;
    }
    const auto has = [&](logic::AtomId property) { return std::ranges::count(properties_, property) > 0; };
    const bool fixed = single_.second != nullptr && single_.first == frame_.size();
    bool offered = false;
    bool made = false;
    const auto try_choices = [&](bool singles) {
      for (const Choice& choice : categories_[frame_.size()].choices) {
        if (made && single_.second != nullptr) break;
        const bool meets = logic::evaluate(choice.condition, has);
        if ((!meets && !choice.otherwise) || (meets ? choice.single : choice.single_otherwise) != singles ||
            (fixed && &choice != single_.second))
          continue;
        offered = true;
        made = extend_with(&choice, meets ? choice.properties : *choice.otherwise) || made;
      }
    };
    if (!fixed) try_choices(false);
    // As in TSL, a category that offers nothing ordinary does not apply to this frame.
    if (!fixed && !offered) made = extend_with(nullptr, {});
    // One single choice joins another only for a property that the other needs.
    if (single_.second != nullptr) try_choices(true);
    return made;
  }

  bool extend_with(const Choice* choice, const std::vector<logic::AtomId>& properties) {
    frame_.push_back(choice);
    properties_.insert(properties_.end(), properties.begin(), properties.end());
    const bool made = extend_frame();
    properties_.resize(properties_.size() - properties.size());
    frame_.pop_back();
    return made;
  }

  void draw_case() {
    constexpr int most_draws = 8;
    std::uint64_t cap = default_cap;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < frame_.size(); ++i) {
      if (frame_[i] == nullptr) continue;
      names.push_back(frame_[i]->name);
      if (!categories_[i].input) cap = static_cast<std::uint64_t>(draw_count(*frame_[i], cap, random_));
    }
    Case drawn{.frame = join(names, "/")};
    for (const SpeciesId input : suite_.inputs) drawn.inputs.push_back(suite_.network.species[input].initial);
    // A frame that repeats another by mere chance is drawn again.
    for (int draws = 0; draws == 0 || (draws < most_draws && seen_.contains(drawn.inputs)); ++draws) {
      for (std::size_t i = 0; i < frame_.size(); ++i) {
        const auto input = categories_[i].input;
        if (input && frame_[i] != nullptr) drawn.inputs[*input] = draw_count(*frame_[i], cap, random_);
      }
    }
    if (seen_.insert(drawn.inputs).second) cases_.push_back(std::move(drawn));
    if (cases_.size() > most_frames) refuse_size();
  }

  [[noreturn]] void refuse_size() const {
    categories_[0].choices[0].place.fail(
        fmt::format("this partition passes the limit of {} frames", grouped(most_frames)),
        "cut it down with [if ...] and [single]");
  }

  const Suite& suite_;
  const std::vector<Partition::Category>& categories_;
  const Budget& budget_;
  Random random_;
  /// The [single] choice whose frame is sought, with its category.
  std::pair<std::size_t, const Choice*> single_{0, nullptr};
  std::vector<const Choice*> frame_;
  std::vector<logic::AtomId> properties_;
  std::uint64_t visits_ = 0;
  std::set<std::vector<double>> seen_;
  std::vector<Case> cases_;
};

Choice exactly(std::string name, std::uint64_t count) {
  return {.name = std::move(name), .counts = {.size = CountSet::Size::Listed, .least = count, .most = count}};
}

}  // namespace

std::vector<Case> draw_frames(const Suite& suite, const Partition& partition, const Budget& budget) {
  return FrameDrawer(suite, partition, budget).all();
}

std::vector<Case> draw_default_frames(const Suite& suite, const Budget& budget) {
  // Five choices for each of three inputs, under three caps, make 375 frames. More inputs get a sample of about
  // that size.
  constexpr std::size_t most_combined_inputs = 3;
  constexpr std::size_t sampled_frames = 400;
  if (suite.inputs.empty()) return {Case()};
  Partition partition;
  for (std::size_t input = 0; input < suite.inputs.size(); ++input) {
    partition.categories.push_back({input,
                                    {exactly("zero", 0),
                                     exactly("one", 1),
                                     {.name = "even", .counts = {.parity = CountSet::Parity::Even}},
                                     {.name = "odd", .counts = {.parity = CountSet::Parity::Odd}},
                                     {.name = "max", .counts = {.size = CountSet::Size::Cap}}}});
  }
  partition.categories.push_back({std::nullopt, {exactly("10", 10), exactly("50", 50), exactly("200", 200)}});
  FrameDrawer drawer(suite, partition, budget);
  return suite.inputs.size() <= most_combined_inputs ? drawer.all() : drawer.sample(sampled_frames);
}

}  // namespace microtome::crn
