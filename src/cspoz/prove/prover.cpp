// Z3 runs in a child process, because it can abort the program when it is interrupted.

#include "cspoz/prove/prover.hpp"

#include <nlohmann/json.hpp>

#include "cspoz/prove/z3_session.hpp"

namespace microtome::cspoz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Term, op, sort, number, operands)
// Z3Session reads only these parts of a class.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, sort, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, name, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Effect, conjuncts, predicate, reads, writes, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Operation, name, parameters, changes, conjuncts, effects)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ControlEdge, channel, target)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ControlPoint, edges, diverges)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Control, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Class, enumerations, variables, invariants, init, operations, control)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Goal, channel, effects, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Question, kind, goal, given, last, invariants)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Proof, answer, invariants)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(State, point, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Action, channel, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Run, states, actions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BlockedRun, run, refused)

namespace {

constexpr const char* prover_role = "microtome-prover";

ChildProcess::Server server_for(const std::string& briefing) {
  const auto spec = std::make_shared<const Class>(nlohmann::json::parse(briefing).get<Class>());
  return [spec, session = std::make_shared<Z3Session>(*spec)](const std::string& request) {
    const Reply reply = session->answer(nlohmann::json::parse(request).get<Question>());
    nlohmann::json message{{"proof", reply.proof}};
    if (reply.run) message["run"] = *reply.run;
    return message.dump();
  };
}

[[gnu::constructor(101)]] void serve_as_prover(int /*argc*/, char** argv) {
  ChildProcess::serve_if_child(argv[0], prover_role, server_for);
}

}  // namespace

Prover::Prover(const Class& spec, const Budget& budget, double seconds)
    : spec_(spec), budget_(budget), seconds_(seconds), child_(prover_role, nlohmann::json(spec).dump(), budget) {}

Reply Prover::ask(const Question& question) {
  budget_.check();
  const auto text = child_.ask(nlohmann::json(question).dump(), seconds_);
  if (!text) return {};
  const nlohmann::json message = nlohmann::json::parse(*text);
  Reply reply{message["proof"].get<Proof>()};
  if (message.contains("run")) reply.run = message["run"].get<BlockedRun>();
  return reply;
}

bool Prover::is_total(ChannelId channel, std::size_t effect) {
  return ask({Question::Kind::IsTotal, {channel, {effect}}}).proof.answer == Answer::Yes;
}

std::optional<std::string> Prover::precondition(ChannelId channel) {
  const std::vector<Term> found = ask({Question::Kind::Precondition, {channel}}).proof.invariants;
  return found.empty() ? std::nullopt : std::optional(term_text(with_parameters(spec_, channel), found[0]));
}

Proof Prover::prove(const Goal& goal, const std::map<PointId, Term>& given, Condition last) {
  return ask({Question::Kind::Prove, goal, given, last}).proof;
}

std::vector<Term> Prover::conjecture(const Goal& goal) {
  return ask({Question::Kind::Conjecture, goal}).proof.invariants;
}

Answer Prover::confirm(const Goal& goal, const std::vector<Term>& invariants) {
  return ask({.kind = Question::Kind::Confirm, .goal = goal, .invariants = invariants}).proof.answer;
}

std::optional<BlockedRun> Prover::refute(const Goal& goal) {
  return ask({Question::Kind::Refute, goal}).run;
}

const char* name_of(Condition condition) {
  return condition == Condition::Init ? "Init" : condition == Condition::Cont ? "Cont" : "Precond";
}

}  // namespace microtome::cspoz
