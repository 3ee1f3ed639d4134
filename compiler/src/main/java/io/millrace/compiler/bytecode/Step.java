package io.millrace.compiler.bytecode;

import java.util.List;

/** A Java statement. */
sealed interface Step {
  /** An upper bound on the bytes of a statement, beyond those of its parts. */
  int OWN_BYTES = 8;

  default List<Term> terms() {
    return List.of();
  }

  default List<List<Step>> bodies() {
    return List.of();
  }

  default int size() {
    return OWN_BYTES
        + terms().stream().mapToInt(term -> term.size).sum()
        + bodies().stream().mapToInt(Step::size).sum();
  }

  static int size(List<Step> steps) {
    return steps.stream().mapToInt(Step::size).sum();
  }

  record Evaluate(Term term) implements Step {
    @Override
    public List<Term> terms() {
      return List.of(term);
    }
  }

  record Assign(Variable target, Term value) implements Step {
    @Override
    public List<Term> terms() {
      return List.of(target, value);
    }
  }

  record If(Term condition, List<Step> then, List<Step> otherwise) implements Step {
    @Override
    public List<Term> terms() {
      return List.of(condition);
    }

    @Override
    public List<List<Step>> bodies() {
      return List.of(then, otherwise);
    }
  }

  record Block(Code.Exit exit, List<Step> body, boolean repeats) implements Step {
    @Override
    public List<List<Step>> bodies() {
      return List.of(body);
    }
  }

  record Leave(Code.Exit exit) implements Step {}

  record Try(List<Step> body, Variable caught, List<Step> handler) implements Step {
    @Override
    public List<Term> terms() {
      return List.of(caught);
    }

    @Override
    public List<List<Step>> bodies() {
      return List.of(body, handler);
    }
  }

  /** Calls a piece that was split off. It returns 0, or the number of the exit to take, from 1. */
  record Delegate(String method, List<Code.Exit> exits) implements Step {
    @Override
    public int size() {
      return OWN_BYTES * (1 + 2 * exits.size());
    }
  }
}
