package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a file of statements whole. */
public final class ScriptFile {
  private static final int MAX_BYTES = 64 << 20;

  private ScriptFile() {}

  /** Throws IOException, with a message for users, unless the file is UTF-8 of a sane size. */
  public static String read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("it is larger than " + (MAX_BYTES >> 20) + " MiB");
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (IOException e) {
      throw new IOException(FileFaults.cannot("read", FileFaults.name(file), e), e);
    }
  }
}
