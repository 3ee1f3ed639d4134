package io.millrace.server;

import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.api.Diagnostic;
import io.millrace.api.Endpoint;
import io.millrace.compiler.Censor;
import io.millrace.server.application.Definition;
import io.millrace.server.core.Faults;
import io.millrace.spi.Reach;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds text that is deployed over HTTP to the operator's permissions. */
final class Sandbox extends Censor {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private final Permissions allowed;
  private final Path directory;

  private Sandbox(Permissions allowed, Path directory) {
    this.allowed = allowed;
    this.directory = directory;
  }

  /** Throws what becomes a 403 if the text is not the operator's, and names what it may not. */
  static void admit(Definition text, Permissions allowed) {
    if (!text.isTrusted()) {
      List<Diagnostic> objections =
          new Sandbox(allowed, Path.of(text.directory()))
              .objections(text.request(List.of(), List.of()));
      if (!objections.isEmpty()) {
        throw new Faults.Denied(objections);
      }
    }
  }

  /** Throws DeploymentException if a permission would lay open the server's own files. */
  static void requireSafe(Settings settings) {
    Permissions allowed = settings.permissions;
    for (Path file : settings.files) {
      keepOut(file, allowed.writable(), "--allow-write");
    }
    if (settings.state != null) {
      keepOut(settings.state, allowed.writable(), "--allow-write");
      keepOut(settings.state, allowed.readable(), "--allow-read");
    }
  }

  private static void keepOut(Path own, List<Path> open, String option) {
    for (Path path : open) {
      if (isBelow(own, path) || isBelow(path, own)) {
        throw new DeploymentException(
            "%s %s would let deployed text at the server's own %s; allow a folder beside it"
                .formatted(option, path, own));
      }
    }
  }

  @Override
  protected Optional<String> endpoint(Endpoint endpoint, boolean isOutput) {
    // A file that an output's options name, such as a trust store, is only read.
    return Reach.of(endpoint).stream()
        .flatMap(
            reach -> judge(reach, isOutput && reach.name().equals(endpoint.address())).stream())
        .findFirst();
  }

  private Optional<String> judge(Reach reach, boolean isWritten) {
    String name = reach.name();
    return switch (reach.kind()) {
      case FILE ->
          isWritten
              ? unless(holds(allowed.writable(), name), "write " + reach, "--allow-write")
              : unless(holds(allowed.readable(), name), "read " + reach, "--allow-read");
      case CLASS -> unless(allowed.classes().contains(name), "use " + reach, "--allow-class");
      case VARIABLE -> unless(allowed.variables().contains(name), "use " + reach, "--allow-env");
      case ADDRESS ->
          unless(
              allowed.addresses().stream().map(Sandbox::inFull).anyMatch(name::equals),
              "reach " + reach,
              "--allow-address");
    };
  }

  @Override
  protected Optional<String> java(String target, boolean isAggregate) {
    String owner = isAggregate ? target : target.replaceFirst("\\.[^.]*\\z", "");
    return unless(
        allowed.classes().contains(owner) || allowed.classes().contains(target),
        "use " + new Reach(Reach.Kind.CLASS, target),
        "--allow-class");
  }

  private static Optional<String> unless(boolean isAllowed, String deed, String option) {
    return isAllowed
        ? Optional.empty()
        : Optional.of(
            "deployed text may not "
                + deed
                + ", unless the server is started with "
                + option
                + " for it");
  }

  /** A server as {@link Reach} spells it. */
  private static String inFull(String address) {
    if (!address.matches("\\w+://[^/?@]+/?")) {
      return address;
    }
    return address
        .toLowerCase(Locale.ROOT)
        .replaceFirst("/$", "")
        .replaceFirst("^http://(\\[.*]|[^:]+)$", "$0:80")
        .replaceFirst("^https://(\\[.*]|[^:]+)$", "$0:443");
  }

  /** A {@code ..} after a wildcard cannot be judged, so there may be none at all. */
  private boolean holds(List<Path> open, String address) {
    try {
      Path path = Path.of(address);
      for (Path name : path) {
        if (name.toString().equals("..")) {
          return false;
        }
      }
      Predicate<Path> isOpen = found -> open.stream().anyMatch(each -> isBelow(found, each));
      return !address.equals("-")
          && isOpen.test(directory.resolve(path))
          && (!WILDCARD.matcher(address).find() || allLinksNear(directory.resolve(path), isOpen));
    } catch (InvalidPathException | IOException | UncheckedIOException e) {
      return false;
    }
  }

  /**
   * A wildcard or a {@code {column}} may stand for any link below the part of a path that exists.
   */
  private static boolean allLinksNear(Path pattern, Predicate<Path> isOpen) throws IOException {
    Path fixed = pattern;
    while (!Files.exists(fixed)) {
      fixed = requireNonNull(fixed.getParent());
    }
    int depth =
        pattern.toString().contains("**")
            ? Integer.MAX_VALUE
            : pattern.getNameCount() - fixed.getNameCount();
    if (!isOpen.test(fixed)) {
      return true; // What is allowed does not exist yet, and so holds no link.
    }
    try (Stream<Path> near = Files.walk(fixed, depth, FileVisitOption.FOLLOW_LINKS)) {
      return near.filter(Files::isSymbolicLink).allMatch(isOpen);
    }
  }

  private static boolean isBelow(Path path, Path folder) {
    return real(path.toAbsolutePath()).startsWith(real(folder.toAbsolutePath()));
  }

  /** Follows the links in as much of the path as exists. A link to nothing is a fault. */
  private static Path real(Path path) {
    Path parent = path.getParent();
    if (parent != null && !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return real(parent).resolve(path.getFileName()).normalize();
    }
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
