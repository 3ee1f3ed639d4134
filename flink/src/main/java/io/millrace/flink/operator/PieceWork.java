package io.millrace.flink.operator;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Account;
import io.millrace.runtime.checkpoint.CheckpointFormat;
import io.millrace.runtime.engine.Parameters;
import io.millrace.runtime.engine.Provenance;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.program.Piece;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.shard.Shard;
import io.millrace.runtime.value.Ticks;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One shard of one piece of a query's plan. */
public final class PieceWork implements Work {
  /** The piece at that place among the query's. */
  public record Of(String query, int piece) implements Recipe {
    @Override
    public Work make(Host host, @Nullable DataInputStream saved) throws IOException {
      return new PieceWork(this, host, saved);
    }
  }

  private final Host host;
  private final QueryDefinition query;
  private final boolean isLast;
  private final Shard shard;

  /** Null for the rows of a piece. */
  private final @Nullable Provenance[] streams;

  private final boolean[] isTimeless;
  private long watermark = Ticks.DAWN;
  private long written;
  private long failed;

  private PieceWork(Of recipe, Host host, @Nullable DataInputStream saved) throws IOException {
    this.host = host;
    Blueprint blueprint = host.blueprint();
    query = blueprint.query(recipe.query);
    List<Piece> pieces = blueprint.pieces(recipe.query);
    Piece piece = pieces.get(recipe.piece);
    isLast = recipe.piece == pieces.size() - 1;
    streams = new Provenance[piece.inputs().size()];
    isTimeless = new boolean[streams.length];
    for (int i = 0; i < streams.length; i++) {
      String stream = piece.inputs().get(i).stream();
      streams[i] = stream == null ? null : blueprint.provenance(stream);
      isTimeless[i] = stream != null && piece.inputs().get(i).isTimeless();
    }
    shard =
        new Shard(
            blueprint.program(),
            query,
            piece,
            Parameters.bind(query, blueprint.parameters),
            host.memory(),
            this::give,
            this::report,
            (input, rows, slot) -> requireNonNull(streams[input]).placeOf(rows, slot));
    if (saved != null) {
      watermark = saved.readLong();
      written = saved.readLong();
      failed = saved.readLong();
      shard.state.restore(CheckpointFormat.read(saved).getFirst());
    }
  }

  private void give(long time, long order, int sign, Rows rows, int slot) {
    written++;
    host.results().accept(0, time, order, sign, rows, slot);
  }

  private void report(Failures.Failure failure) {
    failed++;
    String source = host.blueprint().origin(query.inputs().getFirst()).name();
    host.rejections().accept(Provenance.rejectionOf(failure, query.name(), source));
  }

  @Override
  public void accept(int input, long time, long order, int sign, Rows rows, int slot) {
    if (isTimeless[input]) {
      shard.push(input, watermark, order, sign, rows, slot);
    } else if (time < watermark) {
      acceptLate(input, time, order, sign, rows, slot);
    } else {
      if (shard.takesAhead(input)) {
        shard.advance(time);
      }
      shard.push(input, time, order, sign, rows, slot);
    }
  }

  /**
   * The row of a producer that time has left behind while it was idle. A relation has taken its
   * change already, so that must go in.
   */
  private void acceptLate(int input, long time, long order, int sign, Rows rows, int slot) {
    Provenance stream = requireNonNull(streams[input]);
    if (stream.definition().kind() != StreamDefinition.Kind.STREAM
        || stream.admitsLate(time, watermark, rows, slot, host.rejections())) {
      shard.push(input, watermark, order, sign, rows, slot);
    }
  }

  @Override
  public void advance(long time) {
    if (query.needsOrder()) {
      watermark = time;
      shard.advance(time);
    }
  }

  @Override
  public void stopAt(long greatest) {
    shard.stopAt(Math.max(greatest, host.blueprint().until));
  }

  @Override
  public void end() {
    shard.end(host.blueprint().ending);
  }

  @Override
  public Account account() {
    long left = shard.stage.deadlinesLeft();
    return new Account(
        List.of(),
        List.of(),
        List.of(new Account.QueryCounts(query.name(), isLast ? written : 0, failed, left)));
  }

  @Override
  public void prepareToSave() {
    shard.state.flushPartials();
  }

  @Override
  public void save(DataOutputStream out) throws IOException {
    out.writeLong(watermark);
    out.writeLong(written);
    out.writeLong(failed);
    CheckpointFormat.write(List.of(shard.state.section()), out);
  }
}
