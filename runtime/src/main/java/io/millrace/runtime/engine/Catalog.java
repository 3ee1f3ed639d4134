package io.millrace.runtime.engine;

import io.millrace.api.DeploymentException;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.program.Manifest;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.value.Ticks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names on one engine. A stream or a view stays as long as something that declared it does. */
final class Catalog {
  private final Map<String, Channel> channels = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<Channel> registered = new HashSet<>();
  private final Set<LocalDeployment> deployments = new LinkedHashSet<>();

  /** What the deployments declare, once for each that does. */
  private final Map<String, List<Declaration>> declared =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  @Nullable Channel find(String name) {
    return channels.get(name);
  }

  Channel get(String name) {
    Channel channel = channels.get(name);
    if (channel == null) {
      throw new IllegalArgumentException(
          "no stream is named " + name + "; there are " + channels.keySet());
    }
    return channel;
  }

  List<Channel> channels() {
    return List.copyOf(channels.values());
  }

  /** Those that are private to a deployment as well, after those that they are made from. */
  List<Channel> allChannels() {
    return Stream.concat(
            channels.values().stream(),
            deployments.stream().flatMap(d -> d.privateChannels().stream()))
        .toList();
  }

  List<LocalDeployment> deployments() {
    return List.copyOf(deployments);
  }

  List<RunningQuery> queries() {
    return deployments.stream()
        .flatMap(d -> d.allQueries().stream())
        .filter(query -> query.isRunning() && !query.isPaused)
        .toList();
  }

  /** Those of all deployments but that one. */
  List<Declaration> declarations(@Nullable LocalDeployment apart) {
    return deployments.stream()
        .filter(d -> d != apart)
        .flatMap(d -> d.declarations().stream())
        .toList();
  }

  void register(Channel channel) {
    String name = channel.definition.name();
    if (channels.containsKey(name) || declaration(name, false) != null) {
      throw new IllegalArgumentException("the name " + name + " is taken");
    }
    channels.put(name, channel);
    registered.add(channel);
  }

  /** Throws DeploymentException if a name would come to mean two things. */
  void checkNames(Manifest manifest) {
    for (Declaration wanted : manifest.declarations()) {
      Declaration existing = declaration(wanted.name(), wanted.isFunction());
      if ((existing != null && !existing.equals(wanted) && !wanted.isBare())
          || (!wanted.isFunction() && channels.containsKey(wanted.name()))) {
        throw taken(wanted.name());
      }
    }
    for (StreamDefinition stream : manifest.inputs()) {
      if (declaration(stream.name(), false) != null) {
        throw taken(stream.name());
      }
    }
  }

  private static DeploymentException taken(String name) {
    return new DeploymentException("the name " + name + " means something else on this engine");
  }

  private @Nullable Declaration declaration(String name, boolean isFunction) {
    return declared.getOrDefault(name, List.of()).stream()
        .filter(found -> found.isFunction() == isFunction)
        .findAny()
        .orElse(null);
  }

  void add(LocalDeployment deployment) {
    deployments.add(deployment);
    deployment
        .declarations()
        .forEach(each -> declared.computeIfAbsent(each.name(), _ -> new ArrayList<>(1)).add(each));
    deployment.channels().forEach(channel -> channels.put(channel.definition.name(), channel));
  }

  void remove(LocalDeployment deployment) {
    withdraw(deployment);
    deployments.remove(deployment);
    abandonUnused(deployment.channels());
  }

  void abandonUnused(Collection<Channel> some) {
    some.stream()
        .filter(channel -> find(channel.definition.name()) != channel)
        .forEach(Channel::abandon);
  }

  /** Takes away the names that only this deployment gives, until it is added again. */
  void withdraw(LocalDeployment deployment) {

    for (Declaration each : deployment.declarations()) {
      declared.computeIfPresent(
          each.name(), (name, all) -> all.remove(each) && all.isEmpty() ? null : all);
    }
    for (Channel channel : deployment.channels()) {
      if (!registered.contains(channel)
          && deployments.stream()
              .noneMatch(other -> other != deployment && other.channels().contains(channel))) {
        channels.remove(channel.definition.name());
      }
    }
  }

  /**
   * Ends these inputs, and with them every query that has no other. That can reject more rows, so
   * rejected_rows ends last, for the deployments that are done.
   */
  void end(Collection<Channel> inputs, Collection<LocalDeployment> done, End end) {
    end(inputs, done, end, Ticks.DAWN);
  }

  /** Takes the greatest time of the input rows that this engine has not had. */
  void end(Collection<Channel> inputs, Collection<LocalDeployment> done, End end, long elsewhere) {
    inputs.forEach(Channel::end);
    long last =
        channels.values().stream()
            .filter(Channel::hasEnded)
            .mapToLong(Channel::greatest)
            .reduce(elsewhere, Math::max);
    queries().forEach(query -> query.finish(last, end));
    done.forEach(LocalDeployment::endRejectedRows);
    queries().forEach(query -> query.finish(last, end));
  }

  void tick(ProcessingClock clock) {
    clock.tick();
    deployments.forEach(each -> each.edition().endpoints.inlets.forEach(Inlet::tick));
    allChannels().forEach(Channel::tick);
    for (RunningQuery query : queries()) {
      if (!query.hasEventTime()) {
        query.advance(clock.watermark());
      }
    }
  }
}
