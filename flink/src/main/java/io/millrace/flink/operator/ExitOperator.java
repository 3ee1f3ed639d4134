package io.millrace.flink.operator;

import io.millrace.flink.shuffle.Batch;
import io.millrace.runtime.row.Rows;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Turns batches of results into one record a row, with the row's time as its timestamp. */
@SuppressWarnings("NullAway.Init") // Flink calls open before all else
public final class ExitOperator<T> extends AbstractStreamOperator<T>
    implements OneInputStreamOperator<Batch, T> {
  /** Makes a record from a row of one of the queries. */
  public interface Conversion<T> {
    T apply(int query, long time, int sign, Rows rows, int slot) throws IOException;
  }

  /** Makes the conversion of each task. */
  public interface Recipe<T> extends Serializable {
    Conversion<T> make();
  }

  private static final long serialVersionUID = 1;

  private final Recipe<T> recipe;
  private transient Conversion<T> conversion;

  public ExitOperator(Recipe<T> recipe) {
    this.recipe = recipe;
  }

  @Override
  public void open() {
    conversion = recipe.make();
  }

  @Override
  public void processElement(StreamRecord<Batch> element) throws IOException {
    Batch batch = element.getValue();
    for (int slot = 0; slot < batch.size(); slot++) {
      long time = batch.time(slot);
      T value = conversion.apply(batch.input, time, batch.sign(slot), batch.rows, slot);
      output.collect(element.replace(value, Clocks.millis(time)));
    }
  }
}
