#include "cspoz/classes.hpp"

#include "cspoz/formats/class_reader.hpp"
#include "helpers/program.hpp"
#include "support/random.hpp"

namespace microtome::testing {
namespace {

const Budget no_class_limits;

class ClassGenerator {
 public:
  explicit ClassGenerator(std::uint64_t seed) : random_(seed) {}

  std::string text() {
    std::string all =
        "class Random\n type Lock = free | held\n chan a, b, c, d, e(n? : 0..2, r! : 0..1), take, give\n"
        " state x, y, z : 0..2\n state f : Bool\n state lock : Lock\n";
    all += expand(" init x == 0 & lock == free & @i\n");
    if (random_.chance(0.15)) all += expand(" invariant @j\n");
    all += expand(" main = @m\n P = @p\n Q = @q\n T = @t\n");
    for (const char* channel : {"a", "b", "c", "d"}) all += expand(std::string(" op ") + channel + "@o\n");
    all += expand(" op e@w\n op take changes lock: lock == free & lock' == held\n");
    all += " op give changes lock: lock == held & lock' == free\n";
    for (int i = 0; i < 4; ++i) all += expand(" property p" + std::to_string(i) + " = @f\n");
    return all + "end\n";
  }

 private:
  /// "@" and a letter stand for one of that letter's phrases, and "$" for one variable throughout a phrase.
  std::string expand(const std::string& phrase, int depth = 0) {
    static const std::map<char, std::vector<std::string>> grammar{
        {'m',
         {"P", "P", "P", "T ; main", "P ||| Q", "P ||| Q", "P [| {@e, @e} |] Q", "(T ||| T) ; P", "T ; Q",
          "take -> ((T ||| @e -> SKIP) ; give -> main)", "P /\\ @e -> Q", "(P ||| Q) \\ {@e}", "P [[ @e <- @e ]]",
          "P [{a, b, c, take, give} || {c, d, e}] Q"}},
        {'p',
         {"@e -> @P", "@e -> @e -> @P", "@e -> @P [] @e -> @P", "@e -> @P |~| @e -> @P",
          "take -> @e -> give -> @P", "@e -> @P [> @e -> @P"}},
        {'P', {"P", "P", "P", "P", "P", "Q", "STOP", "(@p)", "(@p)"}},
        {'q', {"@e -> Q", "@e -> @e -> Q", "@e -> Q [] @e -> @e -> Q", "@e -> STOP", "@e -> Q [] @e -> SKIP"}},
        {'t', {"@e -> SKIP", "@e -> @e -> SKIP", "@e -> T [] @e -> SKIP", "SKIP |~| @e -> SKIP"}},
        {'e', {"a", "b", "c", "d", "e"}},
        {'i',
         {"y == 0 & z == 0 & !f", "y == 0 & z == 0 & !f", "y == 0 & z == 0", "y == z & f", "y < 2 & z == 0 & f"}},
        {'j', {"y <= z + 1", "x + y <= 3", "f | z < 2"}},
        {'o',
         {"", "", ": @s", " changes $: $' == if $ < 2 then $ + 1 else 0", " changes $: $' == ($ + 1) % 3",
          " changes $: $' == @k", " changes $: $' == $ + 1", " changes $: $' == @v", " changes $: @s & $' != $",
          " changes $", " changes f: f' == !f", " changes f, $: f' == (@s) & $' == @k",
          " changes $: lock == held & $' == @k", " changes y, z: y' + z' == 2", " changes $: $ > 0 -> $' < $"}},
        {'w',
         {"", " changes $: $' == n?", ": r! == $ % 2", " changes $, f: $' == n? & f' == (n? > 0)",
          ": n? + r! > @v", " changes $: $' == r! & n? != 1"}},
        {'f',
         {"G F @a", "F G @a", "G @a", "F @a", "G !@a", "G (@a -> F @a)", "@a U @a", "G (@a -> (!@a U @a))",
          "G F @a -> G F @a", "F G !@a", "@a R @a", "G (@a | @a)", "!(@f)", "G (@e -> @s)", "F (@a & X @a)"}},
        {'a', {"@e", "(@s)", "(@s)"}},
        {'s', {"@v == @k", "@v != @k", "@v <= @v", "@v < 2", "f", "x < 2"}},
        {'v', {"x", "y", "z"}},
        {'k', {"0", "1", "2"}},
    };
    const char variable = "xyz"[random_.below(3)];
    std::string text;
    for (std::size_t i = 0; i < phrase.size(); ++i) {
      if (phrase[i] != '@') {
        text += phrase[i] == '$' ? variable : phrase[i];
        continue;
      }
      const auto& phrases = grammar.at(phrase[++i]);
      text += expand(phrases[depth > 3 && phrase[i] == 'P' ? 0 : random_.below(phrases.size())], depth + 1);
    }
    return text;
  }

  Random random_;
};

}  // namespace

cspoz::Class class_of(const std::string& text) {
  Warnings warnings;
  return cspoz::read_class(Source("model.cspoz", text), no_class_limits, warnings);
}

cspoz::ClassSlicer slicer_of(const cspoz::Class& spec, double seconds_per_proof) {
  Warnings warnings;
  const auto read = [](const std::string& text, std::size_t most_points) {
    Warnings repeated;
    return cspoz::read_class(Source("slice", text), no_class_limits, repeated, {.most_points = most_points});
  };
  return {spec, {.seconds = seconds_per_proof}, read, no_class_limits, warnings};
}

std::string example_class(const std::string& name) {
  return read_whole(project_root() / "examples/cspoz" / (name + ".cspoz"));
}

std::string with_replaced(std::string text, const std::string& from, const std::string& to) {
  if (text.find(from) == std::string::npos) throw std::logic_error("the text has no " + from);
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string random_class(std::uint64_t seed) {
  return ClassGenerator(seed).text();
}

}  // namespace microtome::testing
