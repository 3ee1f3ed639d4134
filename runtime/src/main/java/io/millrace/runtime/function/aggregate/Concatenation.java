package io.millrace.runtime.function.aggregate;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.scalar.LimitedText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** LISTAGG. As in PostgreSQL, each row's separator goes before its text. */
@Accumulator(ordered = true)
public final class Concatenation<K> extends RankedValues<List<String>> {
  public void add(String text, @Nullable K key) {
    add(text, ",", key);
  }

  public void add(String text, @Nullable String separator, @Nullable K key) {
    change(key, piece(text, separator), 1);
  }

  public void remove(String text, @Nullable K key) {
    remove(text, ",", key);
  }

  public void remove(String text, @Nullable String separator, @Nullable K key) {
    change(key, piece(text, separator), -1);
  }

  @AggregateFunction(
      value = {"listagg", "string_agg"},
      doc = "The texts in order, with a separator between them, or else a comma.")
  public String text() {
    LimitedText joined = new LimitedText();
    List<@Nullable List<String>> pieces = values();
    for (int i = 0; i < pieces.size(); i++) {
      List<String> piece = requireNonNull(pieces.get(i));
      joined.append(i == 0 ? null : piece.get(1)).append(piece.get(0));
    }
    return joined.toString();
  }

  private static List<String> piece(String text, @Nullable String separator) {
    return List.of(text, separator == null ? "" : separator);
  }
}
