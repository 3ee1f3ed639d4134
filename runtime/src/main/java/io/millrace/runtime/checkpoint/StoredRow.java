package io.millrace.runtime.checkpoint;

import io.millrace.runtime.row.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The fields of the rows that have one role in a state. */
public record StoredRow(Role role, List<StoredField> fields) {
  /** For rows whose columns are known by their names and types. */
  public static StoredRow byName(Role role, List<Cell> cells) {
    Map<String, Integer> seen = new HashMap<>();
    List<StoredField> fields = new ArrayList<>();
    for (Cell cell : cells) {
      String name = cell.column().name().toLowerCase(Locale.ROOT);
      Fingerprint id =
          Fingerprint.of(name, seen.merge(name, 1, Integer::sum), cell.column().type());
      fields.add(StoredField.of(id, cell));
    }
    return new StoredRow(role, fields);
  }

  /** For rows whose columns are known by their places and types. */
  public static StoredRow byPlace(Role role, List<Cell> cells) {
    List<StoredField> fields = new ArrayList<>();
    for (Cell cell : cells) {
      fields.add(StoredField.of(Fingerprint.of(fields.size(), cell.column().type()), cell));
    }
    return new StoredRow(role, fields);
  }

  /** Takes the values of parameters. */
  public StoredRow with(Map<String, Object> values) {
    return new StoredRow(
        role,
        fields.stream()
            .map(field -> field.knownAs(new Fingerprint(field.id().with(values), List.of())))
            .toList());
  }
}
