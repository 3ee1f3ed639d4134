package io.millrace.server.core;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.http.MethodNotAllowedResponse;
import io.millrace.api.CompileException;
import io.millrace.api.DeploymentException;
import io.millrace.api.Diagnostic;
import io.millrace.api.MillraceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;

/** The one place where a fault becomes a status and a message. */
public final class Faults {
  /** Text names what it may not. */
  public static final class Denied extends MillraceException {
    private static final long serialVersionUID = 1;
    private final transient List<Diagnostic> objections;

    public Denied(List<Diagnostic> objections) {
      super(objections.stream().map(Diagnostic::toString).collect(joining("\n")), null);
      this.objections = objections;
    }
  }

  /** An error or a warning at its place in a text. */
  public record Remark(String severity, int line, int column, int length, String message) {
    public static List<Remark> of(List<Diagnostic> diagnostics) {
      return diagnostics.stream().map(Remark::of).toList();
    }

    private static Remark of(Diagnostic at) {
      String severity = at.severity().name().toLowerCase(Locale.ROOT);
      return new Remark(severity, at.line(), at.column(), at.length(), at.message());
    }
  }

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  record Answer(String error, List<Remark> diagnostics) {}

  private Faults() {}

  public static void addTo(RoutesConfig routes, Log log) {
    routes.exception(HttpResponseException.class, (e, call) -> answer(call, e.getStatus(), e));
    routes.exception(
        MethodNotAllowedResponse.class,
        (e, call) -> {
          String methods = String.join(", ", e.getDetails().values());
          call.header(Header.ALLOW, methods)
              .status(e.getStatus())
              .json(new Answer("this path takes " + methods, List.of()));
        });
    routes.exception(CompileException.class, (e, call) -> answer(call, 400, e, e.diagnostics()));
    routes.exception(DeploymentException.class, (e, call) -> answer(call, 400, e));
    routes.exception(Denied.class, (e, call) -> answer(call, 403, e, e.objections));
    routes.exception(
        Exception.class,
        (e, call) -> {
          log.error(call.method() + " " + call.path() + ": " + describe(e));
          call.status(500).json(new Answer(describe(e), List.of()));
        });
  }

  /** A message for users. Only a fault of the server's own is given with its place in the code. */
  public static String describe(Throwable fault) {
    if (fault instanceof MillraceException
        || fault instanceof HttpResponseException
        || fault instanceof IOException) {
      return String.valueOf(fault.getMessage());
    } else if (fault instanceof UncheckedIOException && fault.getCause() != null) {
      return describe(fault.getCause());
    }
    StackTraceElement[] calls = fault.getStackTrace();
    return "internal error, please report it: "
        + fault
        + (calls.length > 0 ? " in " + calls[0] : "");
  }

  private static void answer(Context call, int status, Exception fault) {
    answer(call, status, fault, List.of());
  }

  private static void answer(Context call, int status, Exception fault, List<Diagnostic> places) {
    if (status == HttpStatus.SERVICE_UNAVAILABLE.getCode()) {
      call.header(Header.RETRY_AFTER, "1");
    }
    call.status(status).json(new Answer(describe(fault), Remark.of(places)));
  }
}
