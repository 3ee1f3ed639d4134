package io.millrace.compiler.plan;

import io.millrace.runtime.program.StreamDefinition;
import java.util.List;

/** The rows of a stream, or the changes of a relation or a table. */
public record Scan(StreamDefinition source, List<Symbol> outputs) implements Plan {
  @Override
  public List<Plan> inputs() {
    return List.of();
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return this;
  }

  @Override
  public String describe() {
    return "Scan " + source.name();
  }
}
