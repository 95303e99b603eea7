// Steps, slices and explanations on ErbB. docs/studies/performance/reaction-systems.md has the method.
//
//   slicing_bench [CL_RS_FOLDER]

#include "erbb.hpp"
#include "rs/explain/backward.hpp"
#include "rs/explain/minimal.hpp"
#include "support/text.hpp"

namespace {

using namespace microtome;
using namespace microtome::bench;

/// cl-rs's own clock, so that starting Lisp and compiling do not count: all of simulate-rs, and its simulator
/// alone.
std::pair<double, double> cl_rs_seconds(const std::string& folder, const std::string& model) {
  const Scratch results("cl-rs.out");
  const Scratch script("cl-rs.lisp", fmt::format(R"lisp(
(require :asdf)
(defpackage :ql (:use :cl) (:export :quickload))
(defun ql:quickload (name) (asdf:load-system name))
(let ((*standard-output* (make-broadcast-stream))) (load "{}/rs.lisp"))
(defun now () (/ (get-internal-run-time) (float internal-time-units-per-second)))
(let ((whole 1e9) (stepping 1e9))
  (dotimes (round 3)
    (let ((start (now)))
      (simulate-rs "{}" (lambda (&rest arguments)
                          (let ((first (now)))
                            (apply #'simulator-set-theory arguments)
                            (setf stepping (min stepping (- (now) first)) whole (min whole (- (now) start)))))
                   "{}")))
  (format t "~f ~f" whole stepping))
)lisp",
                                                 folder, model, results.path()));
  std::pair<double, double> seconds;
  std::istringstream(run_program({"sbcl", "--script", script.path()}).output) >> seconds.first >> seconds.second;
  if (seconds.second <= 0) throw std::runtime_error("cl-rs did not run; it needs sbcl and cl-ppcre");
  return seconds;
}

void measure_steps(const char* cl_rs) {
  constexpr rs::Step steps = 4000;
  const rs::Model model = random_erbb();
  const rs::Trace trace = rs::run(model, {.steps = steps}, Budget()).trace;
  constexpr rs::Step many = 2'000'000;
  const double ours =
      least_of(3,
               [&] {
                 return cpu_seconds([&] { rs::run(model, {.steps = many, .keeps_history = false}, Budget()); });
               }) /
      many;
  const double masks = mask_loop_seconds(model, trace);
  fmt::print("A step under random contexts: {:.0f} ns\n  bit-mask loop: {:.1f} us, {:.0f} times ours\n",
             1e9 * ours, 1e6 * masks, masks / ours);
  const double command = least_of(10, [] {
    return run_program({MICROTOME_PROGRAM, "slice", erbb_path(), "--monitor", "never " + lysosome}).seconds;
  });
  if (cl_rs != nullptr) {
    const std::string original(Source::read(erbb_path()).text());
    std::string text = original.substr(0, original.find("---")) + "---\n";
    for (rs::Step step = 0; step < steps; ++step) {
      text +=
          join(texts_of(trace.context(step).amounts(), [&](rs::Amount one) { return model.entities[one.entity]; }),
               " ") +
          "\n";
    }
    const double theirs = cl_rs_seconds(cl_rs, Scratch("random.rsy", text).path()).second / steps;
    fmt::print("  cl-rs: {:.0f} us, {:.0f} times ours\n", 1e6 * theirs, theirs / ours);
  }
  fmt::print("The whole command slice --monitor: {:.1f} ms\n", 1e3 * command);
  if (cl_rs == nullptr) return;
  const double loading = cl_rs_seconds(cl_rs, erbb_path()).first;
  fmt::print("  cl-rs, to load and simulate: {:.0f} ms, {:.1f} times ours\n", 1e3 * loading, loading / command);
}

enum class Question : std::uint8_t { Slice, Why, Minimal };

/// The run is part of the cost, and reading the file is not.
double answer_seconds(const rs::Model& model, rs::Step at, Question question, int rounds) {
  const auto answer = [&] {
    const Budget budget;
    const rs::Trace trace = rs::run(model, {.steps = at}, budget).trace;
    const std::vector<rs::Mark> marks{{at, rs::fact_in(trace.result(at), {rs::entity_named(model, lysosome)})}};
    const rs::Explanation found =
        (question == Question::Slice ? rs::slice_back : rs::explain)(model, trace, marks, budget);
    if (question == Question::Minimal) rs::minimal_causes(model, trace, found, budget);
  };
  return least_of(rounds, [&] { return cpu_seconds(answer); });
}

void measure_explanations() {
  const rs::Model model = load(Source::read(erbb_path()));
  const double sliced = answer_seconds(model, 11, Question::Slice, 20);
  const double why = answer_seconds(model, 11, Question::Why, 20);
  const double minimal = answer_seconds(model, 11, Question::Minimal, 5);
  fmt::print("At step 11: slice {:.1f} ms, why {:.1f} ms ({:.1f} times), --minimal {:.1f} ms ({:.1f} times)\n",
             1e3 * sliced, 1e3 * why, why / sliced, 1e3 * minimal, minimal / sliced);

  // Under random contexts causes die out within a few steps. Under the model's own they reach back to the start.
  rs::Model endless = model;
  endless.contexts.environment =
      endless.contexts.repeat({rs::run(model, {.steps = 1}, Budget()).trace.context(0).amounts()});
  for (const auto& [name, subject] :
       {std::pair("its own context", endless), std::pair("random contexts", random_erbb())}) {
    const double shorter = answer_seconds(subject, 10'000, Question::Why, 3);
    const double longer = answer_seconds(subject, 100'000, Question::Why, 3);
    fmt::print("why under {}: {:.0f} ms at step 10,000, {:.0f} ms at 100,000 ({:.1f} times)\n", name,
               1e3 * shorter, 1e3 * longer, longer / shorter);
  }
}

void measure_long_slices() {
  const rs::Model model = random_erbb();
  const auto names = [&](const std::vector<rs::Amount>& amounts) {
    return join(texts_of(amounts, [&](rs::Amount one) { return model.entities[one.entity]; }));
  };
  std::vector<rs::Amount> open;
  for (const rs::EntityId entity : rs::open_entities(model).members()) open.push_back({entity});
  const std::string context = "rec X. any{" + names(open) + "}.X";
  for (const rs::Step at : {100'000, 1'000'000}) {
    const std::string marks =
        names(rs::run(model, {.steps = at, .keeps_history = false}, Budget()).last.result.amounts());
    const Usage usage = run_program({MICROTOME_PROGRAM, "slice", erbb_path(), "--context", context, "--mark",
                                     marks, "--at", std::to_string(at), "--depth", "0"});
    fmt::print("slice of every entity at step {}: {:.2f} s, {:.0f} MB. {}", grouped(at), usage.seconds,
               usage.megabytes, usage.output.substr(usage.output.rfind("Kept")));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  measure_steps(argc > 1 ? argv[1] : nullptr);
  measure_explanations();
  measure_long_slices();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
