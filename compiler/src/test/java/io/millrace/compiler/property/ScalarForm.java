package io.millrace.compiler.property;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An operator or a function, as CQL and H2 write it.
 *
 * <p>Where H2 departs from the standard or from PostgreSQL, its spelling makes up for that.
 */
record ScalarForm(
    ScalarType result, List<ScalarType> operands, String cql, String plain, Order order) {
  /** What a failing operand does to the whole. */
  enum Order {
    /** It fails the whole, unless another operand is NULL and settles the result first. */
    STRICT,
    /** Operands are evaluated from the left, and only as far as needed. */
    LAZY,
    /** SQL leaves open whether it is evaluated. */
    OPEN
  }

  /** A line is: result and operands | CQL | H2's spelling, if it differs. */
  private static final String STRICT_FORMS =
      """
      BIGINT BIGINT INT | %s + %s
      BIGINT INT BIGINT | %s * %s
      DOUBLE DOUBLE INT | %s * %s
      BOOLEAN INT BIGINT | %s < %s
      BOOLEAN INT DOUBLE | %s >= %s
      BOOLEAN MONEY WIDE | %s <= %s
      BOOLEAN MONEY INT | %s = %s
      BOOLEAN WIDE BIGINT | %s > %s
      INT BIGINT | CAST(%s AS INT)
      INT MONEY | CAST(%s AS INT)
      INT DOUBLE | CAST(FLOOR(%s) AS INT)
      INT TEXT | CAST(%s AS INT)
      BIGINT INT | CAST(%s AS BIGINT)
      BIGINT WIDE | CAST(%s AS BIGINT)
      BIGINT DOUBLE | CAST(CEIL(%s) AS BIGINT) | CAST(CEIL(%1$s) * (1 + CAST(%1$s >= POWER(2, 63) AS INT)) AS BIGINT)
      DOUBLE BIGINT | CAST(%s AS DOUBLE)
      DOUBLE MONEY | CAST(%s AS DOUBLE)
      DOUBLE WIDE | CAST(%s AS DOUBLE)
      DOUBLE DOUBLE | SQRT(ABS(%s))
      MONEY INT | CAST(%s AS DECIMAL(9,2))
      MONEY WIDE | CAST(%s AS DECIMAL(9,2))
      MONEY MONEY MONEY | CAST(%s + %s AS DECIMAL(9,2))
      MONEY MONEY INT | CAST(%s - %s AS DECIMAL(9,2))
      MONEY MONEY MONEY | CAST(%s * %s AS DECIMAL(9,2))
      MONEY MONEY MONEY | CAST(%s / %s AS DECIMAL(9,2))
      MONEY MONEY MONEY | CAST(%s %% %s AS DECIMAL(9,2))
      MONEY MONEY | CAST(ROUND(%s, 1) AS DECIMAL(9,2))
      MONEY MONEY | CAST(FLOOR(%s) AS DECIMAL(9,2))
      WIDE BIGINT | CAST(%s AS DECIMAL(24,4))
      WIDE MONEY MONEY | CAST(%s * %s AS DECIMAL(24,4))
      WIDE WIDE MONEY | CAST(%s * %s AS DECIMAL(24,4))
      WIDE WIDE WIDE | CAST(%s - %s AS DECIMAL(24,4))
      WIDE WIDE MONEY | CAST(%s + %s AS DECIMAL(24,4))
      WIDE WIDE | CAST(CEIL(%s) AS DECIMAL(24,4))
      TEXT BIGINT | CAST(%s AS VARCHAR)
      TEXT MONEY | CAST(%s AS VARCHAR) | CAST(CAST(%s AS DECIMAL(9,2)) AS VARCHAR)
      TEXT DATE | CAST(%s AS VARCHAR)
      TEXT TEXT TEXT | %s || %s
      TEXT TEXT | UPPER(%s)
      TEXT TEXT | LOWER(%s)
      TEXT TEXT | TRIM(%s)
      TEXT TEXT | SUBSTRING(%s FROM 2 FOR 2)
      TEXT TEXT | LEFT(%s, 2)
      TEXT TEXT TEXT | REPLACE(%s, 'a', %s)
      INT TEXT | CAST(CHAR_LENGTH(%s) AS INT)
      INT TEXT | CAST(POSITION('b' IN %s) AS INT)
      BOOLEAN TEXT TEXT | %s LIKE %s
      BOOLEAN TEXT | %s NOT LIKE '_b%%'
      BOOLEAN BOOLEAN | NOT %s
      BOOLEAN BOOLEAN | %s IS TRUE
      BOOLEAN BOOLEAN | %s IS NOT FALSE
      DATE TIMESTAMP | CAST(%s AS DATE)
      DATE DATE | %s + 45 | DATEADD(DAY, 45, %s)
      INT DATE DATE | CAST(%s - %s AS INT) | CAST(DATEDIFF(DAY, %2$s, %1$s) AS INT)
      INT DATE | CAST(EXTRACT(YEAR FROM %s) AS INT)
      INT DATE | CAST(EXTRACT(MONTH FROM %s) AS INT)
      INT DATE | CAST(EXTRACT(DOY FROM %s) AS INT)
      INT DATE | CAST(EXTRACT(WEEK FROM %s) AS INT) | EXTRACT(ISO_WEEK FROM %s)
      INT TIMESTAMP | CAST(EXTRACT(DAY FROM %s) AS INT)
      INT TIMESTAMP | CAST(EXTRACT(HOUR FROM %s) AS INT)
      TIMESTAMP DATE | CAST(%s AS TIMESTAMP) | CAST(%s AS TIMESTAMP(9) WITH TIME ZONE)
      TIMESTAMP TIMESTAMP | %s + INTERVAL '90' MINUTE
      TIMESTAMP TIMESTAMP | %s - INTERVAL '2' DAY
      TIMESTAMP TIMESTAMP | DATE_TRUNC('hour', %s) | DATE_TRUNC(HOUR, %s)
      TIMESTAMP TIMESTAMP | DATE_TRUNC('month', %s) | DATE_TRUNC(MONTH, %s)
      """;

  /** For each of INT, BIGINT and DOUBLE as T. */
  private static final String NUMERIC_FORMS =
      """
      T T T | %s + %s
      T T T | %s - %s
      T T T | %s * %s
      T T T | %s / %s
      T T | - %s
      T T | ABS(%s)
      """;

  private static final String COMPARISONS =
      """
      BOOLEAN T T | %s = %s
      BOOLEAN T T | %s <> %s
      BOOLEAN T T | %s < %s
      BOOLEAN T T | %s >= %s
      BOOLEAN T | %s IS NULL
      BOOLEAN T T | %s IS DISTINCT FROM %s
      """;

  private static final String LAZY_FORMS =
      """
      T BOOLEAN T T | CASE WHEN %s THEN %s ELSE %s END
      T BOOLEAN T BOOLEAN T | CASE WHEN %s THEN %s WHEN %s THEN %s END
      T T T | COALESCE(%s, %s)
      """;

  private static final String OPEN_FORMS =
      """
      T INT INT T T | CASE %s WHEN %s THEN %s ELSE %s END
      T T T | NULLIF(%s, %s)
      T T T | GREATEST(%s, %s) | GREATEST(%s, %s) IGNORE NULLS
      BOOLEAN T T T | %s IN (%s, %s)
      BOOLEAN T T | %s NOT IN (%s, NULL)
      BOOLEAN T T T | %s BETWEEN %s AND %s
      BOOLEAN BOOLEAN BOOLEAN | %s AND %s
      BOOLEAN BOOLEAN BOOLEAN | %s OR %s
      """;

  static final List<ScalarForm> ALL = all();

  private static List<ScalarForm> all() {
    List<ScalarForm> all = new ArrayList<>(parse(STRICT_FORMS, ScalarType.INT, Order.STRICT));
    for (ScalarType type : List.of(ScalarType.INT, ScalarType.BIGINT)) {
      all.addAll(parse("T T T | %s %% %s", type, Order.STRICT));
    }
    for (ScalarType type : List.of(ScalarType.INT, ScalarType.BIGINT, ScalarType.DOUBLE)) {
      all.addAll(parse(NUMERIC_FORMS, type, Order.STRICT));
    }
    for (ScalarType type : ScalarType.values()) {
      all.addAll(parse(COMPARISONS, type, Order.STRICT));
      all.addAll(parse(LAZY_FORMS, type, Order.LAZY));
      all.addAll(parse(OPEN_FORMS, type, Order.OPEN));
    }
    return all;
  }

  private static List<ScalarForm> parse(String table, ScalarType variable, Order order) {
    return table
        .lines()
        .map(line -> {
          String[] cells = line.split(" \\| ", -1);
          List<ScalarType> types =
              Arrays.stream(cells[0].split(" ", -1))
                  .map(name -> name.equals("T") ? variable : ScalarType.valueOf(name))
                  .toList();
          List<ScalarType> operands = types.subList(1, types.size());
          return new ScalarForm(types.get(0), operands, cells[1], cells[cells.length - 1], order);
        })
        .toList();
  }
}
