// The long run of Boolean networks, against tsconj and MaBoSS where their paths are given.
// docs/studies/performance/long-run.md has the method.
//
//   long_run_bench [traps | counts | simulation | table]... [--tsconj CHECKOUT --python PATH] [--maboss FOLDER]

#include <deque>
#include <nlohmann/json.hpp>

#include "erbb.hpp"
#include "microtome/requests.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace {

using namespace microtome;
using namespace microtome::bench;

struct Peers {
  std::string tsconj;
  std::string python = "python3";
  /// The folder of the programs MaBoSS and MaBoSS_128n.
  std::string maboss;
};

struct Answer {
  /// Empty if the time ran out.
  std::string count;
  double seconds = 0;
};

/// Reads the file, answers on one core and writes the JSON.
std::pair<nlohmann::json, double> timed(const std::string& path, Request request) {
  request.options["threads"] = {"1"};
  std::string text;
  const double seconds = cpu_seconds([&] { text = send(path, request).render(Form::Json); });
  return {nlohmann::json::parse(text), seconds};
}

Answer ask(const std::string& path, Request request, int limit) {
  request.options["time-limit"] = {std::to_string(limit)};
  const auto [json, seconds] = timed(path, request);
  return {json.value("complete", false) && seconds <= limit ? json["count"].get<std::string>() : "", seconds};
}

/// The text of a .bnet file in which these nodes have these constant rules.
std::string with_constants(const std::string& text, const std::map<std::string, int>& constants) {
  std::string changed;
  for (const std::string_view line : split(text, '\n')) {
    if (!constants.contains(std::string(trim(line.substr(0, line.find(',')))))) (changed += line) += '\n';
  }
  for (const auto& [node, value] : constants) changed += fmt::format("{}, {}\n", node, value);
  return changed;
}

std::vector<Answer> ask_tsconj(const Peers& peers, const std::vector<std::string>& networks, int limit) {
  std::vector<std::string> words{peers.python, MICROTOME_ROOT "/bench/tsconj_times.py", peers.tsconj,
                                 std::to_string(limit)};
  std::deque<Scratch> files;
  for (const std::string& text : networks)
    words.push_back(files.emplace_back(fmt::format("{}.bnet", files.size()), text).path());
  std::istringstream output(run_program(words).output);
  std::vector<Answer> answers;
  for (Answer answer; output >> answer.count >> answer.seconds; answers.push_back(answer)) {
    if (answer.count == "-1") answer.count.clear();
  }
  ensure(answers.size() == networks.size(), "tsconj answers for each network");
  return answers;
}

void measure_traps(const Peers& peers) {
  constexpr int limit = 5;
  std::vector<Answer> ours;
  std::vector<std::string> closed;
  for (const auto& path : published_networks()) {
    ours.push_back(ask(path, {"attractors", {{"update", {"mp"}}, {"inputs", {"off"}}}}, limit));
    const Source source = Source::read(path);
    const rs::Model model = load(source);
    std::map<std::string, int> off;
    for (const rs::EntityId input : model.network->inputs) off[model.entities[input]] = 0;
    closed.push_back(with_constants(std::string(source.text()), off));
  }
  const auto is_finished = [](const Answer& answer) { return !answer.count.empty(); };
  fmt::print("Minimal trap spaces, inputs off, {} s each: {} of {}\n", limit,
             std::ranges::count_if(ours, is_finished), ours.size());
  if (peers.tsconj.empty()) return;
  const std::vector<Answer> theirs = ask_tsconj(peers, closed, limit);
  int both = 0;
  double our_seconds = 0;
  double their_seconds = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (!is_finished(ours[i]) || !is_finished(theirs[i])) continue;
    ensure(ours[i].count == theirs[i].count, "tsconj finds as many");
    ++both;
    our_seconds += ours[i].seconds;
    their_seconds += theirs[i].seconds;
  }
  fmt::print("  tsconj: {}. On the {} that both finish: {:.2f} s; tsconj {:.1f} s, {:.1f} times ours\n",
             std::ranges::count_if(theirs, is_finished), both, our_seconds, their_seconds,
             their_seconds / our_seconds);
}

void measure_counts(const Peers& /*peers*/) {
  struct Task {
    std::string title;
    Request request;
    int limit;
  };
  for (const auto& [title, request, limit] : std::vector<Task>{
           {"Counting minimal trap spaces, inputs free", {"attractors", {{"update", {"mp"}}, {"count", {}}}}, 5},
           {"Counting fixed points, inputs free", {"attractors", {{"fixed-points", {}}, {"count", {}}}}, 5},
           {"Listing asynchronous attractors, inputs on",
            {"attractors", {{"update", {"async"}}, {"inputs", {"on"}}}},
            2},
           {"Counting asynchronous attractors, inputs free",
            {"attractors", {{"update", {"async"}}, {"count", {}}}},
            2}}) {
    const auto paths = published_networks();
    std::vector<std::string> missed;
    double seconds = 0;
    for (const auto& path : paths) {
      const Answer answer = ask(path, request, limit);
      if (answer.count.empty()) missed.push_back(path.stem());
      seconds += answer.count.empty() ? 0 : answer.seconds;
    }
    fmt::print("{}, {} s each: {} of {}, in {:.1f} s; not {}\n", title, limit, paths.size() - missed.size(),
               paths.size(), seconds, join(missed));
    std::fflush(stdout);
  }
}

void measure_simulation(const Peers& peers) {
  for (const auto& [name, program] : {std::pair("metastasis", "MaBoSS"), std::pair("sizek", "MaBoSS_128n")}) {
    const std::string folder = case_path("boolean/long-run/maboss/") + name;
    for (const bool is_final : {false, true}) {
      Request request{"run", {{"config", {folder + "/override.cfg"}}}};
      if (is_final) request.options["points"] = {"1"};
      const double ours = least_of(3, [&] { return timed(folder + "/model.bnd", request).second; });
      fmt::print("{}, {}: {:.3f} s", name, is_final ? "final states" : "time course", ours);
      if (!peers.maboss.empty()) {
        const Scratch results("maboss");
        std::filesystem::remove(results.path());
        std::filesystem::create_directory(results.path());
        std::vector<std::string> words{
            peers.maboss + "/" + program, "-c", folder + "/model.cfg",   "-c",
            folder + "/override.cfg",     "-o", results.path() + "/out", folder + "/model.bnd"};
        if (is_final) words.emplace_back("--final");
        const double theirs = run_program(words).seconds;
        std::filesystem::remove_all(results.path());
        fmt::print("; MaBoSS {:.1f} s, {:.0f} times ours", theirs, theirs / ours);
      }
      fmt::print("\n");
    }
  }
}

void measure_table(const Peers& peers) {
  const std::string path = case_path("boolean/models/070.bnet");
  const Request request{"phenotypes", {{"update", {"mp"}}, {"knockouts", {"1"}}, {"forced", {"1"}}}};
  const nlohmann::json rows = timed(path, request).first["rows"];
  const double ours = least_of(5, [&] { return timed(path, request).second; });
  fmt::print("Phenotypes of network 070, {} rows: {:.0f} ms\n", grouped(rows.size()), 1e3 * ours);
  if (peers.tsconj.empty()) return;
  const std::string text(Source::read(path).text());
  std::vector<std::string> networks;
  for (const nlohmann::json& row : rows) {
    std::map<std::string, int> constants = row["inputs"];
    for (const auto& [key, value] : {std::pair("knockout", 0), std::pair("force", 1)}) {
      for (const std::string& node : row.value(key, std::vector<std::string>())) constants[node] = value;
    }
    networks.push_back(with_constants(text, constants));
  }
  const std::vector<Answer> answers = ask_tsconj(peers, networks, 5);
  double theirs = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::uint64_t count = 0;
    for (const nlohmann::json& phenotype : rows[i]["phenotypes"])
      count += std::stoull(phenotype["attractors"].get<std::string>());
    ensure(std::to_string(count) == answers[i].count, "tsconj finds as many");
    theirs += answers[i].seconds;
  }
  fmt::print("  a loop over tsconj: {:.1f} s, {:.0f} times ours\n", theirs, theirs / ours);
}

}  // namespace

int main(int argc, char** argv) try {
  Peers peers;
  std::vector<std::string> chosen;
  const std::map<std::string, std::string*> flags{
      {"--tsconj", &peers.tsconj}, {"--python", &peers.python}, {"--maboss", &peers.maboss}};
  for (int i = 1; i < argc; ++i) {
    const auto flag = flags.find(argv[i]);
    if (flag != flags.end() && i + 1 < argc) {
      *flag->second = argv[++i];
    } else {
      chosen.emplace_back(argv[i]);
    }
  }
  for (const auto& [name, measure] :
       {std::pair("traps", &measure_traps), std::pair("counts", &measure_counts),
        std::pair("simulation", &measure_simulation), std::pair("table", &measure_table)}) {
    if (chosen.empty() || std::ranges::count(chosen, name) > 0) measure(peers);
    std::fflush(stdout);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
