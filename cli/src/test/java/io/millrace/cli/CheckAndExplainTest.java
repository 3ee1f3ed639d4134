package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class CheckAndExplainTest {
  @TempDir Path directory;

  private Path wrongScript() throws IOException {
    return Files.writeString(
        directory.resolve("wrong.cql"),
        Trades.STREAM + ";\nSELECT prise FROM trades;\nSELECT price FROM trade;\n");
  }

  @Test
  void checkReportsEveryErrorOfEveryFile() throws IOException {
    assertThat(cql("check", Trades.write(directory)))
        .isEqualTo(new Outcome(0, "", "0 errors, 0 warnings\n"));
    Outcome check = cql("check", Trades.write(directory), wrongScript());
    assertThat(check.status()).isEqualTo(2);
    assertThat(check.out()).contains("wrong.cql:2:8: error", "wrong.cql:3:19: error");
  }

  @Test
  void checkSpeaksJsonToTools() throws IOException {
    JsonNode found =
        new ObjectMapper().readTree(cql("check", "--format=json", wrongScript()).out());
    assertThat(found.findValuesAsString("line")).containsExactly("2", "3");
    assertThat(found.at("/0/severity").asString()).isEqualTo("error");
    assertThat(found.at("/0/length").asInt()).isEqualTo(5);
  }

  @Test
  void explainShowsEachStageAndFormat() throws IOException {
    Path script = Trades.write(directory);
    assertThat(cql("explain", script, "--stage", "logical").out()).contains("means", "trades");
    assertThat(cql("explain", script, "--stage", "bytecode").out()).contains("RETURN");
    assertThat(cql("explain", script, "--format", "dot").out()).startsWith("digraph");
    assertThat(new ObjectMapper().readTree(cql("explain", script, "--format", "json").out()))
        .isNotEmpty();
    assertThat(cql("explain", wrongScript()).status()).isEqualTo(2);
  }

  @Test
  void aDataFileIsNotTakenForAScript() throws IOException {
    Trades.write(directory);
    assertThat(cql("check", directory.resolve("trades.csv")).err()).contains("not CQL text");
    assertThat(cql("check", directory.resolve("none.cql")).err()).contains("no such file");
  }
}
