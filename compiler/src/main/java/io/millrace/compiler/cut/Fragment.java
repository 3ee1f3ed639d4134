package io.millrace.compiler.cut;

import io.millrace.compiler.plan.Inbox;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Watch;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operator with all below it in its piece, and the ways in which that can be divided.
 *
 * @param plan its scans have names of their own, and stand for streams or for other pieces
 * @param original the operator in the whole plan
 * @param producer for an {@link Inbox}, the top of the other piece
 * @param keys any one of them will do, and so will any set of them
 * @param isKeyed whether some operator needs one of them; if not, any division will do
 * @param whyInOnePlace null if it can be divided
 */
record Fragment(
    Plan plan,
    Plan original,
    Above above,
    List<Fragment> inputs,
    @Nullable Fragment producer,
    List<Key> keys,
    boolean isKeyed,
    Ties ties,
    @Nullable String whyInOnePlace) {

  /** An operator over inputs that are divided as it needs, unless one of them is in one place. */
  static Fragment over(
      Plan original, Above above, List<Fragment> inputs, List<Key> keys, boolean needsKey) {
    return new Fragment(
        original.withInputs(inputs.stream().map(Fragment::plan).toList()),
        original,
        above,
        inputs,
        null,
        keys.stream().map(key -> key.after(original)).toList(),
        needsKey || inputs.stream().anyMatch(Fragment::isKeyed),
        Ties.of(original, inputs),
        whyInOnePlace(inputs));
  }

  static @Nullable String whyInOnePlace(List<Fragment> fragments) {
    return fragments.stream()
        .flatMap(one -> Stream.ofNullable(one.whyInOnePlace))
        .findFirst()
        .orElse(null);
  }

  /** What can be divided is as right when it is not. */
  Fragment inOnePlace(String why) {
    return new Fragment(plan, original, above, inputs, producer, keys, isKeyed, ties, why);
  }

  boolean isInOnePlace() {
    return whyInOnePlace != null;
  }

  /** The keys that any of these columns carry. */
  List<Key> keysIn(Collection<Symbol> columns) {
    return keys.stream().filter(key -> !Collections.disjoint(columns, key.carriers())).toList();
  }

  boolean carries(Symbol column) {
    return keys.stream().anyMatch(key -> key.carriers().contains(column));
  }

  /** Whether it has watches. Their watcher is in one place, and so above any cut of this. */
  boolean stirs() {
    return plan.all().stream()
        .anyMatch(part -> part instanceof Watch || (part instanceof Inbox inbox && inbox.stirs()));
  }

  /** This and all below it in its piece. */
  Stream<Fragment> all() {
    return Stream.concat(Stream.of(this), inputs.stream().flatMap(Fragment::all));
  }
}
