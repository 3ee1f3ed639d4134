package io.millrace.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.api.Progress;
import io.millrace.runtime.text.Printable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A declaration that reads every row of a data file, and the choices that went into it. */
public final class Inference {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");

  private final Survey survey;
  private final List<InferredColumn> columns = new ArrayList<>();
  private final InferredTime time;

  private Inference(Survey survey) {
    this.survey = survey;
    NumberStyle style = numberStyle();
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> markers = new TreeSet<>();
    for (Survey.Found found : survey.columns) {
      String name = found.name();
      for (int copy = 2; !taken.add(name); copy++) {
        name = found.name() + "_" + copy;
      }
      String path = found.path() != null || name.equals(found.name()) ? found.path() : found.name();
      Guess guess = found.fixed() != null ? found.fixed() : found.profile().guess(name, style);
      columns.add(new InferredColumn(name, path, guess, found.profile()));
      if (!guess.type().equals("VARCHAR")) {
        markers.addAll(found.profile().markers);
      }
    }
    if (!markers.isEmpty()) {
      survey.options.merge("nulls", String.join(",", markers), (given, more) -> given + "," + more);
      survey.remarks.add(
          Remark.choice("%s is taken as NULL, in every column", Printable.list(markers)));
    }
    time = InferredTime.of(columns, survey.rows);
  }

  /**
   * Reads a file to its end, or all the files of a glob.
   *
   * @param file with the options that are known already; its address is relative to the working
   *     directory, and is no pipe, since it is read more than once
   * @throws DeploymentException if it cannot be read
   */
  public static Inference of(Endpoint file) {
    return of(file, null, _ -> {});
  }

  /** As {@link #of(Endpoint)}, with another name for the file in messages if one is given. */
  public static Inference of(Endpoint file, @Nullable String alias, Consumer<Progress> progress) {
    Path path = Path.of(file.address());
    Survey survey = new Survey(file, alias, progress);
    survey.enter(path);
    try {
      if (InputFile.isStream(path)) {
        throw new IOException("it can be read only once; send it to standard input");
      }
      survey(path, InputFile.all(path), survey);
      return new Inference(survey);
    } catch (IOException e) {
      throw new DeploymentException(FileFaults.cannot("infer the columns of", survey.file, e));
    }
  }

  private static void survey(Path path, List<Path> files, Survey survey) throws IOException {
    for (int i = 0; i < files.size() && !survey.options.containsKey("encoding"); i++) {
      survey.enter(files.get(i));
      checkEncoding(files.get(i), survey);
    }
    JsonSurvey json = new JsonSurvey(survey);
    for (int i = 0; i < files.size(); i++) {
      Path each = files.get(i);
      survey.enter(each);
      Options options = Options.forInput(survey.endpoint(path), each);
      try (InputFile file = InputFile.open(each)) {
        Text text = new Text(file.bytes(), options.encoding());
        if (i == 0 && !options.formatOf(text).isJson()) {
          CsvSurvey.read(path, each, options, survey);
          break;
        }
        int before = i;
        double size = (double) Files.size(each);
        survey.share = () -> (before + file.bytesRead() / size) / files.size();
        json.read(text, options);
      }
    }
    json.addColumns();
    survey.finish();
  }

  private static void checkEncoding(Path path, Survey survey) throws IOException {
    try (InputFile file = InputFile.open(path)) {
      new InputStreamReader(file.bytes(), UTF_8.newDecoder()).transferTo(Writer.nullWriter());
    } catch (CharacterCodingException e) {
      try (InputFile file = InputFile.open(path)) {
        boolean isMarked =
            List.of("fffe", "feff").contains(HexFormat.of().formatHex(file.bytes().readNBytes(2)));
        survey.options.put("encoding", isMarked ? "UTF-16" : "windows-1252");
        if (!isMarked) {
          survey.remarks.add(
              Remark.doubt("%s is not UTF-8; the encoding 'windows-1252' is a guess", survey.file));
        }
      }
    }
  }

  /** The style that reads the most columns as numbers. A file has one style. */
  private NumberStyle numberStyle() {
    List<NumberProfile> numbers =
        survey.columns.stream()
            .map(Survey.Found::profile)
            .filter(Profile::isNumber)
            .map(profile -> profile.numbers)
            .toList();
    List<NumberStyle> best =
        survey.styles.stream()
            .collect(
                Collectors.groupingBy(
                    style -> numbers.stream().filter(column -> column.fits(style)).count(),
                    TreeMap::new,
                    Collectors.toList()))
            .lastEntry()
            .getValue();
    NumberStyle style = best.get(0);
    if (!style.options().isEmpty() || ";".equals(survey.options.get("delimiter"))) {
      best.stream()
          .flatMap(rival -> numbers.stream().map(column -> column.differing(style, rival)))
          .filter(Objects::nonNull)
          .findFirst()
          .map(number ->
              Remark.doubt(
                  "the mark in '%s' may be decimal or between thousands; see the options decimal and grouping",
                  number))
          .ifPresent(survey.remarks::add);
    }
    survey.options.putAll(style.options());
    return style;
  }

  /** The records that the declaration reads. */
  public long rows() {
    return survey.rows;
  }

  /** Whether some column holds dates or times. */
  public boolean hasTimes() {
    return columns.stream().anyMatch(column -> column.guess().isTime());
  }

  /** Every choice, with the name of its column if it has one. */
  public List<Remark> remarks() {
    List<Remark> all = new ArrayList<>(survey.remarks);
    for (InferredColumn column : columns) {
      for (Remark remark : column.guess().remarks()) {
        all.add(new Remark(remark.kind(), "column " + column.name() + ": " + remark.text()));
      }
    }
    all.addAll(time.remarks());
    return all;
  }

  /**
   * A CREATE STREAM for a person to check, with a comment at each choice.
   *
   * @param isReserved whether a word needs quotes to be a name
   */
  public String declaration(String name, String address, Predicate<String> isReserved) {
    UnaryOperator<String> naming =
        word -> PLAIN_NAME.matcher(word).matches() && !isReserved.test(word) ? word : quoted(word);
    return statement("STREAM", name, address, naming, true);
  }

  /** A declaration to run unseen, which has no TIME BY where that would be a guess. */
  public String certainDeclaration(String name, String address, boolean isTable) {
    boolean isTimed = time.remarks().stream().noneMatch(r -> r.kind() == Remark.Kind.TIME);
    return statement(isTable ? "TABLE" : "STREAM", name, address, Inference::quoted, isTimed);
  }

  private String statement(
      String kind, String name, String address, UnaryOperator<String> naming, boolean isTimed) {
    StringBuilder text = new StringBuilder(comments(survey.remarks));
    text.append("CREATE ").append(kind).append(' ').append(naming.apply(name)).append(" (\n");
    List<String> names = columns.stream().map(column -> naming.apply(column.name())).toList();
    int width = names.stream().mapToInt(String::length).filter(n -> n <= 30).max().orElse(0);
    for (int i = 0; i < columns.size(); i++) {
      List<Remark> remarks = columns.get(i).guess().remarks();
      text.append("  ").append(names.get(i));
      text.append(" ".repeat(1 + Math.max(0, width - names.get(i).length())));
      text.append(clauses(columns.get(i))).append(i < columns.size() - 1 ? "," : "");
      text.append(remarks.isEmpty() ? "" : "  -- ");
      text.append(remarks.stream().map(Inference::comment).collect(joining(". "))).append('\n');
    }
    String timeBy = isTimed ? time.expression(naming) : null;
    text.append(")\n").append(comments(time.remarks()));
    text.append(timeBy == null ? "" : "TIME BY " + timeBy + "\n");
    return text + "FROM FILE " + literal(address) + with() + ";\n";
  }

  private static String clauses(InferredColumn column) {
    List<String> formats = column.guess().formats();
    return column.guess().type()
        + (column.path() == null ? "" : " PATH " + literal(column.path()))
        + (formats.isEmpty() ? "" : " FORMAT ")
        + formats.stream().map(Inference::literal).collect(joining(", "));
  }

  private String with() {
    return survey.options.isEmpty()
        ? ""
        : survey.options.entrySet().stream()
            .map(option -> option.getKey() + " = " + literal(option.getValue()))
            .collect(joining(", ", " WITH (", ")"));
  }

  private static String comments(List<Remark> remarks) {
    return remarks.stream().map(remark -> "-- " + comment(remark) + "\n").collect(joining());
  }

  private static String comment(Remark remark) {
    boolean isOpen = remark.kind() == Remark.Kind.DOUBT || remark.kind() == Remark.Kind.TIME;
    return (isOpen ? "CHECK: " : "") + remark.text();
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
