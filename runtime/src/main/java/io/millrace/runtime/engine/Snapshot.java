package io.millrace.runtime.engine;

import io.millrace.runtime.value.References;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** An engine's state as bytes: a version, the clock, then each stream and query under its name. */
record Snapshot(Catalog catalog, Services services) {
  private static final int FORMAT = 2;

  void save(DataOutputStream out) throws IOException {
    if (services.gate().isNested()) {
      throw new IllegalStateException("a listener cannot save the engine's state");
    }
    out.writeInt(FORMAT);
    out.writeLong(services.clock().watermark());
    out.writeInt(catalog.allChannels().size() + catalog.queries().size());
    for (Channel channel : catalog.allChannels()) {
      References.writeText(out, identify(channel));
      channel.save(out);
    }
    for (RunningQuery query : catalog.queries()) {
      References.writeText(out, query.definition.name());
      query.save(out);
    }
    out.flush();
  }

  void restore(DataInputStream in) throws IOException {
    if (in.readInt() != FORMAT) {
      throw new IOException("the state has an unknown format");
    }
    services.clock().restore(in.readLong());
    if (in.readInt() != catalog.allChannels().size() + catalog.queries().size()) {
      throw new IOException("the state has other streams or queries than this engine");
    }
    for (Channel channel : catalog.allChannels()) {
      expect(in, identify(channel));
      channel.restore(in);
    }
    for (RunningQuery query : catalog.queries()) {
      expect(in, query.definition.name());
      query.restore(in);
    }
  }

  private static String identify(Channel channel) {
    return channel.definition.name() + channel.intake.columns();
  }

  private static void expect(DataInput in, String name) throws IOException {
    String found = References.readText(in);
    if (!found.equals(name)) {
      throw new IOException("the state has " + found + " where this engine has " + name);
    }
  }
}
