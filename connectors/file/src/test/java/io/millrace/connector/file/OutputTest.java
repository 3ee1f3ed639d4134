package io.millrace.connector.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.api.Column;
import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Row;
import io.millrace.api.Type;
import io.millrace.spi.Field;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTest {
  private static final List<Column> COLUMNS =
      List.of(Column.of("s", Type.VARCHAR), Column.of("x", Type.DOUBLE));
  private static final QueryInfo STREAM = new QueryInfo("a", COLUMNS, false, List.of(), null);
  private static final QueryInfo CHANGELOG =
      new QueryInfo("b", List.of(Column.of("_time", Type.BIGINT)), true, List.of(), null);
  private static final String TIME = "1970-01-01T00:00:01.5Z";

  @TempDir Path directory;

  private Sink open(Endpoint into, List<SourceRequest> inputs, QueryInfo... queries)
      throws IOException {
    return new FileConnector()
        .openSink(new SinkRequest(List.of(queries), into, directory, inputs, false));
  }

  private Path write(Endpoint into, QueryInfo query, Row... rows) throws IOException {
    try (Sink sink = open(into, List.of(), query)) {
      for (Row row : rows) {
        sink.write(0, row);
      }
      sink.commit();
    }
    return directory.resolve(into.address());
  }

  private String writeBoth(String format) throws IOException {
    try (Sink sink =
        open(Reading.endpoint("out", "format", format), List.of(), STREAM, CHANGELOG)) {
      sink.write(0, row("é\033[1m", 10.5));
      sink.write(1, row(7L));
      sink.write(0, row(null, Double.NaN));
      sink.commit();
    }
    return Files.readString(directory.resolve("out")).replace(TIME, "T");
  }

  @Test
  void queriesShareJsonLines() throws IOException {
    assertThat(writeBoth("jsonl"))
        .isEqualTo(
            """
            {"_query":"a","_time":"T","s":"é\\u001B[1m","x":10.5}
            {"_query":"b","_time":"T","_op":"-","_time_2":7}
            {"_query":"a","_time":"T","s":null,"x":"NaN"}
            """);
  }

  @Test
  void queriesShareACsvHeader() throws IOException {
    assertThat(writeBoth("csv"))
        .isEqualTo("_query,_time,_op,s,x,_time_2\na,T,,é\033[1m,10.5,\nb,T,-,,,7\na,T,,,NaN,\n");
  }

  @Test
  void eachQueryHasItsOwnTableWithoutEscapeCodes() throws IOException {
    assertThat(writeBoth("table"))
        .isEqualTo(
            """
            a
            _time                   s              x
            ----------------------  ----------  ----
            T  é\\u001b[1m  10.5
            T  NULL         NaN

            b
            _time                   _op  _time_2
            ----------------------  ---  -------
            T  -          7
            """);
  }

  @Test
  void defusesFormulasUnlessToldNotTo() throws IOException {
    Row[] rows = {row("=1+1", -1.0), row("\t@x", null), row("-2+3", null), row("-2.5", null)};
    assertThat(Files.readString(write(Endpoint.file("a.csv"), STREAM, rows)).replace(TIME, "T"))
        .isEqualTo("_time,s,x\nT,'=1+1,-1\nT,'\t@x,\nT,'-2+3,\nT,-2.5,\n");
    assertThat(write(Reading.endpoint("a.csv", "escape_formulas", "false"), STREAM, rows))
        .content()
        .doesNotContain("'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.tsv", "a.jsonl", "a.json", "a.csv.gz", "a.txt"})
  void everyTypeReadsBack(String name) throws IOException {
    Map<Type, Object> values = new LinkedHashMap<>();
    values.put(Type.VARCHAR, " \"a\",\t\n😀 ");
    values.put(Type.BOOLEAN, true);
    values.put(Type.BIGINT, Long.MIN_VALUE);
    values.put(Type.DOUBLE, Double.NEGATIVE_INFINITY);
    values.put(Type.decimal(38, 10), new BigDecimal("-0.0000000001"));
    values.put(Type.DATE, LocalDate.of(1, 2, 3));
    values.put(Type.TIMESTAMP, -1L);
    values.put(Type.INTERVAL, Duration.ofMinutes(-90));
    values.put(Type.array(Type.VARCHAR), Arrays.asList("", null, "\"\\"));
    values.put(Type.map(Type.DATE, Type.FLOAT), Map.of(LocalDate.EPOCH, 0.1f));
    values.put(Type.row(COLUMNS.subList(1, 2)), Map.of("x", 1e300));
    List<Field> fields = new ArrayList<>();
    values.keySet().forEach(type -> fields.add(Reading.field("c" + fields.size(), type)));
    List<Column> columns = fields.stream().map(Field::column).toList();
    QueryInfo query = new QueryInfo("q", columns, false, List.of(), null);

    Path file = write(Endpoint.file(name), query, row(values.values().toArray()));

    assertThat(Reading.of(file, fields).rows)
        .singleElement()
        .asString()
        .endsWith(": " + values.values().stream().map(String::valueOf).collect(joining("|")));
  }

  @Test
  void aFailedRunLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(directory.resolve("a.csv"), "old");
    try (Sink sink = open(Endpoint.file("a.csv"), List.of(), STREAM)) {
      sink.write(0, row("a", 1.0));
      sink.flush();
    }
    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactly("a.csv");
  }

  @Test
  void writesThroughALinkAndKeepsPermissions() throws IOException {
    Path file = Files.writeString(directory.resolve("a.csv"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Files.createSymbolicLink(directory.resolve("link.csv"), file);
    assertThat(write(Endpoint.file("link.csv"), STREAM)).isSymbolicLink();
    assertThat(file).hasContent("_time,s,x");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void refusesAnInputUnderAnotherName() throws IOException {
    Path file = Files.writeString(directory.resolve("a.csv"), "old");
    Files.createSymbolicLink(directory.resolve("link.csv"), file);
    SourceRequest input = new SourceRequest("s", List.of(), Endpoint.file("a.csv"), directory);
    assertThatThrownBy(() -> open(Endpoint.file("link.csv"), List.of(input), STREAM))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining("also an input");
  }

  /** A retraction at {@link #TIME}. */
  private static Row row(Object... values) {
    return (Row)
        Proxy.newProxyInstance(
            Row.class.getClassLoader(),
            new Class<?>[] {Row.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "timeNanos" -> 1_500_000_000L;
                  case "isRetraction" -> true;
                  case "isNull" -> values[(int) arguments[0]] == null;
                  default -> values[(int) arguments[0]];
                });
  }
}
