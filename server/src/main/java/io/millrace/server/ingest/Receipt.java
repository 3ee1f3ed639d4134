package io.millrace.server.ingest;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.millrace.api.Rejection;
import io.millrace.runtime.engine.BulkInput;
import io.millrace.server.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What became of the rows of one request.
 *
 * @param unlisted the rejected rows that the list has no room for
 * @param dropped late rows under {@code ON LATE DROP}
 * @param error what failed while the rows were taken, such as an output
 */
record Receipt(
    long accepted,
    List<Rejected> rejected,
    @JsonInclude(NON_DEFAULT) long unlisted,
    @JsonInclude(NON_DEFAULT) long dropped,
    @JsonInclude(NON_EMPTY) List<String> warnings,
    @JsonInclude(NON_EMPTY) @Nullable String error) {
  private static final int MAX_LISTED = 10_000;
  private static final Pattern ADVICE =
      Pattern.compile("; (if |name the file|double a quote)[^;]* WITH \\(.*");

  /** The position counts the rows of the body, from 1. */
  record Rejected(long position, long line, String reason, String detail) {}

  /** A body has no options, so a reader's advice to add one to the file is left out. */
  static String withoutOptions(String message) {
    return ADVICE.matcher(message).replaceFirst("");
  }

  /** A receipt as it is sent. */
  record Answer(int status, String json) {}

  Answer answer() {
    return new Answer(error != null ? 500 : rejected.isEmpty() ? 200 : 422, Json.write(this));
  }

  /** Lists no more than so many rejected rows, and no warnings. */
  Receipt abridged(int most) {
    List<Rejected> kept = List.copyOf(rejected.subList(0, Math.min(most, rejected.size())));
    return new Receipt(
        accepted, kept, unlisted + rejected.size() - kept.size(), dropped, List.of(), error);
  }

  /** Makes a receipt as the rows go by. */
  static final class Tally implements BulkInput.Sender {
    private final List<Rejected> rejected = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private long accepted;
    private long unlisted;
    private long dropped;
    private @Nullable String error;

    @Override
    public void accepted() {
      accepted++;
    }

    @Override
    public void rejected(long line, Rejection rejection) {
      if (rejection.isDropped()) {
        dropped++;
      } else if (rejected.size() == MAX_LISTED) {
        unlisted++;
      } else {
        String reason = rejection.reason().name().toLowerCase(Locale.ROOT);
        rejected.add(
            new Rejected(
                accepted + dropped + rejected.size() + 1,
                line,
                reason,
                withoutOptions(rejection.detail())));
      }
    }

    @Override
    public void warned(String message) {
      warnings.add(message);
    }

    void finish() {
      if (accepted + dropped + rejected.size() == 0) {
        warned("the body has no rows");
      }
    }

    void failed(String cause) {
      error = cause;
    }

    Receipt receipt() {
      return new Receipt(accepted, rejected, unlisted, dropped, warnings, error);
    }
  }
}
