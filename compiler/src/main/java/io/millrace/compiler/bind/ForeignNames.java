package io.millrace.compiler.bind;

import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.TextException;
import java.util.HashMap;
import java.util.Map;

/** Functions, columns and types that other engines have, each with what to write in its place. */
final class ForeignNames {
  private static final Map<String, String> FUNCTIONS =
      index(
          "tumble tumblingwindow", "a window follows its stream: FROM s [TUMBLE 1 MINUTE]",
          "hop hoppingwindow", "a window follows its stream: FROM s [HOP 5 MINUTES EVERY 1 MINUTE]",
          "session sessionwindow",
              "a window follows its stream: FROM s [PARTITION BY k SESSION 5 MINUTES]",
          "slidingwindow", "a window follows its stream: FROM s [RANGE 5 MINUTES]",
          "tumble_start hop_start session_start", "write window_start",
          "tumble_end hop_end session_end", "write window_end",
          "proctime rowtime tumble_rowtime", "a row's time is ELEMENT_TIME",
          "current_timestamp getdate sysdate", "write NOW()",
          "prev prior", "outside MATCH_RECOGNIZE, write LAG(x) OVER (PARTITION BY k)",
          "window collect collect_list", "write array_agg(x)",
          "group_concat", "write string_agg(x, ',')",
          "latest_by_offset", "write last(x)",
          "earliest_by_offset", "write first(x)",
          "datediff timestampdiff", "subtract the times, as in b - a > INTERVAL '5' MINUTE",
          "dateadd timestampadd date_add", "add an interval, as in ts + INTERVAL '5' MINUTE",
          "date_format strftime", "write to_char(ts, pattern)",
          "year month day hour minute second",
              "write EXTRACT(HOUR FROM ts), with the field you need",
          "unix_timestamp", "write epoch_seconds(ts)",
          "from_unixtime to_timestamp_ltz", "write from_epoch_seconds(n) or from_epoch_millis(n)",
          "to_bigint to_double to_float to_number", "write CAST(x AS type)",
          "instr locate charindex", "write strpos(text, part)",
          "isnull", "write x IS NULL, or COALESCE(x, other)",
          "rollup cube", "write a SELECT for each grouping, and join them with UNION ALL");

  private static final Map<String, String> COLUMNS =
      index(
          "rowtime proctime window_time", "a row's time is ELEMENT_TIME",
          "sysdate systimestamp localtimestamp", "write NOW()",
          "irstream",
              "remove it, since a window gives both the rows that enter and those that leave",
          "windowstart", "write window_start",
          "windowend", "write window_end",
          "rownum", "write ORDER BY ... LIMIT n, or ROW_NUMBER() OVER (...)");

  private static final Map<String, String> TYPES =
      index(
          "number", "write DECIMAL(p,s), BIGINT or DOUBLE",
          "timestamp_ltz time", "write TIMESTAMP, which is an instant",
          "json jsonb",
              "declare a column with a PATH for each field, or keep the text in a VARCHAR",
          "uuid xmltype clob", "write VARCHAR");

  private ForeignNames() {}

  private static Map<String, String> index(String... namesAndFixes) {
    Map<String, String> fixes = new HashMap<>();
    for (int i = 0; i < namesAndFixes.length; i += 2) {
      for (String name : namesAndFixes[i].split(" ", -1)) {
        fixes.put(name, namesAndFixes[i + 1]);
      }
    }
    return fixes;
  }

  /** Comes before the arguments are bound, which may well be foreign too. */
  static void refuseFunction(Name name) {
    refuse(FUNCTIONS, "function", name);
  }

  static void refuseColumn(Name name) {
    refuse(COLUMNS, "column", name);
  }

  static void refuseType(Name name) {
    refuse(TYPES, "type", name);
  }

  private static void refuse(Map<String, String> fixes, String kind, Name name) {
    String fix = fixes.get(name.lowerCase());
    if (fix != null) {
      throw new TextException(name.span(), "no " + kind + " `" + name + "`; " + fix);
    }
  }
}
