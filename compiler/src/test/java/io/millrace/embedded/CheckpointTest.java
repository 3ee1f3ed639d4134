package io.millrace.embedded;

import static io.millrace.embedded.Rig.STREAM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Column;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.Persistent;
import io.millrace.api.Program;
import io.millrace.api.QueryFailedException;
import io.millrace.api.Rejection;
import io.millrace.api.Row;
import io.millrace.api.StateChange;
import io.millrace.api.Type;
import io.millrace.compiler.script.UserCode;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
  private static final String TOTAL = "CREATE QUERY total AS SELECT SUM(v) AS v FROM s";

  @TempDir Path directory;

  private final List<String> warnings = new ArrayList<>();

  private EngineOptions options() {
    return new EngineOptions()
        .stateFolder(directory.resolve("state"))
        .checkpointEvery(Duration.ofDays(1))
        .onWarning(warnings::add);
  }

  private static Deployment deploy(Engine engine) {
    return engine.deploy(Millrace.compile(STREAM + ";" + TOTAL));
  }

  /** Runs an engine on the folder, and gives its total. */
  private Object totalAfter(String rows) {
    try (Engine engine = Millrace.newEngine(options());
        Deployment deployment = deploy(engine)) {
      Rig.send(engine, "s", rows);
      return deployment.query("total").snapshot(Row.class).get(0).get(0);
    }
  }

  private List<Path> checkpoints() throws IOException {
    try (Stream<Path> files = Files.list(directory.resolve("state"))) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("checkpoint"))
          .sorted()
          .toList();
    }
  }

  private static byte[] someCheckpoint() throws IOException {
    try (Rig rig =
        new Rig(STREAM + "LATENESS 2 SECONDS", Rig.SUMS, "SELECT k, v FROM s [ROWS 3]")) {
      rig.send("a:1@1 b:2@2 a:3@9 b:4@8");
      return rig.checkpoint();
    }
  }

  private static void assertDamaged(byte[] bytes) {
    try (Engine engine = Millrace.newEngine(new EngineOptions().threadConfined())) {
      assertThatThrownBy(() -> engine.restore(new ByteArrayInputStream(bytes)))
          .isInstanceOf(IOException.class)
          .hasMessageStartingWith("the checkpoint is damaged");
    }
  }

  @Test
  void everyTruncationIsDetected() throws IOException {
    byte[] whole = someCheckpoint();
    for (int length = 0; length < whole.length; length++) {
      assertDamaged(Arrays.copyOf(whole, length));
    }
  }

  @Test
  void aFlippedBitInAnyByteIsDetected() throws IOException {
    byte[] whole = someCheckpoint();
    Random random = new Random(1);
    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      assertDamaged(flipped);
    }
  }

  @Test
  void closingSavesAndTheFolderKeepsTwo() throws IOException {
    assertThat(totalAfter("1@1 2@2")).isEqualTo(1L);
    assertThat(totalAfter("4@3")).isEqualTo(3L);
    assertThat(totalAfter("8@4")).isEqualTo(7L);
    assertThat(checkpoints()).hasSize(2);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aDamagedCheckpointFallsBackToTheOneBeforeAndSaysSo() throws IOException {
    totalAfter("1@1 2@2");
    totalAfter("4@3");
    Path sound = checkpoints().get(0);
    Path newest = checkpoints().get(1);
    Files.write(newest, Arrays.copyOf(Files.readAllBytes(newest), 100));

    assertThat(totalAfter("8@4")).isEqualTo(3L);
    assertThat(warnings)
        .containsExactly(newest + " is damaged (it is cut short); going back to " + sound);
    assertThat(checkpoints()).hasSize(2).contains(sound).doesNotContain(newest);
  }

  @Test
  void aFolderWithNoSoundCheckpointIsRefusedAndLeftAlone() throws IOException {
    totalAfter("1@1 2@2");
    Path only = Files.writeString(checkpoints().get(0), "something else altogether");

    assertThatThrownBy(() -> totalAfter("4@3"))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining(only + " is damaged");
    assertThat(checkpoints()).containsExactly(only);
  }

  @Test
  void aLaterFormatIsRefusedAndNotPassedOver() throws IOException {
    totalAfter("1@1 2@2");
    totalAfter("4@3");
    ByteBuffer later = ByteBuffer.wrap(Files.readAllBytes(checkpoints().get(1))).putInt(8, 2);
    CRC32C sum = new CRC32C();
    sum.update(later.array(), 0, 12);
    Files.write(checkpoints().get(1), later.putInt(12, (int) sum.getValue()).array());

    assertThatThrownBy(() -> totalAfter("8@4")).hasMessageContaining("has format 2");
  }

  @Test
  void aFolderHasOneEngine() {
    try (var _ = Millrace.newEngine(options())) {
      assertThatThrownBy(() -> Millrace.newEngine(options()))
          .isInstanceOf(DeploymentException.class)
          .hasMessageContaining("another engine is using it");
    }
    assertThat(totalAfter("1@1 2@2")).isEqualTo(1L);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskDamagesNothing() throws IOException {
    totalAfter("1@1 2@2");
    List<Path> before = checkpoints();
    try (Engine engine = Millrace.newEngine(options())) {
      deploy(engine);
      Rig.send(engine, "s", "4@3");
      Files.createSymbolicLink(directory.resolve("state/next.tmp"), Path.of("/dev/full"));

      assertThatThrownBy(engine::checkpoint)
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll("cannot write a checkpoint in", "No space left");
      assertThat(checkpoints()).isEqualTo(before);
    }
    assertThat(totalAfter("8@4")).isEqualTo(7L);
  }

  @Test
  void stateThatNothingHasTakenLastsUntilTheFirstRow() throws IOException {
    totalAfter("1@1 2@2");
    try (Engine engine = Millrace.newEngine(options())) {
      engine.attach("mine", () -> new byte[] {7});
      engine.deploy(Millrace.compile(STREAM));
      engine.checkpoint();
    }
    try (Engine engine = Millrace.newEngine(options())) {
      assertThat(engine.attachment("mine").orElseThrow()).containsExactly(7);
      assertThat(engine.preview(Millrace.compile(STREAM + ";" + TOTAL), new Bindings()))
          .map(StateChange::toString)
          .containsExactly("s: kept", "total: kept");
      engine.deploy(Millrace.compile(STREAM));
      Rig.send(engine, "s", "4@3");
    }
    assertThat(warnings)
        .containsExactly("query total is no longer deployed, so its state is dropped");
    assertThat(totalAfter("8@4 0@5")).isEqualTo(8L);
  }

  @Test
  void noCheckpointFollowsTheFailureOfAQuery() throws IOException {
    Program program = Millrace.compile(STREAM + "; SELECT k, v FROM s [RANGE 1 DAY]");
    try (Engine engine = Millrace.newEngine(options().stateLimit(20_000))) {
      engine.deploy(program);
      Rig.send(engine, "s", "1@1");
      engine.checkpoint();
      assertThatThrownBy(
              () -> IntStream.range(2, 5000).forEach(i -> Rig.send(engine, "s", i + "@" + i)))
          .isInstanceOf(QueryFailedException.class);
      assertThatThrownBy(engine::checkpoint).hasMessageContaining("query q1 has failed");
    }
    try (Engine engine = Millrace.newEngine(options())) {
      assertThat(engine.deploy(program).account().streams().get(0).read()).isEqualTo(1);
    }
  }

  @Test
  void aStreamThatJavaRegistersKeepsItsWatermark() {
    for (int second : new int[] {5, 4}) {
      List<Rejection> late = new ArrayList<>();
      try (Engine engine = Millrace.newEngine(options().onRejection(late::add))) {
        Input<Map<String, ?>> input =
            engine.registerStream(
                "s", List.of(Column.of("ts", Type.TIMESTAMP)), EventTime.timeBy("ts"));
        engine.query("SELECT COUNT(*) AS n FROM s [ROWS 2]");
        input.send(Map.of("ts", Instant.ofEpochSecond(second)));
      }
      assertThat(late).hasSize(5 - second);
    }
  }

  /** A user's aggregate that can be saved. */
  public static final class Product implements Persistent {
    private long product = 1;

    public void add(long x) {
      product *= x;
    }

    public long result() {
      return product;
    }

    @Override
    public void save(DataOutput out) throws IOException {
      out.writeLong(product);
    }

    @Override
    public void restore(DataInput in) throws IOException {
      product = in.readLong();
    }
  }

  @Test
  void aUsersAggregateIsSavedOrElseRefusedAtOnce() throws IOException {
    String text = STREAM + "; CREATE AGGREGATE mine AS JAVA '%s'; SELECT mine(v) AS v FROM s";
    try (Rig before = new Rig(text.formatted(Product.class.getName()))) {
      before.send("2@1 3@2");
      try (Rig after = new Rig(before.checkpoint(), text.formatted(Product.class.getName()))) {
        after.send("5@3 1@4");
        assertThat(after.deployment.query("q1").snapshot(Row.class).get(0).get(0)).isEqualTo(30L);
      }
    }
    try (Engine engine = Millrace.newEngine(options())) {
      Program program = Millrace.compile(text.formatted(UserCode.Squares.class.getName()));
      assertThatThrownBy(() -> engine.deploy(program))
          .isInstanceOf(DeploymentException.class)
          .hasMessageContainingAll("Squares", "Persistent");
    }
  }
}
