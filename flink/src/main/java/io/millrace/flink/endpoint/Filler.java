package io.millrace.flink.endpoint;

import io.millrace.api.Rejection;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.shuffle.Batch;
import io.millrace.runtime.engine.Packer;
import io.millrace.runtime.row.Rows;
import java.util.ArrayList;
import java.util.List;

/** Puts what a connector reads into batches. */
class Filler extends Packer {
  private static final int MAX_ROWS = 1024;
  private static final long MAX_BYTES = 1 << 20;

  private final Blueprint blueprint;
  private final int capacity;
  private final List<Rejection> rejections = new ArrayList<>();
  private final List<String> parts = new ArrayList<>();
  private Batch batch;
  private long bytes;

  /** Takes the number of rows that a batch is likely to have. */
  Filler(Blueprint blueprint, String stream, int capacity) {
    super(blueprint.program(), blueprint.parameters, blueprint.provenance(stream));
    this.blueprint = blueprint;
    this.capacity = capacity;
    batch = new Batch(0, 0, shape(), capacity);
  }

  @Override
  protected void packed(long time, Rows rows, long textBytes) {
    batch.add(time, 0, 1, rows, 0);
    bytes += textBytes;
  }

  @Override
  protected void refused(Rejection rejection) {
    rejections.add(rejection);
    bytes += rejection.raw().length();
  }

  @Override
  protected void named(String part) {
    parts.add(part);
  }

  @Override
  public void warn(String message) {
    blueprint.warnings.warn(source() + ": " + message);
  }

  @Override
  public void idle() {}

  /** The rows in hand, good and bad. */
  final int count() {
    return batch.size() + rejections.size();
  }

  final boolean isFull() {
    return count() >= MAX_ROWS || bytes > MAX_BYTES;
  }

  final Batch take() {
    Batch full = batch;
    full.rejections = List.copyOf(rejections);
    full.parts = List.copyOf(parts);
    batch = new Batch(0, 0, shape(), capacity);
    rejections.clear();
    parts.clear();
    bytes = 0;
    return full;
  }
}
