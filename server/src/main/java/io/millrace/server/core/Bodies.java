package io.millrace.server.core;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.UnsupportedMediaTypeResponse;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads the bodies of requests: each within a limit, and all together within a budget. */
public final class Bodies {
  /**
   * So many bytes of each body are outside the budget, so large bodies never hold up small ones.
   */
  private static final int FREE = 1 << 16;

  private static final int LARGEST_AT_ONCE = 4;

  public interface Use {
    void accept(byte[] body) throws IOException;
  }

  private final int limit;
  private final Semaphore budget;

  public Bodies(int limit) {
    this.limit = limit;
    budget = new Semaphore((int) Math.min(Integer.MAX_VALUE, (long) LARGEST_AT_ONCE * limit), true);
  }

  /** The body counts against the budget until its use ends. */
  public void read(Context call, Use use) throws IOException {
    long declared = call.req().getContentLengthLong();
    requireWithinLimit(declared);
    boolean isPacked = isPacked(call);
    int most = declared < 0 || isPacked ? limit : (int) declared;
    int charged = 0;
    try {
      byte[] body;
      try {
        InputStream in =
            isPacked ? new GZIPInputStream(call.bodyInputStream(), FREE) : call.bodyInputStream();
        body = in.readNBytes(Math.min(most, FREE));
        int next = in.read();
        if (next >= 0) {
          Turnstile.await((time, unit) -> budget.tryAcquire(most, time, unit));
          charged = most;
          body = withRest(body, next, in, most, declared >= 0 && !isPacked);
        }
      } catch (ZipException | EOFException e) {
        throw new BadRequestResponse("the body is cut short, or is not gzip as its header says");
      }
      use.accept(body);
    } finally {
      budget.release(charged);
    }
  }

  private byte[] withRest(byte[] start, int next, InputStream in, int most, boolean isExact)
      throws IOException {
    byte[] body = start;
    for (int first = next; first >= 0; first = in.read()) {
      int size = body.length;
      requireWithinLimit(size + 1L);
      body = Arrays.copyOf(body, isExact ? most : (int) Math.min(most, 4L * size));
      body[size++] = (byte) first;
      size += in.readNBytes(body, size, body.length - size);
      if (size < body.length) {
        return Arrays.copyOf(body, size);
      }
    }
    return body;
  }

  private static boolean isPacked(Context call) {
    String encoding = call.header(Header.CONTENT_ENCODING);
    if (encoding != null && !encoding.matches("(?i)gzip|identity")) {
      throw new UnsupportedMediaTypeResponse("the only Content-Encoding that is taken is gzip");
    }
    return "gzip".equalsIgnoreCase(encoding);
  }

  private void requireWithinLimit(long size) {
    if (size > limit) {
      throw new ContentTooLargeResponse(
          String.format(
              Locale.ROOT,
              "the body is larger than %,d bytes, so nothing was taken; send it in parts",
              limit));
    }
  }
}
