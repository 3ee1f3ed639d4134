package io.millrace.server.application;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FootprintTest {
  @ParameterizedTest
  @CsvSource({
    "out/a.csv, out/./a.csv, true",
    "out/a.csv, link/a.csv, true",
    "out/a.csv, out/{k}.csv, true",
    "out/a.csv, out/*.csv, true",
    "out/a-{k}.csv, out/{k}-b.csv, true",
    "out/{k}/a.csv, **/*.csv, true",
    "out/a.csv, out/a.csv.gz, false",
    "out/a.jsonl, out/{k}.csv, false",
    "out/a/b.csv, out/{k}.csv, false",
    "out/a-{k}.csv, out/b-{k}.csv, false",
    "out/{k}/a.csv, out/{k}/b.csv, false"
  })
  void twoPathsMeetIfOneFileFitsBoth(String one, String other, boolean meet, @TempDir Path folder)
      throws IOException {
    Files.createSymbolicLink(folder.resolve("link"), Files.createDirectory(folder.resolve("out")));
    Footprint first = Footprint.of(folder.resolve(one));
    Footprint second = Footprint.of(folder.resolve(other));

    assertThat(first.meets(second)).isEqualTo(second.meets(first)).isEqualTo(meet);
  }
}
