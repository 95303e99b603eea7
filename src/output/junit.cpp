#include "output/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "support/text.hpp"

namespace microtome {
namespace {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : with_only_xml_characters(std::string(text))) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      // XML has no way to write the other control characters.
      default: escaped += c != '\n' && static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return escaped;
}

std::string junit_totals(std::span<const JunitSuite> suites) {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  for (const JunitSuite& suite : suites) {
    tests += suite.cases.size();
    failures += std::ranges::count(suite.cases, JunitCase::State::Failed, &JunitCase::state);
    skipped += std::ranges::count(suite.cases, JunitCase::State::Skipped, &JunitCase::state);
  }
  return fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}")", tests, failures, skipped);
}

}  // namespace

void write_junit(std::ostream& out, std::string_view name, std::span<const JunitSuite> suites) {
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << fmt::format("<testsuites name=\"{}\" {}>\n", xml_text(name), junit_totals(suites));
  for (const JunitSuite& suite : suites) {
    out << fmt::format("  <testsuite name=\"{}\" {}>\n", xml_text(suite.name), junit_totals({&suite, 1}));
    for (const JunitCase& one : suite.cases) {
      out << fmt::format(R"(    <testcase classname="{}" name="{}")", xml_text(suite.name), xml_text(one.name));
      if (one.state == JunitCase::State::Passed) {
        out << "/>\n";
        continue;
      }
      out << fmt::format("><{0} message=\"{1}\">{2}</{0}></testcase>\n",
                         one.state == JunitCase::State::Failed ? "failure" : "skipped", xml_text(one.message),
                         xml_text(one.details));
    }
    out << "  </testsuite>\n";
  }
  out << "</testsuites>\n";
}

}  // namespace microtome
