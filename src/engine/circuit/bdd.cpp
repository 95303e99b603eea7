#include "engine/circuit/bdd.hpp"

#include <bdd.h>
#include <fmt/core.h>
#include <gmpxx.h>

#include <algorithm>
#include <unordered_map>

#include "support/sorted.hpp"

// The header redirects these to its C++ class. We count references ourselves.
#undef bdd_init
#undef bdd_ithvar
#undef bdd_nithvar
#undef bdd_makeset

// BuDDy reserves a slot of this stack before it has the value, and a collection in between reads the slot.
extern "C" int* bddrefstack;

namespace microtome::engine {
namespace {

/// Setting up a large table takes longer than a small check does, so the table starts in proportion to the model.
/// BuDDy doubles it when a collection leaves less than `least_free_percent` of it free, and its caches grow with
/// it.
constexpr int first_nodes_per_variable = 256;
constexpr int most_first_nodes = 1 << 18;
constexpr int nodes_per_cache_entry = 2;
constexpr int least_free_percent = 50;
/// A node, and its share of the six caches.
constexpr std::uint64_t bytes_per_node = 20 + 6 * 24 / nodes_per_cache_entry;
constexpr int largest_table = 1 << 29;

struct BuddySession {
  const Budget* budget = nullptr;
  std::uint64_t most_nodes = 0;
  std::uint64_t operations = 0;
  std::vector<bddPair*> renamings;
  /// The size of the table when the operation in hand began; 0 outside one.
  int table_at_start = 0;
};

struct CachesOutgrown {};

std::timed_mutex buddy_mutex;
BuddySession session;

/// BuDDy has one table for the whole process, so a request may have to wait until another is done with it.
std::unique_lock<std::timed_mutex> wait_for_buddy(const Budget& budget) {
  std::unique_lock lock(buddy_mutex, std::defer_lock);
  while (!lock.try_lock_for(std::chrono::milliseconds(10))) budget.check();
  return lock;
}

void check_limits() {
  bddStat statistics;
  bdd_stats(&statistics);
  const auto made = static_cast<std::uint64_t>(statistics.produced);
  session.budget->check({"BDD nodes made", made});
  if (made + session.operations > session.most_nodes) throw OutOfEffort();
}

// These two throw through BuDDy's frames, which own nothing. A collection is its only pause in a long operation.
void on_collection(int is_before, bddGbcStat* table) {
  if (is_before != 0) return;
  check_limits();
  if (session.table_at_start != 0 && table->nodes > session.table_at_start) throw CachesOutgrown();
  if (table->freenodes * std::int64_t{100} > table->nodes * std::int64_t{least_free_percent}) return;
  if (table->nodes > largest_table) throw LimitReached("the BDDs outgrew the largest table of nodes");
  session.budget->reserve(bytes_per_node * static_cast<std::uint64_t>(table->nodes));
}

[[noreturn]] void on_error(int code) {
  if (code == BDD_MEMORY || code == BDD_NODENUM) throw LimitReached("the BDDs ran out of memory");
  throw InternalError(fmt::format("BuDDy: {}", bdd_errstring(code)));
}

/// BuDDy enlarges its caches only between operations, and one that has outgrown them can take exponential time
/// without ever pausing. So an operation that has made the table grow is broken off at its next pause, and begun
/// again.
template <class Operation>
int operate(Operation operation) {
  if (++session.operations % 64 == 0) check_limits();
  while (true) {
    session.table_at_start = bdd_getallocnum();
    try {
      const int node = operation();
      session.table_at_start = 0;
      return node;
    } catch (const CachesOutgrown&) {
      bdd_setcacheratio(nodes_per_cache_entry);
    }
  }
}

}  // namespace

Bdd::Bdd(int node) : node_(node) {
  if (node_ > 1) bdd_addref(node_);
}

Bdd::~Bdd() {
  if (node_ > 1) bdd_delref(node_);
}

Bdd Bdd::literal(BddVariable variable, bool value) {
  return Bdd(value ? bdd_ithvar(variable) : bdd_nithvar(variable));
}

Bdd Bdd::set_of(std::vector<BddVariable> variables) {
  sort_unique(variables);
  return Bdd(bdd_makeset(variables.data(), static_cast<int>(variables.size())));
}

Bdd Bdd::operator!() const {
  return Bdd(operate([&] { return bdd_not(node_); }));
}

Bdd Bdd::operator&(const Bdd& other) const {
  return Bdd(operate([&] { return bdd_apply(node_, other.node_, bddop_and); }));
}

Bdd Bdd::operator|(const Bdd& other) const {
  return Bdd(operate([&] { return bdd_apply(node_, other.node_, bddop_or); }));
}

Bdd Bdd::operator-(const Bdd& other) const {
  // Unlike the operator for a difference, this stops at once where either side is constant.
  return Bdd(operate([&] { return bdd_ite(other.node_, 0, node_); }));
}

Bdd Bdd::equals(const Bdd& other) const {
  return Bdd(operate([&] { return bdd_apply(node_, other.node_, bddop_biimp); }));
}

Bdd Bdd::exists(const Bdd& variables) const {
  return Bdd(operate([&] { return bdd_exist(node_, variables.node_); }));
}

Bdd Bdd::and_exists(const Bdd& other, const Bdd& variables) const {
  return Bdd(operate([&] { return bdd_appex(node_, other.node_, bddop_and, variables.node_); }));
}

Bdd Bdd::constrained(const Bdd& care) const {
  return Bdd(operate([&] { return bdd_constrain(node_, care.node_); }));
}

Bdd Bdd::pick(const Bdd& variables) const {
  return Bdd(operate([&] { return bdd_satoneset(node_, variables.node_, 0); }));
}

std::vector<BddVariable> Bdd::true_variables() const {
  std::vector<BddVariable> variables;
  for (int node = node_; node > 1;) {
    const bool is_true = bdd_low(node) == 0;
    if (is_true) variables.push_back(bdd_var(node));
    node = is_true ? bdd_high(node) : bdd_low(node);
  }
  return variables;
}

std::size_t Bdd::size() const {
  return static_cast<std::size_t>(bdd_nodecount(node_));
}

// bdd_support keeps a buffer that does not survive bdd_done.
std::vector<BddVariable> Bdd::support() const {
  int* const profile = bdd_varprofile(node_);
  std::vector<BddVariable> variables;
  for (BddVariable variable = 0; variable < bdd_varnum(); ++variable) {
    if (profile[variable] > 0) variables.push_back(variable);
  }
  std::free(profile);
  return variables;
}

std::string Bdd::count(std::span<const BddVariable> variables) const {
  const auto rank = [&](int node) {
    const auto place = node > 1 ? std::ranges::lower_bound(variables, bdd_var(node)) : variables.end();
    return static_cast<mp_bitcnt_t>(place - variables.begin());
  };
  std::unordered_map<int, mpz_class> counts{{0, 0}, {1, 1}};
  const auto below = [&](const auto& self, int node) -> const mpz_class& {
    if (const auto known = counts.find(node); known != counts.end()) return known->second;
    session.budget->poll({"BDD nodes counted", counts.size()});
    mpz_class sum;
    for (const int child : {bdd_low(node), bdd_high(node)})
      sum += self(self, child) << (rank(child) - rank(node) - 1);
    return counts[node] = sum;
  };
  return mpz_class(below(below, node_) << rank(node_)).get_str();
}

BddManager::BddManager(std::size_t variables, const Budget& budget, std::uint64_t most_nodes)
    : lock_(wait_for_buddy(budget)) {
  session = {&budget, most_nodes};
  const int count = static_cast<int>(std::max<std::size_t>(variables, 1));
  bdd_init(std::min((count + 8) * first_nodes_per_variable, most_first_nodes), first_nodes_per_variable);
  bdd_setcacheratio(nodes_per_cache_entry);
  bdd_setmaxincrease(largest_table);
  bdd_setminfreenodes(least_free_percent);
  bdd_setvarnum(count);
  std::fill_n(bddrefstack, 2 * count + 4, 0);
  bdd_error_hook(on_error);
  bdd_gbc_hook(on_collection);
}

BddManager::~BddManager() {
  bdd_done();
}

std::size_t BddManager::add_renaming(std::span<const std::pair<BddVariable, BddVariable>> pairs) {
  bddPair* const renaming = session.renamings.emplace_back(bdd_newpair());
  for (const auto& [from, to] : pairs) bdd_setpair(renaming, from, to);
  return session.renamings.size() - 1;
}

Bdd BddManager::renamed(const Bdd& function, std::size_t renaming) const {
  return Bdd(operate([&] { return bdd_replace(function.node_, session.renamings[renaming]); }));
}

}  // namespace microtome::engine
