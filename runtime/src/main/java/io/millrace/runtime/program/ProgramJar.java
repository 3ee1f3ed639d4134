package io.millrace.runtime.program;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.value.RecordCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;

/** A program as a jar: its classes, an entry for its pieces, and one for the rest. */
public final class ProgramJar {
  /** Raised whenever the manifest, or anything that generated code calls, changes. */
  private static final int FORMAT = 5;

  /** From this format on, the version follows it. */
  private static final int FIRST_WITH_VERSION = 3;

  /**
   * Generated code calls the runtime's internals, so a jar runs on the version that wrote it alone.
   */
  private static final String VERSION =
      requireNonNullElse(ProgramJar.class.getPackage().getImplementationVersion(), "unreleased");

  public static final String MANIFEST = "META-INF/millrace/program";
  private static final String PIECES = "META-INF/millrace/pieces";
  private static final String CLASS = ".class";

  private ProgramJar() {}

  /** The program's directory is kept relative to the jar, so that the two can move together. */
  static void write(CompiledProgram program, Path jar) throws IOException {
    Path directory = folderOf(jar).relativize(program.directory().toAbsolutePath().normalize());
    Files.write(jar, toBytes(program, directory));
  }

  /** For {@link #fromBytes}, on a machine that has none of the program's files. */
  public static byte[] toBytes(CompiledProgram program) throws IOException {
    return toBytes(program, Path.of(""));
  }

  private static byte[] toBytes(CompiledProgram program, Path directory) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream entries = new JarOutputStream(bytes)) {
      begin(entries, MANIFEST);
      DataOutputStream out = new DataOutputStream(entries);
      out.writeInt(FORMAT);
      out.writeUTF(VERSION);
      out.writeUTF(directory.toString().replace(File.separatorChar, '/'));
      RecordCodec.write(out, program.manifest());
      begin(entries, PIECES);
      RecordCodec.write(out, program.cuts().index());
      Map<String, byte[]> classes = new TreeMap<>(program.classes());
      classes.putAll(program.cuts().classes());
      for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
        begin(entries, entry.getKey().replace('.', '/') + CLASS);
        entries.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }

  /** With a fixed date, the same text gives the same bytes. */
  private static void begin(JarOutputStream entries, String name) throws IOException {
    JarEntry entry = new JarEntry(name);
    entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
    entries.putNextEntry(entry);
  }

  public static CompiledProgram read(Path jar) throws IOException {
    Map<String, byte[]> entries = new HashMap<>();
    try (JarFile file = new JarFile(jar.toFile())) {
      for (JarEntry entry : Collections.list(file.entries())) {
        // A job for Flink holds whole jars too.
        if (!entry.getName().endsWith(".jar")) {
          entries.put(entry.getName(), file.getInputStream(entry).readAllBytes());
        }
      }
    } catch (ZipException e) {
      throw new DeploymentException(jar + " is not a jar, or is damaged: " + e.getMessage());
    }
    return programOf(entries, jar);
  }

  public static CompiledProgram fromBytes(byte[] jar) throws IOException {
    Map<String, byte[]> entries = new HashMap<>();
    try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(jar))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        entries.put(entry.getName(), in.readAllBytes());
      }
    }
    return programOf(entries, Path.of("the program"));
  }

  private static CompiledProgram programOf(Map<String, byte[]> entries, Path jar)
      throws IOException {
    byte[] manifest = entries.get(MANIFEST);
    if (manifest == null) {
      throw new DeploymentException(jar + " was not written by `cql compile`");
    }
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(manifest));
    int format = in.readInt();
    String version = format < FIRST_WITH_VERSION ? "unreleased" : in.readUTF();
    if (format != FORMAT || !version.equals(VERSION)) {
      throw new DeploymentException(
          "%s was compiled for another version of Millrace, %s (jar format %d), and this is %s (jar format %d); compile it again"
              .formatted(jar, Printable.escape(version), format, VERSION, FORMAT));
    }
    Path directory = folderOf(jar).resolve(in.readUTF()).normalize();
    Map<String, byte[]> classes = new HashMap<>();
    entries.forEach((name, code) -> {
      if (name.endsWith(CLASS)) {
        classes.put(name.substring(0, name.length() - CLASS.length()).replace('/', '.'), code);
      }
    });
    byte[] pieces = requireNonNull(entries.get(PIECES));
    return new CompiledProgram(
        RecordCodec.read(in, Manifest.class), classes, () -> readCuts(pieces), directory);
  }

  private static Cuts readCuts(byte[] entry) {
    try {
      return new Cuts(
          RecordCodec.read(new DataInputStream(new ByteArrayInputStream(entry)), Cuts.Index.class),
          Map.of());
    } catch (IOException e) {
      throw new DeploymentException("the program's jar is damaged: " + e.getMessage());
    }
  }

  private static Path folderOf(Path jar) {
    return requireNonNull(jar.toAbsolutePath().normalize().getParent());
  }
}
