package io.millrace.connector.file;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;

/** How a delimited file marks its cells. Spaces around a cell, outside its quotes, do not count. */
record Dialect(char delimiter, char quote) {
  boolean isWhitespace() {
    return delimiter == Options.WHITESPACE;
  }

  CsvReader.CsvReaderBuilder parser() {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(quote)
        .trimWhitespacesAroundQuotes(true)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(2 * Text.MAX_RECORD);
  }
}
