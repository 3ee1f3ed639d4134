package io.millrace.runtime.engine;

import io.millrace.api.Bindings;
import io.millrace.api.Endpoint;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.spi.Variables;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An endpoint, and what its address is relative to. */
public record Place(Endpoint endpoint, Path directory) {
  /** The one that was bound, or else the one that was declared, with the values of its options. */
  public static @Nullable Place of(
      @Nullable Endpoint bound, @Nullable Endpoint declared, Path programDirectory) {
    Place plain = address(bound, declared, programDirectory);
    if (plain == null) {
      return null;
    }
    Endpoint chosen = plain.endpoint;
    Map<String, String> options = new HashMap<>();
    if (declared != null && declared.connector().equals(chosen.connector())) {
      declared.options().forEach((name, value) -> options.put(name, Variables.expand(value)));
    }
    if (bound != null) {
      options.putAll(bound.options());
    }
    return new Place(new Endpoint(chosen.connector(), chosen.address(), options), plain.directory);
  }

  /** Where a query's results go, if anywhere. */
  public static @Nullable Place of(
      QueryDefinition query, Bindings bindings, Path programDirectory) {
    Place own = of(bindings.outputs().get(query.name()), query.into(), programDirectory);
    return own != null ? own : of(bindings.defaultOutput(), null, programDirectory);
  }

  /** A caller's address is relative to the working directory, and a program's to the program. */
  static @Nullable Place address(
      @Nullable Endpoint bound, @Nullable Endpoint declared, Path programDirectory) {
    Endpoint chosen = bound == null ? declared : bound;
    return chosen == null || chosen.equals(Endpoint.NONE)
        ? null
        : new Place(
            chosen, bound != null || chosen.address().equals("-") ? Path.of("") : programDirectory);
  }
}
