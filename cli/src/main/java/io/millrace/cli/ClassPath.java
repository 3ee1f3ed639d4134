package io.millrace.cli;

import io.millrace.connector.file.FileFaults;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The option {@code --classpath}. */
final class ClassPath {
  @Option(
      names = "--classpath",
      paramLabel = "PATH",
      description = "Jars and directories with your Java functions, separated as for java.")
  private List<String> paths = List.of();

  /** Runs a command with the classes in the thread's context class loader. */
  int around(Callable<Integer> command) throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(urls(), before)) {
      thread.setContextClassLoader(loader);
      return command.call();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  List<Path> paths() {
    return paths.stream().flatMap(ClassPath::entries).map(Path::of).toList();
  }

  private URL[] urls() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path path : paths()) {
      if (!Files.exists(path)) {
        throw new UsageException("--classpath: there is no " + FileFaults.name(path));
      }
      urls.add(path.toUri().toURL());
    }
    return urls.toArray(URL[]::new);
  }

  private static Stream<String> entries(String path) {
    return Stream.of(path.split(File.pathSeparator));
  }
}
