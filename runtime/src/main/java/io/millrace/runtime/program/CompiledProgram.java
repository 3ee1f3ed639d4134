package io.millrace.runtime.program;

import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.api.Diagnostic;
import io.millrace.api.Program;
import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Program.StreamInfo;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.value.ValueException;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A manifest and its classes. */
public final class CompiledProgram implements Program {
  private final Manifest manifest;
  private final Classes classes;
  private final Pieces pieces;
  private final Path directory;

  /** Users' functions are found through the thread's context class loader. */
  public CompiledProgram(
      Manifest manifest, Map<String, byte[]> classes, Supplier<Cuts> cuts, Path directory) {
    this(
        manifest,
        new Classes(classes, Thread.currentThread().getContextClassLoader()),
        new Pieces(cuts),
        directory);
  }

  private CompiledProgram(Manifest manifest, Classes classes, Pieces pieces, Path directory) {
    this.manifest = manifest;
    this.pieces = pieces;
    this.classes = classes;
    this.directory = directory;
  }

  /** The same program, on the equal classes that the pool has; if it has none, it gets these. */
  public CompiledProgram sharing(WeakHashMap<Classes, WeakReference<Classes>> pool) {
    Classes shared = pool.computeIfAbsent(classes, WeakReference::new).get();
    return shared == null ? this : new CompiledProgram(manifest, shared, pieces, directory);
  }

  /** The same code, for inputs that are declared in another way, but with the same columns. */
  public CompiledProgram withInputs(UnaryOperator<StreamDefinition> change) {
    List<StreamDefinition> inputs = manifest.inputs();
    Manifest changed =
        new Manifest(
            manifest.streams().stream()
                .map(each -> inputs.contains(each) ? change.apply(each) : each)
                .toList(),
            manifest.queries(),
            manifest.derivations(),
            manifest.declarations(),
            manifest.warnings());
    return new CompiledProgram(changed, classes, pieces, directory);
  }

  public Manifest manifest() {
    return manifest;
  }

  /** The generated classes, by binary name. */
  public Map<String, byte[]> classes() {
    return classes.bytes();
  }

  /** What relative addresses are relative to. */
  public Path directory() {
    return directory;
  }

  /** Each comes after those that it reads, and the last gives the query's result. */
  public List<Piece> pieces(QueryDefinition query) {
    return pieces.of(query, manifest);
  }

  public Cuts cuts() {
    return pieces.cuts();
  }

  public Stage newStage(QueryDefinition query, Stage.Context context) {
    return newStage(query, classes, query.stageClass(), context);
  }

  /** The stage of one of the query's pieces. */
  public Stage newStage(QueryDefinition query, Piece piece, Stage.Context context) {
    boolean isOwn = classes.bytes().containsKey(piece.stageClass());
    return newStage(query, isOwn ? classes : pieces.classes(), piece.stageClass(), context);
  }

  private static Stage newStage(
      QueryDefinition query, Classes classes, String name, Stage.Context context) {
    try {
      return classes
          .load(name)
          .asSubclass(Stage.class)
          .getConstructor(Stage.Context.class)
          .newInstance(context);
    } catch (ReflectiveOperationException | LinkageError e) {
      Throwable cause = e instanceof InvocationTargetException ? requireNonNull(e.getCause()) : e;
      String why = cause instanceof ValueException ? cause.getMessage() : cause.toString();
      DeploymentException refusal =
          new DeploymentException("query " + query.name() + " cannot start: " + why);
      refusal.addSuppressed(cause);
      throw refusal;
    }
  }

  @Override
  public List<StreamInfo> streams() {
    return manifest.inputs().stream()
        .map(stream -> new StreamInfo(stream.name(), stream.sentColumns(), stream.from()))
        .toList();
  }

  @Override
  public List<QueryInfo> queries() {
    return manifest.queries().stream().map(this::describe).toList();
  }

  public QueryInfo describe(QueryDefinition query) {
    List<String> inputs =
        manifest.upstreamOf(query).filter(name -> manifest.feederOf(name).isEmpty()).toList();
    return new QueryInfo(query.name(), query.columns(), query.isChangelog(), inputs, query.into());
  }

  @Override
  public Set<String> parameters() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Stream.concat(
            manifest.queries().stream(), manifest.derivations().stream().map(Derivation::query))
        .forEach(query -> query.parameters().forEach(p -> names.add(p.name())));
    return Collections.unmodifiableSet(names);
  }

  @Override
  public List<Diagnostic> warnings() {
    return manifest.warnings();
  }

  @Override
  public void writeJar(Path jar) throws IOException {
    ProgramJar.write(this, jar);
  }
}
