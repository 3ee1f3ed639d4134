package io.millrace.runtime.function.aggregate;

import io.millrace.api.Persistent;
import io.millrace.runtime.function.Sized;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** An accumulator whose state is all in its parts. */
abstract class Composite implements Persistent, Sized {
  private final List<Persistent> parts = new ArrayList<>(2);

  final <P extends Persistent & Sized> P part(P part) {
    parts.add(part);
    return part;
  }

  @Override
  public long estimatedBytes() {
    long bytes = 80;
    for (int i = 0; i < parts.size(); i++) {
      bytes += ((Sized) parts.get(i)).estimatedBytes();
    }
    return bytes;
  }

  @Override
  public void save(DataOutput out) throws IOException {
    for (Persistent part : parts) {
      part.save(out);
    }
  }

  @Override
  public void restore(DataInput in) throws IOException {
    for (Persistent part : parts) {
      part.restore(in);
    }
  }
}
