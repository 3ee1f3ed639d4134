package io.millrace.compiler;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.compiler.bytecode.Disassembly;
import io.millrace.compiler.cut.PiecePlan;
import io.millrace.compiler.lower.Bound;
import io.millrace.compiler.plan.Inbox;
import io.millrace.compiler.plan.Outbox;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.PlanOutline;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.text.JsonText;
import io.millrace.runtime.text.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows what the compiler makes of a text. */
public final class Explanation {
  public enum Stage {
    /** After the rewrites. */
    LOGICAL,
    /** With each algorithm, and what bounds its state. */
    PHYSICAL,

    /** The pieces that run as shards, with their keys, and why the rest runs in one place. */
    PARALLEL,

    BYTECODE
  }

  public enum Format {
    TEXT,
    JSON,
    /** For Graphviz. */
    DOT
  }

  /** An operator, or a generated class with its code as the operator. */
  private record Node(String operator, @Nullable String state, List<Node> inputs) {}

  private static final String IN_SHARDS = "In shards";

  private Explanation() {}

  /** Throws {@link io.millrace.api.CompileException} if the text is wrong. */
  public static String of(String text, String sourceName, Stage stage, Format format) {
    return Compilation.run(
        Compiler.Request.of(text, sourceName, Path.of("")),
        true,
        compilation -> {
          Map<QueryDefinition, Node> plans = new LinkedHashMap<>();
          List<PieceCompilation.Source> sources = compilation.sources();
          for (Compilation.Query query : compilation.queries) {
            plans.put(query.definition(), node(query, sources.get(plans.size()), stage));
          }
          return switch (format) {
            case TEXT -> text(plans);
            case JSON -> json(plans);
            case DOT -> dot(plans);
          };
        });
  }

  private static Node node(Compilation.Query query, PieceCompilation.Source source, Stage stage) {
    return switch (stage) {
      case LOGICAL -> node(query.physical().logical(), false);
      case PHYSICAL -> node(query.physical().plan(), true);
      case PARALLEL -> pieces(source);
      case BYTECODE ->
          new Node(
              new TreeMap<>(query.generated().classes())
                  .values().stream().map(Disassembly::of).collect(joining("\n")),
              null,
              List.of());
    };
  }

  private static Node node(Plan plan, boolean withState) {
    Bound bound = withState ? Bound.of(plan) : null;
    return new Node(
        Printable.escape(plan.describe()),
        bound == null ? null : Printable.escape(bound.text()),
        plan.inputs().stream().map(input -> node(input, withState)).toList());
  }

  private static Node pieces(PieceCompilation.Source query) {
    if (query.whyWhole() != null) {
      return heading(inOnePlace(query.whyWhole()), node(query.plan(), false));
    }
    PiecePlan last = PiecePlan.cut(query.plan()).getLast();
    return node(
        last,
        query.definition().needsOrder()
            ? IN_SHARDS
            : IN_SHARDS + " on a cluster, and otherwise on one thread");
  }

  private static String inOnePlace(String why) {
    return "In one place, since " + why;
  }

  private static Node heading(String text, Node piece) {
    return new Node(Printable.escape(text), null, List.of(piece));
  }

  /** Takes the heading that it has if it can be divided. */
  private static Node node(PiecePlan piece, String inShards) {
    String why = piece.whyInOnePlace();
    Plan plan = piece.plan();
    return heading(
        why == null ? inShards : inOnePlace(why),
        node(piece, plan instanceof Outbox top ? top.input() : plan));
  }

  private static Node node(PiecePlan piece, Plan part) {
    if (part instanceof Inbox inbox) {
      return node(piece, inbox.input());
    } else if (!(part instanceof Scan scan)) {
      return new Node(
          Printable.escape(part.describe()),
          null,
          part.inputs().stream().map(input -> node(piece, input)).toList());
    } else {
      PiecePlan.Input input = piece.input(scan.source());
      String text = input.stream() == null ? "Exchange" : "Scan " + input.stream().name();
      if (piece.whyInOnePlace() == null) {
        text +=
            input.key() == null
                ? ", to any shard"
                : input.key().stream()
                    .map(Symbol::name)
                    .collect(joining(", ", ", divided by (", ")"));
      }
      return new Node(
          Printable.escape(text),
          null,
          Stream.ofNullable(input.producer()).map(producer -> node(producer, IN_SHARDS)).toList());
    }
  }

  static PlanOutline.Step step(Plan plan) {
    Bound bound = Bound.of(plan);
    return new PlanOutline.Step(
        plan.describe(),
        bound == null ? null : bound.text(),
        plan.inputs().size(),
        plan instanceof Scan scan ? scan.source().name() : null);
  }

  private static String kind(QueryDefinition query) {
    return query.isChangelog() ? "changelog" : "stream";
  }

  private static String text(Map<QueryDefinition, Node> plans) {
    StringBuilder text = new StringBuilder();
    plans.forEach((query, plan) -> {
      String columns = query.columns().stream().map(Column::toString).collect(joining(", "));
      text.append(Printable.escape("%s: %s of (%s)".formatted(query.name(), kind(query), columns)))
          .append('\n');
      text(plan, 1, text);
      text.append('\n');
    });
    return text.toString();
  }

  private static void text(Node node, int depth, StringBuilder text) {
    text.append("  ".repeat(depth))
        .append(node.operator())
        .append(node.state() == null ? "" : "  {state: " + node.state() + "}")
        .append('\n');
    node.inputs().forEach(input -> text(input, depth + 1, text));
  }

  private static String json(Map<QueryDefinition, Node> plans) {
    StringJoiner queries = new StringJoiner(",\n", "[", "]\n");
    plans.forEach((query, plan) ->
        queries.add(
            "{\"query\":%s,\"kind\":%s,\"plan\":%s}"
                .formatted(quote(query.name()), quote(kind(query)), json(plan))));
    return queries.toString();
  }

  private static String json(Node node) {
    String inputs = node.inputs().stream().map(Explanation::json).collect(joining(","));
    return "{\"operator\":%s,\"state\":%s,\"inputs\":[%s]}"
        .formatted(quote(node.operator()), quote(node.state()), inputs);
  }

  private static String quote(@Nullable String text) {
    return JsonText.of(Type.VARCHAR, text);
  }

  private static String dot(Map<QueryDefinition, Node> plans) {
    List<String> lines = new ArrayList<>(List.of("rankdir=BT", "node [shape=box]"));
    plans.forEach((query, plan) -> dot(new Node(query.name(), null, List.of(plan)), lines));
    return lines.stream().collect(joining(";\n  ", "digraph plans {\n  ", ";\n}\n"));
  }

  /** Returns the name of the node. */
  private static String dot(Node node, List<String> lines) {
    String name = "n" + lines.size();
    String label = node.operator() + (node.state() == null ? "" : "\nstate: " + node.state());
    lines.add(
        name
            + " [label=\""
            + label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
            + "\"]");
    node.inputs().forEach(input -> lines.add(dot(input, lines) + " -> " + name));
    return name;
  }
}
