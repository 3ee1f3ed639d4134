package io.millrace.server.application;

import io.javalin.http.ConflictResponse;
import io.millrace.api.Endpoint;
import io.millrace.api.Program;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules by which applications live together. A name means one thing, and all that an
 * application uses is declared by one before it. So any set of them can be compiled again, with the
 * same meaning, after a restart.
 */
final class Sharing {
  private record Claim(String application, Object meaning) {}

  private record Use(String application, Footprint files, boolean isWritten) {}

  private final Map<Object, Claim> claims = new HashMap<>();
  private final List<Use> uses = new ArrayList<>();

  private Sharing() {}

  /** Puts each after those that it uses. Throws ConflictResponse if they break a rule. */
  static List<Unit> arrange(List<Unit> units) {
    units.forEach(new Sharing()::claimAll);
    List<Unit> ordered = new ArrayList<>();
    List<Unit> waiting = new ArrayList<>(units);
    Set<Object> declared = new HashSet<>();
    while (!waiting.isEmpty()) {
      Unit next =
          waiting.stream()
              .filter(unit -> missing(unit, declared).isEmpty())
              .findFirst()
              .orElseThrow(() -> unmet(waiting.get(0), declared));
      next.streams().map(StreamDefinition::withoutEndpoint).forEach(declared::add);
      next.declarations().forEach(declared::add);
      waiting.removeIf(unit -> unit.name().equals(next.name()));
      ordered.add(next);
    }
    return ordered;
  }

  private static Optional<String> missing(Unit unit, Set<Object> declared) {
    return Stream.concat(
            unit.uses().streams().stream()
                .filter(stream -> !declared.contains(stream))
                .map(StreamDefinition::name),
            unit.uses().declarations().stream()
                .filter(declaration -> !declared.contains(declaration))
                .map(Declaration::name))
        .findFirst();
  }

  private static ConflictResponse unmet(Unit unit, Set<Object> declared) {
    return new ConflictResponse(
        ("application %s uses %s, which would then be gone, changed, or declared by an application"
                + " that uses %1$s in turn; change or delete %1$s first")
            .formatted(unit.name(), missing(unit, declared).orElseThrow()));
  }

  private void claimAll(Unit unit) {
    for (StreamDefinition stream : unit.streams().toList()) {
      String name = stream.name();
      claim(
          unit,
          key("name", name),
          stream.withoutEndpoint(),
          "declares " + name + " otherwise; to share it, leave its declaration out");
      if (stream.from() != null) {
        claim(
            unit,
            key("source", name),
            unit.name(),
            "reads " + name + " from a source already; to share it, leave its declaration out");
      }
      use(unit, stream.from(), false);
    }
    for (Declaration each : unit.declarations().toList()) {
      claim(
          unit,
          key(each.isFunction() ? "function" : "name", each.name()),
          each,
          "declares " + each.name() + " otherwise; choose another name");
    }
    for (Program.QueryInfo query : unit.program().queries()) {
      claim(
          unit,
          key("query", query.name()),
          unit.name(),
          "has a query named " + query.name() + "; choose another name, with CREATE QUERY");
      use(unit, query.into(), true);
    }
  }

  /** Several may claim one thing, if they mean the same by it. */
  private void claim(Unit unit, Object thing, Object meaning, String complaint) {
    Claim earlier = claims.putIfAbsent(thing, new Claim(unit.name(), meaning));
    if (earlier != null && !Objects.equals(earlier.meaning, meaning)) {
      throw new ConflictResponse("application " + earlier.application + " " + complaint);
    }
  }

  private static Object key(String kind, String name) {
    return List.of(kind, name.toLowerCase(Locale.ROOT));
  }

  private void use(Unit unit, @Nullable Endpoint endpoint, boolean isWritten) {
    if (endpoint == null
        || !endpoint.connector().equals("file")
        || endpoint.address().equals("-")) {
      return;
    }
    Footprint files = Footprint.of(unit.program().directory().resolve(endpoint.address()));
    for (Use other : uses) {
      if ((isWritten || other.isWritten)
          && !other.application.equals(unit.name())
          && files.meets(other.files)) {
        throw new ConflictResponse(
            "application %s %s %s, which %s may name too; choose another path"
                .formatted(
                    other.application,
                    other.isWritten ? "writes" : "reads",
                    other.files.path(),
                    endpoint));
      }
    }
    uses.add(new Use(unit.name(), files, isWritten));
  }
}
