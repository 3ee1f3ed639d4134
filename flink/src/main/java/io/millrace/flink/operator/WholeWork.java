package io.millrace.flink.operator;

import io.millrace.api.Account;
import io.millrace.api.Bindings;
import io.millrace.api.EngineOptions;
import io.millrace.api.Rejection;
import io.millrace.runtime.engine.Outpost;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whole queries on an engine of their own, which can run any query. */
public final class WholeWork implements Work {
  /**
   * Queries that read the same streams. Outputs and inputs are numbered as these lists.
   *
   * @param inOrder whether the rows of streams with event time come in time order
   */
  public record Of(List<String> queries, List<String> streams, boolean inOrder) implements Recipe {
    @Override
    public Work make(Host host, @Nullable DataInputStream saved) throws IOException {
      return new WholeWork(this, host, saved);
    }
  }

  private final Blueprint blueprint;
  private final Outpost outpost;
  private final Stage.Outlet[] inputs;
  private long greatest = Ticks.DAWN;

  private WholeWork(Of recipe, Host host, @Nullable DataInputStream saved) throws IOException {
    blueprint = host.blueprint();
    Bindings bindings = new Bindings();
    blueprint.parameters.forEach(bindings::parameter);
    recipe.queries.forEach(bindings::only);
    EngineOptions options =
        new EngineOptions().onRejection(host.rejections()).onWarning(blueprint.warnings::warn);
    outpost = new Outpost(blueprint.program(), bindings, recipe.inOrder, options, saved);
    inputs =
        recipe.streams.stream()
            .map(stream -> outpost.input(blueprint.provenance(stream)))
            .toArray(Stage.Outlet[]::new);
    for (int i = 0; i < recipe.queries.size(); i++) {
      int output = i;
      outpost.subscribe(
          recipe.queries.get(i),
          (time, sign, rows, slot) -> host.results().accept(output, time, 0, sign, rows, slot));
    }
  }

  @Override
  public void accept(int input, long time, long order, int sign, Rows rows, int slot) {
    inputs[input].accept(time, sign, rows, slot);
  }

  @Override
  public void advance(long watermark) {
    outpost.advance(watermark);
  }

  @Override
  public long watermark(long ofInputs) {
    return outpost.watermark();
  }

  @Override
  public void tick() {
    outpost.tick();
  }

  @Override
  public void hear(Rejection rejection) {
    outpost.hear(rejection);
  }

  @Override
  public void stopAt(long time) {
    greatest = time;
  }

  @Override
  public void end() {
    outpost.end(greatest, blueprint.until, blueprint.ending);
  }

  @Override
  public Account account() {
    Account all = outpost.account();
    return new Account(List.of(), all.views(), all.queries());
  }

  @Override
  public void save(DataOutputStream out) throws IOException {
    outpost.save(out);
  }
}
