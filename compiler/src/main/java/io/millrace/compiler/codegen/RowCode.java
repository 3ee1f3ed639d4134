package io.millrace.compiler.codegen;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Symbol;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Loads and stores some columns as one row of a {@link io.millrace.runtime.row.Rows}. */
record RowCode(List<Symbol> symbols, Layout layout) {
  static RowCode of(List<Symbol> symbols) {
    return new RowCode(symbols, Layout.of(symbols.stream().map(Symbol::column).toList()));
  }

  Term shape() {
    return shape(layout.shape());
  }

  static Term shape(Shape shape) {
    return Term.construct(Shape.class, Term.of(shape.words()), Term.of(shape.refs()));
  }

  /** The arrays of some rows, and where one row begins in them. */
  record Place(Term words, Term firstWord, Term refs, Term firstRef) {
    static Place of(Code code, Shape shape, Term rows, Term slot) {
      boolean words = shape.words() > 0;
      boolean refs = shape.refs() > 0;
      return new Place(
          words ? code.keep(rows.field("words")) : Term.NULL,
          words ? code.keep(slot.times(Term.of(shape.words()))) : Term.ZERO,
          refs ? code.keep(rows.field("refs")) : Term.NULL,
          refs ? code.keep(slot.times(Term.of(shape.refs()))) : Term.ZERO);
    }

    Term word(int offset) {
      return firstWord.plus(Term.of(offset));
    }

    Term ref(int offset) {
      return firstRef.plus(Term.of(offset));
    }
  }

  /** A column is read where it is used, so the row must stay as it is until then. */
  Map<Symbol, Value> load(Code code, Term rows, Term slot) {
    Place at = Place.of(code, layout.shape(), rows, slot);
    Map<Symbol, Value> values = new HashMap<>();
    for (int i = 0; i < symbols.size(); i++) {
      Cell cell = layout.cell(i);
      Type type = symbols.get(i).type();
      if (cell.isReference()) {
        values.put(
            symbols.get(i),
            Value.ofBoxed(type, at.refs().at(at.ref(cell.offset())), cell.column().nullable()));
      } else {
        Term isNull =
            cell.nullMask() == 0
                ? Term.FALSE
                : at.words()
                    .at(at.word(cell.nullOffset()))
                    .bitAnd(Term.of(cell.nullMask()))
                    .equalTo(Term.of(0L))
                    .not();
        values.put(
            symbols.get(i), Value.ofWord(type, at.words().at(at.word(cell.offset())), isNull));
      }
    }
    return values;
  }

  void store(Code code, Term rows, Term slot, Tuple row) {
    store(code, rows, slot, row, false);
  }

  /** For a row that will be hashed, or compared word by word. */
  void storeCanonical(Code code, Term rows, Term slot, Tuple row) {
    store(code, rows, slot, row, true);
  }

  private void store(Code code, Term rows, Term slot, Tuple row, boolean canonical) {
    Place at = Place.of(code, layout.shape(), rows, slot);
    Map<Integer, Variable> flags = new TreeMap<>();
    for (int i = 0; i < symbols.size(); i++) {
      Cell cell = layout.cell(i);
      Value value = row.get(symbols.get(i));
      if (cell.isReference()) {
        code.run(at.refs().setAt(at.ref(cell.offset()), value.carrier()));
      } else {
        code.run(at.words().setAt(at.word(cell.offset()), value.word(canonical)));
      }
      if (cell.nullMask() != 0) {
        Variable word = flags.computeIfAbsent(cell.nullOffset(), _ -> code.declare(Term.of(0L)));
        code.ifThen(value.isNull(), () -> code.assign(word, word.bitOr(Term.of(cell.nullMask()))));
      }
    }
    flags.forEach((offset, word) -> code.run(at.words().setAt(at.word(offset), word)));
  }

  /** The row's slot in a key table, where it is added if it is new. */
  Term intern(Code code, Term table, Tuple row) {
    return look("intern", code, table, row);
  }

  Term find(Code code, Term table, Tuple row) {
    return look("find", code, table, row);
  }

  private Term look(String verb, Code code, Term table, Tuple row) {
    if (layout.shape().equals(new Shape(1, 0))) {
      return code.keep(table.invoke(verb + "Word", row.get(symbols.get(0)).word(true)));
    } else if (layout.shape().equals(new Shape(0, 1))) {
      return code.keep(table.invoke(verb + "Ref", row.get(symbols.get(0)).carrier()));
    }
    storeCanonical(code, table.field("probe"), Term.ZERO, row);
    return code.keep(table.invoke(verb + "Probe"));
  }
}
