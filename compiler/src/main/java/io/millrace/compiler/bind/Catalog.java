package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Expr;
import io.millrace.grammar.Script;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.Spelling;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has a name: in this text, or in the engine already. Case does not count. */
final class Catalog {
  /** A statement under its name. An imported one has places in another text. */
  record Entry(String name, Statement statement, String zone, boolean isImported) {
    boolean isFunction() {
      return statement instanceof Statement.CreateFunction
          || statement instanceof Statement.CreateJavaFunction;
    }
  }

  final String zone;
  final Derivations derivations = new Derivations(this);
  final Budget.Total spending = new Budget.Total();

  /** Is told of each term that is bound. */
  BiConsumer<Span, Expr> onTerm = (span, value) -> {};

  private final Compiler.Request request;
  private final List<TextException> syntaxErrors;
  private final List<Entry> declared = new ArrayList<>();
  private final Map<String, Entry> sources = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Entry> functions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, StreamDefinition> streams = new LinkedHashMap<>();

  Catalog(Compiler.Request request, Script script, Set<TextException> errors) {
    this.request = request;
    syntaxErrors = script.errors();
    zone = zoneOf(script, errors);
    int number = request.firstNumber();
    for (Statement statement : script.statements()) {
      Name name = nameOf(statement);
      if (name == null && statement instanceof Statement.CreateQuery) {
        name = new Name(statement.span(), "q" + number++);
      }
      if (name != null) {
        Entry entry = new Entry(name.text(), statement, zone, false);
        if ((entry.isFunction() ? functions : sources).putIfAbsent(name.text(), entry) == null) {
          declared.add(entry);
        } else {
          errors.add(
              new TextException(
                  name.span(), "`" + name + "` is declared twice; give this one another name"));
        }
      }
    }
  }

  private static String zoneOf(Script script, Set<TextException> errors) {
    String zone = null;
    for (Statement statement : script.statements()) {
      if (statement instanceof Statement.SetTimeZone set) {
        try {
          if (zone != null) {
            throw new TextException(
                set.span(), "a file has one time zone; remove this SET TIME ZONE");
          }
          zone = Literals.zone(set.zone());
        } catch (TextException e) {
          errors.add(e);
        }
      }
    }
    return zone == null ? "UTC" : zone;
  }

  static @Nullable Name nameOf(Statement statement) {
    return switch (statement) {
      case Statement.CreateInput input -> input.name();
      case Statement.CreateView view -> view.name();
      case Statement.CreateQuery query -> query.name();
      case Statement.CreateFunction function -> function.name();
      default ->
          statement instanceof Statement.CreateJavaFunction function ? function.name() : null;
    };
  }

  /** In the order of the text. */
  List<Entry> declared() {
    return declared;
  }

  /** The request, with only those of the engine's names that have been looked up. */
  Compiler.Request narrowed() {
    return new Compiler.Request(
        request.text(),
        request.sourceName(),
        request.directory(),
        request.streams().stream()
            .filter(each -> streams.containsKey(each.name()) && !sources.containsKey(each.name()))
            .toList(),
        request.declarations().stream().filter(this::isImported).toList(),
        request.firstNumber());
  }

  private boolean isImported(Declaration declaration) {
    Entry entry = (declaration.isFunction() ? functions : sources).get(declaration.name());
    return entry != null && entry.isImported();
  }

  /** Those that {@link #stream} has given. */
  List<StreamDefinition> streams() {
    return List.copyOf(streams.values());
  }

  @Nullable StreamDefinition stream(String name) {
    Entry entry = sources.get(name);
    if (entry != null) {
      if (entry.statement() instanceof Statement.CreateInput input
          && !streams.containsKey(entry.name())) {
        add(Inputs.define(input, zone, derivations));
      }
      return streams.get(entry.name());
    }
    return Stream.concat(request.streams().stream(), Stream.of(StreamDefinition.REJECTED_ROWS))
        .filter(stream -> stream.name().equalsIgnoreCase(name))
        .findFirst()
        .map(stream -> streams.computeIfAbsent(stream.name(), _ -> stream.withoutEndpoint()))
        .orElse(null);
  }

  void add(StreamDefinition stream) {
    streams.put(stream.name(), stream);
  }

  /** A view or a query, if the name is no stream's. */
  @Nullable Entry view(String name) {
    return sources.computeIfAbsent(name, _ -> imported(name, false));
  }

  @Nullable Entry function(String name) {
    return functions.computeIfAbsent(name, _ -> imported(name, true));
  }

  private @Nullable Entry imported(String name, boolean isFunction) {
    return request.declarations().stream()
        .filter(each -> each.isFunction() == isFunction && each.name().equalsIgnoreCase(name))
        .findAny()
        .map(found ->
            new Entry(
                found.name(), Script.parse(found.text()).statements().get(0), found.zone(), true))
        .orElse(null);
  }

  /**
   * A name may be unknown only because its statement could not be read, which is the error then.
   */
  TextException unknown(Name name, boolean isFunction, Collection<String> others) {
    Set<String> known = new TreeSet<>(others);
    known.addAll((isFunction ? functions : sources).keySet());
    request.declarations().stream()
        .filter(each -> each.isFunction() == isFunction)
        .forEach(each -> known.add(each.name()));
    if (!isFunction) {
      request.streams().forEach(stream -> known.add(stream.name()));
    }
    String advice = Spelling.suggestion(name.text(), known);
    if (advice.isEmpty() && !syntaxErrors.isEmpty()) {
      return syntaxErrors.get(0);
    }
    String declare =
        isFunction ? "; declare it with CREATE FUNCTION" : "; declare it with CREATE STREAM";
    return new TextException(
        name.span(),
        (isFunction ? "no function `" : "no stream or view `")
            + name
            + "`"
            + (advice.isEmpty() ? declare : advice));
  }
}
