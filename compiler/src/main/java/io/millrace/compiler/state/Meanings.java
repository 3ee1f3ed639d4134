package io.millrace.compiler.state;

import static java.util.Objects.requireNonNull;

import io.millrace.compiler.plan.Call;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Routine;
import io.millrace.compiler.plan.SortKey;
import io.millrace.compiler.plan.Symbol;
import io.millrace.runtime.checkpoint.Fingerprint;
import java.lang.reflect.Method;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fingerprint of each column that an operator sees. It follows from how the column is worked
 * out from the streams, and never from its name or its number.
 */
final class Meanings {
  private final Map<Symbol, Fingerprint> columns = new HashMap<>();

  /** Of the rows for which expressions are evaluated, on which NOW() depends. */
  private final Fingerprint rows;

  /** The updates of each register whose fingerprint is still to be worked out. */
  private final Map<Symbol, List<@Nullable Expr>> registers = new HashMap<>();

  private final List<Symbol> openRegisters = new ArrayList<>();

  Meanings(Fingerprint rows) {
    this.rows = rows;
  }

  void put(Symbol symbol, Fingerprint meaning) {
    columns.put(symbol, meaning);
  }

  /** Gives the columns their meanings all at once. */
  void assign(Map<Symbol, Expr> assignments) {
    Map<Symbol, Fingerprint> assigned = new HashMap<>();
    assignments.forEach((symbol, value) -> assigned.put(symbol, of(value)));
    columns.putAll(assigned);
  }

  /** A register means what each variable does to it. */
  void addRegisters(Match match) {
    for (Match.Register register : match.registers()) {
      registers.put(
          register.symbol(),
          match.variables().stream()
              .<@Nullable Expr>map(variable -> variable.updates().get(register.symbol()))
              .toList());
    }
    Map<Symbol, Fingerprint> found = new HashMap<>();
    registers.keySet().forEach(register -> found.put(register, of(register)));
    columns.putAll(found);
  }

  Fingerprint all(@Nullable Object... parts) {
    return of(Arrays.asList(parts));
  }

  /** Takes symbols, expressions, plain values, and lists and sets of these. */
  Fingerprint of(@Nullable Object part) {
    return switch (part) {
      case Symbol symbol -> {
        Fingerprint known = columns.get(symbol);
        yield known != null ? known : register(symbol);
      }
      case Expr expr -> expression(expr);
      case Collection<?> members -> {
        List<Fingerprint> each = new ArrayList<>();
        for (Object member : members) {
          each.add(of(member));
        }
        yield part instanceof Set ? Fingerprint.ofSet(each) : Fingerprint.of(each);
      }
      case Extent extent -> all(extent.range(), extent.slide(), extent.stops());
      case SortKey key -> all(key.symbol(), key.descending(), key.nullsFirst());
      case Reporting.Hop hop -> {
        boolean isFixed =
            hop.size().unit() == ChronoUnit.NANOS && hop.every().unit() == ChronoUnit.NANOS;
        yield all(
            "hop",
            hop.size().count(),
            hop.size().unit(),
            hop.every().count(),
            hop.every().unit(),
            hop.offset(),
            isFixed ? "" : hop.zone());
      }
      case Reporting.Session session -> all("session", session.gap());
      case Reporting.Every every -> all("every", every.hop());
      case null, default -> Fingerprint.of(new Object[] {part});
    };
  }

  /** One that is read by its own update is known by how many registers lie between. */
  private Fingerprint register(Symbol symbol) {
    List<@Nullable Expr> updates = requireNonNull(registers.get(symbol), symbol::name);
    int place = openRegisters.indexOf(symbol);
    if (place >= 0) {
      return Fingerprint.of("register", openRegisters.size() - place);
    }
    openRegisters.add(symbol);
    Fingerprint meaning = all("register", symbol.type(), symbol.nullable(), updates);
    openRegisters.remove(symbol);
    return meaning;
  }

  private Fingerprint expression(Expr expr) {
    if (expr instanceof Expr.Ref ref) {
      return of(ref.symbol());
    } else if (expr instanceof Expr.Constant constant) {
      return Fingerprint.of("constant", constant.type(), constant.value());
    } else if (expr instanceof Expr.Parameter parameter) {
      return Fingerprint.of(Fingerprint.ofParameter(parameter.definition().name()), expr.type());
    } else if (expr instanceof Expr.Let let) {
      put(let.symbol(), of(let.value()));
      return of(let.body());
    } else if (expr instanceof Call call) {
      return all(routine(call.routine()), call.operands());
    }
    Form form = (Form) expr;
    return switch (form.op()) {
      case NOW, SEQUENCE -> Fingerprint.of(form.op(), rows);
      case AND, OR, EQUAL, SAME -> all(form.op(), new HashSet<>(form.operands()));
      default -> all(form.op(), form.type(), form.operands());
    };
  }

  static Fingerprint routine(Routine routine) {
    boolean readsZone =
        routine.parameters().stream().anyMatch(passing -> passing.mode() == Routine.Mode.ZONE);
    Method method = routine.method();
    return Fingerprint.of(
        routine.isUsers()
            ? method.getDeclaringClass().getName() + "." + method.getName()
            : routine.name(),
        routine.type(),
        readsZone ? routine.zone() : "");
  }
}
