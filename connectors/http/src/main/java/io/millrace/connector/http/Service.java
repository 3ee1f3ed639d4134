package io.millrace.connector.http;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.Reach;
import io.millrace.spi.Retries.Setback;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The service that requests go to. A redirect is not followed, so they reach no other; and the body
 * of an answer is never shown, since it may repeat a secret.
 */
final class Service {
  private static final String HEADER = "header.";
  private static final Set<Integer> MAY_PASS = Set.of(408, 425, 429, 500, 502, 503, 504);

  private final EndpointOptions options;
  private final HttpRequest.Builder blank;
  private final String method;
  private final Duration timeout;
  private final HttpClient client;

  Service(EndpointOptions options, String contentType) {
    this.options = options;
    method = options.choice("method", "post", "put", "patch").toUpperCase(Locale.ROOT);
    timeout = options.duration("timeout", Duration.ofSeconds(10));
    URI address = address(options.endpoint());
    URI target = parse(address + options.text("path", ""));
    if (target == null || !origin(target).equals(origin(address))) {
      throw options.wrong("path", "the rest of the URL, such as '/hooks/abc' or '?key=abc'");
    }
    blank = HttpRequest.newBuilder(target);
    setHeader("content_type", "Content-Type", contentType);
    options
        .endpoint()
        .options()
        .forEach((name, value) -> {
          if (name.equals(HEADER + "content-type")) {
            throw options.wrong(name, "left out; give the option content_type");
          } else if (name.startsWith(HEADER)) {
            setHeader(name, name.substring(HEADER.length()), value);
          }
        });
    // Otherwise a plain request asks for an upgrade to HTTP/2, which some servers refuse.
    client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(timeout)
            .build();
  }

  static URI address(Endpoint endpoint) {
    URI address = parse(endpoint.address());
    if (address == null) {
      throw new DeploymentException(
          endpoint
              + " is not a URL such as 'https://example.org/hook'; a password or a variable goes"
              + " in an option, such as \"header.Authorization\" or path");
    }
    return address;
  }

  private static @Nullable URI parse(String text) {
    try {
      URI uri = new URI(text);
      boolean fits =
          String.valueOf(uri.getScheme()).matches("(?i)https?")
              && uri.getHost() != null
              && uri.getPort() <= 0xFFFF
              && uri.getUserInfo() == null;
      return fits ? uri : null;
    } catch (URISyntaxException e) {
      return null;
    }
  }

  static Reach origin(URI uri) {
    int usualPort = uri.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    return Reach.server(
        uri.getScheme(), uri.getHost(), uri.getPort() < 0 ? usualPort : uri.getPort());
  }

  private void setHeader(String option, String name, String value) {
    try {
      blank.setHeader(name, value);
    } catch (IllegalArgumentException e) {
      throw options.wrong(option, "one line of Latin text, for a header that a client may set");
    }
  }

  /** Each try of a request has the same key, by which a service can tell a repeat. */
  HttpRequest request(String body) {
    return blank
        .copy()
        .setHeader("Idempotency-Key", UUID.randomUUID().toString())
        .method(method, HttpRequest.BodyPublishers.ofString(body))
        .build();
  }

  void send(HttpRequest request) throws IOException {
    HttpResponse<Void> answer = exchange(request);
    int status = answer.statusCode();
    String cause = "it answered with status " + status;
    if (MAY_PASS.contains(status)) {
      throw new Setback(
          cause,
          answer.headers().firstValue("Retry-After").map(Service::waitOf).orElse(Duration.ZERO));
    } else if (status / 100 != 2) {
      throw new IOException(cause + (status / 100 == 3 ? ", and redirects are not followed" : ""));
    }
  }

  /** The client's own time-out ends with the headers of the answer; this one covers its body. */
  private HttpResponse<Void> exchange(HttpRequest request) throws Setback {
    CompletableFuture<HttpResponse<Void>> answer =
        client.sendAsync(request, HttpResponse.BodyHandlers.discarding());
    try {
      return answer.copy().orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      answer.cancel(true);
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      if (cause instanceof TimeoutException) {
        throw new Setback("it did not answer in time");
      }
      throw new Setback(
          cause instanceof ConnectException
              ? "it cannot be reached"
              : options.hide(cause.getMessage()));
    }
  }

  /** Reads {@code Retry-After}: seconds, or a date. */
  private static Duration waitOf(String header) {
    try {
      return header.matches("\\d{1,15}")
          ? Duration.ofSeconds(Long.parseLong(header))
          : Duration.between(Instant.now(), RFC_1123_DATE_TIME.parse(header, Instant::from));
    } catch (DateTimeException e) {
      return Duration.ZERO;
    }
  }
}
