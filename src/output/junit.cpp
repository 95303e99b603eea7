#include "output/junit.hpp"

#include <pugixml.hpp>

#include <algorithm>

#include "support/text.hpp"

namespace microtome {
namespace {

void add_totals(pugi::xml_node element, std::span<const JunitSuite> suites) {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  for (const JunitSuite& suite : suites) {
    tests += suite.cases.size();
    failures += std::ranges::count(suite.cases, JunitCase::State::Failed, &JunitCase::state);
    skipped += std::ranges::count(suite.cases, JunitCase::State::Skipped, &JunitCase::state);
  }
  element.append_attribute("tests") = tests;
  element.append_attribute("failures") = failures;
  element.append_attribute("errors") = 0;
  element.append_attribute("skipped") = skipped;
}

}  // namespace

void write_junit(const Destination& to, std::string_view name, std::span<const JunitSuite> suites) {
  const auto text = [&](std::string_view words) { return with_only_xml_characters(spelled(words, to.spelling)); };
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  root.append_attribute("name") = text(name).c_str();
  add_totals(root, suites);
  for (const JunitSuite& suite : suites) {
    pugi::xml_node group = root.append_child("testsuite");
    group.append_attribute("name") = text(suite.name).c_str();
    add_totals(group, {&suite, 1});
    for (const JunitCase& one : suite.cases) {
      pugi::xml_node test = group.append_child("testcase");
      test.append_attribute("classname") = text(suite.name).c_str();
      test.append_attribute("name") = text(one.name).c_str();
      if (one.state == JunitCase::State::Passed) continue;
      pugi::xml_node outcome = test.append_child(one.state == JunitCase::State::Failed ? "failure" : "skipped");
      outcome.append_attribute("message") = text(one.message).c_str();
      outcome.text() = text(one.details).c_str();
    }
    if (!to.notes.empty()) group.append_child("system-out").text() = text(join(to.notes, "\n")).c_str();
  }
  document.save(to.stream, "  ");
}

}  // namespace microtome
