package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.text.Printable.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.Type;
import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.Binary;
import io.millrace.runtime.value.ValueException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** Bytes, bits, encodings and digests. Text becomes bytes as UTF-8 unless told otherwise. */
public final class BinaryFunctions {
  private BinaryFunctions() {}

  @ScalarFunction(value = "||", neverFails = true)
  public static @SqlType("VARBINARY") String join(
      @SqlType("VARBINARY") String a, @SqlType("VARBINARY") String b) {
    return a.concat(b);
  }

  @ScalarFunction(
      value = {"length", "octet_length"},
      neverFails = true)
  public static int length(@SqlType("VARBINARY") String bytes) {
    return bytes.length();
  }

  @ScalarFunction(
      value = "octet_length",
      doc = "The number of bytes, in UTF-8 for text.",
      neverFails = true)
  public static int octetLength(String text) {
    return text.getBytes(UTF_8).length;
  }

  @ScalarFunction(
      value = {"substring", "substr"},
      neverFails = true)
  public static @SqlType("VARBINARY") String substring(
      @SqlType("VARBINARY") String bytes, long start) {
    return SubstringFunctions.substring(bytes, start);
  }

  @ScalarFunction({"substring", "substr"})
  public static @SqlType("VARBINARY") String substring(
      @SqlType("VARBINARY") String bytes, long start, long count) {
    return SubstringFunctions.substring(bytes, start, count);
  }

  @ScalarFunction(
      value = "get_byte",
      doc = "The byte at an offset from 0, as 0 to 255; fails outside the bytes.")
  public static int getByte(@SqlType("VARBINARY") String bytes, long offset) {
    Failures.require(offset >= 0 && offset < bytes.length(), "the offset is outside the bytes");
    return bytes.charAt((int) offset);
  }

  @ScalarFunction(value = "encode", doc = "Bytes as text, in the format `hex` or `base64`.")
  public static String encode(@SqlType("VARBINARY") String bytes, String format) {
    return isHex(format)
        ? HexFormat.of().formatHex(Binary.toBytes(bytes))
        : Texts.format(Type.VARBINARY, bytes);
  }

  @ScalarFunction(
      value = "decode",
      doc = "The bytes that text spells in the format `hex` or `base64`.")
  public static @SqlType("VARBINARY") String decode(String text, String format) {
    String digits = TextFunctions.translate(text, " \t\r\n", "");
    try {
      return Binary.of(
          isHex(format) ? HexFormat.of().parseHex(digits) : Base64.getDecoder().decode(digits));
    } catch (IllegalArgumentException e) {
      throw new ValueException(quote(text) + " is not " + format);
    }
  }

  @ScalarFunction(value = "convert_to", doc = "Text as bytes, in the encoding `UTF8` or `LATIN1`.")
  public static @SqlType("VARBINARY") String convertTo(String text, String encoding) {
    Charset charset = charset(encoding);
    if (!charset.newEncoder().canEncode(text)) {
      throw new ValueException(quote(text) + " cannot be written in " + encoding);
    }
    return Binary.of(text.getBytes(charset));
  }

  @ScalarFunction(
      value = "convert_from",
      doc = "The text that bytes hold in the encoding `UTF8` or `LATIN1`.")
  public static String convertFrom(@SqlType("VARBINARY") String bytes, String encoding) {
    try {
      return charset(encoding)
          .newDecoder()
          .decode(ByteBuffer.wrap(Binary.toBytes(bytes)))
          .toString();
    } catch (CharacterCodingException e) {
      throw new ValueException("the bytes are not text in " + encoding);
    }
  }

  @ScalarFunction(value = "md5", doc = "The MD5 digest, in hexadecimal.", neverFails = true)
  public static String md5OfText(String text) {
    return md5(Binary.of(text.getBytes(UTF_8)));
  }

  @ScalarFunction(value = "md5", neverFails = true)
  public static String md5(@SqlType("VARBINARY") String bytes) {
    return encode(digest("MD5", bytes), "hex");
  }

  @ScalarFunction(value = "sha256", doc = "The SHA-256 digest.", neverFails = true)
  public static @SqlType("VARBINARY") String sha256OfText(String text) {
    return sha256(Binary.of(text.getBytes(UTF_8)));
  }

  @ScalarFunction(value = "sha256", neverFails = true)
  public static @SqlType("VARBINARY") String sha256(@SqlType("VARBINARY") String bytes) {
    return digest("SHA-256", bytes);
  }

  @ScalarFunction(
      value = "to_hex",
      doc = "An integer in hexadecimal, as two's complement.",
      neverFails = true)
  public static String toHex(int x) {
    return Integer.toHexString(x);
  }

  @ScalarFunction(value = "to_hex", neverFails = true)
  public static String toHex(long x) {
    return Long.toHexString(x);
  }

  @ScalarFunction(value = "bitand", doc = "The bits that are set in both.", neverFails = true)
  public static long bitAnd(long a, long b) {
    return a & b;
  }

  @ScalarFunction(value = "bitor", doc = "The bits that are set in either.", neverFails = true)
  public static long bitOr(long a, long b) {
    return a | b;
  }

  @ScalarFunction(value = "bitxor", doc = "The bits that are set in just one.", neverFails = true)
  public static long bitXor(long a, long b) {
    return a ^ b;
  }

  private static boolean isHex(String format) {
    return switch (format.toLowerCase(Locale.ROOT)) {
      case "hex" -> true;
      case "base64" -> false;
      default -> throw new ValueException(quote(format) + " is not a format; use hex or base64");
    };
  }

  private static Charset charset(String encoding) {
    return switch (encoding.toLowerCase(Locale.ROOT)) {
      case "utf8", "utf-8" -> UTF_8;
      case "latin1", "iso-8859-1" -> ISO_8859_1;
      default ->
          throw new ValueException(quote(encoding) + " is not an encoding; use UTF8 or LATIN1");
    };
  }

  private static String digest(String algorithm, String bytes) {
    try {
      return Binary.of(MessageDigest.getInstance(algorithm).digest(Binary.toBytes(bytes)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has " + algorithm, e);
    }
  }
}
