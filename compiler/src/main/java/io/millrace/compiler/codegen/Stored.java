package io.millrace.compiler.codegen;

import io.millrace.api.Column;
import io.millrace.api.Persistent;
import io.millrace.compiler.plan.Plan;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StoredField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one operator saves, as the code that makes it says. A field is known by its meaning, so the
 * layout of a row may change without a change of the format.
 */
public final class Stored {
  /**
   * A column or an accumulator.
   *
   * @param meaning a symbol, a text, or a list of such things and of plain values
   */
  public record Field(Object meaning, StoredField place) {}

  public final Plan plan;
  public final Map<Role, List<Field>> rows = new EnumMap<>(Role.class);
  public final Map<Role, List<Column>> columns = new EnumMap<>(Role.class);
  private String kind = "";
  private Object detail = List.of();
  private @Nullable String unsavable;

  Stored(Plan plan) {
    this.plan = plan;
  }

  /** Names the way in which the operator writes its state. A checkpoint has this name. */
  Stored as(String name) {
    kind = name;
    return this;
  }

  /** Adds what the state depends on besides the operator's part of the plan. */
  Stored of(Object meaning) {
    detail = meaning;
    return this;
  }

  Stored with(Role role, RowCode row) {
    return with(role, row, row.symbols());
  }

  /** For a row whose symbols are not those of the plan. */
  Stored with(Role role, RowCode row, List<?> meanings) {
    List<Field> fields = new ArrayList<>();
    for (Object meaning : meanings) {
      fields.add(
          new Field(meaning, StoredField.of(Fingerprint.NONE, row.layout().cell(fields.size()))));
    }
    rows.put(role, fields);
    columns.put(role, row.layout().columns());
    return this;
  }

  Stored withAccumulator(State state, int word, int ref) {
    Class<?> holder = state.isPacked() ? null : state.heldType();
    if (holder != null && !Persistent.class.isAssignableFrom(holder)) {
      unsavable = holder.getName();
    }
    StoredField place =
        new StoredField(
            Fingerprint.NONE,
            word,
            state.words(),
            ref,
            state.refs(),
            false,
            0,
            0,
            holder == null ? null : holder.getName());
    Object meaning =
        Arrays.asList(
            state.type().getSimpleName(),
            state.arguments(),
            state.required(),
            state.filter(),
            state.distinctOn(),
            state.replays());
    rows.computeIfAbsent(Role.TOTALS, _ -> new ArrayList<>()).add(new Field(meaning, place));
    return this;
  }

  /** Empty if it saves nothing. */
  public String kind() {
    return kind;
  }

  public Object detail() {
    return detail;
  }

  /** The class of an accumulator that cannot be saved. */
  public @Nullable String unsavable() {
    return unsavable;
  }
}
