package io.millrace.compiler.pattern;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A row pattern. */
sealed interface Regex {
  String sql();

  record Variable(String name) implements Regex {
    @Override
    public String sql() {
      return name;
    }
  }

  record Anchor() implements Regex {
    @Override
    public String sql() {
      return "^";
    }
  }

  record Sequence(List<Regex> parts) implements Regex {
    @Override
    public String sql() {
      return parts.stream().map(Regex::sql).collect(joining(" ", "(", ")"));
    }
  }

  record Choice(List<Regex> parts) implements Regex {
    @Override
    public String sql() {
      return parts.stream().map(Regex::sql).collect(joining(" | ", "(", ")"));
    }
  }

  record Permutation(List<Regex> parts) implements Regex {
    @Override
    public String sql() {
      return parts.stream().map(Regex::sql).collect(joining(", ", "PERMUTE(", ")"));
    }
  }

  record Exclusion(Regex body) implements Regex {
    @Override
    public String sql() {
      return "{- " + body.sql() + " -}";
    }
  }

  record Quantifier(String sql, int least, int most) {
    static final int ANY = Integer.MAX_VALUE;
  }

  record Repetition(Regex body, Quantifier quantifier, boolean isReluctant) implements Regex {
    @Override
    public String sql() {
      return (body instanceof Repetition ? "(" + body.sql() + ")" : body.sql())
          + quantifier.sql()
          + (isReluctant ? "?" : "");
    }
  }
}
