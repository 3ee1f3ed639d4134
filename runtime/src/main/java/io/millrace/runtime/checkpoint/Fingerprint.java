package io.millrace.runtime.checkpoint;

import io.millrace.api.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Stands for what a column or a state means. Stored state is found by it, so the way in which it is
 * worked out is part of the format.
 *
 * @param parameters those whose values it depends on too, in lower case and in order
 */
public record Fingerprint(long hash, List<String> parameters) {
  public static final Fingerprint NONE = new Fingerprint(0, List.of());

  /** Takes fingerprints, types, enums, boxed carriers, and lists of these. */
  public static Fingerprint of(@Nullable Object... parts) {
    Mixer mixer = new Mixer();
    mixer.add(Arrays.asList(parts));
    return new Fingerprint(mixer.hash, List.copyOf(mixer.parameters));
  }

  /** The same whatever the order of the parts, and however often each comes. */
  public static Fingerprint ofSet(Collection<Fingerprint> parts) {
    Map<Long, Fingerprint> sorted = new TreeMap<>();
    for (Fingerprint part : parts) {
      sorted.put(part.hash, part);
    }
    return of(sorted.values());
  }

  public static Fingerprint ofParameter(String name) {
    String plain = name.toLowerCase(Locale.ROOT);
    return new Fingerprint(of("parameter", plain).hash, List.of(plain));
  }

  /** Takes the values of parameters, as boxed carriers. */
  public long with(Map<String, Object> values) {
    return parameters.isEmpty()
        ? hash
        : of(hash, parameters.stream().map(values::get).toList()).hash;
  }

  private static final class Mixer {
    final Set<String> parameters = new TreeSet<>();
    long hash = 1;

    void add(@Nullable Object part) {
      switch (part) {
        case null -> mix(Long.MIN_VALUE);
        case Fingerprint inner -> {
          mix(inner.hash);
          parameters.addAll(inner.parameters);
        }
        case Collection<?> elements -> {
          mix(elements.size());
          for (Object element : elements) {
            add(element);
          }
        }
        case Map<?, ?> map -> {
          add(map.keySet());
          add(map.values());
        }
        case Double real -> mix(Double.doubleToLongBits(real));
        case Float real -> mix(Double.doubleToLongBits(real.doubleValue()));
        case Long whole -> mix(whole);
        case Integer whole -> mix(whole);
        case Boolean truth -> mix(truth ? 1 : 0);
        case Enum<?> constant -> addText(constant.name());
        case String _, BigDecimal _, Type _ -> addText(String.valueOf(part));

        default ->
            throw new IllegalArgumentException("a " + part.getClass() + " has no fingerprint");
      }
    }

    private void addText(String text) {
      mix(text.length());
      for (int i = 0; i < text.length(); i++) {
        mix(text.charAt(i));
      }
    }

    private void mix(long word) {
      long product = (hash + word) * 0x9E3779B97F4A7C15L;
      hash = (product ^ (product >>> 29)) * 0xBF58476D1CE4E5B9L + 1;
    }
  }
}
