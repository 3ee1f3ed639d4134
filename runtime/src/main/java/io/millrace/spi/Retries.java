package io.millrace.spi;

import io.millrace.api.Endpoint;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * Tries a delivery again, a bounded number of times, with waits that double. It reads the options
 * {@code retries} and {@code retry_delay}. The caller's thread waits, and so the inputs do.
 */
public final class Retries {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  /** One try. It throws {@link Setback} if another may do better. */
  public interface Attempt {
    void run() throws IOException;
  }

  /** A failure that may pass, such as a server that is busy or out of reach. */
  public static final class Setback extends IOException {
    private static final long serialVersionUID = 1;

    private final Duration leastWait;

    /** Takes a cause that is fit to show. */
    public Setback(String cause) {
      this(cause, Duration.ZERO);
    }

    /** Also takes the time for which the server has asked to be left alone. */
    public Setback(String cause, Duration leastWait) {
      super(cause);
      this.leastWait = leastWait;
    }
  }

  private final Endpoint endpoint;
  private final Consumer<String> warnings;
  private final int retries;
  private final Duration firstWait;

  /** By default it tries six times, over about 15 seconds. */
  public Retries(EndpointOptions options, SinkRequest request) {
    warnings = request.warnings();
    endpoint = options.endpoint();
    retries = options.number("retries", 5, 0, 1_000_000);
    firstWait = options.duration("retry_delay", Duration.ofMillis(500));
  }

  /**
   * Returns once so many rows are delivered. A run that is being stopped still makes one attempt.
   *
   * @throws IOException that says how many rows were not delivered, where to, and why
   */
  public void deliver(int rows, Attempt attempt) throws IOException {
    Duration longest = Collections.max(List.of(LONGEST_WAIT, firstWait));
    Duration wait = firstWait;
    for (int tries = 1; ; tries++) {
      try {
        attempt.run();
        return;
      } catch (Setback e) {
        if (tries > retries) {
          throw failure(rows, e.getMessage() + (tries > 1 ? " (tried " + tries + " times)" : ""));
        } else if (e.leastWait.compareTo(longest) > 0) {
          throw failure(
              rows,
              "%s, and asks for a wait of %d seconds, which is longer than retry_delay allows"
                  .formatted(e.getMessage(), e.leastWait.toSeconds()));
        } else if (tries == 1) {
          warnings.accept(failure(rows, e.getMessage() + "; trying again").getMessage());
        }
        sleep(Math.max(e.leastWait.toMillis(), jittered(wait)), rows, e);
        wait = Collections.min(List.of(wait.multipliedBy(2), longest));
      } catch (IOException e) {
        throw failure(rows, String.valueOf(e.getMessage()));
      }
    }
  }

  /** So that the clients of a server that comes back do not all call at once. */
  private static long jittered(Duration wait) {
    return Math.round(wait.toMillis() * ThreadLocalRandom.current().nextDouble(0.9, 1.1));
  }

  private void sleep(long millis, int rows, Setback setback) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(
          failure(rows, setback.getMessage() + ", and the run was stopped").getMessage());
    }
  }

  private IOException failure(int rows, String cause) {
    String what = rows == 0 ? "rows" : rows == 1 ? "a row" : rows + " rows";
    return new IOException("cannot deliver " + what + " to " + endpoint + ": " + cause);
  }
}
