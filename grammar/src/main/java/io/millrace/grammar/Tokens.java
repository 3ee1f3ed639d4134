package io.millrace.grammar;

import io.millrace.grammar.parser.CqlLexer;
import io.millrace.grammar.parser.CqlParser;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Expression.Literal;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.grammar.tree.TypeName;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Reads the leaves of a parse tree. */
final class Tokens {
  private Tokens() {}

  static Span span(Token token) {
    return new Span(token.getStartIndex(), token.getStopIndex() + 1);
  }

  static Span span(ParserRuleContext context) {
    return span(context.getStart()).to(span(context.getStop()));
  }

  static String upper(Token token) {
    return token.getText().toUpperCase(Locale.ROOT);
  }

  /** Whether the keyword is one of the rule's own tokens. */
  static boolean has(@Nullable ParserRuleContext context, String keyword) {
    return context != null
        && context.children.stream()
            .anyMatch(child ->
                child instanceof TerminalNode && child.getText().equalsIgnoreCase(keyword));
  }

  /** The name that the rule ends with. */
  static Name name(ParserRuleContext context) {
    return name(context.getStop());
  }

  static Name name(Token token) {
    boolean quoted = token.getType() == CqlLexer.QUOTED_NAME;
    return new Name(span(token), quoted ? unquote(token.getText()) : token.getText());
  }

  static List<Name> names(CqlParser.@Nullable NamesContext context) {
    return context == null ? List.of() : context.identifier().stream().map(Tokens::name).toList();
  }

  static Literal string(TerminalNode node) {
    return new Literal(span(node.getSymbol()), Literal.Kind.STRING, unquote(node.getText()));
  }

  static String unquote(String text) {
    String quote = text.substring(0, 1);
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }

  static Amount amount(CqlParser.AmountContext context) {
    Expression value;
    if (context.STRING() != null) {
      value = string(context.STRING());
    } else if (context.NUMBER() != null) {
      value = number(context.NUMBER());
    } else {
      value = parameter(context.PARAMETER());
    }
    return amount(context, value, context.unit());
  }

  static Amount amount(
      ParserRuleContext context, Expression value, CqlParser.@Nullable UnitContext unit) {
    return new Amount(span(context), value, unit == null ? null : name(unit));
  }

  /** Takes a minus sign among the tokens of the rule that holds the amount. */
  static Amount signedAmount(ParserRuleContext holder, CqlParser.AmountContext context) {
    Amount amount = amount(context);
    if (!has(holder, "-")) {
      return amount;
    } else if (amount.value() instanceof Literal count) {
      return new Amount(
          amount.span(),
          new Literal(count.span(), count.kind(), "-" + count.text()),
          amount.unit());
    }
    throw new TextException(
        amount.span(), "a parameter takes no sign here; give it a negative value");
  }

  static Literal number(TerminalNode node) {
    return new Literal(span(node.getSymbol()), Literal.Kind.NUMBER, node.getText());
  }

  static Expression parameter(TerminalNode node) {
    return new Expression.Parameter(span(node.getSymbol()), node.getText().substring(1));
  }

  static TypeName type(CqlParser.TypeContext context) {
    Name name = name(context.getStart());
    if (context instanceof CqlParser.NamedTypeContext named) {
      return new TypeName(
          name, named.NUMBER().stream().map(TerminalNode::getText).toList(), List.of());
    } else if (context instanceof CqlParser.RowTypeContext row) {
      return new TypeName(name, List.of(), members(row.member()));
    }
    return new TypeName(
        context instanceof CqlParser.ArrayTypeContext ? new Name(span(context), "ARRAY") : name,
        List.of(),
        context.getRuleContexts(CqlParser.TypeContext.class).stream()
            .map(member -> new TypeName.Member(null, type(member)))
            .toList());
  }

  static List<TypeName.Member> members(List<CqlParser.MemberContext> members) {
    return members.stream()
        .map(member -> new TypeName.Member(name(member.identifier()), type(member.type())))
        .toList();
  }
}
