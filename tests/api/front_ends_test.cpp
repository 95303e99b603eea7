// The program, the installed API and the worker are three ways to the same answer.

#include <microtome/requests.hpp>

#include "helpers/commands.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

/// A command's example, taken apart with nothing but what commands() says of its options.
struct Example {
  std::string file;
  Request request;
};

Example example_of(const CommandInfo& command, const std::vector<std::string>& words) {
  Example example{words[0], {command.name}};
  for (std::size_t i = 1; i < words.size(); ++i) {
    const auto option = std::ranges::find(command.options, words[i], &OptionInfo::flag);
    if (option == command.options.end()) {
      example.request.operands.push_back(words[i]);
    } else if (auto& values = example.request.options[option->id]; option->type != OptionInfo::Type::Switch) {
      values.push_back(words[++i]);
    }
  }
  return example;
}

nlohmann::json message_of(const Example& example) {
  nlohmann::json options = nlohmann::json::object();
  for (const auto& [id, values] : example.request.options)
    options[id] = values.empty() ? nlohmann::json(true) : nlohmann::json(values);
  return {{"command", example.request.command}, {"options", options}, {"operands", example.request.operands}};
}

class FrontEnds : public CommandTest {
 protected:
  FrontEnds() { std::filesystem::current_path(sandbox_.path("")); }
  ~FrontEnds() override {
    std::error_code gone;
    std::filesystem::current_path(folder_before_, gone);
  }

  /// The examples of two commands need a terminal or a shell.
  std::string arguments_of(const CommandInfo& command) const {
    if (command.name == "step" && command.example.find("--do") == std::string::npos)
      return command.example + " --do 'next 3' --do 'why CAP'";
    if (command.name != "merge") return command.example;
    for (const char* shard : {"1/2 -o 1.shard", "2/2 -o 2.shard"})
      microtome(std::string("test examples/crn/subtraction.tests --shard ") + shard);
    return "1.shard 2.shard";
  }

  std::vector<std::string> shell_words_of(const std::string& arguments) const {
    const std::string lines = sandbox_.shell("printf '%s\\n' " + arguments).out;
    const auto words = split(trim(std::string_view(lines).substr(0, lines.size() - 1)), '\n');
    return {words.begin(), words.end()};
  }

  /// The worker's last line.
  nlohmann::json worker_reply(const std::vector<nlohmann::json>& messages) const {
    std::string input;
    for (const nlohmann::json& message : messages) input += message.dump() + "\n";
    return sandbox_.shell("microtome worker | tail -n 1", input).json();
  }

 private:
  std::filesystem::path folder_before_ = std::filesystem::current_path();
};

TEST_F(FrontEnds, SlowEveryCommandGivesTheProgramsJsonThroughTheApiAndTheWorker) {
  ASSERT_GT(commands().size(), 30U);
  for (const CommandInfo& command : commands()) {
    const std::string arguments = arguments_of(command);
    SCOPED_TRACE(command.name + " " + arguments);
    const Outcome program = microtome(command.name + " " + arguments + " --json");
    ASSERT_LE(program.exit, 1) << program.err;
    const nlohmann::json expected = program.json();
    EXPECT_EQ(expected["setting"]["model"], expected["model"]);
    EXPECT_TRUE(expected["warnings"].is_array());
    EXPECT_EQ(expected["complete"], true);

    const Example example = example_of(command, shell_words_of(arguments));
    for (const Result& result :
         {send(example.file, example.request), send(Model::load(example.file), example.request)}) {
      EXPECT_TRUE(result.render(Form::Json) == program.out) << result.render(Form::Json).substr(0, 1000);
      EXPECT_EQ(static_cast<int>(result.status()), program.exit);
    }

    nlohmann::json by_path = message_of(example);
    nlohmann::json by_name = by_path;
    by_path["file"] = example.file;
    by_name["model"] = "loaded";
    for (const nlohmann::json& reply :
         {worker_reply({by_path}), worker_reply({{{"load", example.file}, {"as", "loaded"}}, by_name})}) {
      EXPECT_TRUE(reply["json"] == expected) << reply.dump().substr(0, 1000);
      EXPECT_EQ(reply["exit"], program.exit);
    }
  }
}

TEST_F(FrontEnds, AResultOwnsItsDataAndIsTheSameEachTime) {
  for (const CommandInfo& command : commands()) {
    const Example example = example_of(command, shell_words_of(arguments_of(command)));
    // The model and the request's context are gone by the time that the result is rendered.
    const Result result = send(Model::load(example.file), example.request);
    const std::string text = result.render(Form::Text);
    EXPECT_EQ(text.empty(), command.name == "convert" && command.example.find("-o ") != std::string::npos)
        << command.name;
    EXPECT_TRUE(result.render(Form::Json) == result.render(Form::Json)) << command.name;
    EXPECT_TRUE(result.render(Form::Text) == text) << command.name;
  }
}

TEST_F(FrontEnds, EachSpellsAnOptionInItsOwnWay) {
  expect_refused("slice examples/lac-operon.rxs --mark lacZ --time-limt 1", "did you mean '--time-limit'?");
  Context context;
  context.spelling = [](std::string_view id) { return "<" + std::string(id) + ">"; };
  EXPECT_THAT([&] { send("examples/lac-operon.rxs", {"slice"}, context); },
              ::testing::ThrowsMessage<RequestError>(::testing::HasSubstr("<mark>")));
  const nlohmann::json reply = worker_reply({{{"command", "run"},
                                              {"file", "examples/lac-operon.rxs"},
                                              {"options", {{"time_limit", "soon"}}},
                                              {"spelling", "keyword"}}});
  EXPECT_THAT(reply["error"]["printed"], ::testing::HasSubstr("`time_limit`"));
  const nlohmann::json labelled = worker_reply({{{"command", "slice"},
                                                 {"file", "examples/lac-operon.rxs"},
                                                 {"spelling", "label"},
                                                 {"labels", {{"mark", "What led to"}}}}});
  EXPECT_THAT(labelled["error"]["printed"], ::testing::HasSubstr("“What led to”"));
}

TEST_F(FrontEnds, ARequestReadsOnlyTheFilesThatItsContextAllows) {
  Context context;
  context.reads_disk = false;
  context.files = {{"m.rxs", "a -> b"}, {"steps.txt", "a\na\n"}};
  const Result result = send("m.rxs", {"run", {{"context", {"steps.txt"}}}}, context);
  EXPECT_EQ(nlohmann::json::parse(result.render(Form::Json))["steps"][1]["result"][0], "b");
  EXPECT_THROW(send("examples/lac-operon.rxs", {"run"}, context), RequestError);
}

}  // namespace
}  // namespace microtome::testing
