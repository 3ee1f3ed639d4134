package io.millrace.runtime.checkpoint;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A column or an accumulator, as a checkpoint describes it. */
record SavedField(long id, int words, int refs, boolean nullable, boolean isObject) {
  /** A NULL reference needs no flag. */
  boolean hasFlag() {
    return nullable && words > 0;
  }

  boolean fits(StoredField wanted) {
    SavedField other = wanted.saved();
    return id == other.id
        && words == other.words
        && refs == other.refs
        && isObject == other.isObject
        && (other.nullable || !nullable);
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(id);
    out.writeShort(words);
    out.writeShort(refs);
    out.writeBoolean(nullable);
    out.writeBoolean(isObject);
  }

  static SavedField read(DataInput in) throws IOException {
    return new SavedField(
        in.readLong(), in.readShort(), in.readShort(), in.readBoolean(), in.readBoolean());
  }
}
