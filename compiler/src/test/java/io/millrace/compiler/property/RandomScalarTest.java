package io.millrace.compiler.property;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Rejection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;

/** Compares scalar expressions with H2: their values, their NULLs and their failures. */
class RandomScalarTest {
  private static final Object FAILURE =
      new Object() {
        @Override
        public String toString() {
          return "a failure";
        }
      };

  /** The SQL state class of errors in data, such as an overflow or a division by zero. */
  private static final String DATA_EXCEPTION = "22";

  record Case(Scalar expression, List<Map<String, @Nullable Object>> rows, boolean rewrites) {
    @Override
    public String toString() {
      return "millrace.seed=%d, rewrites %s%n%s%n%s"
          .formatted(Drawn.SEED, rewrites ? "on" : "off", expression.sql().cql(), rows);
    }
  }

  @Provide
  Arbitrary<Case> cases() {
    return Drawn.by(RandomScalarTest::draw);
  }

  static Case draw(Choices choices) {
    return new Case(
        Scalar.draw(choices, choices.of(ScalarType.values()), 3),
        choices.list(1, 20, () -> row(choices)),
        !choices.oneIn(3));
  }

  private static Map<String, @Nullable Object> row(Choices choices) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    for (ScalarType type : ScalarType.values()) {
      Object value = type.draw(choices);
      row.put(type.columns().get(0), choices.oneIn(4) ? null : value);
      row.put(type.columns().get(1), type.draw(choices));
    }
    return row;
  }

  @Property(seed = "3")
  void scalarExpressions(@ForAll("cases") Case drawn) throws SQLException {
    List<@Nullable Object> results = run(drawn);
    try (Database h2 = new Database("jdbc:h2:mem:;TIME ZONE=UTC")) {
      h2.run("CREATE TABLE t (" + columns().plain() + ")");
      for (int i = 0; i < results.size(); i++) {
        Map<String, @Nullable Object> row = drawn.rows().get(i);
        h2.run("DELETE FROM t");
        h2.run(
            "INSERT INTO t VALUES (?" + ", ?".repeat(row.size() - 1) + ")", row.values().toArray());
        Object expected = evaluate(h2, drawn.expression());
        Object actual = results.get(i);
        if ((expected == FAILURE) == (actual == FAILURE) || !isOpen(h2, drawn.expression())) {
          assertThat(actual).as("on %s", row).isEqualTo(expected);
        }
      }
    }
  }

  private static Sql columns() {
    return Sql.join(
        ", ",
        Arrays.stream(ScalarType.values())
            .map(type ->
                Sql.of(
                    "%s %3$s, %s %3$s NOT NULL",
                    type.columns().get(0), type.columns().get(1), type.type()))
            .toList());
  }

  /** Each row gives one outcome: a value, or a rejection. */
  private static List<@Nullable Object> run(Case drawn) {
    String text =
        "CREATE STREAM t (%s); SELECT %s AS result FROM t"
            .formatted(columns().cql(), drawn.expression().sql().cql());
    List<@Nullable Object> results = new ArrayList<>();
    EngineOptions options =
        new EngineOptions()
            .threadConfined()
            .onRejection(rejection ->
                results.add(rejection.reason() == Rejection.Reason.FAILED ? FAILURE : rejection));
    try (Engine engine = Millrace.newEngine(options)) {
      engine
          .deploy(Bytecode.compile(text, drawn.rewrites()))
          .queries()
          .get(0)
          .subscribeToReusedRow(row -> results.add(Change.canonical(row.get(0))));
      drawn.rows().forEach(engine.input("t")::send);
    }
    assertThat(results).hasSameSizeAs(drawn.rows());
    return results;
  }

  private static @Nullable Object evaluate(Database h2, Scalar expression) throws SQLException {
    try {
      return h2.run("SELECT " + expression.sql().plain() + " FROM t").get(0).get(0);
    } catch (SQLException e) {
      if (!e.getSQLState().startsWith(DATA_EXCEPTION)) {
        throw e;
      }
      return FAILURE;
    }
  }

  /** Whether, on the present row, SQL leaves open that a failing operand is evaluated at all. */
  private static boolean isOpen(Database h2, Scalar expression) throws SQLException {
    List<@Nullable Object> operands = new ArrayList<>();
    for (Scalar operand : expression.operands()) {
      if (isOpen(h2, operand)) {
        return true;
      }
      operands.add(evaluate(h2, operand));
    }
    return operands.contains(FAILURE)
        && switch (expression.order()) {
          case STRICT -> operands.contains(null);
          case LAZY -> false;
          case OPEN -> true;
        };
  }
}
