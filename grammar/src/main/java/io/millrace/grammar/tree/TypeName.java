package io.millrace.grammar.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type as written.
 *
 * @param sizes the numbers in its parentheses
 * @param members the types within it, which have names in a ROW
 */
public record TypeName(Name name, List<String> sizes, List<Member> members) {
  public record Member(@Nullable Name name, TypeName type) {}
}
