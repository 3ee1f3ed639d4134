package io.millrace.api;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** CQL text is wrong. */
public final class CompileException extends MillraceException {
  private static final long serialVersionUID = 1;
  private final transient List<Diagnostic> diagnostics;

  /** Takes every error and warning. */
  public CompileException(List<Diagnostic> diagnostics) {
    super(diagnostics.stream().map(Diagnostic::toString).collect(joining("\n")), null);
    this.diagnostics = List.copyOf(diagnostics);
  }

  /** Every error and warning, in the order of the text. */
  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }
}
