package io.millrace.benchmarks.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A {@code cql serve} that a benchmark has started, and sends trades to. */
public final class ServerProcess implements AutoCloseable {
  private static final String LISTENING = "listening on ";

  private final String token = UUID.randomUUID().toString();
  private final Process process;
  private final URI address;

  public ServerProcess(List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("CQL_TOKEN", token);
    process = builder.start();
    BufferedReader lines = process.inputReader(UTF_8);
    String first = String.valueOf(lines.readLine());
    if (!first.startsWith(LISTENING)) {
      process.destroy();
      throw new IOException("the server did not start: " + first);
    }
    address = URI.create(first.substring(LISTENING.length()));
    new Thread(() -> lines.lines().forEach(System.err::println)).start();
  }

  /** False if the server says to come back later. Each thread keeps its connection. */
  public boolean post(String path, byte[] body) throws IOException {
    Answer answer = call("POST", path, body);
    if (answer.status != HttpURLConnection.HTTP_OK
        && answer.status != HttpURLConnection.HTTP_UNAVAILABLE) {
      throw answer.fault();
    }
    return answer.status == HttpURLConnection.HTTP_OK;
  }

  /** What the server said. */
  public record Answer(int status, String text) {
    /** The text, unless the call failed. */
    public String require() throws IOException {
      if (status >= HttpURLConnection.HTTP_BAD_REQUEST) {
        throw fault();
      }
      return text;
    }

    IOException fault() {
      return new IOException("the server answered " + status + ": " + text);
    }
  }

  public Answer call(String method, String path, byte[] body) throws IOException {
    HttpURLConnection call = (HttpURLConnection) address.resolve(path).toURL().openConnection();
    call.setRequestMethod(method);
    call.setRequestProperty("Authorization", "Bearer " + token);
    if (body.length > 0) {
      call.setRequestProperty(
          "Content-Type", method.equals("POST") ? "application/x-ndjson" : "text/plain");
      call.setDoOutput(true);
      try (OutputStream out = call.getOutputStream()) {
        out.write(body);
      }
    }
    int status = call.getResponseCode();
    try (InputStream answer =
        status < HttpURLConnection.HTTP_BAD_REQUEST
            ? call.getInputStream()
            : call.getErrorStream()) {
      return new Answer(status, new String(answer.readAllBytes(), UTF_8));
    }
  }

  /** The bytes of its objects that a full collection leaves. */
  long liveHeap() throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram =
        new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.class_histogram").start();
    try (BufferedReader lines = histogram.inputReader(UTF_8)) {
      String total = lines.lines().filter(line -> line.startsWith("Total")).findAny().orElseThrow();
      return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1));
    }
  }

  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().join();
  }
}
