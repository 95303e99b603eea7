// Context processes as gates, built along their syntax so that no product of parallel parts is formed.
// A thread is a sequential process with a program counter. Each part of a parallel or bounded process is a thread
// of its own, which rests at its start while its parent is elsewhere.
#include "rs/lowering/circuit_context.hpp"

#include <bit>
#include <deque>
#include <ranges>

namespace microtome::rs {
namespace {

using engine::high;
using engine::low;
using engine::Signal;

constexpr std::size_t most_threads = 200'000;
constexpr std::size_t deepest_thread = 400;

struct ContextThread {
  /// A process that the thread rests at, or passes on the way to a move.
  struct Point {
    Signal rests = low;
    Signal enabled = low;
    Signal taken = low;
    /// For a Choice: the first of the thread's inputs that the choices above it leave free.
    std::size_t first_input = 0;
    std::vector<std::size_t> threads;
  };

  /// Where it can rest, by the value of `counter`. The start comes first.
  std::vector<ProcessId> locations;
  std::map<ProcessId, std::uint64_t> codes;
  std::map<ProcessId, Point> points;
  /// Each point after those that it passes control to.
  std::vector<ProcessId> order;
  std::vector<Signal> counter;
  /// The steps that a Prefix or Bounded has taken.
  std::vector<Signal> done;
  std::vector<Signal> inputs;
  Signal enabled = low;
  /// Whether it lives for one step only, and so needs no latches.
  bool fleeting = false;
  /// Whether a step can leave it at its start.
  bool comes_back = false;
};

class EnvironmentEncoder {
 public:
  EnvironmentEncoder(const Model& model, ModelCircuit& form, const Budget& budget)
      : model_(model), contexts_(model.contexts), form_(form), circuit_(form.circuit), budget_(budget) {}

  void encode() {
    ContextThread& root = threads_[spawn(contexts_.environment, false)];
    form_.moves = root.enabled;
    drive(root, root.enabled, low);
    // A context often begins with a step that sets everything up, and that step meets only the first result.
    const Signal is_first_step = root.comes_back ? low : root.points[root.locations[0]].rests;
    for (const Signal stored : form_.stored) {
      const engine::Start start = circuit_.latches()[circuit_[stored.node()].index].start;
      if (is_first_step == low || start == engine::Start::Free) continue;
      form_.assumable.push_back(circuit_.either(!is_first_step, stored.negated_if(start == engine::Start::Low)));
    }
    for (auto& [entity, reasons] : supplied_) form_.context[entity] = circuit_.any(std::move(reasons));
    for (auto& [entity, reasons] : optional_) {
      const Signal offered = circuit_.any(std::move(reasons));
      form_.context[entity] = circuit_.either(form_.context[entity], circuit_.both(offered, circuit_.input()));
    }
  }

 private:
  using Kind = Process::Kind;

  ProcessId resolved(ProcessId id) const {
    while (contexts_[id].kind == Kind::Call || contexts_[id].count == 0) id = contexts_.successors(id).back();
    return id;
  }

  void add_location(ContextThread& thread, ProcessId id) const {
    thread.comes_back = thread.comes_back || (!thread.locations.empty() && id == thread.locations[0]);
    if (thread.codes.try_emplace(id, thread.locations.size()).second) thread.locations.push_back(id);
  }

  std::vector<Signal> position_latches(std::uint64_t values) {
    std::vector<Signal> bits(std::bit_width(values - 1));
    for (Signal& bit : bits) bit = form_.position.emplace_back(circuit_.latch());
    return bits;
  }

  /// First pass: makes a thread's latches, and works out when it can move.
  std::size_t spawn(ProcessId start, bool fleeting) {
    if (threads_.size() >= most_threads || ++depth_ > deepest_thread) {
      throw LimitReached("a context that keeps starting parallel processes has no circuit");
    }
    const std::size_t index = threads_.size();
    ContextThread& thread = threads_.emplace_back(ContextThread{.fleeting = fleeting});
    add_location(thread, resolved(start));
    for (std::size_t i = 0; i < thread.locations.size(); ++i) visit(thread, thread.locations[i]);

    std::uint64_t longest = 1;
    for (const ProcessId id : thread.order) longest = std::max(longest, contexts_[id].count);
    thread.counter = position_latches(thread.locations.size());
    thread.done = position_latches(fleeting ? 1 : longest);
    decode(thread, 0, thread.counter.size(), high);
    std::vector<Signal> stuck;
    for (const auto& [id, point] : thread.points) stuck.push_back(circuit_.both(point.rests, !point.enabled));
    thread.enabled = !circuit_.any(std::move(stuck));
    --depth_;
    return index;
  }

  Signal visit(ContextThread& thread, ProcessId id) {
    const auto [entry, is_new] = thread.points.try_emplace(id);
    ContextThread::Point& point = entry->second;
    if (!is_new) return point.enabled;
    budget_.poll({"context processes encoded", ++visited_});
    const Process& process = contexts_[id];
    std::vector<Signal> parts;
    if (process.kind == Kind::Choice) {
      for (const ProcessId part : process.parts) parts.push_back(visit(thread, resolved(part)));
      point.enabled = circuit_.any(std::move(parts));
    } else if (process.kind == Kind::Guarded) {
      const Signal rest = visit(thread, resolved(process.next));
      point.enabled = circuit_.both(form_.on_state(model_, contexts_.guards[process.index]), rest);
    } else if (process.kind != Kind::Stop) {
      const bool is_brief = thread.fleeting || (process.kind == Kind::Bounded && process.count == 1);
      for (const ProcessId part : process.parts) {
        point.threads.push_back(spawn(part, is_brief));
        parts.push_back(threads_[point.threads.back()].enabled);
      }
      point.enabled = circuit_.all(std::move(parts));
      if (!thread.fleeting && (process.kind == Kind::Parallel || process.count > 1)) add_location(thread, id);
      if (!thread.fleeting && process.kind != Kind::Parallel) add_location(thread, resolved(process.next));
    }
    thread.order.push_back(id);
    return point.enabled;
  }

  /// Every value of the counter means some location, so that unreachable values need no invariant.
  void decode(ContextThread& thread, std::size_t first, std::size_t bits, Signal here) {
    if (bits == 0) {
      thread.points[thread.locations[first]].rests = here;
      return;
    }
    const std::size_t middle = first + (std::size_t{1} << (bits - 1));
    const Signal upper = middle < thread.locations.size() ? thread.counter[bits - 1] : low;
    decode(thread, first, bits - 1, circuit_.both(here, !upper));
    if (upper != low) decode(thread, middle, bits - 1, circuit_.both(here, upper));
  }

  Signal any_enabled(ContextThread& thread, std::span<const ProcessId> parts) {
    if (parts.size() == 1) return thread.points[resolved(parts[0])].enabled;
    const Signal left = any_enabled(thread, parts.first(parts.size() / 2));
    return circuit_.either(left, any_enabled(thread, parts.subspan(parts.size() / 2)));
  }

  /// Passes control to one enabled part. An input decides only where both halves have a move.
  void pass(ContextThread& thread, std::span<const ProcessId> parts, Signal taken, std::size_t input) {
    if (parts.size() == 1) {
      ContextThread::Point& point = thread.points[resolved(parts[0])];
      point.taken = circuit_.either(point.taken, taken);
      point.first_input = std::max(point.first_input, input);
      return;
    }
    const auto left = parts.first(parts.size() / 2);
    const auto right = parts.subspan(parts.size() / 2);
    const Signal can_go_left = any_enabled(thread, left);
    Signal goes_right = any_enabled(thread, right);
    if (circuit_.both(can_go_left, goes_right) != low) {
      while (thread.inputs.size() <= input) thread.inputs.push_back(circuit_.input());
      const Signal wants_right = thread.inputs[input++];
      form_.assumable.push_back(circuit_.either(!taken, circuit_.choose(wants_right, goes_right, can_go_left)));
      goes_right = circuit_.both(goes_right, circuit_.either(wants_right, !can_go_left));
    }
    pass(thread, left, circuit_.both(taken, !goes_right), input);
    pass(thread, right, circuit_.both(taken, goes_right), input);
  }

  Signal is_last_step(const ContextThread& thread, const Process& process) {
    if (process.kind == Kind::Parallel) return low;
    if (process.count == 1 || thread.fleeting) return high;
    std::vector<Signal> bits;
    for (std::size_t i = 0; i < thread.done.size(); ++i) {
      if ((((process.count - 1) >> i) & 1) != 0) bits.push_back(thread.done[i]);
    }
    return circuit_.all(std::move(bits));
  }

  /// Second pass: the thread takes a step when `moves`, and goes back to its start when `resets`.
  void drive(ContextThread& thread, Signal moves, Signal resets) {
    std::vector<std::vector<Signal>> sets_bit(thread.counter.size());
    const auto go_to = [&](ProcessId id, Signal when) {
      for (std::size_t bit = 0; bit < sets_bit.size() && when != low; ++bit) {
        if (((thread.codes.at(id) >> bit) & 1) != 0) sets_bit[bit].push_back(when);
      }
    };
    std::vector<Signal> counts;
    for (const ProcessId id : std::views::reverse(thread.order)) {
      budget_.poll({"context processes encoded", ++visited_});
      const Process& process = contexts_[id];
      const ContextThread::Point& point = thread.points[id];
      const Signal taken = circuit_.either(point.taken, circuit_.both(moves, point.rests));
      if (process.kind == Kind::Choice) {
        pass(thread, process.parts, taken, point.first_input);
      } else if (process.kind == Kind::Guarded) {
        pass(thread, std::span(&process.next, 1), taken, point.first_input);
      } else if (process.kind != Kind::Stop) {
        const Signal last = is_last_step(thread, process);
        const Signal ends = circuit_.both(taken, last);
        const Signal stays = circuit_.both(taken, !last);
        go_to(resolved(process.next), ends);
        go_to(id, stays);
        if (process.kind != Kind::Parallel) counts.push_back(stays);
        if (process.kind == Kind::Prefix) supply(contexts_.offer(process.index), taken);
        for (const std::size_t part : point.threads) drive(threads_[part], taken, circuit_.either(resets, ends));
      }
    }

    const auto update = [&](Signal latch, Signal next) {
      circuit_.set_next(latch, circuit_.both(!resets, circuit_.choose(moves, next, latch)));
    };
    for (std::size_t bit = 0; bit < sets_bit.size(); ++bit)
      update(thread.counter[bit], circuit_.any(sets_bit[bit]));
    const Signal counting = circuit_.any(std::move(counts));
    Signal carry = high;
    for (const Signal bit : thread.done) {
      update(bit, circuit_.both(counting, circuit_.differ(bit, carry)));
      carry = circuit_.both(carry, bit);
    }
  }

  void supply(const Offer& offer, Signal when) {
    for (const Amount amount : offer.supplied) supplied_[amount.entity].push_back(when);
    for (const EntityId entity : offer.optional) optional_[entity].push_back(when);
  }

  const Model& model_;
  const Contexts& contexts_;
  ModelCircuit& form_;
  engine::Circuit& circuit_;
  const Budget& budget_;
  std::deque<ContextThread> threads_;
  std::map<EntityId, std::vector<Signal>> supplied_;
  std::map<EntityId, std::vector<Signal>> optional_;
  std::size_t depth_ = 0;
  std::uint64_t visited_ = 0;
};

}  // namespace

void add_environment(const Model& model, ModelCircuit& form, const Budget& budget) {
  EnvironmentEncoder(model, form, budget).encode();
}

}  // namespace microtome::rs
