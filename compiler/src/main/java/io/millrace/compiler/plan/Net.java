package io.millrace.compiler.plan;

/** Each instant's net change, the - rows first. One that begins is also a {@link Begin}. */
public record Net(Plan input, boolean begins) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Net(other, begins);
  }
}
