package io.millrace.runtime.program;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.value.RecordCodec;
import java.io.BufferedInputStream;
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
import java.util.zip.ZipException;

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

  private static final String MANIFEST = "META-INF/millrace/program";
  private static final String PIECES = "META-INF/millrace/pieces";
  private static final String CLASS = ".class";

  private ProgramJar() {}

  /** The program's directory is kept relative to the jar, so that the two can move together. */
  static void write(CompiledProgram program, Path jar) throws IOException {
    Path directory = folderOf(jar).relativize(program.directory().toAbsolutePath().normalize());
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
    Files.write(jar, bytes.toByteArray());
  }

  /** With a fixed date, the same text gives the same bytes. */
  private static void begin(JarOutputStream entries, String name) throws IOException {
    JarEntry entry = new JarEntry(name);
    entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
    entries.putNextEntry(entry);
  }

  public static CompiledProgram read(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      JarEntry manifest = file.getJarEntry(MANIFEST);
      if (manifest == null) {
        throw new DeploymentException(jar + " was not written by `cql compile`");
      }
      DataInputStream in =
          new DataInputStream(new BufferedInputStream(file.getInputStream(manifest)));
      int format = in.readInt();
      String version = format < FIRST_WITH_VERSION ? "unreleased" : in.readUTF();
      if (format != FORMAT || !version.equals(VERSION)) {
        throw new DeploymentException(
            "%s was compiled for another version of Millrace, %s (jar format %d), and this is %s (jar format %d); compile it again"
                .formatted(jar, Printable.escape(version), format, VERSION, FORMAT));
      }
      Path directory = folderOf(jar).resolve(in.readUTF()).normalize();
      Map<String, byte[]> classes = new HashMap<>();
      for (JarEntry entry : Collections.list(file.entries())) {
        String name = entry.getName();
        if (name.endsWith(CLASS)) {
          classes.put(
              name.substring(0, name.length() - CLASS.length()).replace('/', '.'),
              file.getInputStream(entry).readAllBytes());
        }
      }
      byte[] pieces = file.getInputStream(file.getJarEntry(PIECES)).readAllBytes();
      return new CompiledProgram(
          RecordCodec.read(in, Manifest.class), classes, () -> readCuts(pieces), directory);
    } catch (ZipException e) {
      throw new DeploymentException(jar + " is not a jar, or is damaged: " + e.getMessage());
    }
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
