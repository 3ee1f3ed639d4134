package io.millrace.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs continuous queries over streams. An engine is safe to call from many threads, unless {@link
 * EngineOptions#threadConfined()} says otherwise. Names of streams and queries ignore case.
 */
public interface Engine extends AutoCloseable {
  /** Adds a stream with event time, whose columns are a record's components or a bean's getters. */
  <T> Input<T> registerStream(String name, Class<T> type, EventTime time);

  /** Adds a stream of records or beans that are stamped on arrival. */
  <T> Input<T> registerStream(String name, Class<T> type);

  /** Adds a stream of maps with event time. A missing key is NULL. */
  Input<Map<String, ?>> registerStream(String name, List<Column> columns, EventTime time);

  /** Adds a stream of maps that are stamped on arrival. */
  Input<Map<String, ?>> registerStream(String name, List<Column> columns);

  /**
   * An input for a stream that exists, such as one a program declared. It takes records, beans,
   * {@code Object[]}s with a value for each column, or {@link ColumnBatch}es.
   */
  <T> Input<T> input(String stream, Class<T> type);

  /** An input of maps for a stream that exists. */
  Input<Map<String, ?>> input(String stream);

  /**
   * An input of JSON objects for a stream that exists. Each is read like a record of a JSON file.
   *
   * @throws IllegalStateException if the file connector is not on the class path
   */
  Input<String> jsonInput(String stream);

  /** A new writer of rows for a stream that exists. */
  RowWriter writer(String stream);

  /**
   * Compiles and starts one query. It begins with empty windows.
   *
   * @throws CompileException if the text is wrong
   */
  Query query(String text);

  /** Compiles and starts one query, with values for its {@code :parameters}. */
  Query query(String text, Map<String, ?> parameters);

  /**
   * Compiles a program that may read this engine's streams, views and queries.
   *
   * @throws CompileException if the text is wrong
   */
  Program compile(String text);

  /** Deploys a program that has no parameters, with the inputs and outputs that it declares. */
  Deployment deploy(Program program);

  /**
   * Adds a program's streams, opens its inputs and outputs, and starts its queries: all or nothing.
   *
   * @throws DeploymentException if the program, the bindings and the engine do not fit together
   */
  Deployment deploy(Program program, Bindings bindings);

  /**
   * Moves the windows of streams with processing time up to the clock, and leaves out idle
   * producers. A thread-safe engine also does so by itself, on a timer; a thread-confined one has
   * no timer.
   */
  void tick();

  /** Counters, watermarks and plans of every stream and query. Rows wait while they are read. */
  EngineStatus status();

  /** The last 200 rejections, newest first, whether or not a handler took them. */
  List<RecentRejection> recentRejections();

  /** Ends every stream, and reports what has come in. Sending to them afterwards is an error. */
  void endInput(Ending ending);

  /** As {@link #endInput}, once the clock has run on up to and including that time. */
  void endInputAt(Instant time);

  /**
   * Takes a checkpoint now, in the {@linkplain EngineOptions#stateFolder state folder}. Every row
   * that was sent before the call is safe once it returns.
   *
   * @throws IllegalStateException if there is no state folder, or a listener calls
   */
  void checkpoint() throws IOException;

  /**
   * Writes a checkpoint for the caller to keep. Outputs count it as stored once the stream has been
   * flushed; it is not closed.
   *
   * @throws IllegalStateException if a listener calls, if the engine has a state folder, or if it
   *     has endpoints but not {@link EngineOptions#ownCheckpoints()}
   */
  void checkpoint(OutputStream out) throws IOException;

  /**
   * Reads a checkpoint into an engine that has no streams yet. Streams and queries take their state
   * from it as they are registered and deployed. What is left when the first row comes is dropped,
   * with a warning. An engine that has a state folder does this by itself.
   *
   * @throws IOException if the checkpoint is damaged, or of a later format
   */
  void restore(InputStream in) throws IOException;

  /** What deploying a program would do to the restored state. It changes and opens nothing. */
  List<StateChange> preview(Program program, Bindings bindings);

  /** Saves these bytes under this name in every checkpoint from now on. */
  void attach(String name, Attachment attachment);

  /** The bytes that the restored checkpoint has under this name. */
  Optional<byte[]> attachment(String name);

  /**
   * Runs work of which a checkpoint is to hold all or nothing, such as a deployment and the change
   * of an attachment. Rows go on flowing; only the checkpoints that the engine takes by itself
   * wait.
   */
  void atomically(Runnable work);

  /**
   * Undeploys everything, after a checkpoint if there is a state folder. This is not an end of
   * input: open windows are not reported.
   */
  @Override
  void close();
}
