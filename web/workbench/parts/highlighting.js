// Colours for the text of a model. They only help the eye: the worker alone says what a text means.

/** @type {Record<string, RegExp>} by format */
const commentPatterns = {
  csp: /^(--.*|\{-.*?(-\}|$))/,
  cspoz: /^(--.*|#.*)/,
  maboss: /^(\/\/.*|\/\*.*?(\*\/|$))/,
  bioresolve: /^%.*/,
  eventb: /^(\/\/.*|\/\*.*?(\*\/|$))/,
  heap: /^--.*/,
  mermaid: /^%%.*/,
};

const modelKeywords = new Set(
  `after and assert chan channel check class const context datatype effect else enable end endmodule environment
  exports external factors false if include init inputs instance let logic model module monitor nametype never node not or
  print property rate_down rate_up subtype targets test then transparent true within SKIP STOP Timed`.split(/\s+/),
);

CodeMirror.defineMode("model", (_, /** @type {any} */ { format, names }) => ({
  token(stream) {
    if (stream.match(commentPatterns[format] ?? /^#.*/)) return "comment";
    if (stream.match(/^"[^"]*"/)) return "string";
    if (stream.match(/^\d+(\.\d+)?(e[-+]?\d+)?\b/)) return "number";
    if (stream.match(/^[\w\u0080-\uffff]+/)) {
      const word = stream.current();
      return names.has(word) ? "name" : modelKeywords.has(word) ? "keyword" : null;
    }
    if (stream.match(/^(<->|->|[|&!@=+*^~<>])/)) return "operator";
    stream.next();
    return null;
  },
}));
