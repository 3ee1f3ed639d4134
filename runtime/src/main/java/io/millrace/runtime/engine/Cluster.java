package io.millrace.runtime.engine;

import io.millrace.api.Account;
import java.io.IOException;
import java.util.Optional;

/** Runs a deployment's queries somewhere else. */
public interface Cluster {
  /** Returns when the inputs have ended and all results have been given. */
  Account run(Delegation deployment) throws IOException, InterruptedException;

  /** The one whose class the system property {@code cql.cluster} names, if that is set. */
  static Optional<Cluster> named() {
    String name = System.getProperty("cql.cluster");
    try {
      return name == null
          ? Optional.empty()
          : Optional.of(
              Class.forName(name).asSubclass(Cluster.class).getConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot start the cluster " + name, e);
    }
  }
}
