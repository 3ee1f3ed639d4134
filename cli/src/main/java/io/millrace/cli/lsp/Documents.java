package io.millrace.cli.lsp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.millrace.Millrace;
import io.millrace.api.CompileException;
import io.millrace.api.Diagnostic;
import io.millrace.cli.assist.Assistant;
import io.millrace.cli.assist.Suggestion;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextDocumentPositionParams;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;

/** The open files. Each is a program of its own, and is compiled but never run. */
final class Documents implements TextDocumentService {
  private final Map<String, Document> open = new ConcurrentHashMap<>();
  private final Executor background;
  private final Consumer<PublishDiagnosticsParams> client;

  /** The executor runs one task at a time, so that diagnostics are published in order. */
  Documents(Executor background, Consumer<PublishDiagnosticsParams> client) {
    this.background = background;
    this.client = client;
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams event) {
    TextDocumentItem file = event.getTextDocument();
    update(file.getUri(), new Document(file.getText(), file.getVersion()));
  }

  @Override
  public void didChange(DidChangeTextDocumentParams event) {
    VersionedTextDocumentIdentifier file = event.getTextDocument();
    event
        .getContentChanges()
        .forEach(whole -> update(file.getUri(), new Document(whole.getText(), file.getVersion())));
  }

  @Override
  public void didClose(DidCloseTextDocumentParams event) {
    String uri = event.getTextDocument().getUri();
    open.remove(uri);
    background.execute(() -> client.accept(new PublishDiagnosticsParams(uri, List.of())));
  }

  @Override
  public void didSave(DidSaveTextDocumentParams event) {}

  /** A version that is outdated by its turn is skipped, so fast typing builds no backlog. */
  private void update(String uri, Document document) {
    open.put(uri, document);
    background.execute(() -> {
      if (document.equals(open.get(uri))) {
        client.accept(
            new PublishDiagnosticsParams(
                uri,
                diagnostics(document).stream().map(found -> translate(found, document)).toList(),
                document.version));
      }
    });
  }

  private static List<Diagnostic> diagnostics(Document document) {
    try {
      return Millrace.compile(document.text).warnings();
    } catch (CompileException e) {
      return e.diagnostics();
    }
  }

  private static org.eclipse.lsp4j.Diagnostic translate(Diagnostic found, Document document) {
    boolean isError = found.severity() == Diagnostic.Severity.ERROR;
    return new org.eclipse.lsp4j.Diagnostic(
        document.range(found),
        found.message(),
        isError ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
        "cql");
  }

  private Document document(TextDocumentPositionParams request) {
    return open.getOrDefault(request.getTextDocument().getUri(), new Document("", 0));
  }

  /** The list is for the letters so far, and is marked so that the editor asks again. */
  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams request) {
    Document document = document(request);
    Assistant.Completion completion =
        document.assistant().complete(document.offset(request.getPosition()));
    Range replaced = document.range(completion.replaced());
    List<CompletionItem> items = new ArrayList<>();
    completion.suggestions().forEach(each -> items.add(item(each, items.size(), replaced)));
    return completedFuture(Either.forRight(new CompletionList(true, items)));
  }

  private static CompletionItem item(Suggestion suggestion, int rank, Range replaced) {
    CompletionItem item = new CompletionItem(suggestion.text());
    item.setKind(
        switch (suggestion.kind()) {
          case COLUMN -> CompletionItemKind.Field;
          case SOURCE -> CompletionItemKind.Struct;
          case FUNCTION -> CompletionItemKind.Function;
          case TYPE -> CompletionItemKind.TypeParameter;
          case KEYWORD -> CompletionItemKind.Keyword;
        });
    item.setDetail(suggestion.detail());
    item.setSortText(String.format(Locale.ROOT, "%05d", rank));
    item.setTextEdit(Either.forLeft(new TextEdit(replaced, suggestion.text())));
    return item;
  }

  /** Plain text, since names are the user's and must not become markup. */
  @Override
  public CompletableFuture<@Nullable Hover> hover(HoverParams request) {
    Document document = document(request);
    return completedFuture(
        document
            .assistant()
            .describe(document.offset(request.getPosition()))
            .map(found ->
                new Hover(
                    new MarkupContent(MarkupKind.PLAINTEXT, found.text()),
                    document.range(found.span())))
            .orElse(null));
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams request) {
    Document document = document(request);
    String uri = request.getTextDocument().getUri();
    return completedFuture(
        Either.forLeft(
            document.assistant().definition(document.offset(request.getPosition())).stream()
                .map(span -> new Location(uri, document.range(span)))
                .toList()));
  }
}
