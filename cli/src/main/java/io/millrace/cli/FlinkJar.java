package io.millrace.cli;

import io.millrace.api.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/**
 * Writes a jar for {@code flink run}: a program's jar with a main class, and with the jars that it
 * needs under {@code lib/}, where Flink looks for them. They are only copied, and never loaded
 * here.
 */
final class FlinkJar {
  private static final String MAIN_CLASS = "io.millrace.flink.launch.JobMain";

  /** Names the folder of the jars that every job needs. */
  private static final String LIBRARIES = "cql.flink.libraries";

  private FlinkJar() {}

  /** Takes the jars and directories of users' functions. */
  static void write(Program program, List<Path> users, Path jar) throws IOException {
    List<Path> libraries = new ArrayList<>(libraries());
    libraries.addAll(users);
    program.writeJar(jar);
    try (FileSystem entries = FileSystems.newFileSystem(jar, Map.of("noCompression", true))) {
      Manifest manifest = new Manifest();
      manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
      manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, MAIN_CLASS);
      try (OutputStream out = Files.newOutputStream(entries.getPath(JarFile.MANIFEST_NAME))) {
        manifest.write(out);
      }
      Path folder = Files.createDirectory(entries.getPath("lib"));
      for (int i = 0; i < libraries.size(); i++) {
        String name = String.valueOf(libraries.get(i).getFileName()).replaceFirst("\\.jar$", "");
        add(libraries.get(i), folder.resolve(i + "-" + name + ".jar"));
      }
    }
  }

  private static List<Path> libraries() throws IOException {
    String folder = System.getProperty(LIBRARIES);
    if (folder == null || !Files.isDirectory(Path.of(folder))) {
      throw new UsageException(
          "--target flink needs the jars of lib/flink; name their folder with -D" + LIBRARIES);
    }
    try (Stream<Path> jars = Files.list(Path.of(folder))) {
      return jars.sorted().toList();
    }
  }

  private static void add(Path library, Path entry) throws IOException {
    if (!Files.isDirectory(library)) {
      Files.copy(library, entry);
      return;
    }
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(entry));
        Stream<Path> files = Files.walk(library)) {
      for (Path file : files.filter(FlinkJar::isCode).sorted().toList()) {
        out.putNextEntry(new JarEntry(library.toUri().relativize(file.toUri()).getPath()));
        Files.copy(file, out);
      }
    }
  }

  /** A directory such as {@code .} also holds data and secrets, which are not to be shipped. */
  private static boolean isCode(Path file) {
    return file.toString().endsWith(".class") && Files.isRegularFile(file);
  }
}
