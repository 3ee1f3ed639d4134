package io.millrace.spi;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The environment variables that declared options name, as <code>${NAME}</code>. */
public final class Variables {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  private Variables() {}

  static List<String> namesIn(Endpoint declared) {
    return declared.options().values().stream()
        .flatMap(option -> VARIABLE.matcher(option).results())
        .map(variable -> variable.group(1))
        .sorted()
        .toList();
  }

  /** Puts in their values. The engine has done so in every request that a connector gets. */
  public static String expand(String option) {
    return VARIABLE
        .matcher(option)
        .replaceAll(variable -> {
          String value = System.getenv(variable.group(1));
          if (value == null) {
            throw new DeploymentException(
                "the environment variable " + variable.group(1) + " is not set");
          }
          return Matcher.quoteReplacement(value);
        });
  }
}
