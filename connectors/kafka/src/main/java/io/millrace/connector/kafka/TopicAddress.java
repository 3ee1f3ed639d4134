package io.millrace.connector.kafka;

import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.spi.Reach;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * {@code host:port[,host:port...]/topic}.
 *
 * @param servers each as {@code host:port}
 */
record TopicAddress(List<String> servers, String topic) {
  private static final Pattern ADDRESS = Pattern.compile("(?:kafka://)?([^/]+)/([\\w.-]{1,249})");
  private static final Pattern SERVER = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}");

  /** The clients' settings that can name no class, file or address. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "[a-z.]+\\.(ms|bytes|size|records|password)|client\\.(id|rack)|group\\.id|buffer\\.memory"
              + "|compression\\.type|isolation\\.level|security\\.protocol");

  static TopicAddress of(Endpoint endpoint) {
    Matcher address = ADDRESS.matcher(endpoint.address());
    if (address.matches()) {
      List<String> servers = Stream.of(address.group(1).split(",", -1)).map(String::strip).toList();
      if (servers.stream().allMatch(SERVER.asMatchPredicate())) {
        return new TopicAddress(servers, address.group(2));
      }
    }
    throw new DeploymentException(
        endpoint + " is not an address such as 'localhost:9092/trades' or 'a:9092,b:9092/trades'");
  }

  static List<Reach> reach(Endpoint endpoint) {
    List<Reach> all = new ArrayList<>();
    for (String server : of(endpoint).servers) {
      int colon = server.lastIndexOf(':');
      all.add(
          Reach.server(
              "kafka", server.substring(0, colon), Integer.parseInt(server.substring(colon + 1))));
    }
    new TreeMap<>(endpoint.options())
        .forEach((name, value) -> {
          if (name.endsWith("store.location")) {
            all.add(new Reach(Reach.Kind.FILE, new File(value).getAbsolutePath()));
          } else if (name.contains(".") && !HARMLESS.matcher(name).matches()) {
            all.add(new Reach(Reach.Kind.CLASS, name));
          }
        });
    return all;
  }
}
