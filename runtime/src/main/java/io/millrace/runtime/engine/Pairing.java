package io.millrace.runtime.engine;

import io.millrace.runtime.checkpoint.Label;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.program.QueryDefinition;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says which saved query each query follows: as a rule, the one of its name. But numbers shift when
 * a query is added, and names change, so an equal query whose name is not spoken for comes before
 * an edited one.
 */
final class Pairing {
  private static final Pattern NUMBERED = Pattern.compile("q\\d+");

  private final List<RunningQuery> queries;
  private final Map<RunningQuery, Section> pairs = new LinkedHashMap<>();
  private final Set<Section> taken = new HashSet<>();

  private Pairing(List<RunningQuery> queries) {
    this.queries = queries;
  }

  static Map<RunningQuery, Section> of(Edition edition, SavedState saved) {
    Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    edition.manifest.queries().stream()
        .map(QueryDefinition::name)
        .filter(name -> !NUMBERED.matcher(name).matches())
        .forEach(named::add);
    Map<Long, List<Section>> free =
        saved.all().stream()
            .filter(section -> !named.contains(section.label().name()))
            .collect(Collectors.groupingBy(section -> section.label().fingerprint()));
    Pairing pairing = new Pairing(edition.network.allQueries());
    pairing.pair(label ->
        saved.named(label.kind(), label.name()).stream()
            .filter(section ->
                named.contains(label.name())
                    || section.label().fingerprint() == label.fingerprint()));
    pairing.pair(label ->
        free.getOrDefault(label.fingerprint(), List.of()).stream()
            .filter(section -> section.label().kind().equals(label.kind())));
    pairing.pair(label -> saved.named(label.kind(), label.name()).stream());
    return pairing.pairs;
  }

  private void pair(Function<Label, Stream<Section>> candidates) {
    for (RunningQuery query : queries) {
      if (!pairs.containsKey(query)) {
        candidates
            .apply(new QueryState(query).label())
            .filter(section -> !taken.contains(section))
            .findFirst()
            .ifPresent(section -> {
              taken.add(section);
              pairs.put(query, section);
            });
      }
    }
  }
}
