// Microtome's installed interface: load a reaction system or Boolean network, then run, slice, explain or check
// it. What is here keeps working in later releases. docs/reference/library.md is its manual.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace microtome {

/// Bad input. what() is the message as the program prints it, with its place and hint.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bound or limit was reached before there was an answer.
class Undecided : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Each member means what the program's option of the same name does.
struct Options {
  /// A context process, such as "{a}^5.0". Empty for the model's own.
  std::string context;
  std::optional<std::vector<std::string>> init;
  std::vector<std::string> knockout;
  std::vector<std::string> force;
  /// For run. Without it, a context that can go on for ever takes 100 steps.
  std::optional<std::uint64_t> steps;
  std::uint64_t seed = 1;
  std::optional<double> time_limit;
};

/// Entities are written as in the program's JSON: "b", "b^1" or "c(3)". Reactions count from 1.
struct RunStep {
  std::vector<std::string> result;
  std::vector<std::string> context;
  std::vector<std::size_t> fired;
};

struct RootFact {
  std::uint64_t step = 0;
  std::string entity;
  /// Whether it speaks of the step's context. Otherwise it speaks of the first result.
  bool in_context = true;
  bool present = true;
};

struct Account {
  /// From step 0 on, with only what is kept.
  std::vector<RunStep> steps;
  std::vector<RootFact> causes;
  /// For people. Its wording may change.
  std::string text;
};

struct Decision {
  enum class Verdict : std::uint8_t { Holds, Fails, Unknown };
  Verdict verdict = Verdict::Unknown;
  /// The run that shows the verdict, if one does.
  std::vector<RunStep> witness;
};

/// A loaded model. It never changes, and copies share it.
class ReactionModel {
 public:
  /// Any format of reaction systems or Boolean networks that the program reads.
  static ReactionModel load(const std::string& path);
  static ReactionModel parse(const std::string& text);

  std::vector<std::string> entities() const;
  /// What the reader found odd.
  const std::vector<std::string>& warnings() const;

  std::vector<RunStep> run(const Options& options = {}) const;
  /// `marks` and `facts` read "a", "!a" or "c(3)", and must hold at step `at`.
  Account slice(const std::vector<std::string>& marks, std::uint64_t at, const Options& options = {}) const;
  Account why(const std::vector<std::string>& facts, std::uint64_t at, const Options& options = {}) const;
  /// An sHML, LTL or CTL formula, over all runs.
  Decision check(const std::string& property, const Options& options = {}) const;

 private:
  struct Loaded;
  explicit ReactionModel(std::shared_ptr<const Loaded> loaded) : loaded_(std::move(loaded)) {}

  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace microtome
