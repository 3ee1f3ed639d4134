package io.millrace.cli.lsp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SetTraceParams;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/** The life of a connection to an editor. */
public final class Server implements LanguageServer {
  private final ExecutorService background = Executors.newSingleThreadExecutor();
  private final CompletableFuture<Boolean> exit = new CompletableFuture<>();
  private final Documents documents;
  private volatile @Nullable LanguageClient client;
  private volatile boolean isShutDown;

  private Server() {
    documents =
        new Documents(background, found -> requireNonNull(client).publishDiagnostics(found));
  }

  /**
   * Serves until the editor says exit or goes away. Returns whether it asked for a shutdown first.
   */
  public static boolean serve(InputStream in, OutputStream out) {
    Server server = new Server();
    ExecutorService threads = Executors.newCachedThreadPool();
    Launcher<LanguageClient> launcher =
        LSPLauncher.createServerLauncher(server, in, out, threads, null);
    server.client = launcher.getRemoteProxy();
    Future<Void> listening = launcher.startListening();
    threads.execute(() -> server.exitAfter(listening));
    try {
      return server.exit.join();
    } finally {
      threads.shutdownNow();
      server.background.shutdownNow();
    }
  }

  private void exitAfter(Future<Void> listening) {
    try {
      listening.get();
      exit();
    } catch (ExecutionException | InterruptedException e) {
      exit.completeExceptionally(e);
    }
  }

  @Override
  public CompletableFuture<InitializeResult> initialize(InitializeParams request) {
    ServerCapabilities offered = new ServerCapabilities();
    offered.setTextDocumentSync(TextDocumentSyncKind.Full);
    offered.setCompletionProvider(new CompletionOptions(false, List.of(".")));
    offered.setHoverProvider(true);
    offered.setDefinitionProvider(true);
    return completedFuture(new InitializeResult(offered, new ServerInfo("Millrace")));
  }

  @Override
  public CompletableFuture<@Nullable Object> shutdown() {
    isShutDown = true;
    return completedFuture(null);
  }

  @Override
  public void exit() {
    exit.complete(isShutDown);
  }

  @Override
  public TextDocumentService getTextDocumentService() {
    return documents;
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return new Workspace();
  }

  @Override
  public void setTrace(SetTraceParams level) {}

  /** Nothing outside a file bears on it. */
  private static final class Workspace implements WorkspaceService {
    @Override
    public void didChangeConfiguration(DidChangeConfigurationParams event) {}

    @Override
    public void didChangeWatchedFiles(DidChangeWatchedFilesParams event) {}
  }
}
