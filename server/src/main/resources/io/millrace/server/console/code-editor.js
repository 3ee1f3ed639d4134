// Ace, set up for CQL. It is a classic script, so `ace` is a global.

const { Range } = ace.require("ace/range");
const { Mode } = ace.require("ace/mode/text");
const { TextHighlightRules } = ace.require("ace/mode/text_highlight_rules");
const { CstyleBehaviour } = ace.require("ace/mode/behaviour/cstyle");

/** The grammar reads these as names. */
const TYPES = "BOOLEAN INT INTEGER BIGINT DECIMAL NUMERIC FLOAT DOUBLE VARCHAR VARBINARY".split(" ");

ace.config.set("useStrictCSP", true);

function cqlMode(keywords) {
  const known = new Set([...keywords, ...TYPES]);
  const isKeyword = (word) => known.has(word.toUpperCase()) || known.has(`${word.toUpperCase()}S`);
  const until = (end, token) => [{ token, regex: end, next: "start" }, { defaultToken: token }];
  class Rules extends TextHighlightRules {
    $rules = {
      start: [
        { token: "comment", regex: /--.*/ },
        { token: "comment", regex: /\/\*/, next: "comment" },
        { token: "string", regex: /'/, next: "string" },
        { token: "identifier", regex: /"[^"]*"|::/ },
        { token: "parameter", regex: /:[a-zA-Z_]\w*/ },
        { token: "numeric", regex: /\d+(?:\.\d*)?(?:[eE][+-]?\d+)?/ },
        { token: (word) => (isKeyword(word) ? "keyword" : "function"), regex: /[a-zA-Z_]\w*(?=\()/ },
        { token: (word) => (isKeyword(word) ? "keyword" : "identifier"), regex: /[a-zA-Z_]\w*/ },
        { token: "paren.lparen", regex: /[[(]/ },
        { token: "paren.rparen", regex: /[\])]/ },
      ],
      comment: until(/\*\//, "comment"),
      string: until(/'/, "string"),
    };
  }
  return Object.assign(new Mode(), {
    HighlightRules: Rules,
    $behaviour: new CstyleBehaviour(),
    lineCommentStart: "--",
  });
}

export class CodeEditor {
  element = document.createElement("div");
  #editor;
  #markers = [];

  /** `words` gives the names to complete, each as { value, meta }. */
  constructor({ text, keywords, words, onChange, onSubmit }) {
    this.#editor = ace.edit(this.element, {
      value: text,
      mode: cqlMode(keywords),
      theme: { cssClass: "ace-millrace", padding: 8 },
      placeholder: "CREATE STREAM …;  CREATE QUERY … AS SELECT …;",
      textInputAriaLabel: "CQL text",
      enableKeyboardAccessibility: true,
      showPrintMargin: false,
      showFoldWidgets: false,
      tabSize: 2,
      useWorker: false,
    });
    const completions = () => [...words(), ...keywords.map((value) => ({ value, meta: "keyword" }))];
    this.#editor.setOption("enableBasicAutocompletion", [
      { getCompletions: (...given) => given.at(-1)(null, completions()) },
    ]);
    this.#editor.renderer.setScrollMargin(10, 10);
    this.#editor.commands.addCommand({
      name: "deploy",
      bindKey: { win: "Ctrl-Enter", mac: "Cmd-Enter" },
      exec: onSubmit,
    });
    this.#editor.on("change", onChange);
  }

  get text() {
    return this.#editor.getValue();
  }

  /** The compiler counts code points from 1, and Ace counts UTF-16 units from 0. */
  #rangeOf({ line, column, length }) {
    const points = [...this.#editor.session.getLine(line - 1)];
    const start = points.slice(0, column - 1).join("").length;
    const end = points.slice(0, column - 1 + length).join("").length;
    return new Range(line - 1, start, line - 1, Math.max(end, start + 1));
  }

  mark(diagnostics) {
    const { session } = this.#editor;
    this.#markers.forEach((marker) => session.removeMarker(marker));
    this.#markers = diagnostics.map((each) => session.addMarker(this.#rangeOf(each), `fault ${each.severity}`, "text"));
    session.setAnnotations(
      diagnostics.map(({ line, message, severity }) => ({ row: line - 1, text: message, type: severity })),
    );
  }

  goTo(diagnostic) {
    this.#editor.selection.setRange(this.#rangeOf(diagnostic));
    this.#editor.scrollToLine(diagnostic.line - 1, true);
    this.#editor.focus();
  }

  close() {
    this.#editor.destroy();
  }
}
