package io.millrace.connector.mail;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.spi.EndpointOptions;
import java.time.Duration;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server that takes the mail.
 *
 * @param protocol {@code smtp}, or {@code smtps} for TLS from the first byte
 */
record Relay(String protocol, String host, int port) {
  private static final Pattern ADDRESS =
      Pattern.compile("(smtps?)://([\\w.-]+|\\[[\\da-f:]+])(?::(\\d{1,5}))?/?");
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");

  static Relay of(Endpoint endpoint) {
    Matcher address = ADDRESS.matcher(endpoint.address().toLowerCase(Locale.ROOT));
    if (address.matches()) {
      int usualPort = address.group(1).equals("smtps") ? 465 : 587;
      int port = address.group(3) == null ? usualPort : Integer.parseInt(address.group(3));
      if (port <= 0xFFFF) {
        return new Relay(address.group(1), address.group(2), port);
      }
    }
    throw new DeploymentException(
        endpoint
            + " is not an address such as 'smtp://mail.example.org:587'; the user and the password"
            + " go in options");
  }

  /** The settings of Jakarta Mail. Without them it waits for ever, and sends in the clear. */
  Properties settings(EndpointOptions options) {
    boolean leavesInTheClear = protocol.equals("smtp") && !LOOPBACK.matcher(host).matches();
    String startsTls = String.valueOf(options.flag("starttls", leavesInTheClear));
    String timeout = String.valueOf(options.duration("timeout", Duration.ofSeconds(10)).toMillis());
    String prefix = "mail." + protocol + ".";
    Properties settings = new Properties();
    settings.setProperty("mail.transport.protocol", protocol);
    settings.setProperty(prefix + "host", host);
    settings.setProperty(prefix + "port", String.valueOf(port));
    settings.setProperty(prefix + "starttls.enable", startsTls);
    settings.setProperty(prefix + "starttls.required", startsTls);
    settings.setProperty(prefix + "ssl.checkserveridentity", "true");
    settings.setProperty(prefix + "connectiontimeout", timeout);
    settings.setProperty(prefix + "timeout", timeout);
    settings.setProperty(prefix + "writetimeout", timeout);
    settings.setProperty(prefix + "quitwait", "false");
    return settings;
  }
}
