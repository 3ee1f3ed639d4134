package io.millrace.spi;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.api.Program.QueryInfo;
import io.millrace.api.Type;
import io.millrace.runtime.text.Printable;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.ValueException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the {@code WITH} options of an endpoint. A wrong one gives a {@link DeploymentException}
 * that names it and never cites its value, which may be secret.
 */
public final class EndpointOptions {
  /** Hiding these would garble codes such as 5.7.1, and protect nothing. */
  private static final Pattern NO_SECRET = Pattern.compile("\\s*|\\d{1,3}|(?i)true|false");

  private final Endpoint endpoint;

  /** Refuses an option that is not known. A known name may hold a {@code *}, for any text. */
  public EndpointOptions(Endpoint endpoint, List<String> known) {
    this.endpoint = endpoint;
    for (String name : new TreeSet<>(endpoint.options().keySet())) {
      if (known.stream().noneMatch(k -> name.matches(Pattern.quote(k).replace("*", "\\E.+\\Q")))) {
        throw new DeploymentException(
            "%s has no option %s; its options are %s"
                .formatted(endpoint, Printable.quote(name), String.join(", ", known)));
      }
    }
  }

  /** The endpoint whose options these are. */
  public Endpoint endpoint() {
    return endpoint;
  }

  /** The value of an option, if it is given. */
  public @Nullable String find(String name) {
    return endpoint.options().get(name);
  }

  /** The value of an option that must be given. */
  public String text(String name) {
    String value = find(name);
    if (value == null) {
      throw new DeploymentException(endpoint + " needs WITH (" + name + " = '...')");
    }
    return value;
  }

  /** The value of an option that may be left out. */
  public String text(String name, String otherwise) {
    return endpoint.options().getOrDefault(name, otherwise);
  }

  /** One of some lower-case words, in any case; the first of them by default. */
  public String choice(String name, String... words) {
    String word = text(name, words[0]).toLowerCase(Locale.ROOT);
    if (!List.of(words).contains(word)) {
      throw wrong(name, "one of " + String.join(", ", words));
    }
    return word;
  }

  /** True or false. */
  public boolean flag(String name, boolean otherwise) {
    return parsed(name, otherwise, Scalars::parseBoolean, "true or false");
  }

  /** A whole number in a range. */
  public int number(String name, int otherwise, int least, int most) {
    String expected = "a whole number from " + least + " to " + most;
    int number = parsed(name, otherwise, Scalars::parseInt, expected);
    if (number < least || number > most) {
      throw wrong(name, expected);
    }
    return number;
  }

  /** A duration such as {@code '5 seconds'}, from a millisecond to a day. */
  public Duration duration(String name, Duration otherwise) {
    String expected = "a duration from '1 ms' to '1 day', such as '5 seconds'";
    Duration duration =
        parsed(
            name,
            otherwise,
            text -> Duration.ofNanos((Long) Texts.parse(Type.INTERVAL, text, ZoneOffset.UTC)),
            expected);
    if (duration.toMillis() < 1 || duration.compareTo(Duration.ofDays(1)) > 0) {
      throw wrong(name, expected);
    }
    return duration;
  }

  private <T> T parsed(String name, T otherwise, Function<String, T> parser, String expected) {
    String value = find(name);
    try {
      return value == null ? otherwise : parser.apply(value);
    } catch (ValueException e) {
      throw wrong(name, expected);
    }
  }

  /**
   * For a sink that cannot take a row back: refuses a changelog without the option of that name.
   */
  public void refuseUnwantedChangelogs(SinkRequest request) {
    boolean isWanted = flag("changelog", false);
    for (QueryInfo query : request.queries()) {
      if (query.isChangelog() && !isWanted) {
        throw new DeploymentException(
            "query %s gives a changelog, and %s cannot take a row back: put the query in"
                    .formatted(query.name(), endpoint)
                + " ISTREAM(...) or RSTREAM(...), or add WITH (changelog = true) to send its + and"
                + " - rows");
      }
    }
  }

  /** The exception for an option whose value is not as expected. */
  public DeploymentException wrong(String name, String expected) {
    return new DeploymentException(
        "the option " + name + " of " + endpoint + " must be " + expected);
  }

  /**
   * The first line of what a library or a server said, made fit to show: each option's value gives
   * way to its name, as in {@code no such user: <user>}.
   */
  public String hide(@Nullable String message) {
    String shown = String.valueOf(message).replace(endpoint.address(), endpoint.shownAddress());
    List<Map.Entry<String, String>> longestFirst =
        endpoint.options().entrySet().stream()
            .filter(option -> !NO_SECRET.matcher(option.getValue()).matches())
            .sorted(Comparator.comparingInt(option -> -option.getValue().length()))
            .toList();
    for (Map.Entry<String, String> option : longestFirst) {
      shown =
          Pattern.compile(
                  "(?iU)(?<!\\p{Alnum})" + Pattern.quote(option.getValue()) + "(?!\\p{Alnum})")
              .matcher(shown)
              .replaceAll(Matcher.quoteReplacement("<" + option.getKey() + ">"));
    }
    return Printable.shorten(shown.strip().lines().findFirst().orElse(""), 300);
  }
}
