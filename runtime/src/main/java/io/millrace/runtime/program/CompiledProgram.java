package io.millrace.runtime.program;

import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.api.Diagnostic;
import io.millrace.api.Program;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.value.ValueException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A manifest and its classes. They have a class loader of their own, and unload with it. */
public final class CompiledProgram implements Program {
  private final Manifest manifest;
  private final Map<String, byte[]> classes;
  private final Path directory;
  private final ClassLoader loader;

  /** Users' functions are found through the thread's context class loader. */
  public CompiledProgram(Manifest manifest, Map<String, byte[]> classes, Path directory) {
    this.manifest = manifest;
    this.classes = Collections.unmodifiableMap(new TreeMap<>(classes));
    this.directory = directory;
    loader = new Loader(this.classes, Thread.currentThread().getContextClassLoader());
  }

  private static final class Loader extends ClassLoader {
    private final Map<String, byte[]> classes;

    Loader(Map<String, byte[]> classes, ClassLoader users) {
      super(users);
      this.classes = classes;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      byte[] bytes = classes.get(name);
      if (bytes != null) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
      }
      return name.startsWith("io.millrace.runtime.") || name.startsWith("io.millrace.api.")
          ? Class.forName(name, false, Loader.class.getClassLoader())
          : super.loadClass(name, resolve);
    }
  }

  public Manifest manifest() {
    return manifest;
  }

  /** The generated classes, by binary name. */
  public Map<String, byte[]> classes() {
    return classes;
  }

  /** What relative addresses are relative to. */
  public Path directory() {
    return directory;
  }

  public Stage newStage(QueryDefinition query, Stage.Context context) {
    try {
      return loader
          .loadClass(query.stageClass())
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
