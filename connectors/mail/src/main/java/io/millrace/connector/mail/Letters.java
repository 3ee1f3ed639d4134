package io.millrace.connector.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Row;
import io.millrace.runtime.text.Printable;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.ResultFields;
import io.millrace.spi.Template;
import io.millrace.spi.Template.Syntax;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.UnsupportedEncodingException;
import java.util.Base64;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Turns the rows of one query into plain-text mails. No row has a say in where its mail goes. */
final class Letters {
  private static final int MAX_SUBJECT = 200;

  /** So many characters fit in one encoded word of RFC 2047, whichever they are. */
  private static final Pattern WORD = Pattern.compile("(?s).{1,11}");

  private final InternetAddress from;
  private final InternetAddress[] to;
  private final Function<Row, String> subject;
  private final Function<Row, String> body;

  Letters(EndpointOptions options, ResultFields fields) {
    from = sender(options);
    to = addresses(options, "to");
    subject =
        options.find("subject") == null
            ? row -> fields.query()
            : new Template(options, "subject", Syntax.PROSE, fields)::fill;
    body =
        options.find("body") == null
            ? row -> listing(fields, row)
            : new Template(options, "body", Syntax.PROSE, fields)::fill;
  }

  static InternetAddress sender(EndpointOptions options) {
    InternetAddress[] senders = addresses(options, "from");
    if (senders.length > 1) {
      throw options.wrong("from", "one address");
    }
    return senders[0];
  }

  private static InternetAddress[] addresses(EndpointOptions options, String name) {
    String text = options.text(name);
    try {
      InternetAddress[] addresses = InternetAddress.parse(text);
      if (addresses.length == 0 || text.contains("{{") || !Printable.escape(text).equals(text)) {
        throw new AddressException();
      }
      for (InternetAddress address : addresses) {
        address.validate();
        // A name that was parsed is written back as it stands, unless it is set anew.
        address.setPersonal(address.getPersonal(), UTF_8.name());
      }
      return addresses;
    } catch (AddressException | UnsupportedEncodingException e) {
      throw options.wrong(
          name, "fixed addresses, such as 'ops@example.org, Ann <ann@example.org>'");
    }
  }

  private static String listing(ResultFields fields, Row row) {
    return IntStream.range(0, fields.names().size())
        .mapToObj(i -> fields.names().get(i) + ": " + Objects.toString(fields.text(row, i), "NULL"))
        .map(line -> Printable.escape(line) + "\n")
        .collect(joining());
  }

  MimeMessage write(Row row, Session session) throws MessagingException {
    MimeMessage mail = new MimeMessage(session);
    mail.setFrom(from);
    mail.setRecipients(Message.RecipientType.TO, to);
    mail.setSubject(literal(Printable.shorten(subject.apply(row), MAX_SUBJECT)), UTF_8.name());
    mail.setHeader("Auto-Submitted", "auto-generated");
    mail.setText(body.apply(row), UTF_8.name());
    mail.saveChanges();
    return mail;
  }

  /** A reader would decode what looks like an encoded word, so such text is itself encoded. */
  private static String literal(String line) {
    if (!line.contains("=?")) {
      return line;
    }
    return WORD.matcher(line)
        .results()
        .map(word -> Base64.getEncoder().encodeToString(word.group().getBytes(UTF_8)))
        .map(word -> "=?UTF-8?B?" + word + "?=")
        .collect(joining(" "));
  }
}
