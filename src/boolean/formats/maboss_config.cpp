#include "boolean/formats/maboss_config.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "boolean/formats/arithmetic.hpp"
#include "rs/model/notation.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

class ConfigReader {
 public:
  ConfigReader(const Source& source, const rs::Model& model, Parameters& parameters, Kinetics& kinetics,
               Warnings& warnings)
      : source_(without_hash_comments(source)),
        in_(source_, maboss_syntax),
        model_(model),
        parameters_(parameters),
        kinetics_(kinetics),
        warnings_(warnings) {}

  void read() {
    while (!in_.at_end()) {
      if (in_.accept(";")) continue;
      statement();
      if (!in_.at_end()) in_.expect(";");
    }
  }

 private:
  double value() {
    const std::size_t start = in_.offset();
    const double found = read_arithmetic(in_, [&](Scanner& in) {
                           const std::size_t sign = in.offset();
                           if (!in.accept("$")) in.fail_expected("a number or a $parameter");
                           const auto known = parameters_.find(in.word());
                           if (known == parameters_.end())
                             in.place_from(sign).fail("this parameter is not set yet");
                           return number(known->second);
                         }).value;
    if (std::isnan(found)) in_.place_from(start).fail("this is no number");
    return found;
  }

  double value_from(double least, double most) {
    const std::size_t start = in_.offset();
    const double found = value();
    if (found < least || found > most)
      in_.place_from(start).fail(fmt::format("expected a number from {:g} to {:g}", least, most));
    return found;
  }

  Node node() {
    const std::size_t start = in_.offset();
    const std::string name = in_.name("a node");
    return rs::entity_named(model_, name, in_.place_from(start));
  }

  void statement() {
    const std::size_t start = in_.offset();
    if (in_.accept("$")) {
      const std::string name = in_.name("a parameter");
      in_.expect("=");
      const double given = value();
      parameters_[name] = given;
    } else if (in_.peek() == '[') {
      joint_start();
    } else if (const std::string name = in_.name("a setting"); in_.accept("=")) {
      setting(name, in_.place_from(start));
    } else {
      if (in_.peek() != '.') in_.fail_expected("'='");
      in_.rewind(start);
      attribute_of(node());
    }
  }

  void setting(const std::string& name, const Place& place) {
    constexpr double most = 1e15;
    constexpr double least = 1e-300;
    // These choose MaBoSS's generator, threads and further reports, and change no probability.
    static const std::vector<std::string> without_effect{"use_physrandgen",
                                                         "use_glibcrandgen",
                                                         "use_mtrandgen",
                                                         "seed_pseudorandom",
                                                         "display_traj",
                                                         "thread_count",
                                                         "statdist_traj_count",
                                                         "statdist_cluster_threshold",
                                                         "statdist_similarity_cache_max_size",
                                                         "init_pop",
                                                         "pop_base"};
    if (name == "max_time") {
      kinetics_.max_time = value_from(0, most);
    } else if (name == "time_tick") {
      kinetics_.time_tick = value_from(least, most);
    } else if (name == "sample_count") {
      kinetics_.sample_count = static_cast<std::uint64_t>(value_from(1, most));
    } else if (name == "discrete_time") {
      kinetics_.discrete_time = value() != 0;
    } else if (std::ranges::count(without_effect, lower_case(name)) > 0) {
      value();
    } else {
      const std::vector<std::string> known{"max_time", "time_tick", "sample_count", "discrete_time"};
      place.fail(fmt::format("unknown setting '{}'", abbreviate(name)), did_you_mean(name, known));
    }
  }

  void attribute_of(Node own) {
    in_.expect(".");
    const std::size_t start = in_.offset();
    const std::string name = lower_case(in_.name("an attribute"));
    const Place place = in_.place_from(start);
    if (name == "schedule")
      place.fail("timed changes are not simulated", "run each phase by itself, with " OPTION("set"));
    if (name != "istate" && name != "is_internal" && name != "refstate" && name != "in_graph")
      place.fail(fmt::format("unknown attribute '{}'", abbreviate(name)),
                 "a node has istate, is_internal, refstate and in_graph");
    in_.expect("=");
    const double given = value();
    if (name == "istate") {
      StartGroup group{{own}, {{1, {given != 0}}}};
      if (given < 0) group.choices.push_back({1, {false}});
      add_start(std::move(group), place);
    } else if (name == "is_internal") {
      std::erase(kinetics_.outputs, own);
      if (given == 0) kinetics_.outputs.insert(std::ranges::lower_bound(kinetics_.outputs, own), own);
    }
  }

  template <class ReadItem>
  void bracketed_list(ReadItem read_item) {
    in_.expect("[");
    do {
      read_item();
    } while (in_.accept(","));
    in_.expect("]");
  }

  void joint_start() {
    const std::size_t start = in_.offset();
    StartGroup group;
    bracketed_list([&] {
      const Node next = node();
      if (std::ranges::count(group.nodes, next) > 0) in_.place_from(start).fail("this list has a node twice");
      group.nodes.push_back(next);
    });
    const Place place = in_.place_from(start);
    in_.expect(".");
    in_.expect_word("istate");
    in_.expect("=");
    do {
      constexpr double heaviest = 1e300;
      StartGroup::Choice choice{value_from(0, heaviest)};
      const std::size_t list = in_.offset();
      bracketed_list([&] { choice.values.push_back(value() != 0); });
      if (choice.values.size() != group.nodes.size())
        in_.place_from(list).fail(fmt::format("expected {}", counted(group.nodes.size(), "value")));
      if (choice.weight > 0) group.choices.push_back(std::move(choice));
    } while (in_.accept(","));
    if (group.choices.empty()) place.fail("all weights of these first states are 0");
    add_start(std::move(group), place);
  }

  /// A later statement takes its nodes out of any earlier group.
  void add_start(StartGroup group, const Place& place) {
    for (StartGroup& earlier : kinetics_.starts) {
      for (std::size_t i = earlier.nodes.size(); i-- > 0;) {
        if (std::ranges::count(group.nodes, earlier.nodes[i]) == 0) continue;
        if (earlier.nodes.size() > group.nodes.size())
          warnings_.push_back(place.diagnose(
              fmt::format("'{}' had its first state together with other nodes", model_.entities[earlier.nodes[i]]),
              "this statement counts for it"));
        earlier.nodes.erase(earlier.nodes.begin() + static_cast<std::ptrdiff_t>(i));
        for (StartGroup::Choice& choice : earlier.choices)
          choice.values.erase(choice.values.begin() + static_cast<std::ptrdiff_t>(i));
      }
    }
    std::erase_if(kinetics_.starts, [](const StartGroup& earlier) { return earlier.nodes.empty(); });
    kinetics_.starts.push_back(std::move(group));
  }

  Source source_;
  Scanner in_;
  const rs::Model& model_;
  Parameters& parameters_;
  Kinetics& kinetics_;
  Warnings& warnings_;
};

}  // namespace

Source without_hash_comments(const Source& source) {
  std::string text(source.text());
  for (std::size_t number = 1; number <= source.line_count(); ++number) {
    const Span line = source.span_of(source.line(number));
    if (trim(source.line(number)).starts_with('#')) text.replace(line.offset, line.length, line.length, ' ');
  }
  return {source.name(), std::move(text)};
}

void read_maboss_config(const Source& source, const rs::Model& model, Parameters& parameters, Kinetics& kinetics,
                        Warnings& warnings) {
  ConfigReader(source, model, parameters, kinetics, warnings).read();
}

}  // namespace microtome::boolean
