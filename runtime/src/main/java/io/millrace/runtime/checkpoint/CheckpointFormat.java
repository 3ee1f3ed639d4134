package io.millrace.runtime.checkpoint;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * Sections as bytes: a signature and a version, then chunks. Each chunk ends with the checksum of
 * all bytes so far, and the last says that it is the last, so no change and no cut goes unnoticed.
 */
public final class CheckpointFormat {
  private static final int VERSION = 1;
  private static final long SIGNATURE = 0x4D494C4C52414345L; // MILLRACE

  // The kinds of chunk. Any number of headers and bodies may follow a section or a part.
  private static final int SECTION = 'S';
  private static final int PART = 'P';
  private static final int HEADER = 'H';
  private static final int BODY = 'B';
  private static final int END = 'E';

  private static final byte[] NOTHING = {};

  /** Keeps the bytes of a body until they are wanted. They are valid only during the call. */
  interface Shelf {
    Blocks.Block keep(byte[] bytes, int length, long offset);
  }

  private CheckpointFormat() {}

  public static void write(List<Section> sections, OutputStream stream) throws IOException {
    Writer out = new Writer(stream);
    Blocks.Writer header = new Blocks.Writer((bytes, length) -> out.chunk(HEADER, bytes, length));
    Blocks.Writer body = new Blocks.Writer((bytes, length) -> out.chunk(BODY, bytes, length));
    for (Section section : sections) {
      for (int i = -1; i < section.parts().size(); i++) {
        Frame frame = i < 0 ? section.head() : section.parts().get(i);
        out.chunk(i < 0 ? SECTION : PART, NOTHING, 0);
        frame.writeHeader(new DataOutputStream(header));
        header.endBlock();
        frame.writeBody(body);
      }
    }
    out.chunk(END, NOTHING, 0);
    out.data.flush();
  }

  /** Reads to the end of the checkpoint and no further, and checks every byte. */
  public static List<Section> read(InputStream stream) throws IOException {
    return read(stream, (bytes, length, offset) -> Blocks.copyOf(bytes, length));
  }

  static List<Section> read(InputStream stream, Shelf shelf) throws IOException {
    try {
      return sections(new Reader(stream), shelf);
    } catch (EOFException e) {
      throw new DamagedCheckpointException("it is cut short");
    }
  }

  private static List<Section> sections(Reader in, Shelf shelf) throws IOException {
    List<Section> sections = new ArrayList<>();
    for (int kind = in.next(); kind != END; ) {
      boolean begins = kind == SECTION;
      List<Blocks.Block> header = new ArrayList<>();
      List<Blocks.Block> body = new ArrayList<>();
      for (kind = in.next(); kind == HEADER; kind = in.next()) {
        header.add(Blocks.copyOf(in.bytes, in.length));
      }
      for (; kind == BODY; kind = in.next()) {
        body.add(shelf.keep(in.bytes, in.length, in.offset - Integer.BYTES - in.length));
      }
      Frame frame = Frame.read(new DataInputStream(new Blocks.Reader(header)), body);
      if (begins) {
        sections.add(new Section(frame, new ArrayList<>()));
      } else {
        sections.getLast().parts().add(frame);
      }
    }
    return sections;
  }

  private static final class Writer {
    private final CRC32C sum = new CRC32C();
    private final DataOutputStream data;

    Writer(OutputStream stream) throws IOException {
      data = new DataOutputStream(new CheckedOutputStream(new BufferedOutputStream(stream), sum));
      data.writeLong(SIGNATURE);
      data.writeInt(VERSION);
      data.writeInt((int) sum.getValue());
    }

    void chunk(int kind, byte[] bytes, int length) throws IOException {
      data.writeByte(kind);
      data.writeInt(length);
      data.write(bytes, 0, length);
      data.writeInt((int) sum.getValue());
    }
  }

  private static final class Reader {
    private final CRC32C sum = new CRC32C();
    private final DataInputStream data;
    private byte[] bytes = NOTHING;
    private int length;

    /** Of the end of the last chunk. */
    private long offset = Long.BYTES + 2 * Integer.BYTES;

    Reader(InputStream stream) throws IOException {
      data = new DataInputStream(new CheckedInputStream(stream, sum));
      if (data.readLong() != SIGNATURE) {
        throw new DamagedCheckpointException("it does not begin as a checkpoint does");
      }
      int version = data.readInt();
      verify();
      if (version != VERSION) {
        throw new IOException(
            "the checkpoint has format %d, and this version of Millrace reads up to %d"
                .formatted(version, VERSION));
      }
    }

    /** Gives the kind of the next chunk. */
    int next() throws IOException {
      int kind = data.readByte();
      length = data.readInt();
      if (length < 0 || length > Blocks.MAX_LENGTH) {
        throw new DamagedCheckpointException("a length is wrong after byte " + offset);
      }
      bytes = length > bytes.length ? new byte[length] : bytes;
      data.readFully(bytes, 0, length);
      verify();
      offset += 1 + length + 2 * Integer.BYTES;
      return kind;
    }

    private void verify() throws IOException {
      if ((int) sum.getValue() != data.readInt()) {
        throw new DamagedCheckpointException("a checksum is wrong after byte " + offset);
      }
    }
  }
}
