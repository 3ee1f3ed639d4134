package io.millrace.api;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the caller supplies to one deployment of a program. Names ignore case. An endpoint that
 * replaces a declared one of the same connector keeps the declared options that it does not set.
 */
public final class Bindings {
  private final Map<String, Object> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Endpoint> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Endpoint> outputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> queries = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> resets = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private @Nullable Endpoint defaultOutput;
  private boolean readsAllInputs;

  /** Gives a parameter its value. Text is read as the type that the query needs. */
  public Bindings parameter(String name, Object value) {
    parameters.put(name, value);
    return this;
  }

  /** Reads a stream from this endpoint, in place of its {@code FROM} clause. */
  public Bindings input(String stream, Endpoint from) {
    inputs.put(stream, from);
    return this;
  }

  /** Writes a query's results to this endpoint, in place of its {@code INTO} clause. */
  public Bindings output(String query, Endpoint into) {
    outputs.put(query, into);
    return this;
  }

  /** Sets the endpoint of the queries that have no other. */
  public Bindings defaultOutput(Endpoint into) {
    defaultOutput = into;
    return this;
  }

  /** The endpoint of the queries that have no other, if there is one. */
  public @Nullable Endpoint defaultOutput() {
    return defaultOutput;
  }

  /** Starts this query, and no query that is not named in this way. */
  public Bindings only(String query) {
    queries.add(query);
    return this;
  }

  /** Lets this query or stream start empty if its saved state does not fit it. */
  public Bindings reset(String name) {
    resets.add(name);
    return this;
  }

  /** The queries and streams that may start empty. */
  public Set<String> resets() {
    return Collections.unmodifiableSet(resets);
  }

  /** Reads even the inputs that none of the program's queries reads, for other programs' sake. */
  public Bindings readAllInputs() {
    readsAllInputs = true;
    return this;
  }

  /** Whether {@link #readAllInputs()} was chosen. */
  public boolean readsAllInputs() {
    return readsAllInputs;
  }

  /** The values of parameters. */
  public Map<String, Object> parameters() {
    return Collections.unmodifiableMap(parameters);
  }

  /** The endpoints of streams. */
  public Map<String, Endpoint> inputs() {
    return Collections.unmodifiableMap(inputs);
  }

  /** The endpoints of queries. */
  public Map<String, Endpoint> outputs() {
    return Collections.unmodifiableMap(outputs);
  }

  /** The queries to start; empty for all. */
  public Set<String> queries() {
    return Collections.unmodifiableSet(queries);
  }
}
