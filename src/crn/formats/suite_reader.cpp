#include "crn/formats/suite_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "crn/formats/atom_reader.hpp"
#include "crn/formats/crn_reader.hpp"
#include "logic/parser.hpp"
#include "support/sorted.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

/// A statement goes on over the lines that are indented further than its first.
std::vector<Span> statements_of(const Source& source) {
  std::vector<Span> statements;
  std::size_t depth = 0;
  for (std::size_t number = 1; number <= source.line_count(); ++number) {
    const std::string_view line = source.line(number);
    if (line.empty()) continue;
    const Span span = source.span_of(line);
    Scanner in(source, span, suite_syntax);
    if (in.at_end()) continue;
    const std::size_t indent = in.offset() - span.offset;
    if (!statements.empty() && indent > depth && in.peek_word() != "test") {
      statements.back().length = span.offset + span.length - statements.back().offset;
    } else {
      statements.push_back(span);
      depth = indent;
    }
  }
  return statements;
}

NamedFile read_path(Scanner& in) {
  const std::size_t start = in.offset();
  if (in.at_end()) in.fail_expected("the name of a file");
  auto name = in.quoted();
  if (!name) name = in.take(in.rest().find_first_of(" \t\n"));
  return {std::filesystem::path(in.source().name()).parent_path() / *name, in.place_from(start)};
}

std::vector<double> read_time_list(Scanner& in) {
  std::vector<double> times;
  do {
    if (times.size() == most_evaluation_times) in.fail(fmt::format("the limit is {} times", times.size()));
    times.push_back(in.real("a time"));
  } while (in.accept(","));
  sort_unique(times);
  return times;
}

class SuiteReader {
 public:
  SuiteReader(const Source& source, ModelChoice model, Warnings& warnings)
      : source_(source), model_(std::move(model)), warnings_(warnings), in_(source), suite_(file_.suite) {
    if (model_.replacement) suite_.network = *model_.replacement;
  }

  SuiteFile read() {
    for (const Span statement : statements_of(source_)) {
      in_ = Scanner(source_, statement, suite_syntax);
      read_statement();
      in_.expect_end();
    }
    if (suite_.tests.empty()) {
      throw InputError(Diagnostic{.message = "this suite has no tests",
                                  .hint = "a test reads: test exact: X1[0] >= X2[0] -> FG(Y == X1[0] - X2[0])",
                                  .file = source_.name()});
    }
    for (Test& test : suite_.tests) {
      if (test.kind == TestKind::Functional && reads_inner_species(test)) test.kind = TestKind::Internal;
    }
    return std::move(file_);
  }

 private:
  void read_statement() {
    const std::vector<std::string> keywords{"model",      "inputs",  "outputs", "swap", "partition",
                                            "cases",      "mutants", "time",    "runs", "trials",
                                            "confidence", "let",     "test"};
    const std::string keyword(in_.peek_word());
    if (std::ranges::count(keywords, keyword) == 0) {
      const std::string near = did_you_mean(keyword, keywords);
      in_.fail_expected("a statement", near.empty() ? "a line starts with " + prose_list(keywords, "or") +
                                                          ", or is indented to continue the one above"
                                                    : near);
    }
    if (keyword != "let" && keyword != "test" && !stated_.insert(keyword).second) {
      in_.fail(fmt::format("'{}' is given twice", keyword));
    }
    if ((keyword == "partition" || keyword == "cases") && (file_.partition || file_.cases)) {
      in_.fail("a suite takes its inputs from 'partition' or from 'cases', not from both");
    }
    if (keyword == "inputs" && (!definitions_.empty() || !suite_.tests.empty())) {
      in_.fail("'inputs' must come before any 'let' or 'test'");
    }
    const bool names_species =
        keyword == "inputs" || keyword == "outputs" || keyword == "swap" || keyword == "let" || keyword == "test";
    if (names_species && !model_.replacement && !stated_.contains("model")) {
      in_.fail("no model has been named yet", "start the suite with 'model FILE', or give " OPTION("model"));
    }
    in_.word();

    if (keyword == "model") read_model();
    if (keyword == "inputs") suite_.inputs = read_species_list(model_.replacement.has_value());
    if (keyword == "outputs") outputs_ = read_species_list(false);
    if (keyword == "swap") read_swap();
    if (keyword == "partition") file_.partition = read_path(in_);
    if (keyword == "cases") file_.cases = read_path(in_);
    if (keyword == "mutants") file_.mutants = read_path(in_);
    if (keyword == "time") suite_.times = read_time_list(in_);
    if (keyword == "runs") suite_.runs = read_positive("a number of runs", most_runs);
    if (keyword == "trials") suite_.trials = read_positive("a number of trials", most_trials);
    if (keyword == "confidence") read_confidence();
    if (keyword == "let") read_let();
    if (keyword == "test") read_named_test();
  }

  void read_model() {
    const NamedFile named = read_path(in_);
    if (!model_.replacement) suite_.network = model_.load(named);
  }

  std::vector<SpeciesId> read_species_list(bool adds_missing) {
    constexpr std::size_t longest_list = 200;
    Network& network = suite_.network;
    std::vector<SpeciesId> list;
    do {
      const std::size_t start = in_.offset();
      if (list.size() == longest_list) in_.fail(fmt::format("the limit is {} species in one list", longest_list));
      const std::string name = in_.name("a species");
      if (adds_missing && !network.find(name) && std::ranges::count(network.rules, name, &Rule::name) == 0) {
        warnings_.push_back(source_.diagnose(
            in_.span_from(start), fmt::format("'{}' is not in {}, so this input does nothing", name, network.file),
            did_you_mean(name, network.species_names())));
        network.species.push_back({name});
      }
      in_.rewind(start);
      const SpeciesId id = read_known_species(in_, network);
      if (std::ranges::count(list, id) > 0)
        source_.fail(in_.span_from(start), fmt::format("'{}' is listed twice", name));
      list.push_back(id);
    } while (in_.accept(","));
    return list;
  }

  void read_swap() {
    const std::size_t start = in_.offset();
    std::vector<std::size_t> places;
    for (const SpeciesId id : read_species_list(false)) {
      places.push_back(std::ranges::find(suite_.inputs, id) - suite_.inputs.begin());
    }
    if (places.size() != 2 || std::ranges::count(places, suite_.inputs.size()) > 0) {
      source_.fail(in_.span_from(start), "'swap' takes two of the inputs", "it comes after 'inputs'");
    }
    suite_.swappable = {places[0], places[1]};
  }

  std::uint64_t read_positive(std::string_view what, std::uint64_t most) {
    const std::size_t start = in_.offset();
    const std::uint64_t number = in_.integer(what, most);
    if (number == 0) source_.fail(in_.span_from(start), fmt::format("{} must be at least 1", what));
    return number;
  }

  void read_confidence() {
    const std::size_t start = in_.offset();
    suite_.confidence = in_.real("a confidence level");
    if (suite_.confidence < 0.5 || suite_.confidence > 0.999999) {
      source_.fail(in_.span_from(start), "a confidence level lies between 0.5 and 0.999999");
    }
  }

  void read_let() {
    const std::string name(in_.peek_word());
    if (name.empty() || in_.at_digit()) in_.fail_expected("a name");
    if (definitions_.contains(name) || suite_.network.find(name) || logic::is_keyword(name) ||
        std::ranges::count(suite_.network.rules, name, &Rule::name) > 0) {
      in_.fail(fmt::format("the name '{}' is taken", name));
    }
    in_.word();
    in_.expect("=");
    Definition definition = read_definition(in_, suite_, definitions_);
    definitions_.emplace(name, std::move(definition));
  }

  void read_named_test() {
    const std::size_t start = in_.offset();
    Test test{.name = in_.name("the name of a test", "-."), .place = in_.place_from(start)};
    if (!test_names_.insert(test.name).second)
      test.place.fail(fmt::format("there is already a test '{}'", test.name));
    in_.expect(":", "a test reads: test exact: X1[0] >= X2[0] -> FG(Y == X1[0] - X2[0])");
    read_test(in_, suite_, definitions_, test, warnings_);
    suite_.tests.push_back(std::move(test));
  }

  bool reads_inner_species(const Test& test) const {
    const auto is_inner = [&](std::uint32_t variable) {
      return suite_.variables().is_count(variable) && std::ranges::count(outputs_, variable) == 0;
    };
    return !outputs_.empty() && std::ranges::any_of(test.probes[0].atoms, [&](const Atom& atom) {
      return std::ranges::any_of(variables_of(atom.condition), is_inner);
    });
  }

  const Source& source_;
  ModelChoice model_;
  Warnings& warnings_;
  Scanner in_;
  SuiteFile file_;
  Suite& suite_;
  std::set<std::string> stated_;
  std::set<std::string> test_names_;
  std::vector<SpeciesId> outputs_;
  Definitions definitions_;
};

}  // namespace

SuiteFile read_suite(const Source& source, ModelChoice model, Warnings& warnings) {
  return SuiteReader(source, std::move(model), warnings).read();
}

void read_files_of_suite(const Source& source, const FileReader& read) {
  for (const Span statement : statements_of(source)) {
    Scanner in(source, statement, suite_syntax);
    const std::string_view keyword = in.word();
    if (keyword == "model" || keyword == "partition" || keyword == "cases" || keyword == "mutants")
      read(read_path(in).path);
  }
}

std::vector<double> read_times(const Source& source) {
  Scanner in(source);
  std::vector<double> times = read_time_list(in);
  in.expect_end();
  return times;
}

}  // namespace microtome::crn
