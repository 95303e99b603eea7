#include "output/report.hpp"

#include <ostream>

namespace microtome {
namespace {

constexpr int json_format = 1;

constexpr const char* page_lines[] = {
#include "page_text.inc"
};

}  // namespace

void write_json(std::ostream& out, const Report& report, std::string_view model_name) {
  JsonWriter json(out);
  json.object([&] {
    json.key("format").value(json_format);
    json.key("view").value(report.view);
    json.key("model").value(model_name);
    report.json(json);
  });
}

void write_html(std::ostream& out, const Report& report, std::string_view model_name) {
  for (const std::string_view line : page_lines) {
    if (line.find("<!-- result -->") == std::string_view::npos) {
      out << line;
    } else {
      out << R"(<script id="result" type="application/json">)";
      write_json(out, {.view = report.view, .json = report.page_json ? report.page_json : report.json},
                 model_name);
      out << "</script>\n";
    }
  }
}

}  // namespace microtome
