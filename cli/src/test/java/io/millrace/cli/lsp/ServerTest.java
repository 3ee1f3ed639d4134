package io.millrace.cli.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.Cql;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Talks to {@code cql lsp} in a process of its own, as an editor does. */
@Timeout(120)
class ServerTest {
  private static final String URI = "file:///queries/a.cql";
  private static final TextDocumentIdentifier FILE = new TextDocumentIdentifier(URI);
  private static final String STREAM = "/* 😀 */ CREATE STREAM trades (price DOUBLE);\r\n";

  private final BlockingQueue<PublishDiagnosticsParams> published = new LinkedBlockingQueue<>();

  @Test
  void servesAnEditingSession() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                Cql.class.getName(),
                "lsp",
                "--stdio")
            .start();
    try {
      Launcher<LanguageServer> launcher =
          LSPLauncher.createClientLauncher(
              new Editor(), process.getInputStream(), process.getOutputStream());
      var _ = launcher.startListening();
      LanguageServer server = launcher.getRemoteProxy();
      assertThat(
              server
                  .initialize(new InitializeParams())
                  .get()
                  .getCapabilities()
                  .getHoverProvider()
                  .getLeft())
          .isTrue();
      server.initialized(new InitializedParams());
      edit(server.getTextDocumentService());
      server.shutdown().get();
      server.exit();
      assertThat(process.waitFor()).isZero();
      assertThat(process.getErrorStream()).isEmpty();
    } finally {
      process.destroy();
    }
  }

  /** Each emoji is one code point, and two of the protocol's units. */
  private void edit(TextDocumentService documents) throws Exception {
    documents.didOpen(
        new DidOpenTextDocumentParams(
            new TextDocumentItem(URI, "cql", 1, STREAM + "SELECT '😀', pric FROM trades")));
    assertThat(published.take().getDiagnostics())
        .singleElement()
        .satisfies(
            found -> assertThat(found.getMessage().getLeft()).contains("did you mean `price`"))
        .satisfies(found -> assertThat(found.getRange()).isEqualTo(range(1, 13, 17)));

    assertThat(
            documents
                .completion(new CompletionParams(FILE, new Position(1, 17)))
                .get()
                .getRight()
                .getItems())
        .extracting(item -> item.getTextEdit().getLeft())
        .containsExactly(new TextEdit(range(1, 13, 17), "price"));

    documents.didChange(
        new DidChangeTextDocumentParams(
            new VersionedTextDocumentIdentifier(URI, 2),
            List.of(
                new TextDocumentContentChangeEvent(STREAM + "SELECT '😀', price FROM trades"))));
    assertThat(published.take()).isEqualTo(new PublishDiagnosticsParams(URI, List.of(), 2));
    assertThat(
            documents
                .hover(new HoverParams(FILE, new Position(1, 13)))
                .get()
                .getContents()
                .getRight()
                .getValue())
        .isEqualTo("price: DOUBLE");
    assertThat(documents.hover(new HoverParams(FILE, new Position(9, 99))).get().getRange())
        .isEqualTo(range(1, 24, 30));
    assertThat(documents.hover(new HoverParams(FILE, new Position(0, 0))).get()).isNull();
    assertThat(
            documents.definition(new DefinitionParams(FILE, new Position(1, 15))).get().getLeft())
        .isEqualTo(List.of(new Location(URI, range(0, 31, 36))));

    documents.didClose(new DidCloseTextDocumentParams(FILE));
    assertThat(published.take().getDiagnostics()).isEmpty();
  }

  private static Range range(int line, int start, int end) {
    return new Range(new Position(line, start), new Position(line, end));
  }

  private final class Editor implements LanguageClient {
    @Override
    public void publishDiagnostics(PublishDiagnosticsParams diagnostics) {
      published.add(diagnostics);
    }

    @Override
    public void telemetryEvent(Object event) {}

    @Override
    public void showMessage(MessageParams message) {}

    @Override
    public CompletableFuture<MessageActionItem> showMessageRequest(
        ShowMessageRequestParams request) {
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void logMessage(MessageParams message) {}
  }
}
