package io.millrace.flink.operator;

import io.millrace.api.Account;
import io.millrace.flink.shuffle.RowTarget;
import io.millrace.runtime.row.Rows;
import java.io.DataOutputStream;
import java.util.List;

/** Passes rows on, so that its station only puts the results of many shards in one order. */
public record Gathering(RowTarget results) implements Work {
  public static final Recipe RECIPE = (host, _) -> new Gathering(host.results());

  @Override
  public void accept(int input, long time, long order, int sign, Rows rows, int slot) {
    results.accept(0, time, order, sign, rows, slot);
  }

  @Override
  public void advance(long watermark) {}

  @Override
  public void stopAt(long greatest) {}

  @Override
  public void end() {}

  @Override
  public Account account() {
    return new Account(List.of(), List.of(), List.of());
  }

  @Override
  public void save(DataOutputStream out) {}
}
