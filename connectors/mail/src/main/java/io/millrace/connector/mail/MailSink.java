package io.millrace.connector.mail;

import io.millrace.api.Row;
import io.millrace.spi.EndpointOptions;
import io.millrace.spi.ResultFields;
import io.millrace.spi.Retries;
import io.millrace.spi.Retries.Setback;
import io.millrace.spi.Sink;
import io.millrace.spi.SinkRequest;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.List;
import java.util.Properties;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.eclipse.angus.mail.util.MailConnectException;
import org.jspecify.annotations.Nullable;

/** Sends each row as it comes. Rows that come together share a connection. */
final class MailSink implements Sink {
  private final EndpointOptions options;
  private final List<Letters> letters;
  private final Session session;
  private final Retries retries;
  private @Nullable Transport connection;

  private MailSink(EndpointOptions options, SinkRequest request) {
    this.options = options;
    Properties settings = Relay.of(options.endpoint()).settings(options);
    // Otherwise each Message-ID shows the names of this machine and of its user.
    settings.setProperty("mail.from", Letters.sender(options).getAddress());
    if ((options.find("user") == null) != (options.find("password") == null)) {
      throw options.wrong("user", "given together with the option password");
    }
    session = Session.getInstance(settings);
    letters =
        ResultFields.of(request.queries()).stream().map(f -> new Letters(options, f)).toList();
    retries = new Retries(options, request);
  }

  /** Its type keeps Jakarta Mail from being loaded with the connector. */
  static Sink open(EndpointOptions options, SinkRequest request) {
    return new MailSink(options, request);
  }

  @Override
  public void write(int query, Row row) throws IOException {
    try {
      MimeMessage mail = letters.get(query).write(row, session);
      retries.deliver(1, () -> send(mail));
    } catch (MessagingException e) {
      throw new IOException("cannot write a mail: " + options.hide(e.getMessage()));
    }
  }

  private void send(MimeMessage mail) throws IOException {
    try {
      if (connection == null) {
        connection = session.getTransport();
        connection.connect(options.find("user"), options.find("password"));
      }
      connection.sendMessage(mail, mail.getAllRecipients());
    } catch (AuthenticationFailedException e) {
      close();
      String answer = String.valueOf(e.getMessage());
      throw answer.startsWith("4")
          ? new Setback("it cannot check passwords now")
          : new IOException("it refused the user and the password");
    } catch (MessagingException e) {
      close();
      throw explained(e);
    }
  }

  /** In SMTP, a code from 500 is final. */
  private IOException explained(MessagingException failure) {
    if (failure instanceof MailConnectException) {
      return new Setback("it cannot be reached");
    } else if (failure.getNextException() instanceof SMTPAddressFailedException refusal) {
      String cause = "it refused a recipient with code " + refusal.getReturnCode();
      return refusal.getReturnCode() >= 500 ? new IOException(cause) : new Setback(cause);
    }
    String cause = options.hide(failure.getMessage());
    if (failure instanceof SMTPSendFailedException refusal) {
      return refusal.getReturnCode() >= 500 ? new IOException(cause) : new Setback(cause);
    }
    Exception reason = failure.getNextException();
    return new Setback(reason == null ? cause : cause + ": " + options.hide(reason.getMessage()));
  }

  /** Servers drop a connection that is left open. */
  @Override
  public void flush() {
    close();
  }

  @Override
  public void commit() {}

  @Override
  public void close() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (MessagingException e) {
      // The server has answered for each mail, so a failed goodbye loses nothing.
    }
    connection = null;
  }
}
