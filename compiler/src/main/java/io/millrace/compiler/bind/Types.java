package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Spelling;
import io.millrace.grammar.tree.TextException;
import io.millrace.grammar.tree.TypeName;
import io.millrace.runtime.mapping.JavaTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds the names of types. */
final class Types {
  /** The length of text is not enforced: a value is never cut or padded. */
  private static final Map<Type, List<String>> SYNONYMS =
      Map.of(
          Type.BOOLEAN, List.of("BOOLEAN", "BOOL"),
          Type.INT, List.of("INT", "INTEGER", "SMALLINT", "TINYINT", "INT4"),
          Type.BIGINT, List.of("BIGINT", "LONG", "INT8"),
          Type.FLOAT, List.of("FLOAT", "REAL", "FLOAT4"),
          Type.DOUBLE, List.of("DOUBLE", "FLOAT8"),
          Type.VARCHAR, List.of("VARCHAR", "CHAR", "CHARACTER", "TEXT", "STRING", "VARCHAR2"),
          Type.VARBINARY, List.of("VARBINARY", "BINARY", "BYTEA", "BYTES"),
          Type.DATE, List.of("DATE"),
          Type.TIMESTAMP, List.of("TIMESTAMP", "TIMESTAMPTZ", "DATETIME"),
          Type.INTERVAL, List.of("INTERVAL"));

  private Types() {}

  static Type of(TypeName written) {
    return Budget.checked(unchecked(written), written.name().span());
  }

  private static Type unchecked(TypeName written) {
    Name name = written.name();
    List<Type> members = written.members().stream().map(member -> of(member.type())).toList();
    if (name.is("ARRAY") && members.size() == 1) {
      return Type.array(members.get(0));
    } else if (name.is("MAP") && members.size() == 2) {
      return Type.map(members.get(0), members.get(1));
    } else if (name.is("ROW") && !members.isEmpty()) {
      List<Name> names =
          written.members().stream().map(member -> requireNonNull(member.name())).toList();
      checkUnique(names);
      return Type.row(
          IntStream.range(0, names.size())
              .mapToObj(i -> Column.of(names.get(i).text(), members.get(i)))
              .toList());
    } else if (!members.isEmpty() || name.is("ARRAY") || name.is("MAP") || name.is("ROW")) {
      throw new TextException(
          name.span(), "write ARRAY<type>, MAP<key, value> or ROW<name type, ...>");
    }
    return name.is("DECIMAL") || name.is("NUMERIC") ? decimal(written) : simple(name);
  }

  private static Type simple(Name name) {
    List<String> known = new ArrayList<>(List.of("DECIMAL", "NUMERIC"));
    for (Map.Entry<Type, List<String>> type : SYNONYMS.entrySet()) {
      if (type.getValue().stream().anyMatch(name::is)) {
        return type.getKey();
      }
      known.addAll(type.getValue());
    }
    ForeignNames.refuseType(name);
    Collections.sort(known);
    String advice = Spelling.suggestion(name.text(), known);
    throw new TextException(
        name.span(),
        "no type `"
            + name
            + "`"
            + (advice.isEmpty() ? "; the types are " + List.of(Type.Kind.values()) : advice));
  }

  private static Type decimal(TypeName written) {
    List<String> sizes = written.sizes();
    try {
      return sizes.isEmpty()
          ? JavaTypes.BIG_DECIMAL
          : Type.decimal(
              Integer.parseInt(sizes.get(0)),
              sizes.size() > 1 ? Integer.parseInt(sizes.get(1)) : 0);
    } catch (IllegalArgumentException e) {
      throw new TextException(
          written.name().span(),
          "a DECIMAL has 1 to 38 digits, and no more after its point than in all");
    }
  }

  static void checkUnique(List<Name> names) {
    Set<String> seen = new HashSet<>();
    for (Name name : names) {
      if (!seen.add(name.lowerCase())) {
        throw new TextException(name.span(), "the name `" + name + "` comes twice");
      }
    }
  }
}
