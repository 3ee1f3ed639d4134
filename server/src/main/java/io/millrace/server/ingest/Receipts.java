package io.millrace.server.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.ConflictResponse;
import io.millrace.server.core.Delivery;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The answers to the latest requests that had an {@code Idempotency-Key}. A sender that got no
 * answer sends again, and gets it without its rows being taken twice.
 */
final class Receipts {
  private static final int MAX_KEYS = 100_000;
  private static final int MAX_CHARACTERS = 16 << 20;
  private static final int REJECTED_ROWS_KEPT = 10;

  private record Kept(int checksum, Receipt.Answer answer) {}

  /** The oldest comes first. */
  private final Map<UUID, Kept> byKey = new LinkedHashMap<>();

  private long characters;

  /** Throws what becomes a 409 if the key came with other rows before. */
  Receipt.@Nullable Answer find(Delivery delivery) {
    if (!(delivery instanceof Delivery.Rows rows) || rows.key() == null) {
      return null;
    }
    Kept kept = byKey.get(id(rows));
    if (kept != null && kept.checksum != checksum(rows)) {
      throw new ConflictResponse(
          "nothing was taken: this Idempotency-Key came with another body before");
    }
    return kept == null ? null : kept.answer;
  }

  void add(Delivery delivery, Receipt receipt) {
    if (delivery instanceof Delivery.Rows rows && rows.key() != null) {
      put(id(rows), new Kept(checksum(rows), receipt.abridged(REJECTED_ROWS_KEPT).answer()));
    }
  }

  private void put(UUID id, Kept kept) {
    byKey.put(id, kept);
    characters += kept.answer.json().length();
    Iterator<Kept> oldest = byKey.values().iterator();
    while (byKey.size() > MAX_KEYS || characters > MAX_CHARACTERS) {
      characters -= oldest.next().answer.json().length();
      oldest.remove();
    }
  }

  private static UUID id(Delivery.Rows rows) {
    return UUID.nameUUIDFromBytes(
        (rows.stream().toLowerCase(Locale.ROOT) + "\n" + rows.key()).getBytes(UTF_8));
  }

  private static int checksum(Delivery.Rows rows) {
    CRC32C sum = new CRC32C();
    sum.update(rows.body());
    return (int) sum.getValue();
  }

  byte[] save() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    for (Map.Entry<UUID, Kept> entry : byKey.entrySet()) {
      Receipt.Answer answer = entry.getValue().answer;
      byte[] json = answer.json().getBytes(UTF_8);
      out.writeLong(entry.getKey().getMostSignificantBits());
      out.writeLong(entry.getKey().getLeastSignificantBits());
      out.writeInt(entry.getValue().checksum);
      out.writeInt(answer.status());
      out.writeInt(json.length);
      out.write(json);
    }
    return bytes.toByteArray();
  }

  void restore(byte[] saved) {
    for (ByteBuffer in = ByteBuffer.wrap(saved); in.hasRemaining(); ) {
      UUID id = new UUID(in.getLong(), in.getLong());
      int checksum = in.getInt();
      int status = in.getInt();
      byte[] json = new byte[in.getInt()];
      in.get(json);
      put(id, new Kept(checksum, new Receipt.Answer(status, new String(json, UTF_8))));
    }
  }
}
