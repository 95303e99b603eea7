// Z3 runs in a worker process, because it can abort the program when it is interrupted.

#include "cspoz/prove/prover.hpp"

#include <nlohmann/json.hpp>

#include "cspoz/prove/z3_session.hpp"

namespace microtome::cspoz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Term, op, sort, number, operands)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Goal, channel, effects, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Question, kind, goal, given, last, invariants)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Proof, answer, invariants)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(State, point, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Action, channel, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Run, states, actions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BlockedRun, run, refused)

namespace {

Worker::Server server_for(const Class& spec) {
  return [&spec, session = std::shared_ptr<Z3Session>()](const std::string& request) mutable {
    if (!session) session = std::make_shared<Z3Session>(spec);
    const Reply reply = session->answer(nlohmann::json::parse(request).get<Question>());
    nlohmann::json message{{"proof", reply.proof}};
    if (reply.run) message["run"] = *reply.run;
    return message.dump();
  };
}

}  // namespace

Prover::Prover(const Class& spec, const Budget& budget, double seconds)
    : budget_(budget), seconds_(seconds), worker_(server_for(spec), budget) {}

Reply Prover::ask(const Question& question) {
  budget_.check();
  const auto text = seconds_ > 0 ? worker_.ask(nlohmann::json(question).dump(), seconds_) : std::nullopt;
  if (!text) return {};
  const nlohmann::json message = nlohmann::json::parse(*text);
  Reply reply{message["proof"].get<Proof>()};
  if (message.contains("run")) reply.run = message["run"].get<BlockedRun>();
  return reply;
}

bool Prover::is_total(ChannelId channel, std::size_t effect) {
  return ask({Question::Kind::IsTotal, {channel, {effect}}}).proof.answer == Answer::Yes;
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
