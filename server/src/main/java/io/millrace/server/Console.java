package io.millrace.server;

import static java.util.Objects.requireNonNull;

import io.javalin.config.JavalinConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.millrace.grammar.Lexeme;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.webjars.WebJarVersionLocator;

/** Serves the console's files, which hold no data and so need no token. */
final class Console {
  private static final String FILES = "/io/millrace/server/console";
  private static final List<String> WEBJARS =
      List.of("ace-builds", "cytoscape", "lit-html", "uplot");

  /** Nothing inline, nothing from elsewhere, and no framing. */
  private static final Map<String, String> HEADERS =
      Map.of(
          Header.CONTENT_SECURITY_POLICY,
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
          Header.REFERRER_POLICY,
          "no-referrer",
          Header.CACHE_CONTROL,
          "no-cache");

  private Console() {}

  static void addTo(JavalinConfig config) {
    config.routes.get("/", Console::page, Access.OPEN);
    config.routes.get("/console/keywords.json", call -> call.json(Lexeme.keywords()), Access.OPEN);
    serve(config, "/console", FILES);
    WebJarVersionLocator versions = new WebJarVersionLocator();
    for (String name : WEBJARS) {
      String folder = WebJarVersionLocator.WEBJARS_PATH_PREFIX + "/" + name;
      serve(config, "/webjars/" + name, "/" + folder + "/" + versions.version(name));
    }
  }

  private static void page(Context call) {
    HEADERS.forEach(call::header);
    call.contentType(ContentType.TEXT_HTML)
        .result(requireNonNull(Console.class.getResourceAsStream(FILES + "/page.html")));
  }

  private static void serve(JavalinConfig config, String path, String folder) {
    config.staticFiles.add(files -> {
      files.hostedPath = path;
      files.directory = folder;
      files.headers = HEADERS;
      files.roles = Set.of(Access.OPEN);
    });
  }
}
